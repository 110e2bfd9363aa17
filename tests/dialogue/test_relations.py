"""The ways in which people say who is what to whom, each asked about in a later conversation."""

import pytest

import deixis

BOTH = ["Ana", "Ben"]


@pytest.fixture
def recalled(talk, find):
    """The names that Ben's description might mean, after a conversation."""

    def ask(lines, description):
        talk(*(line if ": " in line[:5] else f"Ana: {line}" for line in lines), present=BOTH)
        turn = talk(f"Ben: How is {description}?", present=BOTH)
        return [candidate.name for candidate in find(turn, description).candidates]

    return ask


@pytest.mark.parametrize(
    ("said", "description", "name"),
    [
        ("My wife's name is Sarah.", "your wife", "Sarah"),
        ("my sisters name is lucy", "your sister", "lucy"),
        ("Carl (my boss) wants the report.", "your boss", "Carl"),
        ("My boss - Carl - wants the report.", "your boss", "Carl"),
        ("Carl, who is my boss, wants the report.", "your boss", "Carl"),
        ("My boss, whose name is Carl, wants it.", "your boss", "Carl"),
        ("Carl has been my boss for years.", "your boss", "Carl"),
        ("Carl used to be my boss.", "your old boss", "Carl"),
        ("A friend of mine, Kai, is a chef.", "your friend", "Kai"),
        ("Hi, I'm Ana, Tom's sister.", "your brother", "Tom"),
        ("Lucy and her husband, Mark, came.", "Mark's wife", "Lucy"),
        ("Lucy and Mark have a son, Theo.", "Mark's son", "Theo"),
        ("I've got a sister called Lucy and a brother called Dan.", "your brother", "Dan"),
        ("I'm married to Tom.", "your husband", "Tom"),
        ("Tom and Jo got married yesterday.", "Tom's wife", "Jo"),
        ("I've been dating Sam for a year.", "your boyfriend", "Sam"),
        ("I was married to Sam.", "your ex-husband", "Sam"),
        ("Tom and Dan are brothers.", "Tom's brother", "Dan"),
        ("My ex-wife is called Dee.", "your ex", "Dee"),
        ("My husband Sam is a nurse.", "your partner", "Sam"),
        ("My son Leo started school.", "your little boy", "Leo"),
        ("My brother Tom is married to Jo.", "your sister-in-law", "Jo"),
        ("My aunt Iris has a daughter, Zoe.", "your cousin", "Zoe"),
        ("My step dad Al is ill.", "your stepfather", "Al"),
        ("My sister in law Jill is a vet.", "your sister-in-law", "Jill"),
        ("My brother Robert moved. His nickname is Ace.", "Ace", "Robert"),
        ("My sister Elizabeth goes by Bunny.", "Bunny", "Elizabeth"),
        ("My grandma Edith is ill.", "Grandma Edith", "Edith"),
    ],
)
def test_a_stated_relation_is_recalled(recalled, said, description, name):
    assert recalled([said], description)[0] == name


@pytest.mark.parametrize(
    ("said", "description", "name"),
    [
        ("My sister in law Jill is a vet.", "your sister", "Jill"),
        ("My step dad Al is ill.", "your dad", "Al"),
        ("My great grandmother Ida is ill.", "your grandmother", "Ida"),
        ("My boss used to be Carl.", "your boss", "Carl"),
        ("I'll call my mom Friday.", "your mom", "Friday"),
        ("I wish Carl was my boss.", "your boss", "Carl"),
        ("If Tom is dating Jo, I will be sad.", "Tom's girlfriend", "Jo"),
        ("Is Tom married to Jo?", "Tom's wife", "Jo"),
        ("Tom and Jo are not married.", "Tom's wife", "Jo"),
        ("Tom and Jo are married to doctors.", "Tom's wife", "Jo"),
        ("My sisters Mia and Jo are married.", "Mia's wife", "Jo"),
        ("I invited my friends, Tom and my mother.", "your friend", "Tom"),
    ],
)
def test_what_was_not_stated_is_not_recalled(recalled, said, description, name):
    assert name not in recalled([said], description)


