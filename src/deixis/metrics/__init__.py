"""Coreference metrics, error analysis and corpus statistics."""

from deixis.metrics.scoring import Scores, score_documents

__all__ = ["Scores", "score_documents"]
