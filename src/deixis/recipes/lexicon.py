"""Classes of the words that recipes use."""

import tomllib
from importlib.resources import files

_TABLES = tomllib.loads(files(__package__).joinpath("lexicon.toml").read_text("utf-8"))


def _classes(table: str) -> dict[str, frozenset[str]]:
    return {name: frozenset(words.split()) for name, words in _TABLES[table].items()}


VERBS, NOUNS, KINDS = map(_classes, ("verbs", "nouns", "kinds"))
KINDS |= {word: KINDS[kind] for word, kind in _TABLES["synonyms"].items()}
HALVES = {food: words.split() for food, words in _TABLES["halves"].items()}
# A verb in several classes counts as one of the first.
VERB_CLASS = {verb: name for name, verbs in reversed(VERBS.items()) for verb in verbs}

DETERMINERS = frozenset(["the", "your", "this", "these", "that", "those", "our", "my", "each"])
LEFT_OVER = frozenset(["remain", "remaining", "rest", "reserve", "reserved", "leftover", "saved"])
FRACTIONS = frozenset(["half", "some", "third", "quarter", "little", "bit", "portion", "few"])
FUNCTION_WORDS = DETERMINERS | frozenset(
    ["a", "an", "of", "and", "or", "for", "to", "in", "with", "all", "about", "if", "as", "on"]
)
