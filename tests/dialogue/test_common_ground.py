import pytest

import deixis

BOTH = ["Ana", "Ben"]


@pytest.fixture
def family(talk, who):
    tom = who(talk("Ana: My brother Tom called. He is moving.", present=BOTH), "Tom")
    noor = who(talk("Ben: My sister Noor is ill.", present=BOTH), "Noor")
    rachel = who(talk("Ana: Rachel is my sister.", present=BOTH), "Rachel")
    return {"Tom": tom, "Noor": noor, "Rachel": rachel}


@pytest.mark.parametrize(
    ("line", "words", "name"),
    [
        ("Ana: My sister got a job.", "My sister", "Rachel"),
        ("Ben: My sister got a job.", "My sister", "Noor"),
        ("Ben: How is your sister?", "your sister", "Rachel"),
        ("Ana: How is your sister?", "your sister", "Noor"),
        ("Ben: I met Ana's brother.", "Ana's brother", "Tom"),
        ("Ben: I met Rach today.", "Rach", "Rachel"),
        ("Ben: I met Tommy today.", "Tommy", "Tom"),
        ("Ben: I met Thomas today.", "Thomas", "Tom"),
        ("Ben: did tom find a flat", "tom", "Tom"),
        ("Ana: My brother says that he is happy.", "he", "Tom"),
    ],
)
def test_later_conversations_find_the_same_person(family, talk, who, line, words, name):
    assert who(talk(line, present=BOTH), words) == family[name]


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("Ben: My brother is late.", "My brother"),
        ("Ben: My brother Tom is late.", "Tom"),
        ("Ana: My colleague Tom is late.", "Tom"),
        ("Ana: My sister Jo is late.", "Jo"),
        ("Ana: My other sister is late.", "My other sister"),
        ("Ana: I met Tim today.", "Tim"),
        ("Ana: I read about Thomas Edison today.", "Thomas Edison"),
        ("Ben: Tom is late. Is your dad here?", "your dad"),
        ("Ana: Rachel is late. My daughter is cross.", "My daughter"),
    ],
)
def test_other_people_stay_apart(family, talk, who, line, words):
    assert who(talk(line, present=BOTH), words) not in (None, *family.values())


def test_a_resolution_cites_the_turn_that_supports_it(family, talk, find):
    support = find(talk("Ben: How is your brother?", present=BOTH), "your brother").support
    assert (support.speaker, support.text) == ("Ana", "My brother Tom called. He is moving.")
    turn = talk("Ana: I met Omar.", "Ben: How is he?")
    assert find(turn, "he").support.id == turn.id - 1


def test_a_question_before_the_listener_is_known_is_settled_by_the_answer(family, talk, who):
    assert who(talk("Ben: How is your brother?", "Ana: He is fine."), "He") == family["Tom"]


def test_relations_work_in_return_and_are_shared_by_siblings(talk, who):
    mother = who(talk("Ana: Ben is my brother. My mother is called Rosa.", present=BOTH), "Rosa")
    turn = talk("Cleo: Hi.", "Ben: Mom says that my sister is away.")
    assert who(turn, "Mom") == mother
    assert turn.mentions[1].entity.name == "Ana"


@pytest.mark.parametrize(
    ("told", "line", "words"),
    [
        ("Ana: Rosa is my mother. Leo is Rosa's husband.", "Ana: My father is ill.", "My father"),
        ("Ana: Rosa is my mother. Leo is Rosa's father.", "Ana: Grandpa is ill.", "Grandpa"),
        ("Ana: Rosa is my sister. Leo is Rosa's son.", "Ben: How is your nephew?", "your nephew"),
        ("Ana: My husband Leo is away.", "Ana: My ex-husband phoned.", "My ex-husband"),
        ("Ana: Did you meet my boss Leo?", "Ana: My boss is away.", "My boss"),
        ("Ana: My brother Leo is away.", "Ana: See that man? He is my brother.", "He"),
    ],
)
def test_relations_that_follow_from_what_was_said(memory, talk, who, told, line, words):
    talk(told, present=BOTH)
    assert who(talk(line, present=BOTH), words) == memory.identify("Leo")


def test_a_question_does_not_make_a_relation(family, talk, memory):
    talk("Ben: Is Noor your cousin?", present=BOTH)
    assert [relation.text for relation in memory.get("Noor").relations] == ["Ben's sister"]


def test_a_slip_does_not_make_a_brother_a_father(family, talk, who):
    talk("Ana: My brother is late.", present=BOTH)
    talk("Ana: Tom is my dad.", present=BOTH)
    assert who(talk("Ben: How is your dad?", present=BOTH), "your dad") != family["Tom"]


