"""Labelled documents as targets for the network."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from random import Random
from typing import NamedTuple

from deixis.core import Document, Mention
from deixis.linking.lexicon import Lexicon
from deixis.linking.passage import Passage, read_passage
from deixis.linking.windows import Window, cut_windows
from deixis.runtime.manifest import Manifest
from deixis.text.english import PRONOUNS
from deixis.text.segmentation import segment

UNKNOWN = -100
Words = tuple[int, int]
# One text under each scheme that it is labelled in.
Versions = tuple[Document, ...]

_AS_TOKENS = 0.3
_LOWER_CASE = 0.08
_ONE_LINE = 0.15
_CUT_SHORT = 0.12
_LONGEST = 2600


class Target(NamedTuple):
    """The labels of a mention; `head` is a word and `type` an index, or both `UNKNOWN`."""

    entity: int
    head: int
    type: int
    members: tuple[int, ...]


@dataclass(frozen=True)
class Example:
    """A passage with its targets, by word.

    Attributes:
        excerpts: Runs of windows. Each run is linked as if it were a whole document.
        mentions: For each scheme that is labelled in full, every mention.
        pairs: For a text with few labels, the spans known to corefer or not to.
    """

    excerpts: list[list[Window]]
    mentions: dict[str, dict[Words, Target]]
    pairs: list[tuple[Words, Words, bool]]
    tags: list[int]
    parents: list[int]


def make_example(
    versions: Versions, lexicon: Lexicon, manifest: Manifest, random: Random
) -> Example:
    """Present a text in one of the ways that users bring text: raw, tokenised, uncased or short."""
    labelled = versions[0]
    text = labelled.text
    if random.random() < _LOWER_CASE and len(text.lower()) == len(text):
        text = text.lower()
    if random.random() < _ONE_LINE:
        text = text.replace("\n", " ")
    shown = Document(text)
    if random.random() < _AS_TOKENS:
        shown = Document(text, tokens=labelled.tokens, segments=labelled.segments)
    passage = read_passage(segment(shown), lexicon)
    complete = [version for version in versions if version.scheme in manifest.schemes]
    mentions = {str(v.scheme): _targets(v, passage, manifest.types) for v in complete}
    pairs = [p for v in versions if v.scheme not in mentions for p in _pairs(v, passage)]
    cuts = _cuts(passage, random, short=not pairs and random.random() < _CUT_SHORT)
    # A text that is seen many times should not always be cut in the same places.
    window = min(manifest.window, round(manifest.window * random.uniform(0.6, 1.4)))
    excerpts = [list(cut_windows(passage, window, *cut)) for cut in cuts]
    return Example(excerpts, mentions, pairs, *_grammar(labelled, passage, manifest.tags))


def _cuts(passage: Passage, random: Random, *, short: bool) -> list[Words]:
    cuts, start = [], 0
    longest = random.randint(5, 80) if short else _LONGEST
    for sentence in passage.sentence_starts:
        if sentence - start >= longest:
            cuts.append((start, sentence))
            start = sentence
    return [*cuts, (start, len(passage))]


def _targets(document: Document, passage: Passage, types: Sequence[str]) -> dict[Words, Target]:
    targets = {}
    for mention in document.mentions:
        if not len(passage) or mention.start == mention.end or len(mention.spans) > 1:
            continue
        entity = mention.entity
        kind = types.index(entity.type) if entity.type in types else UNKNOWN
        head = passage.covering(*mention.head)[1] if mention.head else UNKNOWN
        first, last = passage.covering(mention.start, mention.end)
        head = head if first <= head <= last else UNKNOWN
        targets[first, last] = Target(entity.id, head, kind, entity.record.members)
    return targets


def _pairs(document: Document, passage: Passage) -> list[tuple[Words, Words, bool]]:
    """Sets such as GAP vouch only for what their pronouns refer to."""

    def is_pronoun(mention: Mention) -> bool:
        return mention.text.lower() in PRONOUNS

    return [
        (passage.covering(a.start, a.end), passage.covering(b.start, b.end), a.entity is b.entity)
        for a, b in combinations(document.mentions, 2)
        if is_pronoun(a) or is_pronoun(b)
    ]


def _grammar(
    document: Document, passage: Passage, tags: Sequence[str]
) -> tuple[list[int], list[int]]:
    """Carry the labelled tokens' tags and syntactic heads over to the passage's words."""
    tokens = document.tokens
    if not any(token.tag for token in tokens):
        return [UNKNOWN] * len(passage), [UNKNOWN] * len(passage)
    numbers = {tag: number for number, tag in enumerate(tags)}
    starts = [token.start for token in tokens]
    own = [
        tokens[bisect_right(starts, passage.characters(w, w)[0]) - 1] for w in range(len(passage))
    ]
    parents = [
        UNKNOWN
        if token.parent is None
        else word
        if token.parent < 0
        else passage.covering(tokens[token.parent].start, tokens[token.parent].end)[1]
        for word, token in enumerate(own)
    ]
    return [numbers.get(token.tag or "", UNKNOWN) for token in own], parents
