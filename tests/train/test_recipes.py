import pytest
from msgspec.structs import replace

import deixis
from deixis.train.recipes import fit
from deixis.train.recipes.labels import model_labelled


def corrected(recipe):
    """A cook for whom cooling is a change of location, which the bundled model denies."""
    links = [
        replace(link, type="change-of-location") if link.label == "cool" else link
        for link in recipe.link_records
    ]
    return recipe.replace(link_records=tuple(links))


def test_corrections_are_learnt_and_the_rest_is_kept(tmp_path):
    texts = [f"Roast the {food}. Cool. Chop." for food in ("figs", "nuts", "beets", "corn") * 10]
    manifest = fit((corrected(deixis.track(text)) for text in texts), tmp_path / "model")
    assert manifest.sources[-1].name == "40 recipes of your own"
    text = "Boil the plums. Cool. Mix with the sugar."
    before, after = (deixis.track(text, model=model) for model in (None, tmp_path / "model"))
    assert [e.relation for e in before.events] == ["transformation"] * 2 + ["aggregation"]
    assert after.link_records != before.link_records
    assert [k.type for k in after.links] == [k.type for k in corrected(before).links]


def test_a_document_without_a_graph_is_refused(tmp_path):
    with pytest.raises(deixis.InputError, match="document 1 has no event"):
        fit([deixis.Document("Boil the plums.")], tmp_path / "model")
    assert not (tmp_path / "model").exists()


def test_the_stand_off_labels_fit_their_recipes(data):
    documents = list(model_labelled(data / "recipes-raw"))
    written = [m.text for d in documents for m in d.mentions if m.kind != "hidden"]
    assert len(documents) == 218
    assert all(text[0].isalnum() and text[-1].isalnum() for text in written)
