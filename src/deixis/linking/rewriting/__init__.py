"""Replaces pronouns by what they refer to, keeping the text grammatical."""

from deixis.linking.rewriting.rewriter import rewrite

__all__ = ["rewrite"]
