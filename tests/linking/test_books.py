import pytest
from hypothesis import given
from hypothesis import strategies as st

from deixis.text.names import Fit, fit, parse_name

FILLER = (
    "\n\n" + " ".join(f"On day {n} the tide covered rock {n + 7}." for n in range(300)) + "\n\n"
)


def entity(document, words, occurrence=0):
    return [m.entity for m in document.mentions if m.text == words][occurrence]


@pytest.mark.parametrize(
    ("name", "earlier", "expected"),
    [
        ("Edith", "Edith Marlow", Fit.SHORTER),
        ("Miss Marlow", "little Edith Marlow", Fit.SHORTER),
        ("Will Lund", "Dr. William Lund", Fit.SHORTER),
        ("Edith Marlow", "Miss Marlow", Fit.POSSIBLE),
        ("Bob Lund", "Robert Lund", Fit.POSSIBLE),
        ("Hugh Marlow", "Marlow", Fit.FAMILY),
        ("Hugh Marlow", "Mrs. Hugh Marlow", Fit.FAMILY),
        ("Hugh Marlow Jr.", "Hugh Marlow", Fit.FAMILY),
        ("Edith", "Miss Marlow", Fit.UNRELATED),
        ("Mrs. Marlow", "Rev. Mr. Marlow", Fit.NAMESAKE),
        ("Mrs. Marlow", "Miss Marlow", Fit.NAMESAKE),
        ("J. Smith", "M. Smith", Fit.NAMESAKE),
    ],
)
def test_how_names_fit(name, earlier, expected):
    assert fit(parse_name(name.split()), parse_name(earlier.split())) is expected


def test_variants_merge_across_chapters_and_namesakes_do_not(resolver):
    chapters = [
        "Edith Marlow kept the light. She disliked Mr. Lund, and he knew it.",
        "Mrs. Lund came to tea. She was late.",
        "Miss Marlow opened the door.",
        "Mr. Lund wrote a letter to Edith.",
    ]
    document = resolver.resolve(FILLER.join(chapters))
    edith, lund = entity(document, "Edith Marlow"), entity(document, "Mr. Lund")
    assert edith is entity(document, "Miss Marlow") is entity(document, "Edith")
    assert lund is entity(document, "Mr. Lund", 1)
    assert len({edith, lund, entity(document, "Mrs. Lund")}) == 3


def test_i_and_you_follow_the_turns(resolver):
    document = resolver.resolve(
        "‘I have lost the boys’ key,’ said Edith.\n\n"
        "‘I told you to tie it on,’ said Hugh.\n\n"
        "‘You never did, and I would have remembered.’\n\n"
        "‘Then I was wrong.’"
    )
    edith, hugh = entity(document, "Edith"), entity(document, "Hugh")
    assert [m.entity for m in document.mentions if m.text == "I"] == [edith, hugh, edith, hugh]
    assert (entity(document, "you"), entity(document, "You")) == (edith, hugh)


def test_the_narrator_outlasts_a_long_speech(resolver):
    opening = "I was born by the sea. I grew up with my aunt. “Come in,” I said to Hugh. " * 4
    speech = " ".join(f"I counted {n} gulls on my roof." for n in range(150))
    document = resolver.resolve(f"{opening}\n\nHugh said, “{speech}”\n\nI thanked him.")
    assert entity(document, "I", -1) is entity(document, "I") is not entity(document, "I", -2)


def test_what_the_linker_compares_stays_bounded(resolver, monkeypatch):
    backend, sizes = resolver.pipeline.backend, []
    rank = backend.rank

    def spy(memory, *rest):
        sizes.append(len(memory))
        return rank(memory, *rest)

    monkeypatch.setattr(backend, "rank", spy)
    document = resolver.resolve("Edith came. " * 3000)
    assert max(sizes) < 300
    assert len(document.chains[0].mentions) > 2900


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("The Bank of Ghana", "The Bank of Peru"),
        ("Route 66", "Route 9"),
        ("Northern Italy", "Italy"),
    ],
)
def test_names_that_only_begin_or_end_alike_stay_apart(resolver, one, other):
    document = resolver.resolve(
        f"{one} is old. {one} is large. {one} is busy.{FILLER}{other} is new."
    )
    assert entity(document, one) is entity(document, one, 2) is not document.mentions[-1].entity


def test_a_stated_alias_is_believed(resolver):
    document = resolver.resolve(
        "Edith Marlow, better known as Vera Stone, was born in 1935. Stone wrote novels."
    )
    assert entity(document, "Stone") is document.mentions[0].entity


SPEECH = [*"“”‘’\"',.?:—", "``", "''", "said", "Tom", "Mr.", "I", "you", "he", "and", "\n\n"]


@given(st.lists(st.sampled_from(SPEECH), max_size=40).map(" ".join))
def test_any_jumble_of_speech_resolves(resolver, text):
    stream = resolver.stream()
    stream.feed(text)
    stream.flush()
    for document in (resolver.resolve(text), stream.document):
        assert document.text == text
        assert all(0 <= mention.score <= 1 for mention in document.mentions)


def test_a_novel_keeps_its_place_between_two_lines(resolver, data):
    novel = (data / "litbank/original/766_david_copperfield.txt").read_text("utf-8")[:560_000]
    texts = ["Noor sold her van.", novel, "The dog wagged its tail."]
    results = list(resolver.pipe(texts))
    assert [result.text for result in results] == texts
    assert [len(result.chains) for result in results[::2]] == [1, 1]
    assert results[1].mentions[-1].end > len(novel) - 200
