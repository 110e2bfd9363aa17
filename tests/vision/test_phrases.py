import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from deixis.vision import boxes as geometry
from deixis.vision.phrases import Wording, find_phrases
from deixis.vision.words import Cue, read_cue


@pytest.fixture
def phrases(resolver):
    def find(text):
        document = resolver.resolve(text)
        return {p.mention.text: p for p in find_phrases(document.mentions, Wording(document))}

    return find


@pytest.mark.parametrize(
    ("before", "after", "cue"),
    [
        ("the top right", "", Cue(1, -1)),
        ("the small bottom-left", "", Cue(-1, 1, size=-1)),
        ("the", "in the far left corner", Cue(-1)),
        ("a", "sitting in the middle .", Cue(middle=1)),
        ("a", "to the right of the door", Cue(1)),
        ("a", "on top of a hill", Cue()),
        ("a middle - aged", "left the room", Cue()),
    ],
)
def test_position_and_size_words(before, after, cue):
    assert read_cue(before.split(), after.split()) == cue


def test_heads_counts_and_descriptions(phrases):
    found = phrases("A group of young people watch the two left horses.")
    group, horses = found["A group of young people"], found["the two left horses"]
    assert (group.description, group.count, group.is_new) == ("young person", None, True)
    assert (horses.description, horses.count, horses.cue) == ("horse", 2, Cue(-1))


def test_one_stands_for_the_earlier_noun(phrases):
    found = phrases("Two coffee cups are on a tray. The red one is empty.")
    assert found["The red one"].description == "red coffee cup"


def test_what_is_denied_is_absent(phrases):
    found = phrases("There are no windows. I can't see the floor. This photo has a tea kettle.")
    assert [text for text, phrase in found.items() if not phrase.is_absent] == ["a tea kettle"]


BOXES = st.tuples(*[st.integers(0, 20)] * 2, *[st.integers(1, 20)] * 2).map(
    lambda b: np.array([b[0], b[1], b[0] + b[2], b[1] + b[3]], np.float32)
)


@given(BOXES, BOXES)
def test_iou_counts_pixels(first, second):
    masks = np.zeros((2, 40, 40), bool)
    for mask, (x0, y0, x1, y1) in zip(masks, np.array([first, second], int), strict=True):
        mask[y0:y1, x0:x1] = True
    assert geometry.iou(first, second) == pytest.approx(masks.all(0).sum() / masks.any(0).sum())
