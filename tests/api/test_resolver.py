import inspect
import json
import os
import pickle
import subprocess
import sys
import textwrap
from concurrent.futures import ThreadPoolExecutor
from itertools import count, islice

import pytest
from hypothesis import given
from hypothesis import strategies as st

import deixis
from deixis.api import limits

STORY = (
    "Helena Brandt bought a boat in April. She painted it herself, and her brother Jonas "
    "mended the sail. He said that the boat would outlast them both."
)
PIECES = ["Ada", "she", "her", "it", " ", " ", ". ", "\r\n", "’s", "e\u0301", "👩‍🔬", "*", "[SEP]"]


def test_chains_are_ordered_named_and_scored(chains):
    document = deixis.resolve("Daniel phoned his sister. She was asleep.")
    assert chains(document) == [["Daniel", "his"], ["his sister", "She"]]
    assert [(c.name, c.type) for c in document.chains] == [
        ("Daniel", "person"),
        ("his sister", "person"),
    ]
    assert all(0.5 < mention.score <= 1 for mention in document.mentions)
    assert pickle.loads(pickle.dumps(document)) == document


def test_singletons_are_entities_but_not_chains(resolver):
    document = resolver.resolve("Helena bought a boat in Kiel. She loves sailing.")
    assert {"a boat", "Kiel"} <= {entity.name for entity in document.entities}
    assert [chain.name for chain in document.chains] == ["Helena"]


@given(st.text() | st.lists(st.sampled_from([*PIECES, "\ud83d"])).map("".join))
def test_any_text_keeps_its_offsets(resolver, text):
    document = resolver.resolve(text)
    assert document.text == text
    assert all(m.text == m.text.strip() != "" for m in document.mentions)
    rewritten, offsets = document.rewrite(offsets=True)
    for new, old in reversed(list(zip(offsets.new, offsets.old, strict=True))):
        rewritten = rewritten[: new[0]] + text[slice(*old)] + rewritten[new[1] :]
    assert rewritten == text


@pytest.mark.parametrize(
    "typed",
    [
        "\r\n".join(textwrap.wrap(STORY, 40)),
        STORY.replace("Helena Brandt", "**Helena Brandt**").replace("a boat", "_a boat_"),
        "\x1b[1m" + STORY.replace("a boat", '<a href="boat.html">a boat</a>'),
        "\ufeff🎉 " + STORY.replace(" ", "\u00a0 "),
    ],
)
def test_layout_does_not_change_the_chains(resolver, chains, typed):
    found = [[" ".join(m.split()) for m in chain] for chain in chains(resolver.resolve(typed))]
    assert found == chains(resolver.resolve(STORY))


def test_lower_case_chat(resolver, chains):
    document = resolver.resolve("did u see my sister\nyeah she was at the gym\nok ill call her")
    assert ["my sister", "she", "her"] in chains(document)


def test_given_mentions_are_the_only_ones(resolver, chains):
    document = resolver.resolve(STORY, mentions=[(38, 41), (0, 13), (21, 27), (50, 52)])
    assert chains(document) == [["Helena Brandt", "She"], ["a boat", "it"]]


@given(st.data(), st.lists(st.sampled_from(PIECES), min_size=1), st.sampled_from([1, 40]))
def test_any_given_span_comes_back_exactly(resolver, data, pieces, repeats):
    text = "".join(pieces) * repeats
    offsets = st.lists(st.integers(0, len(text)), min_size=2, max_size=2, unique=True)
    spans = data.draw(st.sets(offsets.map(sorted).map(tuple), max_size=6))
    assert {(m.start, m.end) for m in resolver.resolve(text, mentions=spans).mentions} == spans


def test_speakers_decide_who_i_is(resolver):
    sentences = [["I", "sold", "my", "van", "."], ["I", "bought", "a", "bike", "."]]
    for speakers, is_same in ((["Ann", "Ann"], True), (["Ann", "Bo Li"], False)):
        document = resolver.resolve(sentences, speakers=speakers)
        first, second = (m for m in document.mentions if m.text == "I")
        assert (first.entity is second.entity) == is_same
        assert document.text == "I sold my van . I bought a bike ."


def test_a_chat_log_names_its_speakers(resolver, chains):
    text = "Ana: I lost my keys\nBen: Did you check the car?\nAna: I did"
    assert ["Ana", "I", "my", "you", "Ana", "I"] in chains(resolver.resolve(text))


def test_split_antecedents_become_members(resolver):
    document = resolver.resolve("Helena ran into Jonas downtown. They had coffee.")
    (they,) = (m.entity for m in document.mentions if m.text == "They")
    assert [member.name for member in they.members] == ["Helena", "Jonas"]


def test_schemes_differ(chains):
    text = "Helena is a doctor. The idea was good, but it failed."
    found = {
        s: chains(deixis.Resolver(scheme=s).resolve(text)) for s in ("ontonotes", "gum", "litbank")
    }
    assert found["ontonotes"] == [["The idea", "it"]]
    assert found["gum"] == [["Helena", "a doctor"], ["The idea", "it"]]
    assert found["litbank"] == []


def test_litbank_leaves_out_a_doubtful_thing_unless_it_is_given():
    resolver, text = deixis.Resolver(scheme="litbank"), "Anna walked to the basket and waited."
    assert [m.text for m in resolver.resolve(text).mentions] == ["Anna"]
    stream = resolver.stream()
    stream.feed(text)
    stream.flush()
    assert [m.text for m in stream.document.mentions] == ["Anna"]
    assert [m.text for m in resolver.resolve(text, mentions=[(15, 25)]).mentions] == ["the basket"]


