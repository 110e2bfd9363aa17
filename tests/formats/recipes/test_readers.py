import json
from collections import Counter

import pytest

import deixis
from deixis.formats import detect_format


@pytest.fixture
def load(tmp_path):
    def read(name, text):
        (tmp_path / name).write_text(text if isinstance(text, str) else json.dumps(text), "utf-8")
        return deixis.read(tmp_path / name)

    return read


def steps(document):
    return [document.text[segment.start : segment.end] for segment in document.segments]


@pytest.mark.parametrize(
    "instructions",
    [
        "1. Salt &amp; rinse.\n2. Fry.",
        "<ol><li>Salt &amp; <b>rinse</b>.</li><li>Fry.</li></ol>",
        ["Salt & rinse.", {"@type": "HowToStep", "name": "Last", "text": "Fry."}],
        [{"@type": "HowToSection", "name": "All", "itemListElement": ["Salt & rinse.", "Fry."]}],
    ],
)
def test_json_ld_instructions_in_any_shape(load, instructions):
    recipe = {"@type": ["Recipe"], "name": "Okra", "recipeIngredient": ["1 lb okra"]}
    page = {"@graph": [{"@type": "WebPage"}, recipe | {"recipeInstructions": instructions}]}
    (document,) = load("okra.json", page)
    assert (document.id, steps(document)) == ("Okra", ["Salt & rinse.", "Fry."])
    assert "- 1 lb okra\n" in document.text


def test_json_ld_in_a_saved_page(load):
    recipe = json.dumps({"@type": "Recipe", "recipeInstructions": "Fry the okra."})
    (page,) = load("okra.html", f'<html><script type="application/ld+json">{recipe}</script>')
    assert deixis.track(page).steps == ["Fry the okra."]


def test_json_ld_as_careless_sites_write_it():
    script = '<script type="application/ld+json">{}</script>'
    recipe = '{"@type": "Recipe", "recipeInstructions": "Slice the okra.\n\tFry it."}'
    page = script.format(f"\n//<![CDATA[\n{recipe}\n//]]>\n")
    assert deixis.track(page).steps == ["Slice the okra.", "Fry it."]
    assert deixis.track("<![ oops ]>" + page).steps == ["Slice the okra.", "Fry it."]


def test_json_ld_without_a_recipe_is_refused(tmp_path):
    (tmp_path / "person.json").write_text('{"@type": "Person"}')
    with pytest.raises(deixis.FormatError, match='"@type" "Recipe"'):
        deixis.read(tmp_path / "person.json", "json-ld")


def test_json_ld_with_a_huge_character_reference_is_refused(load):
    with pytest.raises(deixis.FormatError, match="over 100 digits"):
        load("okra.jsonld", {"@type": "Recipe", "name": "&#" + "9" * 5000})


def test_cooklang(load):
    (document,) = load(
        "Okra.COOK",
        "---\ntitle: Okra\n---\n= Start =\n-- a comment\nRub @okra{1%lb}(sliced) with @sea salt{}\n"
        "and @oil. [- not this -]\n\n> A note.\n\nFry in a #cast iron pan{} for ~{5%minutes}.\n",
    )
    assert steps(document) == [
        "Rub okra (sliced) with sea salt and oil.",
        "Fry in a cast iron pan for 5 minutes.",
    ]
    assert document.text.startswith("# Okra\n\n## Ingredients\n\n- 1 lb okra\n- sea salt\n- oil\n")
    assert [(m.text, m.entity.type) for m in document.mentions][2:] == [
        ("oil", "food"),
        ("cast iron pan", "container"),
    ]


def test_cutl_names_each_pair_by_the_shape_of_its_event(load, tmp_path):
    a, b = "r::step01::sent01::", "r::step02::sent01::"
    labels = f"{a}000\tevent\tput\n{a}002::CRL\tentity\tred plums\n"
    (tmp_path / "node_labels_ocr.tsv").write_text(labels)
    rows = [f"{a}000::CUTRES,RESULT,{a}000", f"{a}002::CRL,1,{a}000", f"{a}000::CUTRES,1,{b}000"]
    rows += [f"{b}000::CUTRES{n},RESULT,{b}000" for n in (1, 2)]
    (document,) = load("r.csv", "\n".join(["# 1", *rows, f"{b}000::CUTRES1,PARTOF,{b}001::CRL"]))
    assert document.text.startswith("put _ red plums\n")
    counts = Counter(link.type for link in document.links)
    assert counts == {"change-of-location": 1, "separation": 2, "meronymy": 1}
    with pytest.raises(deixis.FormatError, match=r"r\.csv:2: expected"):
        load("r.csv", f"{rows[0]}\n{a}000,NEXT,{b}000")


def test_reciperef_links_lead_from_the_antecedent(load):
    record = {"doc_key": "1", "sentences": [["mash", "the", "figs"], ["chill", "it"]]}
    record |= {"Ingredient_with-state-change_associated": [], "Transformed": [[[[4, 4]], [[1, 2]]]]}
    ((link,),) = (document.links for document in load("dev.jsonlines", record))
    assert (link.source.text, link.type, link.target.text) == ("the figs", "transformation", "it")
    with pytest.raises(deixis.FormatError, match="outside the recipe"):
        load("dev.jsonlines", record | {"Coreference": [[[[9, 9]], [[1, 2]]]]})


def test_the_corpora_are_recognised_as_arrays_too(load):
    record = {"doc_key": "1", "sentences": [["figs", "it"]], "Transformed": [[[[1, 1]], [[0, 0]]]]}
    record |= {"Ingredient_with-state-change_associated": []}
    assert load("dev.json", json.dumps([record], indent=1))[0].scheme == "reciperef"


@pytest.mark.parametrize("row", ['"1"\t"Fry"\t"fry"\t"V"\t"O"\t"_"\t"_"', "1\t\tFry\tfry\tV\tO\t_"])
def test_r2vq_with_quoted_or_shifted_columns_is_refused(load, row):
    with pytest.raises(deixis.FormatError, match=r"r\.txt:3: expected a number"):
        load("r.txt", f"# newdoc id = a\n# sent_id = a::ingredients\n{row}")


@pytest.mark.parametrize(
    ("path", "format", "documents", "links"),
    [
        ("cutl/annotation-data", "cutl", 100, 1238 + 56 + 685 + 361 + 117 + 34),
        ("reciperef/test.english.jsonlines", "reciperef", 58, 177 + 154 + 54 + 655),
        ("r2vq/r2vq.jsonl", "r2vq", 64, 198),
        ("r2vq/recipe.csv", "r2vq-semeval", 1, 1),
        ("recipes-raw/jsonld/cookbook-100.json", "json-ld", 100, 0),
    ],
)
def test_the_corpora_have_their_published_counts(data, path, format, documents, links):
    corpus = deixis.read(data / path)
    assert detect_format(data / path) == format
    assert (len(corpus), sum(len(d.links) for d in corpus)) == (documents, links)
