"""The CAT XML of ECB+ (Cybulska and Vossen 2014), read only.

A file is a document: its tokens joined by spaces, a sentence to a line. A markable with token
anchors is a mention, and its tag is `attributes["class"]`. Those that start `ACTION` or `NEG` have
the entity type "event". The `note` of a `CROSS_DOC_COREF` is its entity's identity.
"""

from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

from deixis.core import Document, EntityRecord
from deixis.formats.draft import Draft, runs
from deixis.formats.mmax2.elements import Element, read_elements
from deixis.formats.source import Source

_TYPES = {
    ("ACTION", "NEG"): "event",
    ("HUMAN_PART_ORG", "HUMAN_PART_GPE"): "organization",
    ("HUMAN",): "person",
    ("NON_HUMAN",): "object",
    ("LOC",): "place",
    ("TIME",): "time",
}


def read(source: Source) -> Iterator[Document]:
    """Yield the file's one document."""
    root, *elements = read_elements(Path(source.path), source.text.lstrip())
    name = _attribute(root, "doc_name").removesuffix(".xml")
    draft = Draft()
    tokens = [element for element in elements if element.name == "token"]
    for _, sentence in groupby(tokens, lambda token: _attribute(token, "sentence")):
        draft.add_sentence([token.text.strip() or "_" for token in sentence], separator="\n")
    positions = {_attribute(token, "t_id"): index for index, token in enumerate(tokens)}

    markables: dict[str, tuple[str, list[int]]] = {}
    relations: dict[str, tuple[str, str | None]] = {}
    anchors: list[int] = []
    relation: tuple[str, str | None] = ("", None)
    for element in elements:
        if element.name == "token_anchor":
            if (anchor := _attribute(element, "t_id")) not in positions:
                raise element.error(f"no token has the t_id {anchor!r}; correct the anchor")
            anchors.append(positions[anchor])
        elif "r_id" in element.attributes:
            is_coreference = element.name.endswith("_DOC_COREF")
            identity = element.attributes.get("note") if element.name.startswith("CROSS") else None
            label = identity or element.attributes["r_id"]
            relation = (f"relation {label}" if is_coreference else "", identity)
        elif element.name == "source":
            if relation[0]:
                relations[_attribute(element, "m_id")] = relation
        elif element.name != "target" and "m_id" in element.attributes:
            anchors = []
            markables[element.attributes["m_id"]] = (element.name, anchors)

    numbers: dict[str, int] = {}
    for markable, (tag, anchors) in sorted(markables.items(), key=lambda item: item[1][1]):
        if anchors:
            label, identity = relations.get(markable, (markable, None))
            entity = numbers.setdefault(label, len(numbers))
            kind = next((kind for starts, kind in _TYPES.items() if tag.startswith(starts)), None)
            draft.entities.setdefault(entity, EntityRecord(entity, type=kind, identity=identity))
            draft.add_mention(entity, runs(anchors), attributes={"class": tag})
    document = draft.finish(id=name, scheme="ecbplus")
    yield source.found(document, root.line, [token.line for token in tokens])


def _attribute(element: Element, name: str) -> str:
    if name not in element.attributes:
        raise element.error(f"<{element.name}> has no {name}; give a CAT XML file, as ECB+ has")
    return element.attributes[name]
