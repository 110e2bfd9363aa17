from collections import Counter

import deixis
from deixis.api.recipes import Recipe
from deixis.formats.recipes.scheme import Builder


def test_cutl_comes_back_as_the_same_events(pasta, tmp_path):
    (tmp_path / "pasta.csv").write_text(pasta.to_cutl())
    (document,) = deixis.read(tmp_path / "pasta.csv")

    def shapes(recipe):
        return [(e.step, len(e.inputs), len(e.results)) for e in recipe.events if e.results]

    assert shapes(Recipe.of(document)) == shapes(pasta)
    assert pasta.to_cutl().startswith(
        "recipe::step01::sent01::000::CUTRES,RESULT,recipe::step01::sent01::000\n"
        "recipe::step01::sent01::002::CRL,1,recipe::step01::sent01::000\n"
    )


def test_an_id_cannot_become_a_formula(pasta):
    assert pasta.replace(id="=-SUM(1),x").to_cutl().startswith("SUM_1_x::step01")


def test_drawings_have_every_relation(pasta):
    dot, mermaid = pasta.to_dot(), pasta.to_mermaid()
    assert dot.count(" -> ") == mermaid.count(" -->")
    for relation in Counter(link.type for link in pasta.links):
        assert f'[label="{relation}"]' in dot
        assert f"-->|{relation}|" in mermaid


def test_words_stay_words_in_a_drawing():
    text, builder = 'a"];\\<b> mix', Builder()
    food = builder.mention((0, 8), "food")
    builder.mention((9, 12), "event", "verb")
    builder.link(food, builder.result((9, 12)), "transformation")
    recipe = Recipe.of(builder.document(text))
    assert 'm0 [label="a\\"];\\\\<b>", shape=plain];' in recipe.to_dot()
    assert 'm0("a#34;#93;#59;#92;#60;b#62;")' in recipe.to_mermaid()
