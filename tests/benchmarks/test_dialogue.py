from collections import Counter
from dataclasses import replace
from pathlib import Path

import pytest

from deixis.benchmarks.dialogue import common_ground, friends
from deixis.benchmarks.dialogue.corpus import Friends
from deixis.benchmarks.dialogue.viewer import Links, Viewer
from deixis.dialogue.ranking import load_ranker


@pytest.fixture(scope="module")
def corpus(data):
    return Friends(data)


@pytest.fixture(scope="module")
def links(resolver):
    return Links(resolver.pipeline)


def test_the_data_folder_may_be_relative(data, corpus, monkeypatch):
    monkeypatch.chdir(data.parent)
    assert len(Friends(Path(data.name)).series()) == len(corpus.series())


def labels(scenes):
    return [name for scene in scenes for turn in scene.turns for name in turn.labels.values()]


def test_the_scorer_gives_the_winners_official_figures(corpus):
    gold, answers = (
        [corpus.names[int(i)] for i in (corpus.folder / "semeval2018" / name).read_text().split()]
        for name in ("ref.out", "sys/AMORE_UPF.out")
    )
    assert Counter(gold) == Counter(labels(corpus.semeval_test))
    pairs = list(zip(gold, answers, strict=True))
    main = {corpus.names[i] for i in friends.MAIN}
    scores = [
        friends.figures(pairs, classes) for classes in (friends.official_classes(corpus), main)
    ]
    assert [round(v, 2) for s in scores for v in s.values()] == [74.72, 41.05, 77.23, 79.36]


def test_no_line_of_a_test_scene_is_trained_on(corpus):
    def lines(scenes):
        texts = (
            "".join(filter(str.isalpha, t.document.text.lower())) for s in scenes for t in s.turns
        )
        return {text for text in texts if len(text) > 30}

    tested = lines(corpus.semeval_test)
    assert len(tested & lines(corpus.common_ground())) > 100
    assert tested & lines(corpus.training()) == set()


def test_common_ground_learns_only_from_earlier_episodes(corpus):
    episodes, inner = common_ground.EPISODES["test"], corpus.inner_circle()
    counts = []
    for episode, (earlier, tested) in zip(
        episodes, common_ground.schedule(corpus, episodes), strict=True
    ):
        assert max(scene.episode for scene in earlier) < episode == tested[0].episode
        circles = Counter(name in inner for name in labels(tested))
        counts.append((circles[True], circles[False]))
    assert counts == [(56, 14), (23, 21), (74, 18), (73, 68)]


def test_labels_do_not_reach_the_answers(corpus, links):
    scene = corpus.semeval_test[0]
    blank = replace(
        scene, turns=tuple(replace(t, labels=dict.fromkeys(t.labels, "Al")) for t in scene.turns)
    )

    def answers(scene):
        viewer = Viewer(links, friends.cast(corpus))
        return [
            viewer.character(a.identity)
            for turn in viewer.watch(scene, load_ranker())
            for a in turn
        ]

    assert answers(scene) == answers(blank)


def test_the_bundled_ranker_holds_its_floor_on_a_development_episode(corpus, links):
    tested = [scene for scene in corpus.training() if scene.episode == (2, 21)]
    pairs = [
        pair
        for scene in friends.identify(corpus, [], tested, links, load_ranker())
        for pair in scene
    ]
    assert friends.figures(pairs, friends.official_classes(corpus))["accuracy"] >= 76


def test_the_experiment_runs_under_all_three_conditions(corpus, links, monkeypatch):
    scenes = [s for s in corpus.common_ground() if s.episode == (1, 1)]
    later = [replace(scene, episode=(1, 2)) for scene in scenes[3:5]]
    monkeypatch.setattr(corpus, "series", lambda: [*scenes[3:5], *later])
    results = common_ground.run(corpus, [(1, 2)], links, "small")
    figures = common_ground.summarise(results, corpus.inner_circle())
    assert set(figures["inner"]) == {"mentions", "no_memory", "fine_tuned", "memory"}
    # These are the very scenes that it has just been told about.
    assert figures["outer"]["memory"] > figures["outer"]["no_memory"]
    assert figures["interval"][0] <= figures["score"] <= figures["interval"][1]
