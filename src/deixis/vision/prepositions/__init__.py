"""Predicts the preposition between two things from their boxes, their words and their pixels."""

from deixis.formats.pictures.visen import Triple
from deixis.vision.prepositions.bundled import BundledModel
from deixis.vision.prepositions.crf import ChainCRF
from deixis.vision.prepositions.features import Crops, geometric_features
from deixis.vision.prepositions.logistic import LogisticModel
from deixis.vision.prepositions.report import Model, Report, balanced_sample, report

__all__ = [
    "BundledModel",
    "ChainCRF",
    "Crops",
    "LogisticModel",
    "Model",
    "Report",
    "Triple",
    "balanced_sample",
    "geometric_features",
    "report",
]
