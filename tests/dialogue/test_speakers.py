import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import deixis


def names(turn):
    return {mention.text: mention.entity.name for mention in turn.mentions}


def members(turn, words):
    mention = next(mention for mention in turn.mentions if mention.text == words)
    return {member.name for member in mention.entity.members}


def test_i_and_you_swap_with_the_speaker(talk):
    turn = talk("Mark: I lost my ticket.", "Ann Marie: I can lend you money.")
    assert names(turn).items() >= {"I": "Ann Marie", "you": "Mark"}.items()
    assert turn.addressees == ("Mark",)


@pytest.mark.parametrize(
    "text",
    ["Ana, did you call?", "Did you call, Ana?", "Hey Ana, are you there?", "ana can you call"],
)
def test_a_vocative_outweighs_the_last_speaker(talk, text):
    assert names(talk("Ana: Hello.", "Ben: Good morning.", f"Cleo: {text}"))["you"] == "Ana"


@pytest.mark.parametrize("text", ["Phoebs, did you call?", "thanks phoebs, you saved me"])
def test_a_pet_name_that_looks_plural_is_a_name(talk, text):
    assert names(talk("Phoebe: Hello.", "Ben: Good morning.", f"Cleo: {text}"))["you"] == "Phoebe"


def test_a_real_plural_is_no_pet_name(talk):
    assert names(talk("Rose: What do you grow?", "Ben: Roses, mostly."))["Roses"] != "Rose"
    assert names(talk("Devon: Who knows?", "Ben: Devs are on it."))["Devs"] != "Devon"


def test_talking_about_someone_is_not_talking_to_them(talk):
    turn = talk("Ana: Hello.", "Ben: I need a lift.", "Cleo: Ana can drive you.")
    assert names(turn)["you"] == "Ben"


def test_the_caller_can_name_the_addressee(resolver):
    chat = deixis.Conversation(resolver=resolver)
    chat.add("Ben", "Good morning.")
    assert names(chat.add("Cleo", "Did you call?", to="Ana"))["you"] == "Ana"
    assert members(chat.add("Cleo", "Did you call?", to=["Ana", "Ben"]), "you") == {"Ana", "Ben"}


def test_we_is_the_group_just_named_or_else_the_company(talk):
    assert members(talk("Ben: Hi.", "Ana: Tom and I went out. We saw a film."), "We") == {
        "Tom",
        "Ana",
    }
    turn = talk("Ben: Hi.", "Cleo: Hi.", "Ana: We should go. Are you guys ready?")
    assert members(turn, "We") == {"Ana", "Ben", "Cleo"}
    assert members(turn, "you guys") == {"Ben", "Cleo"}


def test_a_first_you_becomes_whoever_answers(resolver):
    chat = deixis.Conversation(resolver=resolver)
    assert chat.add("Ana", "Are you coming?").mentions[0].entity.identity is None
    answer = chat.add("Ben", "Yes, I am.")
    assert chat.document.mentions[0].entity.identity == answer.mentions[0].entity.identity


def test_a_transcript_knows_its_company_from_the_start(resolver):
    turns = [("Ana", "Are you coming?"), ("Ben", "Yes.")]
    assert names(deixis.Conversation(resolver=resolver).extend(turns)[0])["you"] == "Ben"


def test_a_user_gets_the_name_that_they_give(talk):
    turn = talk("user: Hi, I'm Sam.", "assistant: How can I help you?")
    assert names(turn)["you"] == "Sam"


@pytest.mark.parametrize("name", ["r24", "r25"])
def test_reported_cases(shared, resolver, name):
    lines = (shared / "cases/reported.jsonl").read_text("utf-8").splitlines()
    case = next(case for case in map(json.loads, lines) if case["id"] == name)
    turns = case.get("turns") or zip(
        case["speakers"], ([s] for s in case["sentences"]), strict=True
    )
    chat = deixis.Conversation(resolver=resolver)
    returned = [chat.add(*turn) for turn in turns]
    entities = {
        (t.offset + m.start, t.offset + m.end): m.entity.id for t in returned for m in t.mentions
    }
    assert chat.document.text.split() == case["text"].split()
    assert entities == {(m.start, m.end): m.entity.id for m in chat.document.mentions}
    assert all(len({entities[tuple(span)] for span in spans}) == 1 for spans in case["same"])
    assert all(entities[tuple(a)] != entities[tuple(b)] for a, b in case["apart"])


WORDS = "I you we my your her he she they it Tom Ana Mom sister and is called"
WORDS += " , . ? ' 's - \" 🙂 \ud800 \0 \n"


@settings(max_examples=40)
@given(
    st.lists(
        st.tuples(
            st.sampled_from(["Ana", "Tom", "🙂"]),
            st.lists(st.sampled_from(WORDS.split(" ")), max_size=12),
        ),
        max_size=5,
    )
)
def test_any_turns_give_offsets_into_their_own_text(resolver, turns):
    chat = deixis.Conversation(resolver=resolver)
    returned = [chat.add(speaker, " ".join(words)) for speaker, words in turns]
    whole = chat.document
    assert [m.text for m in whole.mentions] == [m.text for t in returned for m in t.mentions]
    for turn in returned:
        assert whole.text[turn.offset :].startswith(turn.text)
        assert all(r.candidates[0].identity == r.mention.entity.identity for r in turn.resolutions)
    for profile in chat.memory.entities()[:1]:
        chat.memory.forget(profile.identity)
        chat.add("Ana", "How is your sister? She said he called my sister.")


@pytest.mark.parametrize(
    ("speaker", "text"),
    [("", "Hi."), (None, "Hi."), ("Ana", None), ("Ana", "x" * 200_001)],
    ids=range(4),
)
def test_bad_turns_are_refused(resolver, speaker, text):
    with pytest.raises(deixis.InputError):
        deixis.Conversation(resolver=resolver).add(speaker, text)
