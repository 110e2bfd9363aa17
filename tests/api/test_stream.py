import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

import deixis
from deixis.core.actions import Append, Link

SENTENCES = [
    "Edith Marlow kept the lighthouse. ",
    "Her brother Hugh rowed out to her on Sundays.\n\n",
    "“I have brought you bread,” said Hugh. ",
    "She thanked him 😀, and Mr. Lund waved from the pier. ",
    "Edith waved back to him.",
]
TEXT = "".join(SENTENCES)


def fed(stream, scraps):
    return [action for scrap in scraps for action in stream.feed(scrap)]


def spans(document):
    return {e.id: [(m.start, m.end) for m in e.mentions] for e in document.chains}


def test_a_sentence_is_answered_at_once(resolver):
    stream = resolver.stream()
    (link,) = stream.feed("Daniel phoned his sister.")
    assert (type(link), link.antecedent.text, link.mention.text) == (Link, "Daniel", "his")
    (append,) = stream.feed(" He was worried.")
    assert (type(append), append.entity, append.mention.start) == (Append, link.entity, 26)


@given(st.lists(st.integers(0, len(TEXT)), max_size=12).map(sorted))
def test_actions_build_the_chains_however_the_text_is_cut(resolver, cuts):
    stream = resolver.stream()
    scraps = [TEXT[a:b] for a, b in zip([0, *cuts], [*cuts, None], strict=True)]
    built = {}
    for action in fed(stream, scraps) + stream.flush():
        assert isinstance(action, Link) == (action.entity not in built)
        for phrase in [action.antecedent] if isinstance(action, Link) else []:
            built[action.entity] = [(phrase.start, phrase.end)]
        assert TEXT[action.mention.start : action.mention.end] == action.mention.text
        built[action.entity].append((action.mention.start, action.mention.end))
    assert stream.document.text == TEXT
    assert built == spans(stream.document)


def test_letter_by_letter_is_as_good_as_sentence_by_sentence(resolver, chains):
    whole, letters = resolver.stream(), resolver.stream()
    fed(whole, SENTENCES)
    fed(letters, TEXT)
    assert chains(letters.document) == chains(whole.document)
    assert ["Edith Marlow", "Her", "her", "you", "She", "Edith"] in chains(whole.document)


def test_an_unfinished_sentence_waits(resolver, chains):
    stream = resolver.stream()
    assert stream.feed("Daniel phoned his sis") == []
    assert stream.document.text == "Daniel phoned his sis"
    resumed = resolver.stream(stream.document)
    assert len(resumed.feed("ter") + resumed.flush()) == 1
    assert chains(resumed.document) == [["Daniel", "his"]]


@pytest.mark.parametrize("as_lines", [False, True])
def test_speakers(resolver, as_lines):
    stream = resolver.stream()
    for speaker, text in [("Mark", "I lost my ticket.\n"), ("Ann", "I can lend you money.\n")]:
        stream.feed(f"{speaker}: {text}") if as_lines else stream.feed(text, speaker=speaker)
    first, _, second, you = (m.entity for m in stream.document.mentions if m.kind == "pronoun")
    assert first is you is not second


def test_a_saved_stream_goes_on_exactly(resolver, tmp_path):
    steady, stopped = resolver.stream(), resolver.stream()
    head, rest = TEXT[:100], TEXT[100:]
    steady.feed(head)
    stopped.feed(head)
    stopped.save(tmp_path / "state.json")
    resumed = resolver.stream(tmp_path / "state.json")
    assert resumed.feed(rest) == steady.feed(rest)
    assert resumed.document == steady.document


@pytest.mark.parametrize("change", ["state", "model"])
def test_a_state_that_cannot_be_used_is_rebuilt_with_the_same_ids(resolver, tmp_path, change):
    stream, path = resolver.stream(), tmp_path / "state.json"
    fed(stream, SENTENCES[:2])
    stream.save(path)
    if change == "state":
        saved = json.loads(path.read_text("utf-8"))
        saved["documents"][0]["metadata"]["stream"]["state"] = "damaged"
        path.write_text(json.dumps(saved))
    resumed = (deixis.Resolver(scheme="gum") if change == "model" else resolver).stream(path)
    assert spans(resumed.document) == spans(stream.document)
    assert resumed.feed("Edith smiled.")[0].entity == stream.document.chains[0].id


def test_a_corrected_document_can_be_continued(resolver, tmp_path):
    corrected = deixis.Document.from_chains(
        "Ana met Bea. She smiled.", [[(0, 3)], [(8, 11), (13, 16)]]
    )
    stream = resolver.stream(corrected.replace(metadata={"source": "notes"}))
    assert [type(action) for action in stream.feed(" Ana left.")] == [Link]
    stream.save(tmp_path / "state.json")
    document = resolver.stream(tmp_path / "state.json").document
    assert spans(document) == {0: [(0, 3), (25, 28)], 1: [(8, 11), (13, 16)]}
    assert document.metadata == {"source": "notes"}


def test_text_that_never_ends_a_sentence_does_not_pile_up(resolver):
    assert fed(resolver.stream(), ["then tom said he was late and "] * 80)


def test_plain_text_is_no_saved_stream(resolver, tmp_path):
    (tmp_path / "notes.txt").write_text("Some notes.")
    with pytest.raises(deixis.FormatError, match="not a saved stream"):
        resolver.stream(tmp_path / "notes.txt")
