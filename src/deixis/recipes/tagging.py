"""Finds the events, foods, containers and tools among the words."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from zlib import crc32

import numpy as np

from deixis.core import Document
from deixis.formats.recipes.scheme import EVENT, FOOD, TOOL, TYPES
from deixis.recipes.graph import Action, Graph, Phrase
from deixis.recipes.lexicon import KINDS, NOUNS, VERB_CLASS, VERBS
from deixis.recipes.words import Words
from deixis.runtime.interface import Floats
from deixis.text.lemmas import is_noun

TAGS = ("NN", "NNS", "VB", "VBG", "VBN", "VBZ", "JJ", "IN", "DT", "PRP", "CD", "CC", "RB", "TO")
BUCKETS = 4096
_MODIFIERS = frozenset(["DT", "PDT", "PRP$", "IN", "CD", "JJ", "VBN", "HYPH"])
_NOUN_OPENERS = ("DT", "PRP$", "CD", "NN")
_FOODS = frozenset().union(KINDS, *KINDS.values())
FLAGS = len(VERBS) + len(NOUNS) + 2 + len(TAGS) + 1
# A label is 0 outside, and for each type an odd one that begins a span and the next within it.
LABELS = 1 + 2 * len(TYPES)
# (first word, the one after the last, type, score)
Found = tuple[int, int, str, float]


def tagger_inputs(words: Words) -> dict[str, np.ndarray]:
    """Each word's state, its classes and tag, and a hash of its lemma."""
    rows = map(_flags, words.lower, words.nouns, words.verbs, words.tags, strict=True)
    flags = np.array(list(rows), np.float32).reshape(-1, FLAGS - 1)
    opens = np.diff(words.sentences, prepend=-1).astype(bool)
    buckets = [1 + crc32(noun.encode()) % (BUCKETS - 1) for noun in words.nouns]
    return {
        "states": words.states,
        "flags": np.column_stack([flags, opens]).astype(np.float32),
        "buckets": np.array(buckets, np.int64),
    }


@lru_cache(2**14)
def _flags(lower: str, noun: str, verb: str, tag: str) -> tuple[bool, ...]:
    return (
        *(verb in verbs for verbs in VERBS.values()),
        *(noun in nouns for nouns in NOUNS.values()),
        noun in _FOODS,
        lower == verb,
        *(tag == name for name in TAGS),
    )


def decode(probabilities: Floats, words: Words, types: tuple[str, ...] = TYPES) -> Iterator[Found]:
    """A word takes its likeliest type, and then begins a span or carries one on."""
    begins, within = probabilities[:, 1::2], probabilities[:, 2::2]
    by_type = np.column_stack([probabilities[:, 0], begins + within])
    chosen, scores = by_type.argmax(1).tolist(), by_type.max(1).tolist()
    carries_on = (within > begins).tolist()
    first = 0
    for i in range(1, len(words) + 1):
        type = chosen[first]
        is_same = (
            i < len(words) and chosen[i] == type and words.sentences[i] == words.sentences[first]
        )
        # A noun phrase does not end on "the" or "of".
        is_open = words.tags[i - 1] in _MODIFIERS and types[type - 1] != EVENT
        if not (type and is_same and (carries_on[i][type - 1] or is_open)):
            if type:
                yield first, i, types[type - 1], scores[i - 1]
            first = i


def overlay(found: Iterable[Found], others: Iterable[Found]) -> list[Found]:
    """Add the other spans where they overlap nothing."""
    spans = list(found)
    taken = {i for first, stop, *_ in spans for i in range(first, stop)}
    return sorted(spans + [span for span in others if taken.isdisjoint(range(*span[:2]))])


def listed_foods(words: Words, heads: set[str]) -> Iterator[Found]:
    """Nouns that end a phrase and that name a listed ingredient."""
    for i, noun in enumerate(words.nouns):
        is_listed = noun in heads and words.tags[i].startswith("NN")
        if is_listed and not any(words.tags[j].startswith("NN") for j in words.after(i, 1)):
            yield i, i + 1, FOOD, 0.5


def bare_shares(words: Words, found: Iterable[Found]) -> Iterator[Found]:
    """Shares with no noun of their own, as in "blend half" and "drizzle with the rest"."""
    spans = list(found)
    verb_ends = {stop - 1 for _, stop, type, _ in spans if type == EVENT}
    nouns = {first for first, _, type, _ in spans if type != EVENT}
    for i, word in enumerate(words.lower):
        if word not in ("half", "rest", "remainder"):
            continue
        after, lead = words.after(i, 1), [words.lower[j] for j in words.before(i, 1)]
        if after and (after[0] in nouns or words.tags[after[0]].startswith(_NOUN_OPENERS)):
            continue
        is_object = lead and i - 1 in verb_ends if word == "half" else lead == ["the"]
        if is_object and not (after and words.lower[after[0]] in ("of", "way", "full", "-")):
            yield i, i + 1, FOOD, 0.5


def plain_orders(words: Words) -> Iterator[Found]:
    """Cooking verbs before "the" that open a sentence or follow a reminder."""
    for i, word in enumerate(words.lower[:-1]):
        if words.lower[i + 1] == "the" and VERB_CLASS.get(word) not in (None, "wait", "control"):
            lead = [words.lower[j] for j in words.before(i, 2)]
            if not lead or lead in (["to", "forget"], ["to", "remember"], ["to", "sure"]):
                yield i, i + 1, EVENT, 0.5


def timed_gerunds(words: Words) -> Iterator[Found]:
    """Cooking verbs that say when, as in "after marinating it"."""
    for i, word in enumerate(words.lower[1:], 1):
        is_timed = words.lower[i - 1] in ("before", "after") and word.endswith("ing")
        has_object = any(words.tags[j] in ("DT", "PRP") for j in words.after(i, 1))
        if is_timed and has_object and words.verbs[i] in VERB_CLASS:
            yield i, i + 1, EVENT, 0.5


def unfamiliar_foods(words: Words, found: Iterable[Found]) -> Iterator[Found]:
    """The tagger takes "with gochujang" for a tool, though a tool would have an article."""
    for first, stop, type, score in found:
        head = words.nouns[first]
        is_bare = type == TOOL and stop - first == 1 and words.lower[first - 1] == "with"
        is_food = is_bare and head not in NOUNS["tool"] and not is_noun(head)
        yield first, stop, FOOD if is_food else type, score


def as_graph(words: Words, found: Iterable[Found], anaphora: Floats) -> Graph:
    """A graph of these nodes, with no links yet. `anaphora` is the tagger's second output."""
    hints = anaphora[:, 1::2] + anaphora[:, 2::2]
    graph = Graph(words, [], [])
    for first, stop, type, score in found:
        if type == EVENT:
            graph.actions.append(Action(first, stop, words.verbs[stop - 1], score))
        else:
            graph.phrases.append(Phrase(first, stop, type, score, hints[stop - 1].tolist()))
    return graph


def given_nodes(document: Document, words: Words) -> list[Found]:
    """The written mentions that a document has in its steps, less any nested in another."""
    found: list[Found] = []
    for mention in document.mentions:
        first, stop = words.range(mention.start, mention.end)
        type = EVENT if mention.kind == "verb" else mention.entity.type or FOOD
        is_free = not found or first >= found[-1][1]
        if first < stop and is_free and mention.kind != "hidden" and type in TYPES:
            found.append((first, stop, type, 1.0))
    return found