def test_a_pronoun_with_nothing_before_it_offers_those_last_talked_of(family, talk, find):
    found = find(talk("Ben: Has he found a flat?", present=BOTH), "he")
    assert family["Tom"] in {candidate.identity for candidate in found.candidates}


@pytest.mark.parametrize("caller", ["He", "My boss"])
def test_calling_someone_is_not_being_called_by_their_name(family, talk, who, caller):
    turn = talk("Ana: I met Omar.", f"Ana: {caller} called Rachel yesterday.", present=BOTH)
    assert who(turn, "Rachel") == family["Rachel"] != who(turn, caller)


def test_an_introduction_does_not_rename_someone(family, talk, memory):
    talk("Ana: Tom brought a guest.", "Ben: His name is Omar.", present=BOTH)
    assert memory.identify("Omar") != family["Tom"]


def test_things_are_remembered(talk, who):
    turn = talk("Ana: I bought a red kettle. I work at Acme.", present=BOTH)
    later = talk("Ben: Is your kettle good? Does Acme pay well? My kettle broke.", present=BOTH)
    assert who(later, "your kettle") == who(turn, "a red kettle") != who(later, "My kettle")
    assert who(later, "Acme") == who(turn, "Acme")
    assert who(talk("Ana: The blue kettle leaks."), "The blue kettle") != who(turn, "a red kettle")


@pytest.mark.parametrize("text", ["How is your brother?", "I heard that Tom left.", "Is he well?"])
def test_an_outsider_does_not_reach_what_they_never_heard(family, talk, text):
    turn = talk("Ana: Hello.", f"Zed: {text}")
    offered = {c.identity for resolution in turn.resolutions for c in resolution.candidates}
    assert offered.isdisjoint(family.values())
    assert "moving" not in str(turn.to_dict())


def test_an_outsider_learns_only_what_is_said_before_them(family, talk, find):
    talk("Zed: Hello.", "Ana: My brother is late.")
    found = find(talk("Ana: Hello.", "Zed: How is your brother?"), "your brother")
    assert (found.mention.entity.identity, found.mention.entity.name) == (
        family["Tom"],
        "Ana's brother",
    )
    assert found.support.text == "My brother is late."


def test_an_outsiders_double_is_no_rival(family, talk, find):
    talk("Ana: Hello.", "Zed: How is your brother?")
    found = find(talk("Ana: My brother is late."), "My brother")
    assert (found.mention.entity.identity, found.is_ambiguous) == (family["Tom"], False)


@pytest.mark.parametrize(("reply", "words"), [("He is well.", "He"), ("My dad is well.", "My dad")])
def test_an_outsiders_double_of_a_parent_ends_with_the_answer(memory, talk, who, reply, words):
    leo = who(talk("Ana: My dad Leo is ill.", present=BOTH), "Leo")
    assert who(talk("Ana: Hello.", "Zed: How is your dad?", f"Ana: {reply}"), words) == leo
    assert memory.identify("Ana's dad") == leo
    assert "Leo" not in {profile.name for profile in memory.entities(known_to="Zed")}


def test_an_outsiders_double_stays_while_nobody_speaks_of_the_parent(talk, who):
    leo = who(talk("Ana: My dad Leo is ill.", present=BOTH), "Leo")
    lines = "Ana: Hello.", "Zed: How is your dad?", "Ana: Look at the rain.", "Zed: Is your dad in?"
    assert who(talk(*lines), "your dad") not in (None, leo)


def test_a_second_mother_is_not_a_double(talk, who):
    rosa = who(talk("Ana: My mother Rosa is ill.", present=BOTH), "Rosa")
    turn = talk("Ana: My other mother phoned. She is well.", present=BOTH)
    assert who(turn, "She") == who(turn, "My other mother") != rosa


def test_a_pronoun_goes_to_whoever_comes_up_in_this_company(talk, find):
    for _ in range(4):
        talk("Ana: My brother Tom called. He is late. He is sorry.", present=["Ana", "Ben"])
        talk("Ana: My boss Omar called. He is late. He is sorry.", present=["Ana", "Cleo"])
    talk("Ana: It is raining.", present=["Ana", "Ben", "Cleo"])

    def lead_of_tom(listener):
        found = find(talk("Ana: Has he called?", present=["Ana", listener]), "he")
        odds = {candidate.name: candidate.probability for candidate in found.candidates}
        return odds.get("Tom", 0) - odds.get("Omar", 0)

    assert lead_of_tom("Ben") > lead_of_tom("Cleo")


