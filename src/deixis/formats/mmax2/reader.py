"""Reads one document of an MMAX2 project."""

from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

from deixis.core import Document, EntityRecord, FormatError, Span
from deixis.formats.draft import Draft, indices, number_labels, runs
from deixis.formats.files import without_extension
from deixis.formats.mmax2.elements import Element, read_elements
from deixis.formats.mmax2.project import COMMON_PATHS
from deixis.formats.source import Source

SET_ATTRIBUTES = ("coref_class", "coref_set", "mention_group")
STRUCTURE = ("id", "span", "mmax_level", "min_ids", "entity_type", *SET_ATTRIBUTES)
_SEGMENT_LEVELS = ("sentence", "utterance", "turn")


def read(source: Source) -> Iterator[Document]:
    """Yield the document of a `.mmax` file."""
    if source.name is None:
        raise source.error("an MMAX2 document is several files; name its .mmax file")
    project = _Project(source)
    words = project.words()
    positions = {word.attributes.get("id", ""): index for index, word in enumerate(words)}
    draft = Draft()
    speakers: dict[int, str | None] = {0: None}
    for markable in project.segments():
        speakers[_ranges(markable, "span", positions)[0][0]] = markable.attributes.get("speaker")
    for first, stop in pairwise(sorted({*speakers, len(words)})):
        sentence = [word.text.strip() or "_" for word in words[first:stop]]
        draft.add_sentence(sentence, speaker=speakers[first] or None)
    _add_mentions(draft, project.mentions(), positions)
    yield source.found(draft.finish(id=without_extension(source.name)), 1)


class _Project:
    """Finds the files of one document."""

    def __init__(self, source: Source) -> None:
        main = Path(source.path)
        self.stem = without_extension(main.name)
        self.words_name = _value(read_elements(main, source.text), "words")
        if not self.words_name:
            raise source.error("no <words> element names the words file; add it", 1)
        folders = (main.parent, main.parent / "..")
        self.folder = next((f for f in folders if (f / COMMON_PATHS).exists()), main.parent)
        if not (self.folder / COMMON_PATHS).exists():
            raise source.error(f"no {COMMON_PATHS} beside it; copy the whole MMAX2 project")
        self.settings = read_elements(self.folder / COMMON_PATHS)
        self.levels = {
            e.attributes.get("name", "").lower(): e.text.strip()
            for e in self.settings
            if e.name == "level"
        }

    def words(self) -> list[Element]:
        return [
            e
            for e in read_elements(self._path("basedata_path", self.words_name))
            if e.name == "word"
        ]

    def segments(self) -> list[Element]:
        names = (name for kind in _SEGMENT_LEVELS for name in self.levels if name.startswith(kind))
        return self._markables(name) if (name := next(names, None)) else []

    def mentions(self) -> list[Element]:
        if "coref" in self.levels:
            return self._markables("coref")
        for markables in map(self._markables, self.levels):
            if any(
                name in markable.attributes for markable in markables for name in SET_ATTRIBUTES
            ):
                return markables
        raise FormatError(
            f"no level has the attribute {' or '.join(SET_ATTRIBUTES)}; "
            "rename the one that holds the chains",
            self.folder / COMMON_PATHS,
        )

    def _markables(self, level: str) -> list[Element]:
        path = self._path("markable_path", self.levels[level].replace("$", self.stem))
        return [element for element in read_elements(path) if element.name == "markable"]

    def _path(self, setting: str, name: str) -> Path:
        return self.folder / _value(self.settings, setting).replace("\\", "/") / name


def _value(elements: list[Element], name: str) -> str:
    return next((element.text.strip() for element in elements if element.name == name), "")


def _ranges(markable: Element, attribute: str, positions: dict[str, int]) -> list[Span]:
    ranges = []
    for part in markable.attributes.get(attribute, "").split(","):
        ends = [end.strip() for end in part.split("..")]
        first, last = positions.get(ends[0]), positions.get(ends[-1])
        if first is None or last is None or first > last:
            raise markable.error(
                f"the {attribute} {part!r} is not a run of words; "
                "use ids from the words file, as in word_1..word_3"
            )
        ranges.append((first, last + 1))
    return runs(indices(ranges))


def _add_mentions(draft: Draft, markables: list[Element], positions: dict[str, int]) -> None:
    labels = [_set_of(markable) or f"singleton {i}" for i, markable in enumerate(markables)]
    ids = number_labels(labels, "set_")
    for markable, label in zip(markables, labels, strict=True):
        values, entity = markable.attributes, ids[label]
        has_minimal = values.get("min_ids", "") not in ("", "empty")
        draft.add_mention(
            entity,
            _ranges(markable, "span", positions),
            minimal=_ranges(markable, "min_ids", positions) if has_minimal else (),
            attributes={name: value for name, value in values.items() if name not in STRUCTURE},
        )
        if values.get("entity_type"):
            draft.entities.setdefault(entity, EntityRecord(entity, type=values["entity_type"]))


def _set_of(markable: Element) -> str | None:
    values = map(markable.attributes.get, SET_ATTRIBUTES)
    return next((value for value in values if value and value != "empty"), None)
