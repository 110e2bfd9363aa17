"""SemEval-2018 Task 4 (Choi and Chen 2018): which character each given mention means."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from statistics import fmean
from typing import Any

from deixis.api.resolver import Resolver
from deixis.benchmarks.dialogue.corpus import Friends, Scene
from deixis.benchmarks.dialogue.sampling import interval
from deixis.benchmarks.dialogue.viewer import Links, Viewer
from deixis.benchmarks.protocol import Trial
from deixis.core import InputError
from deixis.dialogue.ranking import Ranker, load_ranker
from deixis.formats.files import read_text
from deixis.metrics import Score

MAIN = (59, 183, 248, 292, 306, 335)
# The development episodes of version 2.0 that lie in SemEval's two seasons.
DEV = ((1, 20), (1, 21), (2, 20), (2, 21))

# A mention's character, and the one that it was given.
Pair = tuple[str, str | None]


def evaluate_friends(trial: Trial) -> dict[str, Any]:
    """Watch the series in order: be told the training scenes' labels, and answer for the rest."""
    if callable(trial.model):
        raise InputError("friends needs a model's name or folder, not a function")
    corpus = Friends(trial.data)
    training = corpus.training()
    tested = (
        corpus.semeval_test if trial.split == "test" else [s for s in training if s.episode in DEV]
    )
    links = Links(Resolver(trial.model or "small").pipeline)
    watched = (s for s in training if s.episode <= tested[-1].episode)
    links.read_ahead([*watched, *tested], trial.progress)
    by_scene = identify(
        corpus, [s for s in training if s not in tested], tested, links, load_ranker()
    )
    pairs, classes = [pair for scene in by_scene for pair in scene], official_classes(corpus)
    everyone = figures(pairs, classes)
    right = [figures(scene, classes)["accuracy"] * len(scene) for scene in by_scene if scene]
    return {
        "score": everyone["accuracy"],
        "metric": "accuracy",
        "interval": interval(right, [len(scene) for scene in by_scene if scene]),
        "scenes": len(tested),
        "mentions": len(pairs),
        "all": everyone,
        "main": figures(pairs, {corpus.names[i] for i in MAIN}),
        "unmerged": figures(pairs, {name for pair in pairs for name in pair if name}),
        "signature": f"semeval-2018-task-4|mentions:given|classes:{len(classes) + 1}",
    }


def identify(
    corpus: Friends,
    training: Iterable[Scene],
    tested: Sequence[Scene],
    links: Links,
    ranker: Ranker,
) -> list[list[Pair]]:
    """The pairs of each tested scene. Within an episode, the training scenes come first."""
    viewer, last = Viewer(links, cast(corpus)), max(scene.episode for scene in tested)
    scenes = [*(scene for scene in training if scene.episode <= last), *tested]
    results = []
    for scene in sorted(scenes, key=lambda scene: scene.episode):
        if scene not in tested:
            viewer.learn(scene)
            continue
        answers = [answer for turn in viewer.watch(scene, ranker) for answer in turn]
        results.append([(gold, viewer.character(identity)) for gold, identity in answers])
    return results


def cast(corpus: Friends) -> list[str]:
    """The task's list of characters, less descriptions such as "Ross' date"."""
    return [name for name in corpus.names.values() if not re.search(r"'s? | and ", name)]


def official_classes(corpus: Friends) -> set[str]:
    """The characters that the task's scorer keeps apart: those of the official training set.

    That set is not at hand, but the scorer's report lists which of the test set's are in it.
    """
    report = read_text(corpus.folder / "semeval2018/sys/AMORE_UPF.eval")
    listed = {name.strip() for name in re.findall(r"(.+): P =", report)}
    tested = {
        c for scene in corpus.semeval_test for turn in scene.turns for c in turn.labels.values()
    }
    return {*corpus.names.values()} - (tested - listed)


def figures(pairs: Sequence[Pair], classes: Collection[str]) -> dict[str, float]:
    """Accuracy and macro F1, with every character outside `classes` merged into one."""
    merged = [[name if name in classes else None for name in pair] for pair in pairs]
    wanted, given = (Counter(pair[side] for pair in merged) for side in (0, 1))
    right = Counter(gold for gold, answer in merged if gold == answer)
    return {
        "accuracy": 100 * right.total() / len(pairs),
        "macro_f1": fmean(
            Score.from_counts(right[c], n, right[c], given[c]).f1 for c, n in wanted.items()
        ),
    }
