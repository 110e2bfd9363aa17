"""Loads the corpora that Deixis trains and is evaluated on, each with its scheme and split."""

from collections.abc import Collection
from itertools import product
from pathlib import Path

from deixis.core import Corpus, Document, FormatError, InputError, MentionRecord
from deixis.formats import read
from deixis.formats.files import read_text

_SPLITS = ("train", "dev", "test")
_FANTASYCOREF = {"dev": "GFT_split1/dev", "test": "GFT_split1/test", "long": "AFT_original/test"}


def load_gum(data: Path, split: str) -> Corpus:
    """GUM in its own scheme: singletons, entity types, bridging and split antecedents."""
    names = _names(data / "gum/splits", split, ".txt")
    return Corpus(tuple(_gum(data, name).replace(id=name, scheme="gum") for name in names))


def load_ontogum(data: Path, split: str) -> Corpus:
    """OntoGUM's chains over GUM's text, tokens, sentences and speakers."""
    names = _names(data / "ontogum/splits", split, ".txt")
    return Corpus(tuple(_ontogum(data, name) for name in names))


def load_litbank(data: Path, split: str, fold: int = 0) -> Corpus:
    """One of LitBank's ten standard folds."""
    _choose("fold", fold, range(10))
    names = [
        name.removesuffix(".tsv") for name in _names(data / f"litbank/splits/{fold}", split, ".ids")
    ]
    folder = data / "litbank/coref/conll"
    return Corpus(
        tuple(
            read(folder / f"{name}.conll", "conll")[0].replace(id=name, scheme="litbank")
            for name in names
        )
    )


def load_fantasycoref(data: Path, split: str) -> Corpus:
    """Grimm's tales ("dev", "test"), or the three long stories ("long")."""
    _choose("split", split, _FANTASYCOREF)
    path = data / f"fantasycoref/{_FANTASYCOREF[split]}.english.v4_gold_conll.gz"
    return Corpus(tuple(document.replace(scheme="ontonotes") for document in read(path, "conll")))


def load_codi_crac(data: Path, split: str) -> Corpus:
    """The CODI-CRAC dialogues of a split, each with its `corpus` (AMI and so on) as metadata."""
    _choose("split", split, _SPLITS)
    pattern = f"*_{split}*.CONLLUA*"
    if not (paths := sorted((data / "codi-crac").glob(pattern))):
        raise FormatError(f"no file is named {pattern}; check the data folder", data / "codi-crac")
    return Corpus(
        tuple(
            document.replace(
                scheme="arrau",
                metadata={"corpus": path.name.partition("_")[0], **document.metadata},
            )
            for path in paths
            for document in read(path, "ua")
        )
    )


def load_gap(data: Path, split: str) -> Corpus:
    """GAP: a document for each pronoun, with the roles "pronoun", "A" and "B" on its mentions."""
    _choose("split", split, ("development", "validation", "test"))
    return read(data / f"gap/gap-{split}.tsv", "gap")


def load_winobias(data: Path) -> Corpus:
    """WinoBias's development sentences, with their type, stereotype and number as metadata."""
    return Corpus(
        tuple(
            document.replace(
                id=f"type{kind}-{stereotype}-{document.id}",
                metadata={"type": kind, "stereotype": stereotype, **document.metadata},
            )
            for kind, stereotype in product((1, 2), ("pro", "anti"))
            for document in read(
                data / f"winobias/{stereotype}_stereotyped_type{kind}.txt.dev", "winobias"
            )
        )
    )


def _gum(data: Path, name: str) -> Document:
    return read(data / f"gum/dep/{name}.conllu", "corefud")[0]


def _ontogum(data: Path, name: str) -> Document:
    path = data / f"ontogum/conll/{name}.conll"
    gum, labelled = _gum(data, name), read(path, "conll")[0]
    words = [token for token in gum.tokens if token.start < token.end]
    if len(words) != len(labelled.tokens):
        raise FormatError(
            f"{len(labelled.tokens)} tokens where GUM has {len(words)}; take both from one release",
            path,
        )
    starts = {old.start: new.start for old, new in zip(labelled.tokens, words, strict=True)}
    ends = {old.end: new.end for old, new in zip(labelled.tokens, words, strict=True)}
    return gum.replace(
        id=name,
        scheme="ontonotes",
        mention_records=tuple(
            MentionRecord(m.id, m.entity, tuple((starts[s], ends[e]) for s, e in m.spans))
            for m in labelled.mention_records
        ),
        entity_records=labelled.entity_records,
        link_records=(),
    )


def _names(folder: Path, split: str, extension: str) -> list[str]:
    _choose("split", split, _SPLITS)
    return read_text(folder / f"{split}{extension}").split()


def _choose(what: str, value: object, choices: Collection[object]) -> None:
    if value not in choices:
        raise InputError(
            f"there is no {what} {value!r}; choose from {', '.join(map(str, choices))}"
        )
