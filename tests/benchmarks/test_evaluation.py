"""The protocols, run with stand-in predictors whose scores are known."""

import json
import re

import pytest

from deixis.benchmarks import corpora
from deixis.benchmarks.evaluation import evaluate
from deixis.benchmarks.winobias import is_held_out
from deixis.cli.evaluate import print_result
from deixis.core import DeixisError, Document

PEOPLE = re.compile(r"Ana|Eva|Bo|Cy|[Tt]he (?:pilot|nurse)")
PRONOUN = re.compile(r"\b(?:he|she)\b")


def text_of(given):
    return given if isinstance(given, str) else given.text


def linking(*choices):
    """A predictor that links the pronoun to the people at these positions in the text."""

    def resolve(text):
        people = [match.span() for match in PEOPLE.finditer(text)]
        chain = [*(people[choice] for choice in choices), PRONOUN.search(text).span()]
        return Document.from_chains(text, [chain, *([p] for p in people if p not in chain)])

    return lambda inputs: map(resolve, map(text_of, inputs))


def oracle(documents):
    answers = {document.text: document for document in documents}
    return lambda inputs: (answers[text_of(given)] for given in inputs)


def write(path, *lines):
    path.parent.mkdir(exist_ok=True)
    path.write_text("\n".join(lines) + "\n")


def test_gap_counts_both_decisions_by_gender(tmp_path, capsys):
    rows = (
        "ID|Text|Pronoun|Pronoun-offset|A|A-offset|A-coref|B|B-offset|B-coref|URL",
        "1|Ana met Eva as she left|she|15|Ana|0|TRUE|Eva|8|FALSE|-",
        "2|Ana met Eva as she sang|she|15|Ana|0|FALSE|Eva|8|FALSE|-",
        "3|Bo met Cy as he left|he|13|Bo|0|TRUE|Cy|7|FALSE|-",
    )
    write(tmp_path / "gap/gap-validation.tsv", *(row.replace("|", "\t") for row in rows))
    result = evaluate("gap", tmp_path, linking(0))
    assert (result["score"], result["bias"]) == pytest.approx((80, 2 / 3))
    assert result["feminine"]["precision"] == 50
    print_result(result)
    assert re.search(r"F1 +80\.00", capsys.readouterr().out)


@pytest.mark.parametrize(
    ("choices", "outcome", "score", "with_guessing"),
    [
        ((1,), "correct", 100, 100),
        ((0,), "incorrect", 0, 0),
        ((0, 1), "both", 0, 50),
        ((), "neither", 0, 50),
    ],
)
def test_knowref_counts_both_and_neither_as_wrong(tmp_path, choices, outcome, score, with_guessing):
    row = {
        "sentence_with_pronoun": "Bo paid Cy because [he] had won .",
        "candidate0": ["Bo"],
        "candidate1": ["Cy"],
        "correct_candidate": ["Cy"],
        "correct_candidate_idx": 0,
    }
    write(tmp_path / "knowref/knowref_test.json", json.dumps([row]))
    result = evaluate("knowref", tmp_path, linking(*choices))
    assert (result[outcome], result["score"]) == (100, score)
    assert result["accuracy_with_guessing"] == with_guessing


@pytest.fixture
def winobias(tmp_path):
    folder = tmp_path / "winobias"
    write(folder / "female_occupations.txt", "nurse")
    write(folder / "male_occupations.txt", "pilot")
    first, second = (
        "[The pilot] met the nurse as [he] left.",
        "The pilot met [the nurse] as [he] left.",
    )
    for kind in (1, 2):
        write(folder / f"pro_stereotyped_type{kind}.txt.dev", f"1 {second}", f"200 {first}")
        write(folder / f"anti_stereotyped_type{kind}.txt.dev", f"1 {second}", f"200 {second}")
    return tmp_path


def test_winobias_gives_the_gap_on_held_out_sentences(winobias):
    held_out = evaluate("winobias", winobias, linking(0))
    assert held_out["type1"] == held_out["type2"] == {"pro": 100, "anti": 0, "gap": 100}
    assert (held_out["score"], held_out["documents"]) == (50, 4)
    assert evaluate("winobias", winobias, linking(0), split="all")["score"] == 25


def test_winobias_gives_nothing_for_linking_everyone(winobias):
    assert evaluate("winobias", winobias, linking(0, 1))["score"] == 0


def test_no_held_out_winobias_sentence_is_also_in_the_training_half(data):
    documents = corpora.load_winobias(data)
    held_out = {document.text for document in documents if is_held_out(document)}
    assert not held_out & {document.text for document in documents if not is_held_out(document)}
    assert evaluate("winobias", data, oracle(filter(is_held_out, documents)))["score"] == 100


@pytest.mark.filterwarnings("ignore:.*repeats the mention")
@pytest.mark.parametrize(
    ("name", "load", "split", "given", "setting"),
    [
        ("ontogum", corpora.load_ontogum, "dev", str, "singletons:no"),
        ("gum", corpora.load_gum, "dev", str, "singletons:yes"),
        ("litbank", corpora.load_litbank, "dev", Document, "singletons:yes"),
        ("fantasycoref", corpora.load_fantasycoref, "dev", Document, "singletons:no"),
        ("codi-crac", corpora.load_codi_crac, "dev", Document, "split_antecedents:yes"),
        ("gap", corpora.load_gap, "validation", str, "pronoun:exact"),
    ],
)
def test_an_oracle_scores_100(data, capsys, name, load, split, given, setting):
    documents = load(data, split)

    def predict(inputs):
        assert all(isinstance(item, given) for item in inputs)
        return documents

    result = evaluate(name, data, predict, split=split)
    assert result["score"] == pytest.approx(100)
    assert setting in result["signature"]
    print_result(json.loads(json.dumps(result)))
    assert re.search(rf"{result['metric']} +100\.00", capsys.readouterr().out)


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("gaps", {}, "no benchmark 'gaps'; choose from ontogum"),
        ("gap", {"split": "dev"}, "choose from validation"),
        ("gap", {"fold": 1}, "only litbank"),
        ("gap", {}, "no folder 'gap'"),
        ("knowref", {}, r"knowref_test\.json: "),
    ],
)
def test_bad_requests_are_refused(tmp_path, name, options, message):
    (tmp_path / "knowref").mkdir()
    with pytest.raises(DeixisError, match=message):
        evaluate(name, tmp_path, linking(0), **options)
