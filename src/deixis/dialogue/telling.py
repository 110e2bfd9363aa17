"""What a resolved mention leaves in the memory."""

from collections.abc import Iterator

from deixis.dialogue import keys
from deixis.dialogue.keys import Cue
from deixis.dialogue.phrases import is_own_elder
from deixis.dialogue.referent import Reference, Referent
from deixis.dialogue.words import gender_of


def owner_of(reference: Reference, speaker: Referent) -> Referent | None:
    """Whose it is said to be. "Our mother" is the speaker's, whoever else's she is."""
    if not reference.owner:
        return speaker if is_own_elder(reference) else None
    owner = reference.owner.referent
    return speaker if owner and speaker in owner.members else owner


def is_worth_keeping(reference: Reference, referent: Referent) -> bool:
    """Whether a mention is particular enough for its entity to be remembered."""
    if referent.members or referent.type == "time" or reference.noun == "name":
        return False
    if reference.form == "noun" and not reference.name:
        return reference.determiner not in ("none", "quantifier") or is_own_elder(reference)
    return reference.form in ("noun", "name", "he")


def cues(reference: Reference, speaker: Referent, *, is_sure: bool = True) -> Iterator[Cue]:
    """That an entity came up and, unless that is a guess, what the mention says of it."""
    referent, owner = reference.referent, owner_of(reference, speaker)
    assert referent
    yield Cue(keys.heard(referent.type))
    if not is_sure or reference.form in ("i", "you"):
        return
    if referent.is_being and not reference.is_vocative:
        yield from (Cue(keys.TALKED_OF), Cue(keys.BROUGHT_UP))
    if reference.name:
        yield from keys.name_cues(reference.name)
    best, noun = reference.options[0], reference.noun
    is_news = best.referent is not None and not best.relation
    # "Is Tom your brother?" does not say that he is, but "How is your brother?" takes it as read.
    is_presumed = reference.determiner != "indefinite" and not reference.is_predicate
    if noun and (reference.is_claimed or is_presumed or not is_news):
        is_doubted = is_news and reference.owner is not None and reference.owner.is_ambiguous
        if not is_doubted:
            yield from _relations(referent, owner, noun, reference.role or noun)
        if not reference.is_vocative:
            yield Cue(keys.NOUN + noun, noun)
            yield from (Cue(keys.MODIFIER + word) for word in sorted(reference.modifiers))
    # Anyone can be called "man".
    is_endearment = reference.is_vocative and not (owner or reference.name)
    if reference.gender and referent.is_being and not is_endearment:
        weight = keys.HINTED if reference.form == "he" else keys.STATED
        yield keys.gender_cue(reference.gender * weight)


def claimed(reference: Reference) -> list[Cue]:
    """What a mention's claim says of its entity, unless it is unclear whose relative that is."""
    referent, claim = reference.referent, reference.claim
    if not (claim and referent and referent.identity) or claim.owner.is_ambiguous:
        return []
    said = list(_relations(referent, claim.owner.referent, claim.role, claim.role))
    gender = gender_of(claim.role)
    return [*said, keys.gender_cue(gender * keys.STATED)] if gender else said


def _relations(referent: Referent, owner: Referent | None, noun: str, words: str) -> Iterator[Cue]:
    for one in (owner.members or [owner]) if owner else ():
        if one.identity and one is not referent:
            yield keys.relation_cue(one.identity, noun, words)
