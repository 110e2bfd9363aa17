"""Gives a named entity the same identity in every article: its full name, in a plain spelling.

A surname or initials stand for the one full name in their story that they fit. A person known only
by one word, such as "Smith", is the same person only within a story.
"""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Sequence

import regex

from deixis.events.article import Article, Phrase

Name = tuple[str, ...]

_COMPANY_ENDINGS = frozenset({"inc", "corp", "corporation", "co", "ltd", "plc", "llc"})
_TITLES = frozenset(
    """mr mrs ms mx dr prof professor sir dame lord lady rev reverend father pope king queen prince
    princess president minister chancellor premier secretary senator sen rep governor gov mayor
    judge justice attorney general gen colonel col captain capt lieutenant lt sergeant sgt officer
    detective chief sheriff deputy coach ceo chairman chairwoman director executive ambassador
    commissioner spokesman spokeswoman actor actress singer""".split()  # noqa: SIM905
)
_JOINERS = frozenset({"-", "&", "of", "de", "van", "von", "bin", "al"})
_NOT_LETTER = regex.compile(r"[^\p{L}\p{N}]")


def name_identities(articles: Sequence[Article], story: str) -> list[dict[int, str]]:
    """For each article of a story, the identity of each named entity, by the entity's id."""
    named = [_names(article) for article in articles]
    longer: defaultdict[Name, set[Name]] = defaultdict(set)
    for name, kind in (pair for names in named for pair in names.values()):
        if kind == "person" and len(name) > 1:
            longer[name[-1:]].add(name)
        elif len(name) > 2:
            longer["".join(word[0] for word in name if word not in _JOINERS),].add(name)

    def identity(name: Name, kind: str | None) -> str:
        if len(longer.get(name, ())) == 1:
            (name,) = longer[name]
        local = f"@{story}" if kind == "person" and len(name) == 1 else ""
        return f"name:{'-'.join(name)}{local}"

    return [{entity: identity(*pair) for entity, pair in names.items()} for names in named]


def _names(article: Article) -> dict[int, tuple[Name, str | None]]:
    """Each entity's commonest name, and its type. For a person a full name comes first."""
    counts: defaultdict[int, Counter[Name]] = defaultdict(Counter)
    kinds = {}
    for mention, phrase in article.noun_phrases:
        entity = mention.entity
        if mention.kind == "name" and entity.type != "time":
            kinds[entity.id] = entity.type
            if name := _name(article, phrase, entity.type == "person"):
                counts[entity.id][name] += 1
    return {
        entity: (max(some, key=lambda n: (len(n) > 1, some[n], -len(n))), kinds[entity])
        for entity, some in counts.items()
    }


def _name(article: Article, phrase: Phrase, is_person: bool) -> Name:
    """The run of proper nouns around a phrase's head, without titles. A list has no name."""
    words, tags = article.words, article.tags
    if "and" in words[phrase.head : phrase.last + 1]:
        return ()
    edges = []
    for step, limit in ((-1, phrase.first), (1, phrase.last)):
        edge = phrase.head
        for i in range(phrase.head + step, limit + step, step):
            if tags[i].startswith("NNP") or (step > 0 and tags[i] == "CD" and edge == i - 1):
                edge = i
            elif words[i] not in _JOINERS or (is_person and words[i] == "of"):
                break
        edges.append(edge)
    plain = (unicodedata.normalize("NFKD", word) for word in words[edges[0] : edges[1] + 1])
    name = [letters for word in plain if (letters := _NOT_LETTER.sub("", word))]
    if is_person:
        name = name[max((i + 1 for i, word in enumerate(name) if word in _TITLES), default=0) :]
        name = [word for i, word in enumerate(name) if len(word) > 1 or not 0 < i < len(name) - 1]
    return tuple(name[:-1] if len(name) > 1 and name[-1] in _COMPANY_ENDINGS else name)
