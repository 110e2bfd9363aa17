"""Turns what users give into a document with tokens and sentences."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import pairwise

from deixis.core import Document, InputError, Segment, Token
from deixis.text.sentences import split_sentences
from deixis.text.words import split_words

_LONGEST_SENTENCE = 100


def segment(document: Document) -> Document:
    """Add tokens and sentences to a document, keeping any that it has."""
    if document.tokens and document.segments:
        return document
    tokens = document.tokens or tuple(Token(*span) for span in split_words(document.text))
    segments = document.segments or _between_tokens(split_sentences(document.text), tokens)
    whole = (Segment(0, len(document.text)),) * bool(tokens)
    return document.replace(tokens=tokens, segments=segments or whole)


def model_sentences(document: Document) -> Sequence[Segment]:
    """A document's segments, unless they are one long stretch, as in a file with no breaks."""
    if len(document.segments) == 1 and len(document.tokens) > _LONGEST_SENTENCE:
        speaker = document.segments[0].speaker
        return [Segment(s.start, s.end, speaker) for s in split_sentences(document.text)]
    return document.segments


def sentence_tokens(document: Document) -> Iterator[tuple[Segment, Sequence[Token]]]:
    """Share all the tokens out among the sentences that a model reads."""
    sentences, tokens = model_sentences(document), document.tokens
    cuts = [bisect_left(tokens, s.start, key=lambda token: token.start) for s in sentences[1:]]
    for sentence, (first, stop) in zip(sentences, pairwise([0, *cuts, len(tokens)]), strict=False):
        yield sentence, tokens[first:stop]


def join_tokens(
    sentences: Sequence[Sequence[str]], speakers: Sequence[str | None] | None = None
) -> Document:
    """Build a document whose text is the given tokens, joined by single spaces."""
    if speakers is None:
        speakers = [None] * len(sentences)
    if isinstance(speakers, str) or len(speakers) != len(sentences):
        raise InputError(f"give a list with one speaker for each of {len(sentences)} sentences")
    words: list[str] = []
    tokens: list[Token] = []
    segments = []
    for number, (sentence, speaker) in enumerate(zip(sentences, speakers, strict=True)):
        if not isinstance(sentence, list | tuple) or not all(isinstance(w, str) for w in sentence):
            raise InputError(
                f"sentence {number} is not a list of strings; give one text or a list of token "
                "lists, and use Resolver.pipe for many texts"
            )
        if not isinstance(speaker, str | None):
            raise InputError(f"the speaker of sentence {number} is not a string; give a name")
        for word in sentence:
            start = tokens[-1].end + 1 if tokens else 0
            tokens.append(Token(start, start + len(word)))
        if sentence:
            segments.append(Segment(tokens[len(words)].start, tokens[-1].end, speaker))
        words += sentence
    return Document(" ".join(words), tokens=tuple(tokens), segments=tuple(segments))


def _between_tokens(sentences: list[Segment], tokens: Sequence[Token]) -> tuple[Segment, ...]:
    """Join the sentences whose boundary falls inside a token, such as a URL."""
    starts = {token.start for token in tokens}
    joined: list[Segment] = []
    for sentence in sentences:
        if joined and sentence.start not in starts:
            joined[-1] = Segment(joined[-1].start, sentence.end, joined[-1].speaker)
        else:
            joined.append(sentence)
    return tuple(joined)
