"""CUTL (Rim et al. 2023): five-fold cross-validation over the graphs, with their nodes given.

The release has no sentences, so the linker sees each node's words and place, and how many results
each event has. The classifiers fitted here are not kept, because the corpus is under the GPL.
A result's paraphrase always comes from the links predicted so far.
"""

from collections.abc import Callable, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from deixis.api.resolver import default_resolver
from deixis.core import Document, InputError, MissingExtraError
from deixis.formats import read
from deixis.formats.recipes.scheme import COARSE, CONTAINER
from deixis.metrics.links import score_links
from deixis.recipes import linker
from deixis.recipes.graph import Graph, Product
from deixis.recipes.lexicon import NOUNS
from deixis.recipes.model import Model
from deixis.recipes.naming import Namer, subgraph_names
from deixis.recipes.neural import HubNamer
from deixis.recipes.records import as_records
from deixis.recipes.words import Words, read_words

LANGUAGE_MODEL = "google/flan-t5-small"
_FOLDS = 5


def evaluate_cutl(data: Path, split: str, language_model: str | None) -> dict[str, Any]:
    """The split names the form of paraphrase. That of "subgraph" needs a language model."""
    if language_model and split != "subgraph":
        raise InputError(
            "cutl fits its own linker; --model names the language model for --split subgraph"
        )
    try:
        from deixis.train.recipes.classifiers import collect, fit_classifiers, given_graph, judge_of
    except ModuleNotFoundError as error:
        raise MissingExtraError("train") from error

    key = read(data / "cutl" / "annotation-data", "cutl").documents
    hub_name = language_model or LANGUAGE_MODEL
    names = _Paraphrases(HubNamer(hub_name) if split == "subgraph" else None)
    model = Model()
    words = [w for _, _, w in read_words(default_resolver().pipeline, key, placeholders=True)]
    hints = [model.tag(some)[1] for some in words]

    def nodes(place: int) -> Graph:
        graph = given_graph(key[place], words[place], hints[place], count_results=True)
        for phrase in graph.phrases:
            if graph.words.nouns[phrase.stop - 1] in NOUNS["container"]:
                phrase.type = CONTAINER
        return graph

    places = range(len(key))
    examples = names.settled(lambda i: collect([(key[i], nodes(i))], names.of(words[i])), places)
    judges = []
    for fold in range(_FOLDS):
        training = [some for i, some in enumerate(examples) if i % _FOLDS != fold]
        pooled = {h: [pair for some in training for pair in some.get(h, ())] for h in linker.HEADS}
        judges.append(judge_of(fit_classifiers(pooled)))
    results = names.settled(
        lambda i: _linked(nodes(i), judges[i % _FOLDS], names.of(words[i])), places
    )
    coarse, fine = (score_links(key, results, COARSE, fine=is_fine) for is_fine in (False, True))
    bundled = [_linked(nodes(place), model.judge, linker.prefix_form) for place in range(len(key))]
    unseen = score_links(key, bundled, COARSE, fine=False)
    scores = {
        **{name: coarse[name] for name in ("CuT", "CuI")},
        **{f"{name}_fine": fine[name] for name in ("CuT", "CuI")},
        **{f"{name}_bundled": unseen[name] for name in ("CuT", "CuI")},
        **{name: score for name, score in score_links(key, results).items() if name != "all"},
    }
    form = f"subgraph:{hub_name}" if split == "subgraph" else "prefix"
    return {
        "score": coarse["CuT"].f1,
        "metric": "CuT F1",
        "documents": len(key),
        **{name: asdict(score) for name, score in scores.items()},
        "signature": f"links|nodes:given|folds:{_FOLDS}|paraphrase:{form}",
    }


def _linked(graph: Graph, judge: linker.Judge, describe: Callable[[Product], str]) -> Document:
    linker.link(graph, judge, describe)
    return as_records(graph, [], through_mentions=False)


class _Paraphrases:
    """Names histories in batches, which is far quicker than one by one as the linker asks."""

    def __init__(self, namer: Namer | None) -> None:
        self._namer = namer
        self._known: dict[str, str] = {}
        self._missing: list[str] = []

    def of(self, words: Words) -> Callable[[Product], str]:
        if not self._namer:
            return linker.prefix_form
        return lambda p: subgraph_names([p], words, self._look_up).get(p) or str(p.name)

    def _look_up(self, histories: Sequence[str]) -> list[str]:
        self._missing += [history for history in histories if history not in self._known]
        return [self._known.get(history, "") for history in histories]

    def settled[T](self, walk: Callable[[int], T], places: range) -> list[T]:
        """Walk each graph again until every history that it asked for had its name."""
        results, waiting = {}, list(places)
        while waiting:
            unsettled = []
            for place in waiting:
                asked = len(self._missing)
                results[place] = walk(place)
                unsettled += [place] * (len(self._missing) > asked)
            if self._namer:
                missing = sorted(set(self._missing), key=lambda history: (len(history), history))
                self._known.update(zip(missing, self._namer(missing), strict=True))
            self._missing, waiting = [], unsettled
        return [results[place] for place in places]
