import json
import re

import pytest

import deixis
from deixis import Document


def marked(text):
    """A document from text in which {1 …} is a mention of entity 1."""
    chains, opened, plain = {}, [], ""
    for piece in re.split(r"(\{\d |\})", text):
        if piece == "}":
            entity, start = opened.pop()
            chains.setdefault(entity, []).append((start, len(plain)))
        elif piece.startswith("{"):
            opened.append((piece[1], len(plain)))
        else:
            plain += piece
    return Document.from_chains(plain, chains.values())


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("{1 Noor} sold {1 her} van. We paid {1 her}.", "Noor sold Noor's van. We paid Noor."),
        ("{1 Noor} says the van is {1 hers}.", "Noor says the van is Noor's."),
        ("{1 The pilots} lost {1 their} maps.", "The pilots lost the pilots' maps."),
        ("{1 The women} lost {1 their} maps.", "The women lost the women's maps."),
        ("{1 James} didn’t see {1 his} bus.", "James didn’t see James’s bus."),
        ("{1 Noor's} van is red. {1 She} loves red.", "Noor's van is red. Noor loves red."),
        ("I saw {1 a heron}. {1 It} was huge.", "I saw a heron. The heron was huge."),
        ("{1 Two men} came. We fed {1 them}.", "Two men came. We fed the two men."),
        (
            "{1 French voters} spoke. We heard {1 them}.",
            "French voters spoke. We heard French voters.",
        ),
        ("Before {1 he} left, {1 Omar} ate.", "Before Omar left, Omar ate."),
        (
            "{1 Omar} met {2 {1 his} niece}. {2 She} waved.",
            "Omar met Omar's niece. Omar's niece waved.",
        ),
        ("{1 Omar and Noor} sold {1 their} van.", "Omar and Noor sold Omar and Noor's van."),
        (
            "{1 Omar Aziz} ran. {1 Aziz} won. {1 He} wept.",
            "Omar Aziz ran. Aziz won. Omar Aziz wept.",
        ),
        ("{1 The twins} left. {1 They}'re late.", "The twins left. The twins are late."),
        ("{1 Omar} left. {1 He}'d eaten.", "Omar left. Omar had eaten."),
        ("{1 The **old** van} died. {1 It} rusted.", "The **old** van died. The old van rusted."),
        ("{1 The old\r\nvan} died. {1 It} rusted.", "The old\r\nvan died. The old van rusted."),
        ("{1 omar} left. {1 he} was late", "omar left. omar was late"),
        (
            "{1 The vet, who was tired,} left. {1 She} slept.",
            "The vet, who was tired, left. The vet slept.",
        ),
    ],
)
def test_replacements_are_grammatical(text, expected):
    assert marked(text).rewrite() == expected


@pytest.mark.parametrize(
    "text",
    [
        "{1 Omar} hurt {1 himself}.",
        "{1 He} lost {1 his} hat.",
        "{1 Omar}, did {1 you} eat?",
        "{1 Every child} lost {1 his} hat.",
        "{1 The firm} says {1 they} are sorry.",
        "{1 The van} is red, isn't {1 it}?",
        "Prices {1 fell}. {1 It} surprised us.",
        "Name {1 the loop} `{1 it}` here.",
        '"{1 My aunt} is here," said Omar. {1 She} waved.',
    ],
)
def test_what_cannot_be_replaced_safely_stays(text):
    document = marked(text)
    assert document.rewrite() == document.text


def test_nouns_are_replaced_on_request():
    document = marked("{1 Siemens} grew. {1 The company's} shares rose.")
    assert document.rewrite() == document.text
    assert document.rewrite(nouns=True) == "Siemens grew. Siemens's shares rose."


def test_doubtful_pronouns_stay():
    document = deixis.resolve("Noor sold her van.")
    assert document.rewrite() == "Noor sold Noor's van."
    assert document.rewrite(min_score=1) == document.text


def test_offsets_lead_back():
    document = marked("🎉 {1 The pilots} lost {1 their} maps, and {1 they} landed.")
    text, offsets = document.rewrite(offsets=True)
    assert [document.text[slice(*span)] for span in offsets.old] == ["their", "they"]
    assert [text[slice(*span)] for span in offsets.new] == ["the pilots'", "the pilots"]
    for word in ("🎉", "maps", "landed"):
        start = text.index(word)
        assert document.text[slice(*offsets.span(start, start + len(word)))] == word


def test_reported_cases_given_the_right_chains(shared):
    cases = map(json.loads, (shared / "cases/reported.jsonl").read_text("utf-8").splitlines())
    rewritten = {
        case["id"]: (Document.from_chains(case["text"], case["same"]).rewrite(), case["rewritten"])
        for case in cases
        if "rewritten" in case
    }
    assert len(rewritten) == 10
    assert [name for name, (got, wanted) in rewritten.items() if got != wanted] == []
