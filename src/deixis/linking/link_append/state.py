"""The state of the transition system, and the input that it shows to a model."""

from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator, Sequence

from deixis.core import Document, Span
from deixis.linking.link_append.sentences import Sentence, Word, list_sentences

FOCUS, FOCUS_END = "|", "**"
# The task, and the genre that the published decoder gives to raw text.
_OPENING = (Word("coref:"), Word("w"))


class State:
    """The chains so far, and as much of the text as a model can read.

    Args:
        size: The number of pieces in a word.
        limit: The most pieces in an input.

    Attributes:
        chains: The number of each mention's chain, from 1, in the order of the actions.
        count: How many chains there are.
    """

    def __init__(self, size: Callable[[str], int], limit: int) -> None:
        self._size, self._limit = size, limit
        self._earlier: deque[Word] = deque(maxlen=limit)
        self.chains: dict[Span, int] = {}
        self.count = 0
        self._opening: dict[int, list[Span]] = defaultdict(list)
        self._closing: dict[int, int] = defaultdict(int)

    def sentences(self, document: Document, offset: int = 0) -> list[Sentence]:
        """A segmented document's sentences, none so long that it crowds out the earlier text."""
        return list(list_sentences(document, self._size, self._limit // 2, offset))

    def read(self, sentences: Sequence[Sentence]) -> Iterator[tuple[list[Word], str]]:
        """For each sentence in turn, yield the words that actions may name, and the whole input."""
        for number, focus in enumerate(sentences, 1):
            yield self._show(focus, (sentences[i] for i in range(number, len(sentences))))
            self._earlier += focus

    def _show(self, focus: Sentence, later: Iterable[Sentence]) -> tuple[list[Word], str]:
        end = [Word(FOCUS), *focus, Word(FOCUS_END)]
        # One piece goes to the end-of-text mark.
        room = self._limit - 1 - self._pieces([*_OPENING, *end])
        groups = []
        for word in reversed(self._earlier):
            group = list(self._bracketed(word))
            room -= self._pieces(group)
            if room < 0:
                break
            groups.append(group)
        shown = [*_OPENING, *(word for group in reversed(groups) for word in group), *end]
        ahead = []
        for sentence in later:
            room -= self._pieces(sentence)
            if room < 0:
                break
            ahead += sentence
        return shown, " ".join(word.form for word in shown + ahead)

    def join(self, mention: Span, chain: int) -> None:
        """Put a mention in a chain, unless it has one."""
        if mention not in self.chains:
            self.chains[mention], self.count = chain, max(self.count, chain)
            self._opening[mention[0]].append(mention)
            self._closing[mention[1]] += 1

    def link(self, mention: Span, antecedent: Span) -> None:
        """Put two mentions in one chain. Chains that exist are never merged."""
        chain = self.chains.get(antecedent) or self.chains.get(mention) or self.count + 1
        self.join(antecedent, chain)
        self.join(mention, chain)

    def _bracketed(self, word: Word) -> Iterator[Word]:
        start, end = word.span or (-1, -1)
        for mention in sorted(self._opening.get(start, ()), reverse=True):
            yield Word(f"[{self.chains[mention]}")
        yield word
        yield from [Word("]")] * self._closing.get(end, 0)

    def _pieces(self, words: Iterable[Word]) -> int:
        return sum(self._size(word.form) for word in words)
