"""The detector, which needs torch."""
