"""Shows a recipe's graph on a terminal: each step, and under it what each event does."""

import os
from collections import defaultdict
from collections.abc import Iterable
from typing import Any

import typer

from deixis.api.recipes import Recipe
from deixis.cli.chains import printable
from deixis.core import Mention
from deixis.formats.recipes.flow import Event
from deixis.formats.recipes.scheme import COARSE


def words_for(mention: Mention) -> str:
    """A mention's paraphrase or text, on one line."""
    return " ".join((mention.paraphrase or mention.text).split())


def show_recipe(recipe: Recipe, *, coarse: bool) -> str:
    """An omitted argument is in brackets."""
    lines = [_style(recipe.id, bold=True)] if recipe.id else []
    by_step = defaultdict(list)
    for event in recipe.events:
        by_step[event.step].append(event)
    for number, step in enumerate(recipe.steps, 1):
        lines.append(_style(f"{number}. {' '.join(step.split())}", bold=True))
        lines += [f"   {_event(event, coarse)}" for event in by_step[number]]
    for link in () if recipe.events else recipe.coarse_links if coarse else recipe.links:
        ends = [_style(words_for(mention), fg="green") for mention in (link.source, link.target)]
        lines.append(f"   {' → '.join(ends)}  {_style(link.type, dim=True)}")
    if recipe.dish:
        lines.append(f"Dish: {_listed(map(words_for, recipe.contents()))}")
    if unused := recipe.unused():
        lines.append(f"Never used: {_listed(map(words_for, unused))}")
    return "\n".join([*lines, "\n"])


def show_answers(recipe: Recipe, answers: dict[str, Any]) -> str:
    """A line for each list, and for each event in a history."""
    lines = [_style(recipe.id, bold=True)] if recipe.id else []
    if "contents" in answers:
        lines.append(f"Contents: {_listed(answers['contents'])}")
    for event in answers.get("history", ()):
        verb = _style(event["event"], fg="cyan")
        lines.append(f"Step {event['step']}: {verb} → {_listed(event['results'])}")
    if answers.get("history") == []:
        lines.append("No step uses it.")
    if "unused" in answers:
        lines.append(f"Never used: {_listed(answers['unused'])}")
    return "\n".join(lines) + "\n"


def _event(event: Event, coarse: bool) -> str:
    verb = _style("not " * event.negated + event.name, fg="red" if event.negated else "cyan")
    if not event.relation:
        return verb
    inputs = (f"[{words_for(m)}]" if m.kind == "hidden" else words_for(m) for m in event.inputs)
    results = " | ".join(_style(words_for(result), fg="green") for result in event.results)
    relation = _style(COARSE[event.relation] if coarse else event.relation, dim=True)
    return f"{verb} {_style(' + '.join(inputs))} → {results}  {relation}"


def _listed(names: Iterable[str]) -> str:
    return _style(", ".join(names) or "nothing", fg="green")


def _style(text: str, **style: Any) -> str:
    text = printable(text)
    return typer.style(text, **style) if style and not os.environ.get("NO_COLOR") else text