def test_a_full_name_is_only_asked_about_if_its_first_name_came_up_long_ago(talk, who, find):
    george = who(talk("Ana: I met George today.", present=BOTH), "George")
    for _ in range(10):
        talk("Ana: It is raining.", present=BOTH)
    found = find(talk("Ana: I read about George Bailey.", present=BOTH), "George Bailey")
    assert found.mention.entity.identity != george
    assert found.is_ambiguous
    assert george in {candidate.identity for candidate in found.candidates}


def test_being_no_james_bond_does_not_give_the_name(talk, who):
    turn = talk("Ana: My father is no James Bond.", present=BOTH)
    assert "James Bond" not in (turn.mentions[0].entity.name or "")


def test_people_hear_only_while_they_are_there(memory, resolver):
    chat = deixis.Conversation(memory, present=["Ben"], resolver=resolver)
    chat.add("Ana", "My brother Tom called.")
    chat.leave("Ben")
    chat.join("Zed")
    chat.add("Ana", "My sister Mia called.")
    assert memory.get("Tom").heard_by == ("Ana", "Ben")
    assert memory.get("Mia").heard_by == ("Ana", "Zed")
    with pytest.raises(deixis.InputError, match="Ben is not in"):
        chat.leave("Ben")


def test_someone_who_was_talked_of_can_speak(family, talk, who):
    assert who(talk("Ana: Hello.", "Tom: I am back."), "I") == family["Tom"]


def test_a_stranger_who_is_greeted_by_name_is_the_one_who_answers(family, resolver, memory):
    chat = deixis.Conversation(memory, resolver=resolver)
    chat.add("Zed", "Hi Ana, are you well?")
    chat.add("Ana", "I am.")
    assert {m.entity.identity for m in chat.document.mentions} == {memory.identify("Ana")}


def test_an_ambiguity_lists_candidates_and_takes_a_correction(family, talk, memory, resolver, who):
    talk("Ana: My sister Mia is a nurse.")
    chat = deixis.Conversation(memory, resolver=resolver)
    (asked,) = chat.add("Ana", "My sister is engaged. She is thrilled.").ambiguities
    assert {candidate.name for candidate in asked.candidates} == {"Mia", "Rachel"}
    chosen, other = asked.candidates
    assert chosen.probability >= other.probability
    before = memory.get(other.identity).mentions
    fixed = chat.correct(asked, other)
    assert who(fixed, "My sister") == who(fixed, "She") == other.identity
    assert not fixed.ambiguities
    assert memory.get(other.identity).mentions == before + 2
    assert who(chat.add("Ana", "My sister wants a big wedding."), "My sister") == other.identity


def test_a_correction_teaches_a_nickname(family, memory, resolver, talk, who):
    chat = deixis.Conversation(memory, present=BOTH, resolver=resolver)
    turn = chat.add("Ana", "Ziggy is on the phone.")
    chat.correct(turn.mentions[0], "Tom")
    assert who(talk("Ben: I saw Ziggy."), "Ziggy") == family["Tom"]
    assert memory.identify(who(turn, "Ziggy")) == family["Tom"]


def test_a_name_used_once_in_jest_does_not_outweigh_its_bearer(family, talk, who):
    for line in ("Ben: Hello.", "Ben: Hello again.", "Ben: Today I am Rachel."):
        talk(line, present=BOTH)
    assert who(talk("Ana: Is Rachel here?", present=BOTH), "Rachel") == family["Rachel"]


def test_a_correction_can_say_that_it_is_someone_new(family, memory, resolver, who):
    chat = deixis.Conversation(memory, resolver=resolver)
    turn = chat.correct(chat.add("Ana", "Tom phoned. He is late.").mentions[0], None)
    assert who(turn, "Tom") == who(turn, "He") != family["Tom"]
    with pytest.raises(deixis.InputError, match="not a mention"):
        chat.correct(deixis.resolve("Omar left.").mentions[0], None)


def test_seeded_facts_are_known_to_whom_they_are_given(memory, talk, who, find):
    pip = memory.add("Philippa Hart", nicknames=["Squeak"], relations={"Ana": "older sister"})
    omar = memory.add("Omar", relations={"Ana": "boss"}, known_to=["Ana"])
    turn = talk("Ana: Hello.", "Zed: Your sister phoned, and so did your boss. I like Squeak.")
    assert who(turn, "Your sister") == who(turn, "Squeak") == pip
    assert who(turn, "your boss") != omar
    assert find(turn, "Your sister").support.conversation is None
    assert who(talk("Ana: My boss is away."), "My boss") == omar
    assert who(talk("Ana: My little sister is away."), "My little sister") != pip


def test_given_spans_are_taken_as_people(resolver):
    turn = deixis.Conversation(resolver=resolver).add("Ana", "I like Paris.", people=[(7, 12)])
    assert turn.mentions[1].entity.type == "person"
