"""The three Friends sets (Choi and Chen 2018; Zhou and Choi 2018; Kruijt and Vossen 2022).

They overlap, so they are joined here into one series, in order, with each scene once. A character
is known by its name in SemEval's list wherever it has one.
"""

import re
import warnings
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import groupby
from pathlib import Path

import msgspec

from deixis.core import DeixisWarning, Document, Segment, Span, Token
from deixis.formats import read
from deixis.formats.files import read_text
from deixis.text.segmentation import join_tokens

Episode = tuple[int, int]

# Version 2.0 lengthened these names.
_RENAMED = {
    "Barry Farber": "Barry",
    "Ben Geller": "Ben",
    "Ethan": "Young Ethan",
    "Janice Litman Goralnik": "Janice",
    "Mindy Hunter": "Mindy",
    "Richard Burke": "Richard",
    "Ursula Buffay": "Ursula",
    "#ALL#": "All",
}
# SemEval's list has these people twice.
SAME_PERSON = {
    "Monica's grandmother": "Ross' grandmother",
    "Mr. Greene": "Leonard Green",
    "Mr. Tribbiani": "Joey Tribbiani Sr.",
    "Mrs. Geller": "Judy Geller",
    "Mrs. Green": "Sandra Green",
    "Mrs. Greene": "Sandra Green",
    "Mrs. Tribbiani": "Gloria Tribbiani",
    "Richard": "Richard Burke",
}
_NOT_CHARACTERS = ("#GENERAL#", "#OTHER#")
_SHINGLE = 6
# The sets cut scenes differently, so one shared line is enough to count as overlap.
_SHARED_SHINGLES = 5


@dataclass(frozen=True)
class Utterance:
    """A turn's tokens, and the character that each labelled span means."""

    speaker: str
    document: Document
    labels: dict[Span, str]


@dataclass(frozen=True, eq=False)
class Scene:
    """A conversation.

    Attributes:
        episode: The season, and the number within it.
        aliases: The character that a speaker is, where the two names differ.
    """

    episode: Episode
    turns: tuple[Utterance, ...]
    aliases: Mapping[str, str] = field(default_factory=dict)


class Friends:
    """Reads the folder `friends` within `data`."""

    def __init__(self, data: Path) -> None:
        self.folder = data / "friends"
        self.names = {int(i): name for i, name in self._table("semeval2018/friends_entity_map.txt")}
        self.semeval_test = self._conll(self.folder / "semeval2018/friends.test.scene_delim.conll")

    def inner_circle(self) -> set[str]:
        """The characters that Kruijt counts as common ground."""
        return {
            self.names[int(row[0])] for row in self._table("common-ground/inner_circle.tsv")[1:]
        }

    def common_ground(self) -> list[Scene]:
        """Every scene of Kruijt's files, which label neither "I" nor "you"."""
        by_episode: dict[Episode, list[Scene]] = {}
        for path in sorted(self.folder.glob("common-ground/all/*/*.conll.txt")):
            for episode, scenes in groupby(self._conll(path), lambda scene: scene.episode):
                by_episode[episode] = list(scenes)
        return [scene for episode in sorted(by_episode) for scene in by_episode[episode]]

    def series(self) -> list[Scene]:
        """Every labelled scene once, in order. Kruijt's copy of an episode is preferred."""
        scenes = self.common_ground()
        for more in (list(self._version_2()), self.semeval_test):
            episodes = {scene.episode for scene in scenes}
            scenes += [scene for scene in more if scene.episode not in episodes]
        return sorted(scenes, key=lambda scene: scene.episode)

    def training(self) -> list[Scene]:
        """The scenes that share no line with SemEval's test set."""
        return without(self.series(), self.semeval_test)

    def _table(self, name: str) -> list[list[str]]:
        return [line.split("\t") for line in read_text(self.folder / name).splitlines() if line]

    def _conll(self, path: Path) -> list[Scene]:
        # One bracket in Kruijt's files never closes.
        with warnings.catch_warnings(action="ignore", category=DeixisWarning):
            documents = read(path, "conll", strict=False)
        return [Scene(_episode(d.id or ""), tuple(self._utterances(d))) for d in documents]

    def _utterances(self, scene: Document) -> Iterator[Utterance]:
        for speaker, group in groupby(scene.segments, lambda sentence: sentence.speaker):
            sentences = list(group)
            start, end = sentences[0].start, sentences[-1].end
            tokens = (
                Token(t.start - start, t.end - start)
                for t in scene.tokens
                if start <= t.start < end
            )
            document = Document(
                scene.text[start:end],
                tokens=tuple(tokens),
                segments=tuple(Segment(s.start - start, s.end - start) for s in sentences),
            )
            labels = {
                (m.start - start, m.end - start): self.names[m.entity.id]
                for m in scene.mentions
                if start <= m.start and m.end <= end
            }
            name = (speaker or "Unknown").replace("_", " ")
            yield Utterance(
                name if name in self.names.values() else name.replace(", ", " and "),
                document,
                labels,
            )

    def _version_2(self) -> Iterator[Scene]:
        for path in sorted(self.folder.glob("character-identification/*.json")):
            for episode in msgspec.json.decode(read_text(path))["episodes"]:
                for scene in episode["scenes"]:
                    spoken = [u for u in scene["utterances"] if u["speakers"] and any(u["tokens"])]
                    turns = (
                        _utterance(u["speakers"], u["tokens"], u["character_entities"])
                        for u in spoken
                    )
                    if spoken:
                        yield Scene(_episode(episode["episode_id"]), tuple(turns))


def as_people(scene: Scene) -> Scene:
    """The scene with one label for each person. Speakers keep the names that they were given."""
    turns = (
        replace(turn, labels={span: SAME_PERSON.get(c, c) for span, c in turn.labels.items()})
        for turn in scene.turns
    )
    return Scene(scene.episode, tuple(turns), SAME_PERSON)


def without(scenes: Iterable[Scene], held_out: Iterable[Scene]) -> list[Scene]:
    """The scenes that repeat no held-out scene, even in part or in a later flashback."""
    seen = {shingle for scene in held_out for shingle in _shingles(scene)}

    def overlaps(scene: Scene) -> bool:
        own = _shingles(scene)
        return len(own & seen) >= max(1, min(_SHARED_SHINGLES, len(own) // 2))

    return [scene for scene in scenes if not overlaps(scene)]


def _shingles(scene: Scene) -> set[tuple[str, ...]]:
    words = [w for turn in scene.turns for w in turn.document.text.lower().split() if w.isalpha()]
    return set(zip(*(words[start:] for start in range(min(_SHINGLE, len(words)))), strict=False))


def _utterance(
    speakers: list[str], tokens: list[list[str]], entities: list[list[list[int | str]]]
) -> Utterance:
    document, labels, done = join_tokens(tokens), {}, 0
    for sentence, mentions in zip(tokens, entities, strict=True):
        for first, stop, name, *others in mentions:
            if not others and name not in _NOT_CHARACTERS:
                span = (
                    document.tokens[done + int(first)].start,
                    document.tokens[done + int(stop) - 1].end,
                )
                labels[span] = _RENAMED.get(str(name), str(name))
        done += len(sentence)
    return Utterance(" and ".join(_RENAMED.get(name, name) for name in speakers), document, labels)


def _episode(name: str) -> Episode:
    season, number = re.findall(r"s(\d+)_?e(\d+)", name)[0]
    return int(season), int(number)
