"""Coreference metrics, error analysis and corpus statistics."""

from deixis.metrics.analysis import Analysis, analyse_comparison
from deixis.metrics.comparison import Comparison, score_documents
from deixis.metrics.objects import Inconsistency, inconsistencies, object_chains, shown_by
from deixis.metrics.results import METRICS, PairedTest, Score, Scores
from deixis.metrics.settings import Options, Settings
from deixis.metrics.statistics import Statistics, describe

__all__ = [
    "METRICS",
    "Analysis",
    "Comparison",
    "Inconsistency",
    "Options",
    "PairedTest",
    "Score",
    "Scores",
    "Settings",
    "Statistics",
    "analyse_comparison",
    "describe",
    "inconsistencies",
    "object_chains",
    "score_documents",
    "shown_by",
]
