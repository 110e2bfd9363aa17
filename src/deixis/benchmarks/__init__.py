"""Public corpora and their evaluation protocols."""