def test_a_threshold_keeps_only_sure_links(resolver):
    scores = [m.score for chain in resolver.resolve(STORY).chains for m in chain.mentions[1:]]
    threshold = sorted(scores)[len(scores) // 2]
    strict = deixis.Resolver(threshold=threshold).resolve(STORY)
    kept = [m.score for chain in strict.chains for m in chain.mentions[1:]]
    assert 0 < len(kept) < len(scores)
    assert min(kept) >= threshold


def test_a_text_gets_the_same_chains_in_any_batch(resolver, chains):
    texts = [STORY, "", STORY * 60, "Thanks", *STORY.split(". "), "🎉"]
    piped = list(resolver.pipe(texts))
    assert [document.text for document in piped] == texts
    with ThreadPoolExecutor(3) as pool:
        assert list(map(chains, pool.map(resolver.resolve, texts))) == list(map(chains, piped))


def test_pipe_is_lazy_and_reports_progress(resolver):
    endless = (f"Text number {number} is short." for number in count())
    assert len(list(islice(resolver.pipe(endless), 3))) == 3
    texts, done = [STORY * 80, "", STORY], []
    list(resolver.pipe(texts, progress=done.append))
    assert len(done) > len(texts)
    assert sum(done) == sum(map(len, texts))


def test_pipe_gives_the_results_before_a_bad_input(resolver):
    results = resolver.pipe([STORY, None])
    assert next(results).text == STORY
    with pytest.raises(deixis.InputError, match="NoneType"):
        next(results)


def test_a_name_is_recalled_after_thousands_of_mentions(resolver):
    filler = " ".join(f"Crate {n} went from the yard to the dock." for n in range(900))
    document = resolver.resolve(f"Helena Brandt ran the port. {filler} Helena Brandt retired.")
    first, last = (m for m in document.mentions if m.text == "Helena Brandt")
    assert first.entity is last.entity


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: deixis.resolve(b"bytes"), "cannot resolve bytes"),
        (lambda: deixis.resolve(["One text.", "Another."]), "Resolver.pipe"),
        (lambda: deixis.resolve([["Hi"]], speakers=["A", "B"]), "one speaker for each"),
        (lambda: deixis.resolve("Hi", speakers=["A"]), "lists of tokens"),
        (lambda: deixis.resolve("Hi", mentions=[(0, 9)]), "outside the text"),
        (lambda: deixis.resolve("Hi", mentions=[0, 2]), "pair of character offsets"),
        (lambda: deixis.resolve("a" * (limits.MAX_CHARACTERS + 1)), "split it"),
        (lambda: deixis.Resolver().pipe("One text"), "many texts"),
        (lambda: deixis.Resolver("smal"), "no model 'smal'"),
        (lambda: deixis.Resolver(scheme="ace"), "choose from ontonotes"),
        (lambda: deixis.Resolver(threshold=2), "from 0 to 1"),
    ],
)
def test_mistakes_are_named(call, cause):
    with pytest.raises(deixis.DeixisError, match=cause):
        call()


def test_a_resolver_pickles(chains):
    resolver = deixis.Resolver(scheme="gum")
    assert pickle.loads(pickle.dumps(resolver)).resolve(STORY) == resolver.resolve(STORY)


def test_resolving_is_silent_and_imports_nothing_heavy():
    program = (
        "import deixis, sys; deixis.resolve('Ada lost her key.').rewrite();"
        "sys.exit(len({'torch', 'transformers', 'scipy', 'huggingface_hub'} & set(sys.modules)))"
    )
    finished = subprocess.run([sys.executable, "-c", program], capture_output=True)
    assert (finished.returncode, finished.stdout, finished.stderr) == (0, b"", b"")


def test_the_runtime_keeps_no_telemetry(tmp_path):
    """Its uploader would leave a device id in the home folder."""
    settings = {k: v for k, v in os.environ.items() if not k.startswith(("ORT_", "XDG_"))}
    program = "import deixis; deixis.resolve('Ada lost her key.')"
    subprocess.run(
        [sys.executable, "-c", program], env=settings | {"HOME": str(tmp_path)}, check=True
    )
    assert list(tmp_path.iterdir()) == []


def test_reported_cases(resolver, shared):
    failed = []
    for case in map(json.loads, (shared / "cases/reported.jsonl").read_text("utf-8").splitlines()):
        if "text" not in case:
            continue
        document = resolver.resolve(
            case.get("sentences", case["text"]), speakers=case.get("speakers")
        )
        assert document.text == case["text"]
        # r17 allows the dates after a name inside its mention.
        entity = {
            (m.start, m.start + len(m.text.split(" (")[0])): m.entity for m in document.mentions
        }
        same = [{entity.get(tuple(span)) for span in group} for group in case["same"]]
        apart = [[entity.get(tuple(span), span) for span in pair] for pair in case["apart"]]
        if (
            any(len(group) > 1 or None in group for group in same)
            or any(a is b for a, b in apart)
            or case.get("rewritten") not in (None, document.rewrite())
        ):
            failed.append(case["id"])
    assert len(failed) <= 1, failed


@pytest.mark.parametrize("name", deixis.__all__)
def test_editors_can_read_the_public_signatures(name):
    public = getattr(deixis, name)
    functions = filter(inspect.isfunction, [public, *vars(public).values()])
    assert all(inspect.signature(function).parameters is not None for function in functions)
