import pytest

import deixis
from deixis.api.recipes import Tracker
from deixis.benchmarks.evaluation import evaluate
from deixis.benchmarks.recipes.coverage import mentioned_and_reaching


def test_reciperef_holds_its_floors(data):
    with pytest.warns(deixis.DeixisWarning, match="lacks one of its spans"):
        result = evaluate("reciperef", data, split="dev")
    assert result["score"] == result["bridging"]["f1"] >= 45
    assert result["coreference"]["f1"] >= 30


def test_cutl_holds_its_floors(data):
    result = evaluate("cutl", data)
    assert result["score"] == result["CuT"]["f1"] >= 75
    assert result["CuI"]["f1"] >= 60


def test_listed_ingredients_reach_the_dish(data):
    raw = data / "recipes-raw"
    paths = [*sorted(raw.glob("markdown/*.md"))[::8], *sorted(raw.glob("cooklang/**/*.cook"))]
    recipes = list(Tracker().pipe(deixis.read(path)[0] for path in paths))
    # A cycle would make `contents` fail.
    assert all(recipe.contents() for recipe in recipes)
    mentioned, reaching = (
        sum(map(len, s)) for s in zip(*map(mentioned_and_reaching, recipes), strict=True)
    )
    assert reaching >= 0.85 * mentioned > 300
