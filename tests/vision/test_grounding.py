import io
import json
import re
from itertools import islice

import numpy as np
import pytest
from PIL import Image

import deixis
from deixis.benchmarks.vision.flickr import Flickr
from deixis.benchmarks.vision.pictures import Item, chain_answers, chain_figures, grounding_ranks
from deixis.metrics import shown_by
from deixis.vision.boxes import overlaps
from deixis.vision.models import default_heads
from deixis.vision.scene import default_detector

THINGS = {
    "left": (150, 270, 300, 460),
    "middle": (305, 270, 455, 460),
    "right": (460, 270, 610, 460),
    "top": (460, 78, 610, 268),
    "clock": (200, 60, 290, 150),
    "plant": (25, 230, 132, 472),
}
DESCRIPTION = (
    "Three washing machines stand side by side, with another one stacked on top. "
    "The top right washing machine has lost its shine. "
    "A plant stands beside the two left machines. There is no clock. "
    "A giraffe would be a surprise."
)


def shown(document, scale=1):
    """For each mention, the things that its boxes fit."""
    things, found = np.array(list(THINGS.values())) * scale, {}
    for mention in document.mentions:
        fits = overlaps(np.array([r.box for r in shown_by(mention)]).reshape(-1, 4), things)
        found[mention.text] = {
            list(THINGS)[fit.argmax()] if fit.max() > 0.7 else "?" for fit in fits
        }
    return found


@pytest.fixture(scope="module")
def document(resolver, laundry):
    return resolver.resolve(DESCRIPTION, image=laundry)


def test_position_words_plurals_and_pronouns(document):
    found = shown(document)
    assert found["The top right washing machine"] == found["its"] == {"top"}
    assert found["the two left machines"] == {"left", "middle"}
    assert len(found["Three washing machines"] - {"?"}) == 3


def test_what_is_not_visible_has_no_region(document):
    found = shown(document)
    assert found["a surprise"] == found["no clock"] == found["A giraffe"] == set()


def test_the_picture_merges_and_splits_chains(document, chains):
    assert chains(document) == [["another one", "The top right washing machine", "its"]]


def test_links_and_regions_survive_a_file(document, tmp_path):
    assert ("A plant", "beside") in [(link.source.text, link.label) for link in document.links]
    deixis.write(document, tmp_path / "a.json")
    assert deixis.read(tmp_path / "a.json")[0] == document


def test_boxes_are_in_the_upright_full_size_picture(resolver, laundry):
    exif, file = Image.Exif(), io.BytesIO()
    exif[0x0112] = 6
    large = Image.open(laundry).convert("RGB").resize((2880, 2160))
    large.rotate(90, expand=True).save(file, "JPEG", exif=exif)
    document = resolver.resolve("A clock.", image=file.getvalue())
    assert (document.images[0].width, shown(document, 4)) == (2880, {"A clock": {"clock"}})


def test_own_boxes_replace_the_detectors(resolver, laundry):
    boxes = [THINGS["middle"], THINGS["left"], {"label": "timer", "box": THINGS["clock"]}]
    text = "A timer hangs above the left washing machine. A plant grows."
    document = resolver.resolve(text, image=laundry, boxes=boxes)
    assert [[region.id for region in shown_by(m)] for m in document.mentions] == [[2], [1], []]


def test_captions_each_introduce_things_afresh(resolver, laundry, chains):
    captions = deixis.Document(
        "A clock on a wall.\nA round clock above a plant.", scheme="captions"
    )
    assert chains(resolver.resolve(captions, image=laundry)) == [
        ["A clock on a wall", "A round clock above a plant"]
    ]


@pytest.mark.parametrize("text", ["", "🙂", "It is raining."])
def test_texts_without_things(resolver, laundry, text):
    document = resolver.resolve(text, image=laundry)
    assert (document.regions, document.images[0].height) == ((), 540)


@pytest.mark.parametrize(
    ("text", "boxes", "message"),
    [
        ("word " * 5000, None, "20,000 characters"),
        ("A cat sees a dog. " * 400, None, "600 mentions"),
        ("A cat.", [(800, 0, 900, 50)], "outside the 720 by 540"),
        ("A cat.", [(0.1, 0.1, 0.5, 0.9)], "give pixels"),
    ],
    ids=["characters", "mentions", "outside", "shares"],
)
def test_refusals(resolver, laundry, text, boxes, message):
    with pytest.raises(deixis.InputError, match=message):
        resolver.resolve(text, image=laundry, boxes=boxes)


@pytest.mark.parametrize("page", ["pictures", "prepositions"])
def test_the_manuals_examples_run(page, laundry, monkeypatch):
    monkeypatch.chdir(laundry.parents[1])
    text = (laundry.parents[1] / f"docs/{page}.md").read_text("utf-8")
    names = {}
    exec(re.search(r"```python\n(.*?)```", text, re.DOTALL)[1], names)
    assert names["doc"].links


def test_the_benchmarks_on_a_few_pictures(data):
    flickr, detector = Flickr(data), default_detector()
    items = [
        Item(
            flickr.document(name),
            detector.see(flickr.picture(name)),
            detector.embed,
            default_heads(),
        )
        for name in islice(flickr.ids("val", pictured=True), 6)
    ]
    ours, _, plain = (np.concatenate(list(map(grounding_ranks, items))) == 1).mean(0)
    assert ours > max(plain, 0.7)
    figures = json.loads(json.dumps(chain_figures(map(chain_answers, items))))
    assert figures["corpora"]["with the picture"]["conll"] > 85
