"""Describes each option for the ranker. No feature depends on who a person is."""

from collections.abc import Sequence
from math import log1p

import numpy as np

from deixis.dialogue import keys
from deixis.dialogue.ground import Fact, Ground
from deixis.dialogue.names import Match
from deixis.dialogue.referent import Option, Reference, Referent
from deixis.dialogue.scene import NEVER, Scene
from deixis.dialogue.words import ROLES
from deixis.runtime.interface import Floats

_OF_MENTION, _OF_OPTION = 26, 55
WIDTH = 1 + _OF_MENTION + _OF_OPTION

_NEW = (0.0,) * _OF_OPTION
_NAME_WEIGHTS = (0.0, 0.5, 2.0, 2.0, 4.0, 4.5)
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
    shared = _of_mention(reference, scene, ground, upcoming)
    recent = scene.recent()
    rows = [
        (
            prior(reference, option, scene, ground),
            *shared,
            *(_of_option(reference, option, scene, ground, upcoming or (), recent) or _NEW),
        )
        for option in options
    ]
    return np.array(rows, np.float32)


def prior(reference: Reference, option: Option, scene: Scene, ground: Ground) -> float:
    """A logit from rules of thumb, which is all that things get."""
    if not (referent := option.referent):
        return _NEW_PRIOR
    trace = scene.traces[referent]
    logit = _NAME_WEIGHTS[option.name] + 1.5 * (option.relation + option.noun)
    logit += log1p(min(option.times, 30)) + option.is_family
    agreement = max(-1, min(1, reference.gender * referent.gender))
    if reference.addresses:
        logit += 2 * _fade(scene.turn - trace.spoke) + 3 * (trace.called is not None)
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
    )


def _of_option(
    reference: Reference,
    option: Option,
    scene: Scene,
    ground: Ground,
    upcoming: Sequence[Referent],
    recent: list[Referent],
) -> tuple[float, ...] | None:
    if not (referent := option.referent):
        return None
    speaker, turn, speakers = scene.speaker, scene.turn, scene.speakers
    trace, own = scene.traces[referent], scene.traces[speaker]
    known, last, called = ground.known(speaker, referent), trace.last, trace.called
    heard, talked, raised = map(known.facts.get, (keys.BEING, keys.TALKED_OF, keys.BROUGHT_UP))
    agreement = reference.gender * referent.gender
    return (
        1,
        # The floor.
        referent is speaker,
        referent in ground.present,
        len(speakers) > 1 and referent is speakers[1],
        len(speakers) > 2 and referent is speakers[2],
        len(speakers) > 3 and referent is speakers[3],
        referent in upcoming[:1],
        referent in upcoming[1:2],
        referent in upcoming[2:],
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
        # The words.
        option.name == Match.SAME,
        option.name == Match.GIVEN,
        option.name == Match.NICKNAME,
        option.name == Match.FAMILY,
        option.name == Match.CLIPPED,
        option.relation == 2,
        option.relation == 1,
        option.noun,
        min(max(agreement, 0), keys.STATED) / keys.STATED,
        min(max(-agreement, 0), keys.STATED) / keys.STATED,
        # Common ground.
        known.is_named,
        referent.is_fresh,
        speaker.identity in known.relations,
        log1p(min(heard.sittings, 30)) / 3 if heard else 0,
        log1p(min(option.times, 30)) / 3,
        option.is_family,
        _lately(heard, ground),
        referent.gender == 0,
        min(max(agreement, 0), 4 * keys.STATED) / (4 * keys.STATED),
        log1p(min(talked.sittings, 30)) / 3 if talked else 0,
        _lately(talked, ground),
        log1p(min(raised.sittings, 30)) / 3 if raised else 0,
        _lately(raised, ground),
    )


def _lately(fact: Fact | None, ground: Ground) -> float:
    return _fade((ground.turn - fact.last) // _TURNS_IN_A_WHILE) if fact else 0


def _fade(distance: int) -> float:
    return 2 / (2 + distance) if distance > 0 else 1.0
