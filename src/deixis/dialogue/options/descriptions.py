"""The options for a description: "my sister", "the red kettle".

A span that is known to mean a particular person may mean anyone at hand. Any other description
needs its own words to fit, since joining two people does more harm than splitting one.
"""

from deixis.dialogue import keys
from deixis.dialogue.options.kin import IMPLIED, STATED
from deixis.dialogue.options.query import Query
from deixis.dialogue.referent import Option
from deixis.dialogue.words import FAMILY, OPEN_TIES, contrast

_ANOTHER = frozenset({"other", "another", "new", "next"})
TOPIC_TURNS = 3


def by_relation(query: Query) -> list[Option]:
    """For a description with an owner."""
    found = _narrowed(query, query.weigh(query.related))
    if query.reference.determiner == "indefinite":
        # "I have a sister" may repeat what is known; "I bought a kettle" does not.
        return found if query.tie else []
    known = {option: query.known(option.referent) for option in found}
    # An outsider's "your brother" leaves a nameless double, which is no rival to Tom.
    if named := [option.times for option in found if known[option].is_named]:
        found = [
            o for o in found if known[o].is_named or known[o].modifiers or o.times > max(1, *named)
        ]
    if found:
        # The friend who is remembered need not be the one who is meant.
        is_open = query.tie in OPEN_TIES or query.reference.is_predicate
        return _with_those_at_hand(query, found) if is_open else _best_founded(found)
    family = query.recall(keys.NAME_WORD + query.surname) if query.surname else []
    found = query.weigh([*query.chain, *family], third_person=True)
    return _narrowed(
        query, _with_those_at_hand(query, [o for o in found if _may_be_owned(query, o)])
    )


def by_noun(query: Query) -> list[Option]:
    """For a description with no owner."""
    reference = query.reference
    if reference.determiner != "definite" and not reference.given:
        is_new = reference.determiner != "none" and not (
            reference.is_predicate and reference.is_being
        )
        return [] if is_new else query.weigh(query.chain)
    linked = _narrowed(query, query.weigh(query.chain, third_person=not reference.is_predicate))
    if linked and (reference.plural or not reference.is_being):
        return linked
    remembered = _narrowed(query, query.weigh(query.recall(query.key), third_person=True))
    # Not every guy who once came up is "the guy from work".
    if modifiers := reference.modifiers:
        remembered = [o for o in remembered if modifiers & query.known(o.referent).modifiers]
    return _with_those_at_hand(query, [*linked, *remembered])


def _best_founded(related: list[Option]) -> list[Option]:
    """What was stated beats what follows, unless it was said once and the surname is against it."""
    stated = [option for option in related if option.relation == STATED]
    namesakes = [option for option in related if option.is_family]
    if not namesakes or any(option.is_family or option.times > 1 for option in stated):
        return stated or related
    for option in stated:
        option.relation = IMPLIED
    return [*namesakes, *stated]


def _with_those_at_hand(query: Query, found: list[Option]) -> list[Option]:
    referents = [*query.chain, *query.at_hand()] if query.reference.given else []
    more = query.weigh(referents)
    more += query.familiar(more) if query.reference.given else ()
    more = [option for option in more if _may_be_meant(query, option)]
    return list({option.referent: option for option in (*found, *more)}.values())


def _may_be_meant(query: Query, option: Option) -> bool:
    """Nobody is taken for "your grandmother" just for being there."""
    if not option.referent or query.belongs_to_another(option.referent):
        return False
    if not (query.owner and query.tie in FAMILY):
        return True
    is_topic = query.scene.turn - query.scene.traces[option.referent].talked_of < TOPIC_TURNS
    return is_topic or option.linked or option.is_family or option.has_role or option.noun


def _may_be_owned(query: Query, option: Option) -> bool:
    """Overrule the linker where it joins "my wife" to "my daughter", or a car to a van."""
    if not option.referent or query.belongs_to_another(option.referent):
        return False
    known = query.known(option.referent)
    is_undescribed = not (known.names or any(key.startswith(keys.NOUN) for key in known.facts))
    is_tied = query.owner is not None and query.owner.identity in known.relations
    is_kin = option.is_family and not is_tied
    return option.noun or is_kin or is_undescribed or query.reference.is_predicate


def _narrowed(query: Query, found: list[Option]) -> list[Option]:
    """Keep those that "older" or "red" fits. "My other sister" is not the one at hand."""
    if not (modifiers := query.reference.modifiers):
        return found
    known = {option: query.known(option.referent).modifiers for option in found}
    fitting = [option for option in found if (modifiers - {"other"}) & known[option]]
    if not fitting and modifiers & _ANOTHER:
        unmentioned = [
            o for o in found if o.referent and not query.scene.traces[o.referent].mentions
        ]
        return unmentioned if "other" in modifiers and len(found) > 1 else []
    return [option for option in fitting or found if not contrast(modifiers, known[option])]
