"""The plan for training on a user's corpus."""

from collections.abc import Sequence
from pathlib import Path

from deixis.core import Document, FormatError, InputError
from deixis.formats import read
from deixis.runtime.manifest import Source
from deixis.train.link_append import is_seq2seq
from deixis.train.plan import SCHEMES, Course, Plan
from deixis.train.start import is_our_model

_LOW_RANK_RATE = 5e-4
_ENCODER_RATE = 1e-4
_SEQ2SEQ_RATE = 8e-4
# A model that already resolves should move gently, or it forgets.
_FINE_TUNING_SHARE = 0.4


def plan_for(
    paths: Sequence[str],
    dev: str | None,
    base: str,
    scheme: str,
    epochs: float,
    learning_rate: float | None,
    rank: int,
) -> Plan:
    """Train on every document in `paths`, taken as labelled in full under `scheme`."""
    if scheme not in SCHEMES:
        raise InputError(f"there is no scheme {scheme!r}; choose from {', '.join(SCHEMES)}")
    courses = [
        Course(Source(Path(path).name, "Unstated"), [(d,) for d in _labelled(path, scheme)], epochs)
        for path in paths
    ]
    held_out = _labelled(dev, scheme) if dev else ()
    if is_seq2seq(base):
        rate = learning_rate or _SEQ2SEQ_RATE
        return Plan(base, courses, held_out, (scheme,), learning_rate=rate)
    share = _FINE_TUNING_SHARE if is_our_model(base) else 1
    rate = _LOW_RANK_RATE if rank or base == "large" else _ENCODER_RATE
    return Plan(
        base,
        courses,
        held_out,
        schemes=(scheme,),
        learning_rate=learning_rate or rate * share,
        head_learning_rate=Plan.head_learning_rate * share,
        rank=rank,
    )


def _labelled(path: str, scheme: str) -> list[Document]:
    documents = [document.replace(scheme=scheme) for document in read(path)]
    if not any(document.chains for document in documents):
        raise FormatError("no coreference chains are labelled here; give an annotated corpus", path)
    return documents
