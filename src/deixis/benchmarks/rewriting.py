"""How often the replacements that `rewrite()` makes by default are right, on OntoGUM."""

from pathlib import Path
from typing import Any

from deixis.benchmarks.corpora import load_ontogum
from deixis.benchmarks.prediction import Predictor
from deixis.core.rewriting import RewriteOptions
from deixis.linking.rewriting.rewriter import Rewriter
from deixis.metrics.calibration import calibration_error, counterparts
from deixis.text.english import is_third_person


def evaluate_rewriting(data: Path, split: str, predictor: Predictor) -> dict[str, Any]:
    """A replacement is right if each pronoun in it corefers with the mention that speaks for it."""
    key = load_ontogum(data, split).documents
    response = predictor.from_text(key)
    options = RewriteOptions()
    verdicts = []
    for truth, predicted in zip(key, response, strict=True):
        entity = {m: true.entity for m, true in counterparts(truth, predicted).items()}
        verdicts += [
            all(a in entity and entity[a] is entity.get(b) for a, b in replacement.links)
            for replacement in Rewriter(predicted, options).replacements()
        ]
    pronouns = sum(is_third_person(m.text.lower()) for truth in key for m in truth.mentions)
    return {
        "score": 100 * sum(verdicts) / max(len(verdicts), 1),
        "metric": "replacements right",
        "documents": len(key),
        "replacements": len(verdicts),
        "pronouns": pronouns,
        "share_replaced": 100 * len(verdicts) / pronouns,
        "calibration_error": calibration_error(key, response),
        "signature": f"min_score:{options.min_score}|match:start-and-head",
    }
