"""What someone remembers of their latest sittings: who was there, and who was talked of."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from math import log1p
from sqlite3 import Connection
from typing import NamedTuple

from deixis.dialogue import keys, rows

_MOST_SITTINGS, _MOST_PEOPLE, _MOST_MENTIONS = 32, 24, 48
# What is left of a topic after each further sitting.
_KEPT = 0.7
# One sitting with someone does not yet tell what is usual with them.
_DOUBT = 2

# The inner limit keeps the search short for someone with many seeded facts.
_ATTENDED = f"""
    SELECT sitting FROM (
        SELECT sitting FROM presence WHERE person = ? AND sitting != ?
        ORDER BY sitting DESC LIMIT {8 * _MOST_SITTINGS}
    ) JOIN sittings ON id = sitting
    WHERE conversation NOT NULL ORDER BY sitting DESC LIMIT {_MOST_SITTINGS}
"""
_COMPANY = f"SELECT person FROM presence WHERE sitting = ? LIMIT {_MOST_PEOPLE}"
_TALK = f"""
    SELECT entity, speaker FROM turns JOIN cues ON turn = id
    WHERE sitting = ? AND key = '{keys.TALKED_OF}' ORDER BY id DESC LIMIT {_MOST_MENTIONS}
"""


class Sitting(NamedTuple):
    """Who was present, and how often each entity was spoken of by each speaker."""

    company: list[str]
    talk: Counter[tuple[str, str]]


class Standing(NamedTuple):
    """An entity's place in someone's latest sittings.

    Attributes:
        interest: How much it was talked of, the later the more; `own_interest` by them alone.
        was_topic: Whether it was talked of in the last one, and `was_there` whether present.
        comes_along: The greatest share of a present companion's sittings at which it was present
            too; `usually_comes_along` is the mean over the companions.
        comes_up: With `usually_comes_up`, the same for the sittings in which it was talked of.
    """

    interest: float
    own_interest: float
    was_topic: bool
    was_there: bool
    comes_along: float
    usually_comes_along: float
    comes_up: float
    usually_comes_up: float


_NONE = Standing(0, 0, False, False, 0, 0, 0, 0)


def attended(db: Connection, person: str, current: int) -> list[int]:
    """Someone's latest sittings besides the current one, the last first."""
    return [sitting for (sitting,) in db.execute(_ATTENDED, (person, current))]


def read_sitting(db: Connection, sitting: int) -> Sitting:
    """A sitting's people, and the end of its talk."""
    return Sitting(rows.column(db, _COMPANY, sitting), Counter(db.execute(_TALK, (sitting,))))


class Past(dict[str | None, Standing]):
    """Each entity's standing for `person`, who is now with `companions`."""

    def __init__(self, person: str, sittings: Iterable[Sitting], companions: Iterable[str]) -> None:
        # Sets of sittings, as bits. The lowest is the last sitting.
        self._there: dict[str | None, int] = defaultdict(int)
        self._talked_of: dict[str | None, int] = defaultdict(int)
        self._interest: dict[str | None, float] = defaultdict(float)
        self._own_interest: dict[str | None, float] = defaultdict(float)
        for age, (company, talk) in enumerate(sittings):
            for other in company:
                self._there[other] |= 1 << age
            for (entity, speaker), times in talk.items():
                self._talked_of[entity] |= 1 << age
                self._interest[entity] += times * _KEPT**age
                if speaker == person:
                    self._own_interest[entity] += times * _KEPT**age
        self._companions = {c: self._there[c] for c in companions if c != person}

    def __missing__(self, entity: str | None) -> Standing:
        there, talked_of = self._there[entity], self._talked_of[entity]
        if not (there or talked_of):
            return _NONE
        self[entity] = standing = Standing(
            log1p(self._interest[entity]) / 2,
            log1p(self._own_interest[entity]) / 2,
            bool(talked_of & 1),
            bool(there & 1),
            *self._shares(there, entity),
            *self._shares(talked_of, entity),
        )
        return standing

    def _shares(self, sittings: int, entity: str | None) -> tuple[float, float]:
        shares = [
            (sittings & theirs).bit_count() / (theirs.bit_count() + _DOUBT)
            for companion, theirs in self._companions.items()
            if companion != entity
        ]
        return (max(shares), sum(shares) / len(shares)) if shares else (0, 0)
