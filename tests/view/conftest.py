import re
import shutil
from types import SimpleNamespace

import pytest
from msgspec.structs import replace
from PIL import Image as Pillow
from PIL import ImageDraw
from playwright.sync_api import expect, sync_playwright

from deixis.core import Document, EntityRecord, Image, LinkRecord, MentionRecord, Region, Segment

CHROMIUM_NAMES = ("chromium", "chromium-browser", "google-chrome")
CHROMIUM_FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
expect.set_options(timeout=30_000)


def bracketed(source, id=None, **entities):
    """A document from `[words|entity]`. `[*verb|e]` is a verb, and `[~paraphrase|e]` is hidden."""
    text, opened, mentions, names = "", [], [], {}
    for piece in re.split(r"(\[~[^|]+\|\w+\]|\[\*?|\|\w+\])", source):
        if piece in ("[", "[*"):
            opened.append((len(text), {"kind": "verb"} if piece == "[*" else {}))
        elif piece.startswith(("[~", "|")):
            words, name = piece[:-1].split("|")
            hidden = {"kind": "hidden", "paraphrase": words[2:]}
            start, fields = (len(text), hidden) if words else opened.pop()
            entity = names.setdefault(name, len(names))
            mentions.append(MentionRecord(len(mentions), entity, ((start, len(text)),), **fields))
        else:
            text += piece
    records = tuple(EntityRecord(i, **entities.get(name, {})) for name, i in names.items())
    return Document(text, id, mention_records=tuple(mentions), entity_records=records)


def by_lines(document, kind):
    lines = re.finditer(r"^(?:(\w+): |\d\. )(.*)$", document.text, re.MULTILINE)
    return document.replace(segments=tuple(Segment(*m.span(2), m[1], kind) for m in lines))


def linked(document, *links):
    ids = {m.paraphrase or m.text: m.id for m in reversed(document.mentions)}
    records = (LinkRecord(ids[source], ids[target], *rest) for source, target, *rest in links)
    return document.replace(link_records=tuple(records))


def dialogue():
    document = bracketed(
        "Ana: [[My|ana] brother Tom|tom] called. [He|tom] is moving to [Porto|porto].\n"
        "Ben: Did [he|tom] tell [[your|ana] mother|mum]?\n"
        "Ana: [I|ana] told [her|mum]. Can [you|ben] help [him|tom] pack?",
        "Tuesday",
        ana={"name": "Ana", "identity": "ana-1", "type": "person"},
        ben={"name": "Ben", "identity": "ben-2", "type": "person"},
        tom={"name": "Tom", "identity": "tom-3", "type": "person"},
    )
    return by_lines(document, "turn")


def recipe():
    document = bracketed(
        "1. [*Peel|e1][~peeled apples|a1] [the apples|a0].\n"
        "2. [*Separate|e2][~yolks|y][~whites|w] [the eggs|eggs].\n"
        "3. [*Beat|e3][~beaten yolks and sugar|b] [the yolks|y] with [sugar|s].\n"
        "4. [*Fold|e4][~batter with apples|c] in [the fruit|a1] and [the whites|w].",
        "Apple cake",
    )
    document = linked(
        document,
        ("the apples", "peeled apples", "transformation", "peel"),
        ("the eggs", "yolks", "separation", "separate"),
        ("the eggs", "whites", "separation", "separate"),
        ("yolks", "the yolks", "identity"),
        ("whites", "the whites", "identity"),
        ("peeled apples", "the fruit", "identity"),
        *((i, "beaten yolks and sugar", "aggregation", "beat") for i in ("the yolks", "sugar")),
        *(
            (i, "batter with apples", "aggregation", "fold")
            for i in ("beaten yolks and sugar", "the fruit", "the whites")
        ),
    )
    return by_lines(document, "step").replace(scheme="cutl")


def articles():
    same = {"f": {"identity": "fire", "type": "event"}, "m": {"identity": "mill"}}
    return [
        bracketed("[*Fire|f] [*destroyed|d] [the old mill|m]. [It|m] was empty.", "Post", **same),
        bracketed("Police say the [*blaze|f] at [the mill|m] was an accident.", "Courier", **same),
        bracketed("A [*fire|other] [*closed|c] the ring road.", "Traffic"),
    ]


def pictured(folder):
    """A description whose "one" has the box of "a green crate", but not its chain."""
    boxes = [(40.0, 200.0, 360.0, 290.0), (90.0, 110.0, 190.0, 200.0), (240.0, 130.0, 310.0, 200.0)]
    picture = Pillow.new("RGB", (400, 300), "#e8e2d4")
    for box, colour in zip(boxes, ("#8a5a33", "#4f8f58", "#d0483a"), strict=True):
        ImageDraw.Draw(picture).rounded_rectangle(box, 35 if colour == "#d0483a" else 4, colour)
    picture.save(folder / "bench.png")
    document = bracketed(
        "[A bench|b] holds [a green crate|c] and [a ball|l]. [It|l] is red. "
        "The tall [one|o] is empty. [Nobody|n] is near.",
        "bench",
    )
    regions = [(0,), (1,), (2,), (2,), (1,), ()]
    return linked(document, ("a ball", "A bench", "spatial", "on")).replace(
        images=(Image(0, "bench.png", 400, 300),),
        regions=tuple(Region(i, 0, box) for i, box in enumerate(boxes)),
        mention_records=tuple(
            replace(m, regions=r) for m, r in zip(document.mention_records, regions, strict=True)
        ),
    )


@pytest.fixture(scope="session")
def samples():
    makers = (bracketed, dialogue, recipe, articles, pictured)
    return SimpleNamespace(**{make.__name__: make for make in makers})


# Not for the whole session: Playwright keeps an event loop running, which others may not expect.
@pytest.fixture(scope="module")
def browser():
    program = next(filter(None, map(shutil.which, CHROMIUM_NAMES)), None)
    if program is None:
        pytest.skip("needs Chromium on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=CHROMIUM_FLAGS)


@pytest.fixture(scope="module")
def _shared_tab(browser):
    tab = browser.new_page(viewport={"width": 1400, "height": 800})
    tab.faults = []
    tab.on("pageerror", lambda error: tab.faults.append(error))
    tab.on("console", lambda m: "Security Policy" in m.text and tab.faults.append(m.text))
    return tab


@pytest.fixture
def tab(_shared_tab):
    """A browser tab. A script error or a breach of the page's security policy fails the test."""
    _shared_tab.faults.clear()
    yield _shared_tab
    assert _shared_tab.faults == []
