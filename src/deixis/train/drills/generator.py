"""Fills the templates with words and reads the labels off their brackets."""

import re
import tomllib
from collections import defaultdict
from importlib.resources import files
from random import Random

from msgspec.structs import replace

from deixis.core import Document, Span

_SLOT = re.compile(r"\{([A-Za-z_]+)(\d?)(?:\.(\w+))?\}")
_BRACKET = re.compile(r"\[(\d)(?:=([\d+]+))? |\]")
_PRONOUNS = {"female": ("she", "her", "her"), "male": ("he", "him", "his")}


def make_drills(count: int, seed: int = 0) -> list[Document]:
    """Return `count` texts with every mention labelled, in the OntoNotes convention."""
    folder = files(__package__)
    lists = tomllib.loads((folder / "words.toml").read_text("utf-8"))
    words = {name: re.split(r",\s+", listed) for name, listed in lists.items()}
    lines = (folder / "templates.txt").read_text("utf-8").splitlines()
    templates = [line for line in lines if line and not line.startswith("#")]
    random = Random(seed)
    return [_label(_fill(random.choice(templates), words, random)) for _ in range(count)]


def _fill(template: str, words: dict[str, list[str]], random: Random) -> str:
    drawn = {name: random.sample(choices, min(3, len(choices))) for name, choices in words.items()}
    one, other = random.sample(list(_PRONOUNS), 2)
    people = {
        letter: _person(gender, index, drawn, random)
        for index, (letter, gender) in enumerate({"A": one, "B": other, "C": one}.items())
    }
    contrast = random.sample(drawn["contrast"][0].split("/"), 2)

    def word(slot: re.Match[str]) -> str:
        name, number, form = slot.groups()
        if name in people:
            return people[name][form or "name"]
        return contrast[bool(form)] if name == "contrast" else drawn[name][int(number or 1) - 1]

    text = re.sub(r"\ba (?=[aeiou])", "an ", _SLOT.sub(word, template))
    return re.sub(r"((?:^|(?<!Mr)[.?] )(?:\[\S+ )*)([a-z])", lambda m: m[1] + m[2].upper(), text)


def _person(gender: str, index: int, drawn: dict[str, list[str]], random: Random) -> dict[str, str]:
    first, surname = drawn[f"{gender}_name"][index], drawn["surname"][index]
    titled = f"{drawn[f'{gender}_title'][0]} {surname}"
    name = random.choice([first, first, first, f"{first} {surname}", titled])
    return {
        "name": name,
        "first": titled if name == titled else first,
        "role": random.choice([name, f"the {drawn['occupation'][index]}"]),
        "relative": drawn[f"{gender}_relative"][index],
        **dict(zip(("he", "him", "his"), _PRONOUNS[gender], strict=True)),
    }


def _label(marked: str) -> Document:
    chains: dict[int, list[Span]] = defaultdict(list)
    members: dict[int, tuple[int, ...]] = {}
    opened: list[tuple[int, int]] = []
    removed = 0
    for bracket in _BRACKET.finditer(marked):
        offset = bracket.start() - removed
        removed += len(bracket[0])
        if bracket[1]:
            opened.append((int(bracket[1]), offset))
            if bracket[2]:
                members[int(bracket[1])] = tuple(map(int, bracket[2].split("+")))
        else:
            entity, start = opened.pop()
            chains[entity].append((start, offset))
    numbered = (chains[number] for number in range(max(chains) + 1))
    document = Document.from_chains(_BRACKET.sub("", marked), numbered, scheme="ontonotes")
    entities = (replace(e, members=members.get(e.id, ())) for e in document.entity_records)
    return document.replace(entity_records=tuple(entities))
