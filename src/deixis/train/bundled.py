"""The plans that made the bundled models."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from deixis.benchmarks.corpora import load_gap, load_litbank, load_ontogum, load_winobias
from deixis.benchmarks.winobias import is_held_out, load_occupations, roles
from deixis.core import Document
from deixis.runtime.manifest import Source
from deixis.train.distillation import Teacher
from deixis.train.drills import make_drills
from deixis.train.examples import Versions
from deixis.train.ontogum import load_both_schemes
from deixis.train.plan import Course, Plan
from deixis.train.unlabelled import FICTION, unlabelled_texts
from deixis.train.visual_dialogues import load_vdref_for_training, load_vispro

_GUM = Source(
    "GUM and OntoGUM 11.1, train (Zeldes 2017; Zhu, Pradhan and Zeldes 2021)",
    "Labels CC BY 4.0; texts CC BY, CC BY-SA, CC BY-NC-SA or unstated, by genre",
)
_LITBANK = Source("LitBank, fold 0 train (Bamman, Lewke and Mansoor 2020)", "CC BY 4.0")
_GAP = Source("GAP, development (Webster et al. 2018)", "Apache 2.0")
_WINOBIAS = Source("WinoBias, first half of development (Zhao et al. 2018)", "MIT")
_DRILLS = Source("Deixis's template texts, model-labelled", "MIT")
_VISPRO = Source("VisPro 1.1, validation (Yu et al. 2019)", "MIT (the repository's)")
_VDREF = Source("VD-Ref, half of validation (Lu et al. 2022)", "Apache 2.0 (the repository's)")
_ROBERTA = Source("FacebookAI/roberta-base (Liu et al. 2019)", "MIT")
_MINILM = Source("sentence-transformers/all-MiniLM-L12-v2", "Apache 2.0")


def large(data: Path) -> Plan:
    """Low-rank weights on RoBERTa, from the labelled corpora."""
    return Plan(
        "FacebookAI/roberta-base",
        [
            Course(_GUM, load_both_schemes(data, "train"), 11),
            Course(_LITBANK, _alone(_litbank(data)), 4, (0.05, 1)),
            Course(_GAP, _alone(load_gap(data, "development")), 2.5, (0.2, 1)),
            Course(_WINOBIAS, _alone(_winobias(data)), 4, (0.2, 1)),
            Course(_DRILLS, _alone(make_drills(2500)), 1, (0.1, 1)),
        ],
        load_ontogum(data, "dev").documents,
        credits=[_ROBERTA],
        learning_rate=5e-4,
        head_learning_rate=8e-4,
        rank=16,
        window=384,
    )


def small(data: Path, nltk_data: Path, teacher: Teacher) -> Plan:
    """MiniLM, from the labelled corpora and from text that the teacher labels."""

    def with_ontonotes(documents: Sequence[Document]) -> list[Versions]:
        return list(zip(teacher.label(documents, "ontonotes"), documents, strict=True))

    distilled = [
        Course(
            source,
            with_ontonotes(teacher.label(texts, "litbank"))
            if source == FICTION
            else _alone(teacher.label(texts, "ontonotes")),
            2.5,
            (0, 0.97),
        )
        for source, texts in unlabelled_texts(data, nltk_data).items()
    ]
    return Plan(
        _MINILM.name,
        [
            Course(_GUM, load_both_schemes(data, "train"), 12),
            Course(_LITBANK, with_ontonotes(_litbank(data)), 6),
            Course(_GAP, with_ontonotes(load_gap(data, "development").documents), 5),
            Course(_WINOBIAS, _alone(_winobias(data)), 8, (0.1, 1)),
            Course(_VISPRO, _alone(load_vispro(data, "val")), 1, (0.1, 1)),
            Course(_VDREF, _alone(load_vdref_for_training(data)), 1, (0.1, 1)),
            Course(_DRILLS, _alone(make_drills(8000)), 1, (0.1, 1)),
            *distilled,
        ],
        load_ontogum(data, "dev").documents,
        credits=[_MINILM],
        learning_rate=2e-4,
        head_learning_rate=8e-4,
    )


def _litbank(data: Path) -> list[Document]:
    """FantasyCoref tests on Alice in Wonderland, so its opening is left out."""
    return [d for d in load_litbank(data, "train") if "alices_adventures" not in str(d.id)]


def _winobias(data: Path) -> list[Document]:
    """With the other occupation as an entity too: else linking everything would cost nothing."""
    occupations = load_occupations(data)
    documents = []
    for document in load_winobias(data):
        if not is_held_out(document):
            *_, wrong = roles(document, occupations)
            chains = [[mention.spans[0] for mention in document.mentions], wrong]
            documents.append(Document.from_chains(document.text, chains, scheme=document.scheme))
    return documents


def _alone(documents: Iterable[Document]) -> list[Versions]:
    return [(document,) for document in documents]
