import pytest
from hypothesis import given
from hypothesis import strategies as st

import deixis
from deixis.api.stream import Stream
from deixis.core.actions import Append, Link
from deixis.linking import stream
from deixis.linking.link_append.actions import SHIFT, obey
from deixis.linking.link_append.engine import LinkAppend
from deixis.linking.link_append.lessons import lessons
from deixis.linking.link_append.state import State
from deixis.text.segmentation import join_tokens, segment

TEXT = "Ada said she lost a key. She found it later. It rained."
LABELLED = deixis.Document.from_chains(TEXT, [[(0, 3), (9, 12), (25, 28)], [(18, 23), (35, 37)]])
LESSONS = [
    (
        "coref: w | _ Ada said she lost a key . ** _ She found it later . _ It rained .",
        "she ## lost a key -> Ada ## said she lost ;;",
    ),
    (
        "coref: w _ [1 Ada ] said [1 she ] lost a key . | _ She found it later . ** _ It rained .",
        "She ## found it later -> [1 ;; it ## later . ** -> a key ## . | _ ;;",
    ),
    (
        "coref: w _ [1 Ada ] said [1 she ] lost [2 a key ] . _ [1 She ] found [2 it ] later . "
        "| _ It rained . **",
        SHIFT,
    ),
]


def new_state(limit=3000):
    return State(lambda word: 1, limit)


def grouped(state):
    chains = {}
    for span, number in state.chains.items():
        chains.setdefault(number, set()).add(span)
    return sorted(map(sorted, chains.values()))


def spans(document):
    return sorted(sorted((m.start, m.end) for m in chain.mentions) for chain in document.chains)


class Recital:
    """Answers each sentence with its lesson."""

    limit, scheme = 3000, "ontonotes"

    def size(self, word):
        return 1

    def write(self, prompts, most):
        answers = {prompt.partition("**")[0]: answer for prompt, answer in LESSONS}
        return [answers.get(prompt.partition("**")[0], "") for prompt in prompts]


def test_the_text_form():
    assert list(lessons(LABELLED, new_state())) == LESSONS


def test_a_speaker_is_one_word():
    document = join_tokens([["I", "left"]], ["Ann Marie"])
    assert next(lessons(document, new_state()))[0] == "coref: w | _Ann_Marie_ I left **"


@st.composite
def labelled_documents(draw):
    words = st.sampled_from(["a", "a", "b", "[1", "]", "|", "##", "->", ";;", "None", "_"])
    document = join_tokens(
        draw(st.lists(st.lists(words, min_size=1, max_size=7), min_size=1, max_size=4))
    )
    inside = [
        (first.start, last.end)
        for sentence in document.segments
        for first in document.tokens
        for last in document.tokens
        if sentence.start <= first.start <= last.start < sentence.end and first.end - first.start
    ]
    # Markup, such as "##", is not read at all.
    readable = [s for s in inside if all(w.strip("#_") for w in document.text[slice(*s)].split())]
    chosen = (
        draw(st.dictionaries(st.sampled_from(readable), st.integers(0, 2), max_size=6))
        if readable
        else {}
    )
    chains = [[span for span, chain in chosen.items() if chain == n] for n in range(3)]
    return deixis.Document.from_chains(
        document.text, chains, tokens=document.tokens, segments=document.segments
    )


@given(labelled_documents())
def test_the_oracle_survives_repeats_and_the_forms_own_marks(document):
    state = new_state()
    list(lessons(document, state))
    assert grouped(state) == spans(document)


@given(
    st.lists(st.sampled_from([*LESSONS[1][0].split(), "##", "->", ";;", "[9", "[²", "\n"])).map(
        " ".join
    )
)
def test_malformed_output_gives_only_real_mentions(output):
    state, document = new_state(), segment(LABELLED)
    for shown, _ in state.read(state.sentences(document)):
        obey(output, shown, state)
    assert all(len(chain) > 1 for chain in grouped(state))
    assert all(TEXT[start:end] == TEXT[start:end].strip() != "" for start, end in state.chains)


def test_good_actions_count_beside_bad_ones():
    state = new_state()
    shown, _ = next(state.read(state.sentences(segment(LABELLED))))
    assert obey(f"nobody ## here -> [1 ;; Ada -> ;; {LESSONS[0][1]} she ## lo", shown, state) == 3
    assert grouped(state) == [[(0, 3), (9, 12)]]


def test_an_input_keeps_to_its_limit():
    document = deixis.Document("Ada left. " * 50 + "on and " * 200)
    assert max(len(prompt.split()) for prompt, _ in lessons(document, new_state(40))) < 40


@pytest.mark.parametrize("mentions", [None, [(0, 3), (25, 28), (45, 47)]])
def test_documents_go_through_a_writer(mentions):
    jobs = [(deixis.Document(""), None), (deixis.Document(TEXT), mentions)]
    empty, result = LinkAppend(Recital()).run(jobs)
    assert not empty.mentions
    assert spans(result) == ([[(0, 3), (25, 28)]] if mentions else spans(LABELLED))


def test_a_stream_goes_through_a_writer_and_resumes(tmp_path):
    first = Stream(stream.Stream(LinkAppend(Recital()).follow()))
    (link,) = first.feed(TEXT[:25])
    first.save(tmp_path / "state.json")
    second = Stream(stream.Stream(LinkAppend(Recital()).follow()), tmp_path / "state.json")
    append, later = second.feed(TEXT[25:])
    assert (type(append), append.entity) == (Append, link.entity)
    assert (type(later), later.antecedent.text) == (Link, "a key")
    assert spans(second.document) == spans(LABELLED)
