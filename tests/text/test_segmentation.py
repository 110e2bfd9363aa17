import textwrap
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from deixis import Document
from deixis.text.segmentation import segment
from deixis.text.sentences import split_sentences
from deixis.text.words import plain_form, split_words

AWKWARD = ["Dr.", " ", "\r\n", "\n\n", "n't", "’s", "e\u0301", "👩‍🔬", '"', "**", "Al: ", ". ", "A"]


def sentences(text):
    return [text[s.start : s.end] for s in split_sentences(text)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("She'd say O'Neil’s dog can't.", "She|'d|say|O'Neil|’s|dog|ca|n't|."),
        ("Dr. Wu paid $3,000.50 in the U.S.", "Dr.|Wu|paid|$|3,000.50|in|the|U.S."),
        ("Rene\u0301e 👩‍🔬🇮🇪 waved", "Rene\u0301e|👩‍🔬|🇮🇪|waved"),
        ("See https://example.org/it, or a@b.org.", "See|https://example.org/it|,|or|a@b.org|."),
        ("**Ann** [left](x.md)", "**|Ann|**|[|left|](x.md)"),
    ],
)
def test_words(text, expected):
    assert "|".join(text[start:end] for start, end in split_words(text)) == expected


def test_one_form_for_each_way_to_type_a_word():
    assert {plain_form(word) for word in ("“", "”", "``", '"')} == {'"'}
    assert plain_form("Rene\u0301e") == plain_form("Renée")
    assert [plain_form(word) for word in ("**", "🎉", "\ufeff")] == ["", "", ""]


@given(st.text() | st.lists(st.sampled_from(AWKWARD)).map("".join))
def test_tokens_cover_the_text_and_sentences_cover_the_tokens(text):
    document = segment(Document(text))
    typed = "".join(text[token.start : token.end] for token in document.tokens)
    assert "".join(typed.split()) == "".join(text.split())
    assert all(a.end <= b.start for a, b in pairwise(document.segments))
    for token in document.tokens:
        assert any(s.start <= token.start and token.end <= s.end for s in document.segments)


@pytest.mark.parametrize("width", [30, 45, 72])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_wrapped_lines_do_not_end_sentences(width, line_end):
    expected = [
        "Mrs. Lindqvist had kept the ferry running through three hard winters without any help.",
        "Nobody in the village on the far bank had ever thought to thank her for it.",
    ]
    wrapped = line_end.join(textwrap.wrap(" ".join(expected), width))
    assert [" ".join(sentence.split()) for sentence in sentences(wrapped)] == expected


def test_a_very_long_paragraph_is_split_like_a_short_one():
    sentence = "Mr. Okoro paid the toll again."
    assert sentences(" ".join([sentence] * 700)) == [sentence] * 700


def test_headings_and_items_stand_alone():
    text = "# Setting up the printer at home\nPlug it in\n- Load the tray with paper\n- Shut it"
    assert sentences(text) == text.splitlines()


def test_chat_lines_give_speakers_but_a_lone_label_does_not():
    chat = "ana: hi\nBo Li: hello. who is this?\nana: me"
    assert [s.speaker for s in split_sentences(chat)] == ["ana", "Bo Li", "Bo Li", "ana"]
    assert split_sentences("Note: it is late.\n\nGo home.")[0].speaker is None
