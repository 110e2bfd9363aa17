"""The public functions and classes. `deixis` re-exports them."""
