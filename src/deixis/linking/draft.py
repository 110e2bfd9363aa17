"""A document on its way through the pipeline, and the records that it ends as."""

from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from deixis.core import Document, EntityRecord, MentionKind, MentionRecord, Span, Token
from deixis.linking.linker import Decision
from deixis.linking.passage import Passage
from deixis.runtime.interface import Floats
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
    words: list[Floats] = field(default_factory=list)

    def token_states(self, width: int) -> Floats:
        """The words' states, spread over the document's tokens."""
        states = np.zeros((len(self.passage.document.tokens), width), np.float32)
        if self.words:
            states[self.passage.tokens] = np.concatenate(self.words)
        return states

    def finish(self, manifest: Manifest, scheme: str) -> Document:
        """Return the document with its tags, mentions and entities."""
        document = self.passage.document
        tags = [manifest.tags[tag] for tag in self.tags]
        mentions, entities = self._records(tags, manifest, scheme)
        if self.given and not len(self.passage):
            # The text is all emoji, which the model does not read.
            entities = [EntityRecord(number) for number in range(len(self.given))]
            mentions = [MentionRecord(i, i, (span,)) for i, span in enumerate(self.given)]
        tokens = list(document.tokens)
        for index, tag in zip(self.passage.tokens, tags, strict=True):
            token = tokens[index]
            # A token from a file keeps its row as it was.
            if tag and not token.tag and not token.columns:
                tokens[index] = Token(token.start, token.end, tag, token.parent)
        return document.replace(
            scheme=scheme,
            tokens=tuple(tokens),
            mention_records=tuple(mentions),
            entity_records=tuple(entities),
            link_records=(),
        )

    def _records(
        self, tags: list[str], manifest: Manifest, scheme: str
    ) -> tuple[list[MentionRecord], list[EntityRecord]]:
        text = self.passage.document.text
        sizes = Counter(decision.entity for decision in self.decisions)
        ids: dict[int, int] = {}
        groups: list[list[Decision]] = []
        mentions: list[MentionRecord] = []
        for (span, head, likelihood), decision in zip(self.candidates, self.decisions, strict=True):
            kind = _kind(text[span[0] : span[1]], tags[head])
            is_stray = likelihood < 0.5 or (kind == "verb" and scheme == "ontonotes")
            if is_stray and sizes[decision.entity] == 1 and self.given is None:
                continue
            if decision.entity not in ids:
                ids[decision.entity] = len(ids)
                groups.append([])
            entity, score = ids[decision.entity], decision.score
            groups[entity].append(decision)
            head_span = self.passage.characters(head, head)
            mentions.append(MentionRecord(len(mentions), entity, (span,), head_span, kind, score))
        entities = []
        for entity, group in enumerate(groups):
            votes = sum((decision.types for decision in group[1:]), group[0].types)
            members = tuple(ids[member] for member in group[0].members if member in ids)
            type_name = manifest.types[votes.argmax()] or None
            entities.append(EntityRecord(entity, type=type_name, members=members))
        return mentions, entities


def _kind(text: str, head_tag: str) -> MentionKind | None:
    word = text.lower()
    # "US" and "IT" are spelt like pronouns.
    if head_tag.startswith("NNP"):
        return "name"
    if word in PRONOUNS or word in DEMONSTRATIVES or head_tag.startswith("PRP"):
        return "pronoun"
    if not head_tag:
        return None
    return "verb" if head_tag.startswith("VB") else "noun"
