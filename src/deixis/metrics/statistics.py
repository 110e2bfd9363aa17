"""Counts that describe a corpus."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from typing import Any

from deixis.core import Document
from deixis.metrics.words import Words


@dataclass(frozen=True)
class Statistics:
    """The size of a corpus and the shape of its chains. A mean of nothing is None.

    Attributes:
        tokens: For a document without tokens, its runs of letters and its marks.
        chains: Entities with two or more mentions.
        chain_length: The mean number of mentions in a chain.
        mention_length: The mean number of tokens in a mention.
        pronouns: With `names`, `nouns`, `verbs` and `hidden`, the mentions of each kind.
        plural_entities: Entities that have split antecedents.
        links: Relations other than identity, such as bridging.
        cross_document_entities: Identities that occur in more than one document.
    """

    documents: int
    tokens: int
    mentions: int
    entities: int
    singletons: int
    chains: int
    chains_per_document: float | None
    chain_length: float | None
    longest_chain: int
    mention_length: float | None
    pronouns: int
    names: int
    nouns: int
    verbs: int
    hidden: int
    discontinuous: int
    plural_entities: int
    links: int
    cross_document_entities: int

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)


def describe(documents: Iterable[Document]) -> Statistics:
    """Count what the documents hold."""
    totals: Counter[str] = Counter()
    identities: Counter[str | None] = Counter()
    sizes: list[int] = []
    for document in documents:
        words, mentions = Words(document), document.mention_records
        sizes += Counter(mention.entity for mention in mentions).values()
        identities.update({e.identity for e in document.entity_records} - {None})
        totals.update(map(words.kind, mentions))
        totals.update(
            documents=1,
            tokens=len(words),
            mention_tokens=sum(len(words.within(mention.spans)) for mention in mentions),
            discontinuous=sum(len(mention.spans) > 1 for mention in mentions),
            plurals=sum(bool(entity.members) for entity in document.entity_records),
            links=len(document.link_records),
        )
    chains = [size for size in sizes if size > 1]
    return Statistics(
        documents=totals["documents"],
        tokens=totals["tokens"],
        mentions=sum(sizes),
        entities=len(sizes),
        singletons=len(sizes) - len(chains),
        chains=len(chains),
        chains_per_document=_mean(len(chains), totals["documents"]),
        chain_length=_mean(sum(chains), len(chains)),
        longest_chain=max(chains, default=0),
        mention_length=_mean(totals["mention_tokens"], sum(sizes)),
        pronouns=totals["pronoun"],
        names=totals["name"],
        nouns=totals["noun"],
        verbs=totals["verb"],
        hidden=totals["hidden"],
        discontinuous=totals["discontinuous"],
        plural_entities=totals["plurals"],
        links=totals["links"],
        cross_document_entities=sum(count > 1 for count in identities.values()),
    )


def _mean(total: int, count: int) -> float | None:
    return total / count if count else None
