"""Chooses what each mention is replaced by, and applies the replacements."""

from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property

from deixis.core import Document, Entity, Mention, Span
from deixis.core.rewriting import OffsetMap, RewriteOptions
from deixis.linking.rewriting.grammar import agrees, inflect, is_replaceable, match_capitals
from deixis.linking.rewriting.phrases import Phrase, core_phrase
from deixis.linking.rewriting.tagged import TaggedText
from deixis.text.english import PRONOUNS, THIRD_PERSON

# "his sister's friend's car" is as far as a reader follows.
_DEEPEST = 2
_PAIRED_MARKS = ('""', "[]", "()")
_Source = tuple[Mention, Phrase]


def rewrite(document: Document, options: RewriteOptions) -> tuple[str, OffsetMap]:
    """Rewrite a document whose tokens have tags and whose mentions have heads and kinds."""
    pieces, new, old = [], [], []
    done = length = 0
    for (start, end), words, _ in Rewriter(document, options).replacements():
        length += start - done
        pieces += [document.text[done:start], words]
        new.append((length, length + len(words)))
        old.append((start, end))
        done, length = end, length + len(words)
    return "".join([*pieces, document.text[done:]]), OffsetMap(tuple(new), tuple(old))


class Rewriter:
    """Works out the replacements in one document."""

    def __init__(self, document: Document, options: RewriteOptions) -> None:
        self._document, self._options = document, options
        self._text = TaggedText(document)
        self._chains = {chain: _Chain(chain, self._text) for chain in document.chains}
        self._pronouns = {
            words[0]: mention
            for mention in document.mentions
            if mention.kind == "pronoun" and len(words := self._text.within(mention.spans[0])) == 1
        }

    def replacements(self) -> Iterator[tuple[Span, str, Mention]]:
        """Each span to replace, in order, with its new words and the mention they come from."""
        text, done = self._text, 0
        for mention in self._document.mentions:
            words = text.within(mention.spans[0])
            if mention.start < done or not words:
                continue
            if self._pronouns.get(words[0]) is mention:
                found = self._for_pronoun(words[0], words[0], _DEEPEST)
            else:
                found = self._for_noun(mention) if self._options.nouns else None
            if found:
                replacement, last, source = found
                done = text.tokens[last].end
                replacement = match_capitals(replacement, text.typed(words[0]))
                yield (text.tokens[words[0]].start, done), replacement, source

    def _for_pronoun(self, index: int, place: int, depth: int) -> tuple[str, int, Mention] | None:
        """Words for the pronoun at `index`, to be read at the word `place`."""
        mention = self._pronouns[index]
        if not self._is_sure(mention) or not is_replaceable(index, self._text):
            return None
        for source, phrase in self._chains[mention.entity].sources(
            mention, self._options.min_score
        ):
            if index in phrase.words or not agrees(index, phrase, self._text):
                continue
            words = self._spell(phrase, place, depth)
            if words and (fitted := inflect(words, index, phrase, self._text)):
                return *fitted, source
        return None

    def _for_noun(self, mention: Mention) -> tuple[str, int, Mention] | None:
        text = self._text
        own = core_phrase(mention, text) if mention.kind == "noun" else None
        if not own or not self._is_sure(mention) or text.word(own.words[0]) not in ("the", "this"):
            return None
        is_whole = (
            own.words.stop + (text.tag(own.words.stop) == "POS")
            >= text.within(mention.spans[0]).stop
        )
        for source, phrase in self._chains[mention.entity].sources(
            mention, self._options.min_score
        ):
            fits = is_whole and source.kind == "name" and phrase.is_plural == own.is_plural
            if fits and (words := self._spell(phrase, own.words[0], _DEEPEST)):
                return words, own.words[-1], source
        return None

    def _is_sure(self, mention: Mention) -> bool:
        return mention.entity in self._chains and _score(mention) >= self._options.min_score

    def _spell(self, phrase: Phrase, place: int, depth: int) -> str | None:
        """The phrase on one line, with the pronouns inside it replaced in their turn."""
        text, spelt = self._text, []
        marks = "".join(map(text.word, phrase.words))
        unpaired = [
            mark
            for left, right in _PAIRED_MARKS
            if (marks.count(left) % 2 if left == right else marks.count(left) != marks.count(right))
            for mark in (left, right)
        ]
        space = ""
        for index in phrase.words:
            word = phrase.opening if index == phrase.words[0] else text.typed(index)
            pronoun = PRONOUNS.get(text.word(index))
            if pronoun and pronoun.family not in THIRD_PERSON and text.tag(index).startswith("PRP"):
                if text.voice(index) != text.voice(place):
                    return None
            elif depth and index in self._pronouns:
                word, *_ = self._for_pronoun(index, place, depth - 1) or (word,)
            if spelt and text.follows_space(index):
                space = " "
            if text.word(index) not in unpaired:
                spelt.append(space + word)
                space = ""
        return "".join(spelt)


class _Chain:
    """The names and nouns that can speak for an entity."""

    def __init__(self, entity: Entity, text: TaggedText) -> None:
        self._entity, self._text = entity, text

    @cached_property
    def _phrases(self) -> list[_Source]:
        nominal = (m for m in self._entity.mentions if m.kind in ("name", "noun"))
        return [(m, phrase) for m in nominal if (phrase := core_phrase(m, self._text))]

    @cached_property
    def _names(self) -> list[_Source]:
        return [source for source in self._phrases if source[0].kind == "name"]

    def sources(self, mention: Mention, min_score: float) -> Iterator[_Source]:
        """What could replace a mention, best first.

        The nearest name or noun rests on the fewest links. A name further off is better to read,
        but only if the link from that noun to the chain is sure.
        """
        if not self._phrases:
            return
        nearest = _nearest(self._phrases, mention)
        follows = nearest[0].start > mention.start
        if follows and _score(nearest[0]) < min_score:
            return
        if self._names:
            name = _nearest(self._names, mention)
            later = max(name[0], nearest[0], key=lambda m: m.start)
            if name is nearest or _score(later) >= min_score:
                first = self._names[0]
                yield first if self._words(name) < self._words(first) else name
        yield nearest

    def _words(self, source: _Source) -> set[str]:
        return set(map(self._text.word, source[1].words))


def _nearest(sources: list[_Source], mention: Mention) -> _Source:
    """The last source that starts before the mention, or else the first."""
    return sources[max(bisect_right(sources, mention.start, key=lambda s: s[0].start) - 1, 0)]


def _score(mention: Mention) -> float:
    """Chains that came from a file have no scores, and are trusted."""
    return 1.0 if mention.score is None else mention.score
