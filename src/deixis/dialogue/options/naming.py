"""The options for a name."""

from collections.abc import Iterable

from deixis.dialogue import keys
from deixis.dialogue.names import Match, Name, best_match
from deixis.dialogue.options.query import Query
from deixis.dialogue.referent import Option, Referent
from deixis.text.names import sound, stem, variants

_USUAL_SHARE = 1 / 3
# The interest in someone who was mentioned once, eight sittings ago.
_FADED = 0.03
# After so many sittings, one has heard what somebody is called.
_WELL_KNOWN = 6


def by_name(query: Query, name: Name) -> list[Option]:
    """Those who go by something like it, and the nameless who may be getting a name."""
    reference, first = query.reference, name.words[0]
    referents = [*query.at_hand(), *query.related, *query.chain, *query.recall(query.key)]
    if reference.is_being or len(name.words) == 1:
        referents += query.recall(*(keys.NAME_WORD + word for word in name.ends))
    found = _weigh_unless_named_otherwise(query, name, referents)
    if reference.is_being and not any(option.name == Match.SAME for option in found):
        short = stem(first)
        more = query.ground.recall(query.speaker, keys.NAME_WORD + short, prefix=True)
        more += query.recall(*(keys.NAME_WORD + w for w in (*sorted(variants(first)), short)))
        more += query.recall(keys.SOUND + sound(short))
        found += _weigh_unless_named_otherwise(query, name, (r for r in more if r not in referents))
    fitting = [o for o in found if (_bears_it if o.name else _may_get_it)(query, o)]
    usual = max((option.times for option in fitting), default=0)
    strays = [option for option in fitting if option.name and _is_stray(query, option, usual)]
    if any(option.name >= Match.GIVEN and option not in strays for option in fitting):
        fitting = [option for option in fitting if option not in strays]
    # With Mrs. Ruiz in the room, that name does not mean her daughter.
    if any(o.name == Match.SAME and o.referent in query.ground.present for o in fitting):
        fitting = [option for option in fitting if option.name != Match.FAMILY]
    for option in fitting if reference.noun else ():
        option.is_namesake = _is_namesake(query, option)
    for option in fitting:
        option.is_far_fetched = _is_far_fetched(query, option, name)
    related = [option for option in fitting if option.relation]
    likely = [option for option in fitting if not option.is_namesake]
    # A nameless "your boss" from earlier does not make a second Sam of "Sam is my boss".
    if related and not any(option.name for option in related):
        return [option for option in likely if option.name >= Match.GIVEN] or related
    return related or likely or fitting


def _weigh_unless_named_otherwise(
    query: Query, name: Name, referents: Iterable[Referent]
) -> list[Option]:
    return query.weigh(
        referent
        for referent in dict.fromkeys(referents)
        if not (known := query.known(referent)).is_named or best_match(name, known.names)
    )


def _bears_it(query: Query, option: Option) -> bool:
    referent = option.referent
    assert referent
    if referent.is_being and query.reference.is_being:
        if referent in query.ground.present:
            return True
        return _is_called_to_mind(query, option) and not query.belongs_to_another(referent)
    # "New York" is not short for "New York Times".
    least = Match.GIVEN if referent.is_being else Match.SAME
    return option.name >= least or option.linked


def _is_called_to_mind(query: Query, option: Option) -> bool:
    """Whether a loose fit is enough. "Dick Clark" is not some Rick, whose surname nobody knows."""
    referent = option.referent
    assert referent
    if option.name >= Match.GIVEN or query.scene.traces[referent].mentions:
        return True
    is_full = query.name is not None and len(query.name.words) > 1
    return not is_full or any(len(name.words) > 1 for name in query.known(referent).names)


def _is_far_fetched(query: Query, option: Option, name: Name) -> bool:
    """Whether a loose fit to someone absent is more likely chance.

    "George Bailey" is hardly the George who came up long ago. Nor is "Mrs. Ruiz" the Ana Ruiz who
    comes up all the time, and never by that name.
    """
    referent = option.referent
    assert referent
    known = query.known(referent)
    is_loose = option.name in (Match.FAMILY, Match.NICKNAME)
    adds_surname = len(name.words) > 1 and all(len(own.words) == 1 for own in known.names)
    if not (is_loose or (option.name == Match.GIVEN and adds_surname)) or option.relation:
        return False
    talked = known.facts.get(keys.TALKED_OF)
    if not talked or referent in query.ground.present or query.scene.traces[referent].mentions:
        return False
    if talked.sittings >= _WELL_KNOWN:
        return is_loose
    return query.ground.past(query.speaker)[referent.identity].interest < _FADED


def _is_stray(query: Query, option: Option, usual: int) -> bool:
    """Whether someone has only now and then been called this, in jest or by mistake.

    `usual` is in how many sittings its best known bearer was.
    """
    known, name = query.known(option.referent), query.name
    assert name
    uses = {own: known.facts[keys.NAME + own.whole].sittings for own in known.names}
    fitting = [own for own in uses if best_match(name, [own]) >= option.name]
    is_foreign = any(not best_match(own, fitting) for own in uses)
    most = max(*uses.values(), usual * is_foreign)
    return not best_match(name, [own for own in uses if uses[own] >= _USUAL_SHARE * most])


def _may_get_it(query: Query, option: Option) -> bool:
    reference, referent, scene = query.reference, option.referent, query.scene
    if not referent or query.known(referent).is_named:
        return False
    if referent in query.ground.present:
        return bool(option.relation) or (reference.is_vocative and referent is not query.speaker)
    if reference.is_vocative and not reference.is_alone:
        return False
    # A guess at who "she" is must not give someone remembered a stranger's name.
    last = scene.traces[referent].last
    if last and last.is_ambiguous and not (referent.is_fresh or option.relation):
        return False
    # A name on its own may say who was just spoken of.
    is_reply = reference.is_alone and scene.turn - scene.traces[referent].talked_of < 2
    is_linked = option.linked and referent.is_being == reference.is_being
    return bool(option.relation) or is_reply or is_linked


def _is_namesake(query: Query, option: Option) -> bool:
    """The Tom who is known as somebody's brother is probably not "my colleague Tom"."""
    if option.referent in query.ground.present or option.relation or option.noun:
        return False
    is_introduced = query.reference.determiner == "indefinite"
    return is_introduced or bool(query.known(option.referent).relations)