@pytest.mark.parametrize(
    "said",
    [
        "My sisters Mia and Jo came.",
        "Mia and Jo are my sisters.",
        "I have two sisters, Mia and Jo.",
    ],
)
def test_a_plural_relation_holds_of_each(recalled, said):
    assert sorted(recalled([said], "your sister")) == ["Jo", "Mia"]


@pytest.mark.parametrize(
    ("question", "answer", "is_learnt"),
    [
        ("What's your boss's name?", "Carl.", True),
        ("Who is your boss?", "It's Carl.", True),
        ("Who is Carl?", "Oh, my boss.", True),
        ("Who is your boss?", "Carl knows.", False),
        ("Who is Carl?", "My boss told me not to say.", False),
    ],
)
def test_a_short_answer_completes_its_question(recalled, question, answer, is_learnt):
    assert ("Carl" in recalled([f"Ben: {question}", answer], "your boss")) == is_learnt


def test_the_subject_of_a_clause_does_not_name_its_noun(talk, who):
    turn = talk("Ana: I met the woman Tom married.")
    assert who(turn, "Tom") != who(turn, "the woman Tom married")


def test_nobody_is_their_own_relative(talk, who):
    turn = talk("Ana: She is the mother of Tom.")
    assert who(turn, "She") == who(turn, "the mother of Tom") != who(turn, "Tom")


def test_a_brother_is_not_called_grandpa(talk, find):
    talk("Ana: This is my brother Ben.", present=BOTH)
    for speaker in BOTH:
        turn = talk(f"{speaker}: Bye, Grandpa.", present=BOTH)
        assert find(turn, "Grandpa").mention.entity.name not in BOTH


def test_a_surname_goes_to_the_one_who_is_called_by_it(talk, find):
    turn = talk("Ana Ruiz: Hello.", "Nurse: Mrs. Ruiz?", present=["Ana Ruiz", "Mrs. Ruiz"])
    assert [c.name for c in find(turn, "Mrs. Ruiz").candidates] == ["Mrs. Ruiz"]


def test_a_correction_moves_a_claim(memory, resolver, talk, find):
    talk("Ana: My neighbour Tom Baker called.", present=BOTH)
    chat = deixis.Conversation(memory, present=BOTH, resolver=resolver)
    chat.correct(find(chat.add("Ana", "I am dating Tom."), "Tom"), None)
    assert [relation.role for relation in memory.get("Tom Baker").relations] == ["neighbour"]
    assert memory.get("Ana's partner").name == "Tom"


@pytest.mark.parametrize(
    "lines",
    [
        ["Ana: My sister has a dog. Her name is Bella."],
        ["Ana: My sister has a dog.", "Ben: May I ask her name?", "Ana: Bella"],
    ],
)
def test_a_name_goes_to_whoever_was_just_introduced(recalled, lines):
    assert recalled(lines, "your sister's dog") == ["Bella"]
    assert recalled(["Hello again."], "your sister") == ["Ana's sister"]


@pytest.mark.parametrize(
    ("first", "then", "role"),
    [
        ("My boyfriend Sam is a nurse.", "I broke up with Sam.", "boyfriend"),
        ("My manager is Sam.", "Sam is no longer my manager.", "manager"),
        ("My dentist is Sam.", "Sam is no longer my dentist.", "dentist"),
    ],
)
def test_a_relation_lasts_until_it_is_said_to_be_over(talk, recalled, first, then, role):
    talk(f"Ana: {first}", present=BOTH)
    assert "Sam" not in recalled([then], f"your {role}")
    assert recalled(["Hello again."], f"your former {role}")[0] == "Sam"
    assert recalled([f"Sam is my {role} again."], f"your {role}")[0] == "Sam"


def test_an_ex_wife_may_be_someone_else_than_the_wife(talk, find, recalled):
    talk("Ana: My wife is Sarah.", present=BOTH)
    assert find(talk("Ana: My ex-wife called.", present=BOTH), "My ex-wife").is_ambiguous
    assert recalled(["Hello again."], "your wife") == ["Sarah"]
