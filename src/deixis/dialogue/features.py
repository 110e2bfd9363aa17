"""Describes each option for the ranker. No feature depends on who a person is."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from math import log1p

import numpy as np

from deixis.dialogue import keys
from deixis.dialogue.ground import Ground
from deixis.dialogue.known import Fact
from deixis.dialogue.names import Match
from deixis.dialogue.referent import Option, Reference, Referent
from deixis.dialogue.scene import NEVER, Scene
from deixis.dialogue.words import COUPLES, ENDEARMENTS, FAMILY, ROLES, VAGUE_NOUNS, tie_of
from deixis.runtime.interface import Floats

_OF_MENTION, _OF_OPTION = 31, 83
WIDTH = 1 + _OF_MENTION + _OF_OPTION

_NAME_WEIGHTS = (0.0, 0.5, 2.0, 2.0, 4.0, 4.5)
_MATCHES = [tuple(match is other for other in Match if other) for match in Match]
_NEW_PRIOR = 1.5
_TURNS_IN_A_WHILE = 20


def describe_options(
    reference: Reference,
    options: list[Option],
    scene: Scene,
    ground: Ground,
    upcoming: Sequence[Referent] | None,
) -> Floats:
    """A row for each option. The first column is a rough logit, which the ranker improves on.

    Args:
        reference: The mention.
        options: What it could mean.
        scene: The conversation up to it.
        ground: What its speaker knows.
        upcoming: The next speakers, if the rest of the conversation is at hand.
    """
    features = np.zeros((len(options), WIDTH), np.float32)
    features[:, 0] = [prior(reference, option, scene, ground, upcoming) for option in options]
    features[:, 1:-_OF_OPTION] = _of_mention(reference, scene, ground, upcoming)
    if rows := list(_of_options(reference, options, scene, ground, upcoming or ())):
        # Only the last option can be someone new.
        features[: len(rows), -_OF_OPTION:] = rows
    return features


def prior(
    reference: Reference,
    option: Option,
    scene: Scene,
    ground: Ground,
    upcoming: Sequence[Referent] | None = None,
) -> float:
    """A logit from rules of thumb, which is all that things get."""
    if not (referent := option.referent):
        return _NEW_PRIOR
    trace = scene.traces[referent]
    logit = _NAME_WEIGHTS[option.name] + 1.5 * (option.relation + option.noun)
    logit += 3 * _often(option.times) + option.is_family + 1.5 * option.has_role
    agreement = max(-1, min(1, reference.gender * referent.gender))
    if reference.addresses:
        logit += 2 * _fade(scene.turn - trace.spoke) + 3 * (trace.called is not None)
        # Whoever answers was probably asked.
        logit += 1.5 * bool(upcoming and referent is upcoming[0])
        return (
            logit
            + agreement
            + (referent in ground.present)
            + (referent is scene.traces[scene.speaker].addressee)
        )
    logit += _lately(ground.known(scene.speaker, referent).facts.get(keys.BROUGHT_UP), ground) - 0.5
    return logit + 2 * option.linked + 2 * _fade(scene.turn - trace.talked_of) + agreement


def _of_mention(
    reference: Reference, scene: Scene, ground: Ground, upcoming: Sequence[Referent] | None
) -> tuple[float, ...]:
    has_link = scene.linked(reference) is not None
    return (
        reference.form == "you",
        reference.form == "he",
        reference.name is not None,
        reference.noun is not None,
        reference.addresses,
        reference.is_alone,
        reference.is_predicate,
        reference.is_question,
        reference.is_quoted,
        reference.grammar == "subject",
        reference.grammar == "possessive",
        reference.grammar == "reflexive",
        reference.determiner == "possessive",
        reference.determiner == "definite",
        reference.determiner == "indefinite",
        reference.noun in ROLES,
        bool(reference.modifiers),
        reference.gender != 0,
        reference.chain is None,
        reference.link * has_link,
        reference.link * (not has_link),
        reference.sentence == 0,
        reference.sentences_left == 0,
        upcoming is not None,
        _fade(len(ground.present) - 2),
        _fade(scene.turn - 1),
        reference.noun in VAGUE_NOUNS,
        reference.noun in ENDEARMENTS,
        tie_of(reference.noun) in FAMILY,
        reference.said_to_be is not None,
        min(len(ground.familiar(scene.speaker)), 20) / 20,
    )


def _of_options(
    reference: Reference,
    options: list[Option],
    scene: Scene,
    ground: Ground,
    upcoming: Sequence[Referent],
) -> Iterator[tuple[float, ...]]:
    speaker, turn, recent = scene.speaker, scene.turn, scene.recent()
    own, own_roles = scene.traces[speaker], ground.known(speaker, speaker).relations
    listeners = {person.identity for person in ground.present if person is not speaker}
    _, previous, before, earlier, *_ = (*scene.speakers, None, None, None)
    first, second, third, *_ = (*upcoming, None, None, None)
    past = ground.past(speaker)
    clause, so_called = scene.subject, sum(option.noun for option in options)
    subject = clause.referent if clause and clause.sentence == reference.sentence else None
    for option in options:
        if not (referent := option.referent):
            return
        trace, known = scene.traces[referent], ground.known(speaker, referent)
        last, called = trace.last, trace.called
        heard, talked, raised = map(known.facts.get, (keys.BEING, keys.TALKED_OF, keys.BROUGHT_UP))
        roles = known.relations.get(speaker.identity or "", [])
        ties = [tie_of(role) for role in roles + own_roles.get(referent.identity or "", [])]
        is_present = referent in ground.present
        is_absent = not (is_present or trace.mentions)
        heard_lately, talked_lately = _lately(heard, ground), _lately(talked, ground)
        yield (
            1,
            # The floor.
            referent is speaker,
            is_present,
            referent is previous,
            referent is before,
            referent is earlier,
            referent is first,
            referent is second,
            referent is third,
            _fade(turn - trace.spoke),
            trace.turns / turn,
            trace.spoke == NEVER,
            # Who has been speaking to whom.
            called is not None,
            called is not None and called.sentence == reference.sentence,
            called is not None and called.sentence < reference.sentence,
            referent is own.addressee,
            trace.addressed == turn,
            _fade(turn - trace.addressed),
            trace.addressee is speaker,
            _fade(turn - own.addressed) * (own.addressed_by is referent),
            # Who has been talked of.
            option.linked,
            option.linked * reference.link,
            referent in scene.chains.get(reference.chain, ()),
            trace.talked_of == turn,
            _fade(turn - trace.talked_of),
            _fade(recent.index(referent)) if referent in recent else 0,
            log1p(trace.mentions) / 2,
            trace.by is speaker,
            last is not None and last.form == "he" and last.gender == reference.gender,
            last is not None and last.grammar == "subject",
            last is not None and last.determiner in ("indefinite", "quantifier"),
            last is not None and trace.talked_of == turn and last.sentence == reference.sentence,
            _fade(turn - trace.described),
            last.options[0].probability if last and last.options[0].referent else 0,
            last is not None and last.name is not None,
            last is not None and last.form == "noun" and last.is_predicate,
            reference.given is not None and trace.mentions > 0 and not trace.is_given,
            # The sentence.
            referent is subject,
            referent is subject and reference.is_predicate,
            referent is subject and reference.form == "he" and reference.grammar == "object",
            # The words.
            *_MATCHES[option.name],
            option.relation == 2,
            option.relation == 1,
            option.noun,
            option.noun and 1 / so_called,
            option.noun and reference.noun not in VAGUE_NOUNS,
            option.has_role,
            option.times / max(option.times + 1, talked.sittings if talked else 0),
            *_agreement(reference.gender * referent.gender),
            # Common ground.
            known.is_named,
            referent.is_fresh,
            speaker.identity in known.relations,
            _often(heard.sittings) if heard else 0,
            _often(option.times),
            option.is_family,
            heard_lately,
            referent.gender == 0,
            _often(talked.sittings) if talked else 0,
            talked_lately,
            _often(raised.sittings) if raised else 0,
            _lately(raised, ground),
            talked.sittings / (heard.sittings + 1) if talked and heard else 0,
            is_absent,
            is_absent and talked_lately,
            is_absent and heard_lately,
            not COUPLES.isdisjoint(ties),
            not FAMILY.isdisjoint(ties),
            not listeners.isdisjoint(known.relations),
            previous is not None and previous.identity in known.relations,
            *past[referent.identity],
        )


def _lately(fact: Fact | None, ground: Ground) -> float:
    return _fade((ground.turn - fact.last) // _TURNS_IN_A_WHILE) if fact else 0


@lru_cache(4096)
def _agreement(votes: int) -> tuple[float, ...]:
    """Whether the gender agrees, disagrees, and agrees beyond doubt."""
    shares = votes / keys.STATED, -votes / keys.STATED, votes / (4 * keys.STATED)
    return tuple(min(max(share, 0), 1) for share in shares)


@lru_cache(4096)
def _often(sittings: int) -> float:
    return log1p(min(sittings, 30)) / 3


@lru_cache(4096)
def _fade(distance: int) -> float:
    return 2 / (2 + distance) if distance > 0 else 1.0
