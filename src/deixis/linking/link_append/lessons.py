"""The inputs and outputs by which the oracle builds a labelled document's chains."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator

from deixis.core import Document, Span
from deixis.linking.link_append.actions import obey, oracle
from deixis.linking.link_append.state import State
from deixis.text.segmentation import segment


def lessons(labelled: Document, state: State) -> Iterator[tuple[str, str]]:
    """Yield each sentence's input and output. The state follows by decoding that output."""
    sentences = state.sentences(segment(labelled))
    words = [word.span for sentence in sentences for word in sentence if word.span]
    entities: dict[Span, int] = {}
    for mention in labelled.mentions:
        first = bisect_right(words, mention.start, key=lambda span: span[1])
        last = bisect_left(words, mention.end, key=lambda span: span[0]) - 1
        if first <= last and len(mention.spans) == 1:
            entities[words[first][0], words[last][1]] = mention.entity.id
    mentions = sorted(entities)
    for shown, prompt in state.read(sentences):
        spans = [word.span for word in shown if word.span]
        low, high = (bisect_left(mentions, (edge,)) for edge in (spans[0][0], spans[-1][1]))
        output = oracle(shown, state, {span: entities[span] for span in mentions[low:high]})
        obey(output, shown, state)
        yield prompt, output
