"""Which of an entity's mentions can speak for it."""

from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property

from deixis.core import Entity, Mention
from deixis.linking.rewriting.phrases import Phrase, core_phrase
from deixis.linking.rewriting.tagged import TaggedText

# A name or noun that the model doubts is often cut wrongly, or wrongly taken for a new entity.
_LEAST_SOURCE_SCORE = 0.7
_Source = tuple[Mention, Phrase]


class Sources:
    """The names and nouns that can speak for an entity."""

    def __init__(self, entity: Entity, text: TaggedText, min_score: float) -> None:
        self._entity, self._text, self._min_score = entity, text, min_score

    @cached_property
    def _phrases(self) -> list[_Source]:
        nominal = (m for m in self._entity.mentions if m.kind in ("name", "noun"))
        return [(m, phrase) for m in nominal if (phrase := core_phrase(m, self._text))]

    @cached_property
    def _names(self) -> list[_Source]:
        return [source for source in self._phrases if source[0].kind == "name"]

    def best_first(self, mention: Mention) -> Iterator[_Source]:
        """What could replace a mention.

        The nearest name or noun rests on the fewest links. A name further off is better to read,
        but only if its own link to the chain and that noun's are sure.
        """
        if not self._phrases:
            return
        nearest = _nearest(self._phrases, mention)
        follows = nearest[0].start > mention.start
        least = self._min_score if follows else min(self._min_score, _LEAST_SOURCE_SCORE)
        if score_of(nearest[0]) < least:
            return
        if self._names:
            name = _nearest(self._names, mention)
            later = max(name[0], nearest[0], key=lambda m: m.start)
            is_sure = score_of(later) >= self._min_score and score_of(name[0]) >= least
            if name[0] is nearest[0] or is_sure:
                first = self._names[0]
                yield first if self._words(name) < self._words(first) else name
        yield nearest

    def _words(self, source: _Source) -> set[str]:
        return set(map(self._text.word, source[1].words))


def _nearest(sources: list[_Source], mention: Mention) -> _Source:
    """The last source that starts before the mention, or else the first."""
    return sources[max(bisect_right(sources, mention.start, key=lambda s: s[0].start) - 1, 0)]


def score_of(mention: Mention) -> float:
    """Chains that came from a file have no scores, and are trusted."""
    return 1.0 if mention.score is None else mention.score
