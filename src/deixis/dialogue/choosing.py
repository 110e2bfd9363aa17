"""Orders a mention's options, and decides whether the choice is worth a question."""

from collections.abc import Sequence

import numpy as np

from deixis.dialogue.features import describe_options, prior
from deixis.dialogue.ground import Ground
from deixis.dialogue.names import Match
from deixis.dialogue.ranking import Ranker, softmax
from deixis.dialogue.referent import Option, Reference, Referent
from deixis.dialogue.scene import Scene
from deixis.dialogue.telling import owner_of
from deixis.dialogue.words import FAMILY, tie_of
from deixis.runtime.interface import Floats

_RIVAL = 0.25
_TIE_TEMPERATURE = 4
# The least lead, in logits, of a known person over a new one when a nickname fits.
_NICKNAME_LEADS = {Match.CLIPPED: 1.5, Match.NICKNAME: 0.8}
_INTRODUCTION_LEAD = 0.5
_TOPIC_LEAD = 1.5


def choose(
    reference: Reference,
    scene: Scene,
    ground: Ground,
    ranker: Ranker,
    upcoming: Sequence[Referent] | None,
) -> None:
    """Give the options their probabilities, and put the chosen one first."""
    options = reference.options
    if reference.is_being and not reference.plural:
        logits = ranker(reference, describe_options(reference, options, scene, ground, upcoming))
    else:
        logits = np.array([prior(reference, o, scene, ground) for o in options], np.float32)
    logits = logits.copy()
    is_tie = _level_ties(reference, logits, scene, ground)
    if tie_of(reference.noun) in FAMILY and not reference.name:
        _keep_to_topic(reference, logits, scene)
    if reference.name and not options[-1].referent:
        _weigh_newcomer(reference, logits)
    for option, probability in zip(options, softmax(logits), strict=True):
        option.probability = probability
    options.sort(key=lambda option: -option.probability)
    # The question is first whether it is someone known at all, and only then who.
    is_doubted = not options[0].referent and options[0].probability < 0.5
    if is_doubted and not _would_be_lost(reference, options[1], scene):
        options[:2] = options[1], options[0]
    best, rival, *_ = options
    # Which of several nameless listeners is "Sarah" stays a guess, however likely.
    is_naming = (
        reference.name is not None and not best.name and None not in (best.referent, rival.referent)
    )
    is_close = rival.probability >= _RIVAL or best.probability < 0.5
    reference.is_ambiguous = is_tie or is_close or is_naming or reference.guesses_parting(best)


def _would_be_lost(reference: Reference, guess: Option, scene: Scene) -> bool:
    """A name or a relative is worth a new entity, since a guess would teach the memory nothing."""
    if reference.name:
        return guess.name < Match.GIVEN
    is_relative = tie_of(reference.noun) in FAMILY and owner_of(reference, scene.speaker)
    return bool(is_relative) and not guess.relation


def _level_ties(reference: Reference, logits: Floats, scene: Scene, ground: Ground) -> bool:
    """Of two sisters or two Toms, neither at hand, the more talked of is still only a guess."""
    tied = {
        index: option.referent
        for index, option in enumerate(reference.options)
        if option.referent and (option.relation or option.name >= Match.GIVEN)
    }
    if len(tied) < 2 or any(scene.traces[r].mentions or r in ground.present for r in tied.values()):
        return False
    top = logits[list(tied)].max()
    logits[list(tied)] = top + (logits[list(tied)] - top) / _TIE_TEMPERATURE
    return True


def _keep_to_topic(reference: Reference, logits: Floats, scene: Scene) -> None:
    """Of two sisters, "my sister" stays the only one who has come up."""
    related = [
        (i, o.referent) for i, o in enumerate(reference.options) if o.referent and o.relation
    ]
    raised = [index for index, referent in related if scene.traces[referent].mentions]
    if len(raised) == 1 < len(related):
        rival = max(logits[index] for index, _ in related if index not in raised)
        logits[raised] = max(logits[raised[0]], rival + _TOPIC_LEAD)


def _weigh_newcomer(reference: Reference, logits: Floats) -> None:
    """Set the odds of a new name's bearer in cases that a sitcom teaches badly."""
    best = int(logits[:-1].argmax())
    option = reference.options[best]
    if option.is_namesake or option.is_far_fetched:
        logits[-1] = max(logits[-1], logits[best] + _INTRODUCTION_LEAD)
    elif option.name in _NICKNAME_LEADS and (option.relation or not reference.noun):
        logits[-1] = min(logits[-1], logits[best] - _NICKNAME_LEADS[option.name])
