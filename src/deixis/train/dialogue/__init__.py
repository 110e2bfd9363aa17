"""Trains the ranker that chooses whom a mention in a conversation means."""

from deixis.train.dialogue.recipe import rebuild

__all__ = ["rebuild"]
