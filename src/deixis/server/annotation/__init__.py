"""The server behind `deixis annotate`. The page sends edits; each is saved before it is shown."""
