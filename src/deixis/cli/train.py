"""`deixis train`."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from deixis.cli.options import Device
from deixis.cli.progress import track
from deixis.cli.tables import print_json
from deixis.core import InputError, MissingExtraError

if TYPE_CHECKING:
    from deixis.train.loop import Report

_SECONDS_BETWEEN_LOG_LINES = 60
_OWN = "Your own corpus"
_RECIPE = "Rebuilding a bundled model"


def train(
    output: Annotated[Path, typer.Option("--output", "-o", help="The folder for the model.")],
    corpus: Annotated[
        list[str] | None, typer.Argument(help="Labelled files or folders, in any readable format.")
    ] = None,
    dev: Annotated[
        str | None,
        typer.Option(help="Labelled files to score and calibrate on.", rich_help_panel=_OWN),
    ] = None,
    base: Annotated[
        str,
        typer.Option(
            help="small, large, a model's folder, a Hugging Face encoder, or a "
            "sequence-to-sequence model for Link-Append.",
            rich_help_panel=_OWN,
        ),
    ] = "small",
    scheme: Annotated[
        str,
        typer.Option(
            help="The nearest convention: ontonotes, gum or litbank.", rich_help_panel=_OWN
        ),
    ] = "ontonotes",
    epochs: Annotated[float, typer.Option(min=0.01, rich_help_panel=_OWN)] = 10,
    learning_rate: Annotated[
        float | None, typer.Option(min=0, help="The encoder's.", rich_help_panel=_OWN)
    ] = None,
    rank: Annotated[
        int,
        typer.Option(
            min=0, help="Train low-rank weights on a Hugging Face encoder.", rich_help_panel=_OWN
        ),
    ] = 0,
    layers: Annotated[
        int | None,
        typer.Option(min=1, help="Keep only a Hugging Face encoder's first layers."),
    ] = None,
    prune: Annotated[
        float,
        typer.Option(min=0.1, max=1, help="Keep this share of a trained model's encoder."),
    ] = 1,
    window: Annotated[
        int | None,
        typer.Option(min=64, help="How many word pieces the model reads at once."),
    ] = None,
    recipe: Annotated[
        Literal["small", "large", "dialogue", "events", "recipes", "vision"] | None,
        typer.Option(rich_help_panel=_RECIPE),
    ] = None,
    data: Annotated[
        Path | None, typer.Option(help="The folder of corpora.", rich_help_panel=_RECIPE)
    ] = None,
    nltk_data: Annotated[
        Path | None, typer.Option(help="Unlabelled text for small.", rich_help_panel=_RECIPE)
    ] = None,
    teacher: Annotated[
        str, typer.Option(help="The model that labels it.", rich_help_panel=_RECIPE)
    ] = "large",
    device: Device = None,
) -> None:
    """Fit or fine-tune a model. Repeat the command to resume an interrupted run."""
    from dataclasses import replace

    from deixis.formats import iter_documents
    from deixis.runtime.loading import BUNDLED

    try:
        from deixis.train import bundled, recipes, run
        from deixis.train.distillation import Teacher
        from deixis.train.own_corpus import plan_for
    except ModuleNotFoundError as error:
        raise MissingExtraError("train") from error

    if recipe == "recipes" and corpus:
        documents = (document for path in corpus for document in iter_documents(path))
        print_json({"model": str(output), **recipes.fit(documents, output).scores})
        return
    if recipe and recipe not in BUNDLED and data and not corpus:
        manifest = import_module(f"deixis.train.{recipe}").rebuild(data, output)
        print_json({"model": str(output), **manifest.scores})
        return
    if corpus and not recipe:
        plan = plan_for(corpus, dev, base, scheme, epochs, learning_rate, rank)
    elif recipe == "large" and data and not corpus:
        plan = bundled.large(data)
    elif recipe == "small" and data and nltk_data and not corpus:
        labeller = Teacher(teacher, output / "teacher-labels", partial(track, "Labelling"))
        plan = bundled.small(data, nltk_data, labeller)
        plan = replace(plan, base=base, seed=1) if prune < 1 else plan
    else:
        raise InputError(
            "name a corpus, or else give --recipe with --data (and --nltk-data for small)"
        )
    with _reporting() as report:
        plan = replace(plan, layers=layers, share=prune, window=window or plan.window)
        print_json({"model": str(output), **run.train(plan, output, report, device)})


@contextmanager
def _reporting() -> Iterator[Callable[[Report], None]]:
    """A bar on a terminal; in a log file, a line a minute."""
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    on_terminal = sys.stderr.isatty()
    with Progress(*columns, console=Console(stderr=True), disable=not on_terminal) as bar:
        task = bar.add_task("Training", total=None)
        logged = 0.0

        def report(state: Report) -> None:
            nonlocal logged
            bar.update(task, completed=state.step, total=state.steps)
            is_due = not on_terminal and time.monotonic() - logged > _SECONDS_BETWEEN_LOG_LINES
            if is_due or state.dev is not None:
                dev = "" if state.dev is None else f", dev CoNLL F1 {state.dev:.1f}"
                bar.console.out(f"step {state.step}/{state.steps}: loss {state.loss:.3f}{dev}")
                logged = time.monotonic()

        yield report
