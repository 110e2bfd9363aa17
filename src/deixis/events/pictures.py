"""Rescores pairs of mentions with their pictures. A pair that lacks one keeps its text's score."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from deixis.events.article import Article, Phrase
from deixis.events.difficulty import Thresholds, route, similarity
from deixis.events.linsem import LinSem
from deixis.events.model import Comparison, EventModel
from deixis.runtime.interface import Floats, Ints

Mode = Literal["ignore", "image-to-text", "text-to-image", "fused", "ensemble"]
# Gives a row for each item: the paths of one picture, or of two to be set side by side.
Embed = Callable[[Sequence[tuple[str, ...]]], Floats]
# Gives the path of a picture for a prompt.
Generate = Callable[[str], str]

_PROMPT_WORDS = 25


def embed_pairs(
    found: Comparison, embed: Embed, generate: Generate | None = None
) -> tuple[Ints, Floats]:
    """The pairs that have pictures, each with the embeddings of both, of one and of the other."""
    paired = {*found.first.tolist(), *found.second.tolist()}
    places = [(a, t) for a, some in zip(found.articles, found.triggers, strict=True) for t in some]
    paths = {i: _picture(a, t, generate) for i, (a, t) in enumerate(places) if i in paired}
    items: dict[tuple[str, ...], int] = {}
    rows, chosen = [], []
    for row, (first, second) in enumerate(zip(found.first, found.second, strict=True)):
        if (a := paths[first]) and (b := paths[second]):
            rows.append(row)
            chosen.append([items.setdefault(item, len(items)) for item in ((a, b), (a,), (b,))])
    if not rows:
        return np.zeros(0, np.int64), np.zeros((0, 3, 0), np.float32)
    return np.array(rows), embed(list(items))[np.array(chosen)]


def _picture(article: Article, trigger: Phrase, generate: Generate | None) -> str | None:
    if article.document.images:
        return article.document.images[0].source
    if generate is None:
        return None
    tokens, text = article.document.tokens, article.document.text
    sentence = np.flatnonzero(article.sentences == article.sentences[trigger.head])
    near = sentence[abs(sentence - trigger.head) <= _PROMPT_WORDS]
    context = text[tokens[near[0]].start : tokens[near[-1]].end]
    return generate(f"A news photograph, {text[slice(*trigger.span)]}: {context}")


@dataclass(frozen=True)
class PictureScorer:
    """A `Rescore` that runs one of the multimodal models."""

    model: EventModel
    mode: Mode
    embed: Embed
    generate: Generate | None = None

    def __call__(self, found: Comparison) -> Floats:
        rows, embeddings = embed_pairs(found, self.embed, self.generate)
        chances = found.chances.copy()
        if found.mentions and len(rows):
            answers = self.answers(found, rows, embeddings)
            if self.mode == "ensemble":
                similarities = similarity(found.mentions, found.first[rows], found.second[rows])
                answers["ensemble"] = self.ensemble(similarities, answers)
            chances[rows] = answers[self.mode]
        return chances

    def answers(self, found: Comparison, rows: Ints, embeddings: Floats) -> dict[str, Floats]:
        """The chances of some pairs by the text model and by each Lin-Sem model."""
        answers = self._maps.chances(found.inputs.texts(rows), embeddings, self.model.score)
        return {"text": found.chances[rows], **answers}

    def ensemble(
        self, similarities: Floats, answers: dict[str, Floats], corefer: np.ndarray | None = None
    ) -> Floats:
        """Hand the hard pairs to the picture models.

        The text model's decision stands in for the label. A benchmark may give the true one as
        `corefer`, for an upper bound.
        """
        settings = self.model.settings
        guess = answers["text"] >= settings["threshold"] if corefer is None else corefer
        categories = Thresholds(*settings["difficulty"]).categorise(similarities, guess)
        return route(categories, answers["text"], *(answers[n] for n in settings["routes"]))

    @cached_property
    def _maps(self) -> LinSem:
        return LinSem.load(self.model.heads.folder)
