"""Follows the series with one memory, through the code that `Conversation` runs."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from deixis.benchmarks.dialogue.corpus import Scene, Utterance
from deixis.benchmarks.prediction import Progress
from deixis.core import Document, Mention, Span
from deixis.dialogue import Memory, Turn, rows
from deixis.dialogue.dialogue import Dialogue, next_speakers
from deixis.dialogue.ranking import Ranker, rules_of_thumb
from deixis.dialogue.reader import TurnReader
from deixis.dialogue.words import is_chorus
from deixis.linking.pipeline import Pipeline


class Links(dict[Scene, list[Document]]):
    """Each scene's turns as the linker reads them, without labels. A scene is read once."""

    def __init__(self, pipeline: Pipeline) -> None:
        self.pipeline = pipeline

    def __missing__(self, scene: Scene) -> list[Document]:
        reader = TurnReader(self.pipeline)
        self[scene] = [reader.read(turn.speaker, turn.document) for turn in scene.turns]
        return self[scene]

    def read_ahead(self, scenes: Sequence[Scene], progress: Progress | None) -> None:
        """Do the slow part of a benchmark now, where its progress can be shown."""
        for _ in progress((self[scene][0] for scene in scenes), len(scenes)) if progress else ():
            pass


class Answer(NamedTuple):
    """A labelled mention's character, and the identity that it was given."""

    character: str
    identity: str | None


class Viewer:
    """A memory, and the identity in it of each character that it has been told about.

    Args:
        links: Shared by all viewers.
        cast: Names that everyone knows from the start.
    """

    def __init__(self, links: Links, cast: Iterable[str] = ()) -> None:
        self._links, self.memory = links, Memory()
        self.identities = {name: self.memory.add(name) for name in cast}
        self._labels = set(self.identities)

    def learn(self, scene: Scene) -> Document:
        """Hear a scene while being told whom each labelled mention means."""
        self._introduce(scene)
        for character in (c for turn in scene.turns for c in turn.labels.values()):
            if character not in self.identities:
                self.identities[character] = self.memory.add(known_to=())
        dialogue = Dialogue(self.memory, rules_of_thumb)
        for _ in self._hear(dialogue, scene, is_told=True, looks_ahead=True):
            pass
        return dialogue.document

    def watch(
        self, scene: Scene, ranker: Ranker, *, looks_ahead: bool = True
    ) -> Iterator[list[Answer]]:
        """Identify each turn's labelled spans, given only where they are."""
        self._introduce(scene)
        dialogue = Dialogue(self.memory, ranker)
        for utterance, turn in self._hear(dialogue, scene, is_told=False, looks_ahead=looks_ahead):
            yield [
                Answer(character, mention_at(turn.mentions, span).entity.identity)
                for span, character in utterance.labels.items()
            ]

    def character(self, identity: str | None) -> str | None:
        """Which character an identity has turned out to be, if any."""
        with self.memory.store.transaction(write=False) as db:
            found = rows.current(db, identity or "")
        return next((name for name, known in self.identities.items() if known == found), None)

    def has_heard_of(self, speaker: str, character: str) -> bool:
        """Whether whoever speaks under a label knows of a character."""
        query = "SELECT 1 FROM knows WHERE entity = ? AND listener = ? LIMIT 1"
        with self.memory.store.transaction(write=False) as db:
            known = self.identities.get(character)
            return bool(rows.column(db, query, known, rows.speaker(db, speaker)))

    @contextmanager
    def rehearsal(self, *scenes: Scene) -> Iterator[None]:
        """Undo whatever is remembered within the block."""
        for scene in scenes:
            self._introduce(scene)
        with self.memory.store.transaction() as db:
            yield
            db.rollback()

    def _introduce(self, scene: Scene) -> None:
        """The speakers' labels are characters' names, and part of the input."""
        for label in dict.fromkeys(turn.speaker for turn in scene.turns):
            if label not in self._labels:
                self._labels.add(label)
                character = scene.aliases.get(label, label)
                with self.memory.store.transaction() as db:
                    known = self.identities.get(character) or rows.speaker(db, label)
                    identity = known or rows.new_entity(db, "person", is_chorus(label))
                self.identities[character] = self.memory.add(label, known_to=(), identity=identity)

    def _hear(
        self, dialogue: Dialogue, scene: Scene, *, is_told: bool, looks_ahead: bool
    ) -> Iterator[tuple[Utterance, Turn]]:
        speakers = [turn.speaker for turn in scene.turns]
        dialogue.company.include(speakers if looks_ahead else ())
        turns = zip(scene.turns, self._links[scene], next_speakers(speakers), strict=True)
        for turn, linked, upcoming in turns:
            told = (
                {s: self.memory.identify(self.identities[c]) for s, c in turn.labels.items()}
                if is_told
                else None
            )
            yield (
                turn,
                dialogue.add(
                    turn.speaker,
                    linked,
                    upcoming=upcoming if looks_ahead else None,
                    given=list(turn.labels),
                    told=told,
                ),
            )


def mention_at(mentions: Iterable[Mention], span: Span) -> Mention:
    """The shortest mention that covers a labelled span. The corpus labels mostly head words."""
    covering = (m for m in mentions if m.start <= span[0] and span[1] <= m.end)
    return min(
        covering, key=lambda m: (not span[0] <= (m.head or span)[0] < span[1], m.end - m.start)
    )
