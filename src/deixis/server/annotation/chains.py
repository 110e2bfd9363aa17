"""Edits that link, merge and split chains."""

from msgspec.structs import replace

from deixis.core import EntityRecord, InputError, LinkRecord, MentionRecord
from deixis.formats.recipes.scheme import IDENTITY, SCHEME
from deixis.server.annotation.draft import Draft, Edit, text_order


class Link(Edit):
    """Move one mention into the chain of another."""

    mention: int
    other: int

    def apply(self, draft: Draft) -> None:
        mention, other = _apart(draft, self.mention, self.other)
        if len(draft.chain(mention.entity)) == 1:
            merge(draft, mention, other)
        else:
            _take_out(draft, [mention], other.entity)
        _note_identity(draft, mention, other)


class Merge(Edit):
    """Make one chain of the chains of two mentions."""

    mention: int
    other: int

    def apply(self, draft: Draft) -> None:
        mention, other = _apart(draft, self.mention, self.other)
        merge(draft, mention, other)
        _note_identity(draft, mention, other)


class Split(Edit):
    """Start a new chain with one mention or, if `onward`, with it and all that follow it."""

    mention: int
    onward: bool = False

    def apply(self, draft: Draft) -> None:
        mention = draft.mention(self.mention)
        chain = draft.chain(mention.entity)
        leaving = chain[chain.index(mention) :] if self.onward else [mention]
        if len(leaving) == len(chain):
            cause = "it stands alone" if len(chain) == 1 else "its chain starts here"
            raise InputError(f"there is nothing to split, since {cause}")
        _take_out(draft, leaving, draft.new_entity(draft.entities[mention.entity].type))


def merge(draft: Draft, mention: MentionRecord, other: MentionRecord) -> None:
    """Fold a mention's entity into the other's, which takes from it whatever it lacks."""
    gone, kept = draft.entities[mention.entity], draft.entities[other.entity]
    first, *rest = draft.chain(gone.id)
    draft.move([first], kept.id)
    # Their scores still say how surely they go with the first.
    for follower in rest:
        draft.change(follower.id, entity=kept.id)
    draft.entities[kept.id] = EntityRecord(
        kept.id,
        kept.name or gone.name,
        kept.type or gone.type,
        kept.identity or gone.identity,
        kept.members + gone.members,
    )
    for plural in [entity for entity in draft.entities.values() if entity.members]:
        members = dict.fromkeys(kept.id if i == gone.id else i for i in plural.members)
        members.pop(plural.id, None)
        draft.entities[plural.id] = replace(plural, members=tuple(members))


def _apart(draft: Draft, one: int, other: int) -> tuple[MentionRecord, MentionRecord]:
    pair = draft.mention(one), draft.mention(other)
    if pair[0].entity == pair[1].entity:
        raise InputError("they are in one chain already; choose a mention of another")
    return pair


def _take_out(draft: Draft, mentions: list[MentionRecord], entity: int) -> None:
    draft.move(mentions, entity)
    ids = {mention.id for mention in mentions}
    draft.drop_links(lambda k: k.type == IDENTITY and (k.source in ids) != (k.target in ids))


def _note_identity(draft: Draft, *pair: MentionRecord) -> None:
    """In a recipe, identity is a link as well as a chain."""
    if draft.document.scheme == SCHEME and all(mention.kind != "verb" for mention in pair):
        earlier, later = (mention.id for mention in sorted(pair, key=text_order))
        draft.drop_links(lambda link: {link.source, link.target} == {earlier, later})
        draft.links.append(LinkRecord(earlier, later, IDENTITY))
