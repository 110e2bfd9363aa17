"""A document on its way through the pipeline, and the records that it ends as."""

from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

from deixis.core import Document, EntityRecord, MentionKind, MentionRecord, Span, Token
from deixis.linking.calibration import calibrate, case_of
from deixis.linking.linker import Decision
from deixis.linking.passage import Passage
from deixis.runtime.manifest import Manifest
from deixis.text.english import DEMONSTRATIVES, PRONOUNS


class Candidate(NamedTuple):
    """A likely mention: its characters, its head word, and the probability that it is one."""

    span: Span
    head: int
    probability: float


@dataclass
class Draft:
    """Collects, in text order, what the model says about a passage.

    Attributes:
        given: The spans to link, in text order, if the user chose them.
    """

    passage: Passage
    given: list[Span] | None
    tags: list[int] = field(default_factory=list)
    candidates: list[Candidate] = field(default_factory=list)
    decisions: list[Decision] = field(default_factory=list)

    def finish(self, manifest: Manifest, scheme: str) -> Document:
        """Return the document with its tags, mentions and entities."""
        document = self.passage.document
        tags = dict(zip(self.passage.tokens, (manifest.tags[t] for t in self.tags), strict=True))
        tokens = tuple(
            token
            if token.tag
            else Token(token.start, token.end, tags.get(i, "SYM"), token.parent, token.columns)
            for i, token in enumerate(document.tokens)
        )
        sizes = Counter(decision.entity for decision in self.decisions)
        ids: dict[int, int] = {}
        groups: list[list[Decision]] = []
        mentions: list[MentionRecord] = []
        for candidate, decision in zip(self.candidates, self.decisions, strict=True):
            index = self.passage.tokens[candidate.head]
            head = (tokens[index].start, tokens[index].end)
            kind = _kind(document.text[slice(*candidate.span)], tags[index])
            is_stray = candidate.probability < 0.5 or (kind == "verb" and scheme == "ontonotes")
            if is_stray and sizes[decision.entity] == 1 and self.given is None:
                continue
            case = case_of(kind, is_first=decision.entity not in ids)
            if decision.entity not in ids:
                ids[decision.entity] = len(ids)
                groups.append([])
            entity = ids[decision.entity]
            groups[entity].append(decision)
            score = calibrate(
                decision.probability * candidate.probability, manifest.calibration.get(case)
            )
            mentions.append(
                MentionRecord(len(mentions), entity, (candidate.span,), head, kind, score)
            )
        entities = tuple(
            EntityRecord(
                entity,
                type=manifest.types[sum(d.types for d in group).argmax()],
                members=tuple(ids[member] for member in group[0].members if member in ids),
            )
            for entity, group in enumerate(groups)
        )
        return document.replace(
            scheme=scheme,
            tokens=tokens,
            mention_records=tuple(mentions),
            entity_records=entities,
            link_records=(),
        )


def _kind(text: str, head_tag: str) -> MentionKind:
    word = text.lower()
    # "US" and "IT" are spelt like pronouns.
    if head_tag.startswith("NNP"):
        return "name"
    if word in PRONOUNS or word in DEMONSTRATIVES or head_tag.startswith("PRP"):
        return "pronoun"
    return "verb" if head_tag.startswith("VB") else "noun"
