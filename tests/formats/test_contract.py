"""What every writable format promises: a feature comes back, or the one warning names it."""

import tempfile
import warnings
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from deixis.core import (
    DeixisWarning,
    Document,
    EntityRecord,
    FormatError,
    Image,
    LinkRecord,
    MentionRecord,
    Region,
    Segment,
    Token,
)
from deixis.formats import FORMATS, detect_format, read, write

WRITABLE = [name for name, format in FORMATS.items() if format.output]
STREAMED = [name for name in WRITABLE if FORMATS[name].output == "stream"]

WORDS = st.sampled_from(
    ["Ana", "she", "_", "-", "#", "(1)", "|", "<&>", '"', "é", "e\u0301", "🙂", "12"]
)
GAPS = st.sampled_from([" ", " ", "", "  ", "\n", "\r\n", "\t", "\n\n", "\u00a0", "\u2028"])
LABELS = st.sampled_from(["person", "db:Q1", "a b", "x-(y)|z,%20", '<&"', "Zoë"])


@st.composite
def documents(draw, rich):
    """Documents as the resolver makes them, or, if `rich`, with everything a document can have."""

    def maybe(strategy):
        return draw(st.none() | strategy) if rich else None

    text, tokens, segments = draw(GAPS), [], []
    for words in draw(st.lists(st.lists(WORDS, min_size=1, max_size=5), max_size=3)):
        first = len(tokens)
        for word in words:
            parent = maybe(st.sampled_from([-1, *range(first, first + len(words))]))
            tokens.append(
                Token(
                    len(text),
                    len(text) + len(word),
                    draw(st.sampled_from(["NN", "PRP$", "``"])),
                    parent,
                )
            )
            text += word + draw(GAPS)
        segments.append(Segment(tokens[first].start, tokens[-1].end, maybe(LABELS)))

    mentions = []
    index = st.integers(0, max(0, len(tokens) - 1))
    for number in range(draw(st.integers(0, 6)) if tokens else 0):
        a, b, c, d = sorted(draw(st.tuples(index, index, index, index)))
        shape = maybe(st.sampled_from(["discontinuous", "hidden"]))
        spans = ((tokens[b].start, tokens[c].end),)
        if shape == "discontinuous" and c > b + 1:
            spans = ((tokens[a].start, tokens[b].end), (tokens[c].start, tokens[d].end))
        word = tokens[b].start, tokens[b].end
        fields = {
            "head": maybe(st.just(word)),
            "minimal": maybe(st.just((word,))) or (),
            "kind": maybe(st.just("noun")),
        }
        if shape == "hidden":
            spans, fields = ((word[1], word[1]),), {"kind": "hidden", "paraphrase": maybe(LABELS)}
        attributes = maybe(st.dictionaries(LABELS, LABELS, max_size=2)) or {}
        score = maybe(st.just(0.25))
        mentions.append(
            MentionRecord(
                number, draw(st.integers(0, 2)), spans, score=score, attributes=attributes, **fields
            )
        )

    used = sorted({mention.entity for mention in mentions})
    entities = [
        EntityRecord(
            i,
            maybe(LABELS),
            maybe(LABELS),
            maybe(LABELS),
            maybe(st.just(tuple(e for e in used if e < i))) or (),
        )
        for i in used
    ]
    ends = st.sampled_from(range(len(mentions)))
    link = st.builds(
        LinkRecord, ends, ends, st.sampled_from(["bridging", "on"]), st.none() | LABELS
    )
    pictured = maybe(st.just(True))
    return Document(
        text,
        "story",
        scheme=maybe(LABELS),
        tokens=tuple(tokens),
        segments=tuple(segments),
        images=(Image(0, "a.jpg"),) if pictured else (),
        regions=(Region(0, 0, (0.0, 1.0, 2.5, 3.0)),) if pictured else (),
        mention_records=tuple(mentions),
        entity_records=tuple(entities),
        link_records=tuple((mentions and maybe(st.lists(link, max_size=2))) or ()),
        metadata=maybe(st.just({"source": ["web", 1]})) or {},
    )


def place(document, spans):
    """Spans counted in characters other than white space, which every format keeps."""
    return tuple(len("".join(document.text[:edge].split())) for span in spans for edge in span)


def of_mentions(value):
    return lambda d: {(place(d, m.spans), repr(value(m))) for m in d.mentions if value(m)}


def chains(document):
    return sorted(sorted(place(document, m.spans) for m in e.mentions) for e in document.entities)


def members(mention):
    return sorted(
        sorted(place(m.document, m.spans) for m in e.mentions) for e in mention.entity.members
    )


