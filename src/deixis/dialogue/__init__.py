"""Dialogue: who speaks to whom, and a memory of the people and things that they talk about."""

from deixis.dialogue.memory import Memory
from deixis.dialogue.profiles import Profile, Relation, StoredTurn
from deixis.dialogue.turn import Candidate, Resolution, Turn

__all__ = ["Candidate", "Memory", "Profile", "Relation", "Resolution", "StoredTurn", "Turn"]
