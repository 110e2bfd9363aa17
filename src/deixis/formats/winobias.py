"""WinoBias (Zhao et al. 2018), read only.

Each line is a number and a sentence, in which square brackets mark the mentions of its one chain.
The number becomes the document's id and `metadata["number"]`.
"""

import re
from collections.abc import Iterator

from deixis.core import Document
from deixis.formats.source import Source

_LINE = re.compile(r"(\d{1,9}) +((?:[^\[\]]|\[[^\[\]]+\])+)")


def read(source: Source) -> Iterator[Document]:
    """Yield a document for each line."""
    for number, line in source.filled_lines():
        match = _LINE.fullmatch(line.strip())
        if not match:
            raise source.error(
                "no number, or a bracket without its pair; write it as '1 [Ana] said [she] won.'",
                number,
            )
        text, chain = "", []
        for index, piece in enumerate(re.split(r"[\[\]]", match[2])):
            if index % 2:
                chain.append((len(text), len(text) + len(piece)))
            text += piece
        document = Document.from_chains(
            text, [chain], id=match[1], scheme="winobias", metadata={"number": int(match[1])}
        )
        yield source.found(document, number)
