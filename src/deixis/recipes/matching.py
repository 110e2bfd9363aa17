"""Ties the listed ingredients to the places in the steps that use them."""

from collections import defaultdict
from collections.abc import Iterator
from difflib import get_close_matches
from itertools import islice

from deixis.formats.recipes.scheme import AGGREGATION, FOOD, IDENTITY, MERONYMY
from deixis.recipes.graph import Action, Graph, Phrase
from deixis.recipes.lexicon import FUNCTION_WORDS, KINDS, NOUNS
from deixis.recipes.pantry import Ingredient

# Words by which two different ingredients may be called alike.
_WEAK = FUNCTION_WORDS | NOUNS["shape"] | NOUNS["pronoun"] | {"fresh", "ground", "dry", "hot"}
_UNTELLING = _WEAK | {"sauce", "powder", "juice", "paste", "oil", "leaf", "seed", "white", "red"}
_IMPLIED = {"season": ("salt", "pepper"), "sweeten": ("sugar",)}
_MOST_COMPARED = 50
_LEAST_FIT = 2

# An action is the place of use where its verb alone says so, as "salt" and "season" do.
Match = tuple[Ingredient, Phrase | Action, str]


def match_ingredients(graph: Graph, ingredients: list[Ingredient]) -> Iterator[Match]:
    """Each phrase takes its best entry. The entries left over then look for a looser tie."""
    entries: dict[str, list[Ingredient]] = defaultdict(list)
    for ingredient in ingredients:
        for lemma in sorted(ingredient.context - _WEAK):
            entries[lemma].append(ingredient)
    unused = dict.fromkeys(ingredients)
    foods = [p for p in graph.phrases if p.type == FOOD and p.action and not p.action.negated]
    loose = []
    for phrase in (phrase for phrase in foods if not phrase.source):
        sharers = (i for lemma in phrase.cues.lemmas for i in entries[lemma][:_MOST_COMPARED])
        best = max(sharers, key=lambda i: _fit(phrase, i) + (i in unused), default=None)
        if best and _fit(phrase, best) >= _LEAST_FIT and phrase.cues.head not in NOUNS["whole"]:
            is_all = best in unused and not (phrase.cues.is_portion or phrase.cues.is_left_over)
            unused.pop(best, None)
            yield best, phrase, IDENTITY if is_all else MERONYMY
        else:
            loose.append(phrase)
    for find in (_misspelt(loose, unused), _repeated(foods, unused), _implied(graph, unused)):
        for match in find:
            del unused[match[0]]
            yield match
    yield from _collective(loose, unused)


def _fit(phrase: Phrase, ingredient: Ingredient) -> float:
    lemmas, head = set(phrase.cues.lemmas), phrase.cues.head
    shared = lemmas & ingredient.lemmas
    telling = {lemma for lemma in lemmas - _UNTELLING if not lemma.endswith("ed")}
    if telling and telling.isdisjoint(ingredient.context) and ingredient.lemmas - _UNTELLING:
        return 0
    return (
        2 * (head == ingredient.head)
        + 2 * len(shared - _WEAK)
        + 2 * (head in ingredient.context and head not in shared)
        + 0.5 * len(lemmas & ingredient.context)
        - 0.1 * min(len(ingredient.lemmas - lemmas), 4)
    )


def _misspelt(loose: list[Phrase], unused: dict[Ingredient, None]) -> Iterator[Match]:
    for phrase in loose:
        names = {
            w: i for i in islice(unused, _MOST_COMPARED) for w in sorted(i.lemmas - _UNTELLING)
        }
        for lemma in (
            lemma for lemma in phrase.cues.lemmas if lemma not in _UNTELLING and lemma not in KINDS
        ):
            if close := get_close_matches(lemma, names, 1, 0.82):
                yield names[close[0]], phrase, IDENTITY
                break


def _repeated(foods: list[Phrase], unused: dict[Ingredient, None]) -> Iterator[Match]:
    """Two entries for sugar may have one phrase, or the linker may have taken it for a result."""
    by_head: dict[str, list[Phrase]] = defaultdict(list)
    for phrase in sorted(foods, key=lambda phrase: bool(phrase.source)):
        by_head[phrase.cues.head].append(phrase)
    for ingredient in list(unused):
        for phrase in by_head[ingredient.head][:_MOST_COMPARED] * (
            ingredient.head not in _UNTELLING
        ):
            is_own = phrase.action and phrase.source in phrase.action.products
            if ingredient.context.issuperset(phrase.cues.lemmas) and not is_own:
                yield ingredient, phrase, MERONYMY if phrase.source else AGGREGATION
                break


def _implied(graph: Graph, unused: dict[Ingredient, None]) -> Iterator[Match]:
    for action in graph.actions:
        if len(action.products) == 1:
            is_bare = all(phrase.type != FOOD or phrase.source for phrase in action.phrases)
            heads = _IMPLIED.get(action.verb, ()) * is_bare
            heads += (action.verb,) * (action.verb in ("salt", "pepper", "butter", "flour", "oil"))
            for ingredient in [i for i in unused if i.head in heads] if heads else ():
                yield ingredient, action, AGGREGATION


def _collective(loose: list[Phrase], unused: dict[Ingredient, None]) -> Iterator[Match]:
    """A kind such as "spices" has first pick, and "everything" takes what is left."""
    for phrase in sorted(loose, key=lambda p: not any(w in KINDS for w in p.cues.lemmas)):
        kinds = [KINDS[lemma] for lemma in phrase.cues.lemmas if lemma in KINDS]
        if kinds or phrase.cues.head in NOUNS["whole"]:
            members = [i for i in unused if not kinds or any(kind & i.lemmas for kind in kinds)]
            is_alone = len(members) == 1 and phrase.cues.head not in NOUNS["part"]
            for ingredient in members:
                del unused[ingredient]
                yield ingredient, phrase, IDENTITY if is_alone else AGGREGATION
