"""Model folders and inference."""
