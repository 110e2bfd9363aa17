"""Rebuilds the models for events."""

from deixis.train.events.recipe import rebuild

__all__ = ["rebuild"]
