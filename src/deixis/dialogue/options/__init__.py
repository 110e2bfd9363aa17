"""Lists what a mention could mean, given what its speaker knows. The ranker chooses among them."""

from deixis.dialogue.ground import Ground
from deixis.dialogue.names import Match
from deixis.dialogue.options.descriptions import TOPIC_TURNS, by_noun, by_relation
from deixis.dialogue.options.naming import by_name
from deixis.dialogue.options.query import Query
from deixis.dialogue.referent import Option, Reference, Referent
from deixis.dialogue.scene import Scene
from deixis.dialogue.telling import owner_of
from deixis.dialogue.words import FAMILY, OPEN_TIES, ROLES, compatible_roles


def find_options(
    reference: Reference, owner: Referent | None, scene: Scene, ground: Ground
) -> list[Option]:
    """At least one option; the last may stand for a new entity. `owner` is whose it is."""
    query = Query(reference, owner, scene, ground)
    if query.name:
        found = by_name(query, query.name)
        if nameless := _asked_about(query, found):
            return nameless
    elif reference.addresses:
        found = _listeners(query)
    elif reference.form == "he":
        if reference.is_being_named and (newcomer := _just_introduced(query)):
            return newcomer
        found = query.weigh([*query.chain, *query.at_hand()], third_person=True)
        found = _as_described(query, [*found, *query.familiar(found)])
        if reference.owned_noun in ROLES:
            _weigh_as_owners(query, found)
    else:
        found = _as_described(query, by_relation(query) if owner else by_noun(query))
    return found if found and _is_settled(query, found) else [*found, Option(None)]


def _asked_about(query: Query, found: list[Option]) -> list[Option]:
    """A new name that answers "What is her name?" is hers."""
    asked = query.reference.asked
    if not (asked and asked.referent) or any(option.name for option in found):
        return []
    is_open = not (asked.is_ambiguous or query.known(asked.referent).is_named)
    return query.weigh([asked.referent]) if is_open else []


def _just_introduced(query: Query) -> list[Option]:
    """In "Jo has a dog. Her name is Bella", the name is the dog's."""
    scene = query.scene
    for referent in scene.recent()[:1]:
        trace = scene.traces[referent]
        is_introduced = trace.last is not None and trace.last.determiner == "indefinite"
        is_recent = scene.turn - trace.talked_of <= 1
        if is_introduced and is_recent and not query.known(referent).is_named:
            return query.weigh([referent], third_person=True)
    return []


def _as_described(query: Query, found: list[Option]) -> list[Option]:
    """Let "she is my sister" and "his name is Tom" say who is meant."""
    if not (said := query.reference.said_to_be):
        return found
    other = Query(said, owner_of(said, query.speaker), query.scene, query.ground)
    # Nobody is their own sister.
    found = [option for option in found if not (other.tie and option.referent is other.owner)]
    if not (other.name or other.related):
        return found
    described = by_name(other, other.name) if other.name else by_relation(other)
    options = {option.referent: option for option in found}
    for fitting in described:
        assert fitting.referent
        is_possible = fitting.referent is not query.speaker and query.agrees(fitting.referent)
        if (fitting.name or fitting.relation) and is_possible:
            option = options.setdefault(fitting.referent, fitting)
            option.name, option.relation = fitting.name, fitting.relation
    weighed = list(options.values())
    if other.name:
        return [o for o in weighed if o.name or not query.known(o.referent).is_named]
    if other.tie in FAMILY and any(option.relation for option in weighed):
        return [o for o in weighed if o.relation or _was_just_named(query, o)]
    return weighed


def _was_just_named(query: Query, option: Option) -> bool:
    """Only then can "she is your mom" be news of someone other than the known mother."""
    assert option.referent
    trace = query.scene.traces[option.referent]
    return (
        query.scene.turn - trace.described < TOPIC_TURNS and query.known(option.referent).is_named
    )


def _listeners(query: Query) -> list[Option]:
    scene = query.scene
    called = [*scene.called, *filter(None, [scene.traces[query.speaker].addressee])]
    people = (r for r in (*called, *query.present(), *query.related) if not query.is_other_kin(r))
    found = query.weigh(people, third_person=True)
    # "Ana can drive you" is not said to Ana.
    clause = scene.subject
    is_of_another = clause and clause.name and not clause.is_vocative and not clause.same_as
    if clause and is_of_another and clause.sentence == query.reference.sentence:
        found = [option for option in found if option.referent is not clause.referent] or found
    _weigh_as_owners(query, found)
    return found


def _weigh_as_owners(query: Query, found: list[Option]) -> None:
    """In "her sister", she is likelier someone known to have one, above all one at hand."""
    if noun := query.reference.owned_noun:
        for option in found:
            assert option.referent
            held = [r for r, _ in query.kin.holders(option.referent, compatible_roles(noun))]
            option.noun = bool(held)
            option.has_role = any(
                query.scene.traces[r].mentions or r in query.ground.present for r in held
            )


def _is_settled(query: Query, found: list[Option]) -> bool:
    """Whether the mention must mean one of these."""
    reference = query.reference
    if query.name or (reference.said_to_be and reference.said_to_be.name):
        return any(o.name >= Match.GIVEN and not (o.is_namesake or o.is_far_fetched) for o in found)
    is_related = all(o.relation for o in found) and query.tie not in OPEN_TIES
    is_related &= not all(reference.guesses_parting(option) for option in found)
    is_described = all(o.noun for o in found) and reference.determiner == "definite"
    is_thing = not reference.is_being or reference.plural
    return is_related or reference.addresses or is_thing or (is_described and not reference.gender)
