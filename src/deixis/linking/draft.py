"""A document on its way through the pipeline, and the records that it ends as."""

import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice

import numpy as np

from deixis.core import DeixisWarning, Document, MentionKind, Span, Token
from deixis.linking.ledger import Entry, to_records
from deixis.linking.linker import Decision
from deixis.linking.passage import Passage
from deixis.linking.reading import Candidate, Reading
from deixis.runtime.interface import Floats
from deixis.runtime.manifest import Manifest
from deixis.text.english import DEMONSTRATIVES, PRONOUNS
from deixis.text.names import TITLES

NOT_ENGLISH = "text that is not English was left unread; translate it, or train a model for it"
# Of things, LitBank marks only vehicles. The models also learnt schemes that mark them all.
_THINGS = frozenset({"abstract", "animal", "event", "object", "plant", "substance", "time"})
_SURE_OF_THING = 0.8


def announce(document: Document) -> None:
    """Warn of a document's notice."""
    if document.notice:
        place = f"{document.id}: " if document.id else ""
        # `warnings.warn` would remember every message, and a corpus may bring millions.
        warnings.warn_explicit(place + document.notice, DeixisWarning, "deixis", 0)


@dataclass
class Draft:
    """Collects, in text order, what the model says about a passage.

    Attributes:
        given: The spans to link, in text order, if the user chose them.
    """

    passage: Passage
    given: list[Span] | None
    tags: list[str] = field(default_factory=list)
    candidates: list[Candidate] = field(default_factory=list)
    decisions: list[Decision] = field(default_factory=list)
    words: list[Floats] = field(default_factory=list)
    notice: str | None = None

    def decline(self) -> None:
        """Drop the words of a foreign text, before the model reads them."""
        self.notice = NOT_ENGLISH
        self.passage = replace(self.passage, tokens=[], forms=[], sentence_starts=[])

    def token_states(self, width: int) -> Floats:
        """The words' states, spread over the document's tokens."""
        states = np.zeros((len(self.passage.document.tokens), width), np.float32)
        if self.words:
            states[self.passage.tokens] = np.concatenate(self.words)
        return states

    def add(self, reading: Reading, decisions: Iterator[Decision]) -> None:
        """Take a window's reading, and as many decisions as it has mentions."""
        self.tags += reading.tags
        self.candidates += reading.candidates
        self.decisions += islice(decisions, len(reading.candidates))
        if reading.words is not None:
            self.words.append(reading.words)

    def finish(self, manifest: Manifest, scheme: str) -> Document:
        """Return the document with its tags, mentions and entities."""
        document = self.passage.document
        records = to_records(self.entries(scheme, manifest.types), manifest.types, renumber=True)
        tokens = self.tagged_tokens()
        document = document.replace(scheme=scheme, tokens=tokens, notice=self.notice, **records)
        announce(document)
        return document

    def tagged_tokens(self) -> tuple[Token, ...]:
        tokens = list(self.passage.document.tokens)
        for index, tag in zip(self.passage.tokens, self.tags, strict=True):
            token = tokens[index]
            # A token from a file keeps its row as it was.
            if tag and not token.tag and not token.columns:
                tokens[index] = Token(token.start, token.end, tag, token.parent)
        return tuple(tokens)

    def entries(self, scheme: str, type_names: Sequence[str]) -> list[Entry]:
        if self.given and not len(self.passage):
            # The text is foreign or all emoji, which the model does not read.
            return [Entry(number, number, span) for number, span in enumerate(self.given)]
        text, entries = self.passage.document.text, []
        for (span, head, likelihood, _), decision in zip(
            self.candidates, self.decisions, strict=True
        ):
            number, entity, score, types, members = decision
            kind = _kind(text[span[0] : span[1]], self.tags[head])
            is_stray = likelihood < 0.5 or (kind == "verb" and scheme == "ontonotes")
            is_unsure = scheme == "litbank" and likelihood < _SURE_OF_THING and self.given is None
            if is_unsure and type_names[types.index(max(types))] in _THINGS:
                entity, is_stray = number, True
            doubt, word = is_stray and self.given is None, self.passage.characters(head, head)
            entries.append(Entry(number, entity, span, word, kind, score, doubt, types, members))
        return entries


def _kind(text: str, head_tag: str) -> MentionKind | None:
    word = text.lower()
    # "US" and "IT" are spelt like pronouns.
    if head_tag.startswith("NNP"):
        return "noun" if word in TITLES else "name"
    if word in PRONOUNS or word in DEMONSTRATIVES or head_tag.startswith("PRP"):
        return "pronoun"
    if not head_tag:
        return None
    return "verb" if head_tag.startswith("VB") else "noun"
