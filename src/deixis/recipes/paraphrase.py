"""Words for a hidden result: the rule-based prefix form, and its history as a formula."""

from collections.abc import Sequence
from typing import NamedTuple

from deixis.formats.recipes.scheme import FOOD, IDENTITY, LOCATION, MOVING, SEPARATION
from deixis.recipes.cues import Role
from deixis.recipes.grammar import halves, taken_out
from deixis.recipes.graph import Action, Phrase, Product
from deixis.recipes.lexicon import FRACTIONS, NOUNS, VERB_CLASS
from deixis.recipes.words import Words
from deixis.text.lemmas import participle

_MOST_STATES = _MOST_NAMED = 3
_MOST_ARGUMENTS, _DEEPEST = 6, 3
# Verbs that leave no trace worth a word.
_TRACELESS = MOVING | frozenset(
    """let allow wait continue repeat stand sit rest stir cover uncover combine mix make bring get
    use have check taste eat enjoy finish adjust prepare start begin work fold toss""".split()  # noqa: SIM905
)
_BREAKING = frozenset(["mash", "blend", "puree", "purée", "knead", "cream", "whip", "grind"])
_STAPLES = ("salt", "pepper", "oil", "water")
_VAGUE = frozenset(["mixture", "mix", "mass"])


class Name(NamedTuple):
    """Participles before one or more nouns. `parts` keeps the nouns' own, until more are added."""

    states: tuple[str, ...]
    nouns: tuple[str, ...]
    parts: tuple[str, ...] = ()

    def __str__(self) -> str:
        is_long = len(self.nouns) > _MOST_NAMED
        items = self.nouns[:_MOST_NAMED] if self.states or is_long else self.parts or self.nouns
        return " ".join(filter(None, (*self.states, as_list(items), "mixture" * is_long)))

    def after(self, state: str) -> Name:
        if state in self.states or any(state in noun.split() for noun in self.nouns[:1]):
            return self
        return self._replace(states=(*self.states, state)[-_MOST_STATES:])


def as_list(items: Sequence[str]) -> str:
    """As in "eggs, flour and milk"."""
    return " and ".join(filter(None, (", ".join(items[:-1]), *items[-1:])))


def name_product(product: Product, words: Words) -> Name:
    """The prefix form: "peeled chopped apples"."""
    action = product.action
    naming = {p.source: p for p in action.phrases if p.relation == IDENTITY}
    inputs = sorted(product.inputs, key=lambda item: isinstance(item, Phrase) or item in naming)
    names = {item: _input_name(item, naming.get(item), words) for item in inputs}
    if product.spared:
        return _rest(product.spared.name)
    if action.relation == SEPARATION and not action.spares:
        return _separated(product, _join(list(names.values())), words)
    added = {p.source or p for p in action.phrases if p.cues.role == Role.WITH}
    hosts = [name for item, name in names.items() if item not in added]
    is_dressed = VERB_CLASS.get(action.verb) == "add" and len(hosts) == 1 and len(names) > 1
    is_dressed &= action.verb not in _TRACELESS
    name = hosts[0] if is_dressed else _join(list(names.values()))
    if (own := naming.get(product)) and _is_new_name(own):
        return Name((), (_text(own, words),))
    merges = len(names) > 1 and VERB_CLASS.get(action.verb) not in ("heat", "prepare")
    merges &= action.verb not in _BREAKING
    if action.verb in ("drain", "strain"):
        name = _without(name, ("water",))
    if action.relation == LOCATION or action.verb in _TRACELESS or (merges and not is_dressed):
        return name
    prefix = "".join(
        f"{word}-" for word in words.lower[action.first : action.stop - 1] if word != "-"
    )
    return name.after(prefix + participle(action.verb))


def _input_name(item: Phrase | Product, phrase: Phrase | None, words: Words) -> Name:
    if isinstance(item, Phrase):
        return Name((), (_raw_name(item, words),))
    return Name((), (_text(phrase, words),)) if phrase and _is_new_name(phrase, item) else item.name


def _is_new_name(phrase: Phrase, product: Product | None = None) -> bool:
    """Once a mixture is called "batter", that is the better word for it."""
    head = phrase.cues.head
    is_known = product and len(product.name.nouns) == 1 and head in product.name.nouns[0]
    return head in NOUNS["mixture"] and head not in _VAGUE and not is_known


def _join(names: list[Name]) -> Name:
    if len(names) == 1:
        return names[0]
    # A long list is cut short, so each input's first noun comes before any second one.
    total = sum(len(name.nouns) for name in names)
    is_long = total > _MOST_NAMED
    ranked = [(is_long * n, noun) for name in names for n, noun in enumerate(name.nouns)]
    nouns = dict.fromkeys(noun for _, noun in sorted(ranked, key=lambda pair: pair[0]))
    ordered = sorted(nouns, key=lambda noun: len(nouns) > _MOST_NAMED and noun.endswith(_STAPLES))
    parts = [part for n in names for part in (n.parts if n.parts and not n.states else (str(n),))]
    is_plain = len(parts) == len(nouns) == total <= _MOST_NAMED
    return Name((), tuple(ordered[: _MOST_NAMED + 2]), tuple(parts) if is_plain else ())


def _separated(product: Product, whole: Name, words: Words) -> Name:
    action = product.action
    foods = [p for p in action.phrases if p.type == FOOD and not p.cues.is_pronoun]
    parts = [p for p in taken_out(action) if not p.cues.is_portion and p.cues.head not in FRACTIONS]
    parts = [p for p in parts if p.source and (p.relation != IDENTITY or p.source.action is action)]
    if nouns := halves(action):
        return Name((), (f"{nouns[min(product.index, 1)]}s",))
    if product.index:
        if own := next((p for p in foods if p.source is product and p not in parts), None):
            return Name((), (_text(own, words),))
        if parts:
            return _without(whole, tuple(words.lower[phrase.stop - 1] for phrase in parts))
        return _rest(whole)
    if parts:
        taken = Name((), tuple(_text(phrase, words) for phrase in parts))
        return taken.after("reserved") if action.verb in ("reserve", "save") else taken
    is_kept = action.verb in ("reserve", "save", "set", "keep")
    return Name(
        ("reserved" if is_kept else participle(action.verb), *whole.states[-1:]), whole.nouns
    )


def _rest(whole: Name) -> Name:
    return Name(tuple(dict.fromkeys(("remaining", *whole.states[-1:]))), whole.nouns)


def _without(name: Name, endings: tuple[str, ...]) -> Name:
    left = tuple(noun for noun in name.nouns if not noun.endswith(endings))
    return Name(name.states, left) if left and left != name.nouns else name


def _raw_name(phrase: Phrase, words: Words) -> str:
    """After "half of the nuts", "the rest" is called by their name."""
    return _text(phrase.source if isinstance(phrase.source, Phrase) else phrase, words)


def _text(phrase: Phrase, words: Words) -> str:
    start, end = words.span(phrase.first, phrase.stop)
    text = " ".join(words.text[start:end].split())
    return text.lower() if not words.before(phrase.first, 1) else text


def history(item: Phrase | Product, words: Words, depth: int = _DEEPEST) -> str:
    """The subgraph below a result, as in "bake(mix(flour, beat(eggs)))", cut off at some depth."""
    if isinstance(item, Phrase):
        return _raw_name(item, words)
    action: Action = item.action
    if not depth or action.relation == SEPARATION or not item.inputs:
        return str(item.name)
    inputs = [history(part, words, depth - 1) for part in item.inputs[:_MOST_ARGUMENTS]]
    return inputs[0] if action.relation == LOCATION else f"{action.verb}({', '.join(inputs)})"
