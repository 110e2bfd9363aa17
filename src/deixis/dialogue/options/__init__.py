"""Lists what a mention could mean, given what its speaker knows. The ranker chooses among them."""

from deixis.dialogue.ground import Ground
from deixis.dialogue.names import Match
from deixis.dialogue.options.descriptions import by_noun, by_relation
from deixis.dialogue.options.naming import by_name
from deixis.dialogue.options.query import Query
from deixis.dialogue.referent import Option, Reference, Referent
from deixis.dialogue.scene import Scene
from deixis.dialogue.words import OPEN_TIES, compatible_roles


def find_options(
    reference: Reference, owner: Referent | None, scene: Scene, ground: Ground
) -> list[Option]:
    """At least one option; the last may stand for a new entity. `owner` is whose it is."""
    query = Query(reference, owner, scene, ground)
    if query.name:
        found = by_name(query, query.name)
    elif reference.addresses:
        found = _listeners(query)
    elif reference.form == "he":
        people = [*query.chain, *query.at_hand(), *ground.familiar(query.speaker)]
        found = query.weigh(people, third_person=True)
    else:
        found = by_relation(query) if owner else by_noun(query)
    return found if found and _is_settled(query, found) else [*found, Option(None)]


def _listeners(query: Query) -> list[Option]:
    scene = query.scene
    called = [r.referent for r in scene.log[-1].references if r.is_vocative and r.referent]
    called += filter(None, [scene.traces[query.speaker].addressee])
    found = query.weigh([*called, *query.present(), *query.related], third_person=True)
    # "Your sister" is more likely said to someone who is known to have one.
    if noun := query.reference.owned_noun:
        for option in found:
            assert option.referent
            option.noun = any(query.kin.holders(option.referent, compatible_roles(noun)))
    return found


def _is_settled(query: Query, found: list[Option]) -> bool:
    """Whether the mention must mean one of these."""
    reference = query.reference
    if query.name:
        return any(o.name >= Match.GIVEN and not o.is_namesake for o in found)
    is_related = all(o.relation for o in found) and query.tie not in OPEN_TIES
    is_described = all(o.noun for o in found) and reference.determiner == "definite"
    is_thing = not reference.is_being or reference.plural
    return is_related or reference.addresses or is_thing or (is_described and not reference.gender)
