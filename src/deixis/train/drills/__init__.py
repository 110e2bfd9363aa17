"""Short model-labelled texts, made from templates, for what the corpora show too rarely."""

from deixis.train.drills.generator import make_drills

__all__ = ["make_drills"]
