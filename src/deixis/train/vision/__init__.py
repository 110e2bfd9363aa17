"""Rebuilds the bundled heads for pictures and prepositions."""

from deixis.train.vision.recipe import rebuild

__all__ = ["rebuild"]