# Each view of a document, and the words in a warning that excuse a change to it.
VIEWS = [
    (lambda d: d.id, ["ids"]),
    (lambda d: d.text, ["spacing"]),
    (lambda d: [place(d, [(t.start, t.end)]) for t in d.tokens if t.end > t.start], ["tokens"]),
    (lambda d: [place(d, [(s.start, s.end)]) for s in d.segments], ["sentences"]),
    (lambda d: [t.tag for t in d.tokens if t.end > t.start], ["tags"]),
    (
        lambda d: [
            t.parent if t.parent in (None, -1) else place(d, [(d.tokens[t.parent].end,)])
            for t in d.tokens
            if t.end > t.start and t.parent is not None
        ],
        ["syntax"],
    ),
    (lambda d: [s.speaker for s in d.segments if s.speaker], ["speakers", "spaces in names"]),
    (lambda d: d.scheme, ["scheme"]),
    (lambda d: d.metadata, ["metadata"]),
    (lambda d: (d.images, d.regions), ["images"]),
]
MENTION_VIEWS = [
    (chains, []),
    (of_mentions(lambda m: m.score), ["scores"]),
    (of_mentions(lambda m: m.kind), ["kinds"]),
    (of_mentions(lambda m: m.paraphrase), ["paraphrases"]),
    (of_mentions(lambda m: place(m.document, m.record.minimal)), ["minimal"]),
    (of_mentions(lambda m: sorted(m.record.attributes.items())), ["attributes", "labels"]),
    (of_mentions(lambda m: m.entity.record.name), ["entity names"]),
    (of_mentions(lambda m: m.entity.type), ["types", "labels"]),
    (of_mentions(lambda m: m.entity.identity), ["identities"]),
    (of_mentions(members), ["split antecedents"]),
    (
        lambda d: sorted(
            (place(d, k.source.spans), place(d, k.target.spans), k.type, k.label or "")
            for k in d.links
        ),
        ["link"],
    ),
]
LOST_MENTIONS = ["crossing", "hidden mentions", "discontinuous"]


def target(folder, format):
    return Path(folder, "story" + FORMATS[format].extensions[0])


def round_trip(document, format):
    """The document as it is read back, and the warning, if any."""
    with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        write([document], target(folder, format))
        assert detect_format(target(folder, format)) == format
        (result,) = read(target(folder, format))
    assert [warning.category for warning in caught] in ([], [DeixisWarning])
    return result, "".join(str(warning.message) for warning in caught)


@pytest.mark.parametrize("format", ["json", "jsonl"])
@given(document=documents(rich=True))
def test_native_formats_keep_everything(format, document):
    assert round_trip(document, format) == (document, "")


@pytest.mark.parametrize("rich", [False, True])
@pytest.mark.parametrize("format", [name for name in WRITABLE if "json" not in name])
@given(data=st.data())
def test_a_feature_comes_back_or_the_warning_names_it(format, rich, data):
    document = data.draw(documents(rich))
    result, warning = round_trip(document, format)
    assert "".join(result.text.split()) == "".join(document.text.split())
    same_mentions = not any(words in warning for words in LOST_MENTIONS)
    for view, excuses in VIEWS + MENTION_VIEWS * same_mentions:
        assert view(result) == view(document) or any(words in warning for words in excuses)
    heads = of_mentions(lambda m: m.head and place(m.document, [m.head]))
    assert heads(result) >= heads(document) or "heads" in warning or not same_mentions


@pytest.mark.parametrize("format", WRITABLE)
@settings(max_examples=25)
@given(document=documents(rich=True))
def test_what_was_read_from_a_format_goes_back_into_it_whole(format, document):
    first, _ = round_trip(document, format)
    second, warning = round_trip(first, format)
    assert warning == ""
    assert second.replace(link_records=()) == first.replace(link_records=())
    assert len(second.links) == len(first.links)


PLAIN = [
    Document.from_chains("Ana said she won", [[(0, 3), (9, 12)]], id="a"),
    Document("", id="b"),
    Document.from_chains("Bo met Cy and he left", [[(0, 2), (14, 16)], [(7, 9)]], id="c"),
]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("format", WRITABLE)
def test_several_documents_without_tokens_come_back_in_order(format, tmp_path):
    write(iter(PLAIN), tmp_path / "out", format)
    result = read(tmp_path / "out")
    assert [(d.id, d.text, chains(d)) for d in result] == [(d.id, d.text, chains(d)) for d in PLAIN]


@pytest.mark.parametrize("format", STREAMED)
def test_gzip_is_transparent(format, tmp_path):
    plain = target(tmp_path, format)
    packed = Path(f"{plain}.gz")
    write(PLAIN, plain)
    write(PLAIN, packed)
    assert packed.read_bytes().startswith(b"\x1f\x8b")
    assert read(packed) == read(plain)


@pytest.mark.parametrize("format", STREAMED)
def test_no_documents_is_a_valid_file(format, tmp_path):
    write([], target(tmp_path, format))
    assert len(read(target(tmp_path, format))) == 0


@pytest.mark.filterwarnings("ignore::deixis.core.DeixisWarning")
@pytest.mark.parametrize("format", WRITABLE)
@given(document=documents(rich=True), data=st.data())
def test_a_damaged_file_is_read_or_refused_in_one_line(format, document, data):
    with tempfile.TemporaryDirectory() as folder:
        write(document, target(folder, format))
        path = data.draw(st.sampled_from(sorted(Path(folder).rglob("story*"))))
        text = path.read_text("utf-8")
        at = data.draw(st.integers(0, len(text)))
        inserted = data.draw(st.sampled_from(["", "\n", "\t", "(", ")", "-", "9", "x", " ", "."]))
        path.write_text(text[:at] + inserted + text[at + data.draw(st.integers(0, 9)) :], "utf-8")
        try:
            assert all(isinstance(d, Document) for d in read(target(folder, format), format))
        except FormatError as error:
            assert error.path is not None
            assert "\n" not in str(error)
