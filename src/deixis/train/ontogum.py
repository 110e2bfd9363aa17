"""GUM and OntoGUM as one training text under two schemes."""

from collections.abc import Sequence
from pathlib import Path

from msgspec.structs import replace

from deixis.benchmarks.corpora import load_gum, load_ontogum
from deixis.core import Document, EntityRecord, MentionRecord, Span
from deixis.train.examples import Versions


def load_both_schemes(data: Path, split: str) -> list[Versions]:
    """Each text with OntoGUM's chains, filled out from GUM, and then with GUM's own."""
    gums = map(_with_heads, load_gum(data, split))
    pairs = zip(map(_with_heads, load_ontogum(data, split)), gums, strict=True)
    return [(_with_singletons(ontogum, gum), gum) for ontogum, gum in pairs]


def _with_heads(document: Document) -> Document:
    """Head each mention by its syntax. "A and B" is headed by "and", so that "A" can head A."""
    tokens = document.tokens
    first = {token.start: i for i, token in reversed(list(enumerate(tokens)))}
    last = {token.end: i for i, token in enumerate(tokens) if token.start < token.end}

    def head(mention: MentionRecord) -> Span:
        inside = range(first[mention.spans[0][0]], last[mention.spans[-1][1]] + 1)
        words = [i for i in inside if document.text[tokens[i].start : tokens[i].end][:1].isalnum()]
        top = next((i for i in words if tokens[i].parent not in (*inside, None)), inside[-1])
        conjuncts = {
            i
            for i in inside
            if tokens[i].parent == top and (tokens[i].tag or "").startswith(("NN", "PRP"))
        }
        joiners = (i for i in words if tokens[i].tag == "CC" and tokens[i].parent in conjuncts)
        top = next((i for i in joiners if i > top), top)
        return tokens[top].start, tokens[top].end

    return document.replace(
        mention_records=tuple(replace(m, head=head(m)) for m in document.mention_records)
    )


def _with_singletons(ontogum: Document, gum: Document) -> Document:
    """Add the noun phrases that OntoGUM leaves out, with GUM's types and split antecedents."""
    tags = {token.start: token.tag or "" for token in gum.tokens}
    spans = [mention.spans[0] for mention in ontogum.mentions]
    entity_at = {mention.head: mention.entity.id for mention in ontogum.mentions}
    mentions = list(ontogum.mention_records)
    next_id = 1 + max((max(mention.id, mention.entity) for mention in mentions), default=0)
    for mention in gum.mentions:
        assert mention.head
        is_clause = tags[mention.head[0]].startswith(("VB", "JJ"))
        if mention.head in entity_at or is_clause or _clashes(mention.spans[0], spans):
            continue
        mentions.append(MentionRecord(next_id, next_id, mention.spans, mention.head))
        entity_at[mention.head] = next_id
        next_id += 1

    entities = {mention.entity: EntityRecord(mention.entity) for mention in mentions}
    for mention in gum.mentions:
        if mention.head in entity_at:
            heads = [m.head for member in mention.entity.members for m in member.mentions]
            members = tuple(sorted({entity_at[head] for head in heads if head in entity_at}))
            own = entity_at[mention.head]
            entities[own] = EntityRecord(own, type=mention.entity.type, members=members)
    return ontogum.replace(mention_records=tuple(mentions), entity_records=tuple(entities.values()))


def _clashes(span: Span, others: Sequence[Span]) -> bool:
    start, end = span
    return any(
        span == (left, right) or start < left < end < right or left < start < right < end
        for left, right in others
    )
