"""Chooses what each mention is replaced by, and applies the replacements."""

from collections.abc import Iterator
from typing import NamedTuple

from deixis.core import Document, Mention, Span
from deixis.core.rewriting import OffsetMap, RewriteOptions
from deixis.linking.rewriting.grammar import agrees, inflect, is_replaceable, match_capitals
from deixis.linking.rewriting.phrases import Phrase, core_phrase
from deixis.linking.rewriting.sources import Sources, score_of
from deixis.linking.rewriting.tagged import TaggedText
from deixis.text.english import PRONOUNS, THIRD_PERSON

# "his sister's friend's car" is as far as a reader follows.
_DEEPEST = 2
_Links = list[tuple[Mention, Mention]]


class Replacement(NamedTuple):
    """New words for a span. `links` pairs each mention replaced with the one that spoke for it."""

    span: Span
    words: str
    links: _Links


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
        self._text, self._nouns = TaggedText(document), options.nouns
        self._sources = {c: Sources(c, self._text, options.min_score) for c in document.chains}
        self._sure = [
            (mention, words)
            for mention in document.mentions
            if mention.entity in self._sources and score_of(mention) >= options.min_score
            if (words := self._text.within(mention.spans[0]))
        ]
        self._pronouns = {
            words[0]: mention
            for mention, words in self._sure
            if mention.kind == "pronoun" and len(words) == 1
        }

    def replacements(self) -> Iterator[Replacement]:
        """Each replacement, in text order."""
        done = 0
        for mention, words in self._sure:
            found = None
            if self._pronouns.get(words[0]) is mention:
                found = self._for_pronoun(words[0], words[0], _DEEPEST)
            elif self._nouns and mention.kind == "noun":
                found = self._for_noun(mention, words)
            if found and found.span[0] >= done:
                done = found.span[1]
                yield found._replace(words=match_capitals(found.words, self._text.typed(words[0])))

    def _for_pronoun(self, index: int, place: int, depth: int) -> Replacement | None:
        """Words for the pronoun at `index`, to be read at the word `place`."""
        text, mention = self._text, self._pronouns[index]
        if not is_replaceable(index, text):
            return None
        for source, phrase in self._sources[mention.entity].best_first(mention):
            if index in phrase.words or not agrees(index, phrase, text):
                continue
            words, links = self._spell(phrase, place, depth)
            if words and (fitted := inflect(words, index, phrase, text)):
                words, last = fitted
                return Replacement(text.span(index, last), words, [(mention, source), *links])
        return None

    def _for_noun(self, mention: Mention, whole: range) -> Replacement | None:
        """A name for a plain definite phrase. One with a clause says too much to be dropped."""
        text = self._text
        own = core_phrase(mention, text)
        if not own or text.word(whole[0]) not in ("the", "this"):
            return None
        if own.words.stop + (text.tag(own.words.stop) == "POS") < whole.stop:
            return None
        for source, phrase in self._sources[mention.entity].best_first(mention):
            words, links = self._spell(phrase, whole[0], _DEEPEST)
            if words and source.kind == "name" and phrase.is_plural == own.is_plural:
                span = text.span(whole[0], own.words[-1])
                return Replacement(span, words, [(mention, source), *links])
        return None

    def _spell(self, phrase: Phrase, place: int, depth: int) -> tuple[str, _Links]:
        """The phrase on one line, with its own pronouns replaced; empty if it would mislead."""
        text, spelt, space = self._text, "", ""
        links: _Links = []
        for index in phrase.words:
            word = phrase.opening if index == phrase.words[0] else text.typed(index)
            pronoun = PRONOUNS.get(text.word(index))
            if pronoun and pronoun.family not in THIRD_PERSON and text.tag(index).startswith("PRP"):
                if text.voice(index) != text.voice(place):
                    return "", []
            elif depth and index in self._pronouns:
                inner = self._for_pronoun(index, place, depth - 1)
                word, links = (inner.words, links + inner.links) if inner else (word, links)
            if spelt and text.follows_space(index):
                space = " "
            if text.word(index) not in phrase.unpaired:
                spelt, space = spelt + space + word, ""
        return spelt, links
