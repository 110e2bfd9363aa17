"""`deixis score`: metrics, intervals, a paired test and error analysis."""

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

import typer

from deixis.cli.tables import (
    AsJson,
    print_figures,
    print_json,
    print_signature,
    print_table,
    wants_json,
)

_SETTINGS = "Settings (by default, those of the official scorer for the key's format)"
_PAIRED_SAMPLES = 1000


def _setting(help: str, *names: str) -> Any:
    return typer.Option(*names, help=help, rich_help_panel=_SETTINGS, show_default=False)


def score(
    key: Annotated[Path, typer.Argument(help="The right answers: a file or a folder.")],
    response: Annotated[Path, typer.Argument(help="The answers to score.")],
    against: Annotated[
        Path | None, typer.Option(help="A baseline response, for a paired test.")
    ] = None,
    bootstrap: Annotated[
        int, typer.Option(min=0, help="Give 95% intervals from this many samples, such as 1000.")
    ] = 0,
    seed: Annotated[int, typer.Option(min=0, help="The seed for sampling.")] = 0,
    errors: Annotated[
        bool, typer.Option("--errors", help="Add error analysis and agreement.")
    ] = False,
    objects: Annotated[
        bool,
        typer.Option(
            "--objects", help="Score against the key's object-based chains (same box) too."
        ),
    ] = False,
    examples: Annotated[
        int, typer.Option(min=0, help="Errors of each kind to show in tables. JSON has all.")
    ] = 5,
    format: Annotated[
        str | None, typer.Option(help="The files' format, where it cannot be detected.")
    ] = None,
    as_json: AsJson = False,
    reference: Annotated[
        str | None, _setting("The scorer to follow: conll, corefud or ua.")
    ] = None,
    singletons: Annotated[bool | None, _setting("Score entities with one mention.")] = None,
    match: Annotated[str | None, _setting("Match mentions: exact, head, partial or min.")] = None,
    zeros: Annotated[str | None, _setting("Match zeros: position, dependency or drop.")] = None,
    split_antecedents: Annotated[bool | None, _setting("Score the members of plurals.")] = None,
    cross_document: Annotated[
        bool, _setting("Pool the documents, joining entities by identity.", "--cross-document")
    ] = False,
) -> None:
    """Score a response against a key."""
    from deixis.api import scoring
    from deixis.metrics import analyse_comparison, inconsistencies

    options: dict[str, Any] = {
        "format": format,
        "reference": reference,
        "singletons": singletons,
        "match": match,
        "zeros": zeros,
        "split_antecedents": split_antecedents,
        "cross_document": cross_document,
    }
    documents = scoring.annotated_documents(key, format)
    answers = scoring.annotated_documents(response, format)
    comparison = scoring.compare(documents, answers, **options)
    scores = comparison.scores()
    result = scores.to_dict(bootstrap, seed)
    if against:
        baseline = scoring.score(documents, against, **options)
        test = baseline.paired_test(scores, bootstrap or _PAIRED_SAMPLES, seed)
        result["paired_test"] = test.to_dict()
    if errors:
        result["errors"] = analyse_comparison(comparison).to_dict()
    if objects:
        # The derived documents come from no file, whose format would choose the defaults.
        settings = asdict(scores.settings)
        by_object = scoring.score(scoring.object_based(documents), answers, **settings)
        result["object_based"] = by_object.to_dict(bootstrap, seed)
        result["inconsistencies"] = [case.to_dict() for case in inconsistencies(documents)]
    if wants_json(as_json):
        print_json(result)
        return
    print_scores("text-based" if objects else "metric", result)
    if objects:
        print_scores("object-based", result["object_based"])
        print_inconsistencies(result["inconsistencies"], examples)
    if against:
        _print_paired_test(result["paired_test"])
    if errors:
        _print_errors(result["errors"], examples)
    print_signature(result.get("paired_test", result)["signature"])


def print_scores(title: str, result: dict[str, Any]) -> None:
    """Print the metrics in what `Scores.to_dict` returns."""
    from deixis.metrics import METRICS

    rows = {name: dict(result[name]) for name in METRICS} | {"conll": {"f1": result["conll"]}}
    for name, interval in result.get("intervals", {}).items():
        rows[name]["interval"] = interval
    print_figures(title, rows)


def print_inconsistencies(cases: Sequence[dict[str, Any]], examples: int) -> None:
    """Print how often text-based and object-based chains differ in each way, with examples."""
    for kind in dict.fromkeys(case["kind"] for case in cases):
        some = [case for case in cases if case["kind"] == kind]
        rows = (
            (f"{case['document']} @{case['groups'][0][0]['start']}", _groups(case["groups"]))
            for case in some[:examples]
        )
        print_table([f"{kind}: {len(some):,}", ""], rows, figures=False)


def _print_paired_test(test: dict[str, Any]) -> None:
    rows = {
        name: {
            "baseline": row["first"],
            "response": row["second"],
            "gain": row["difference"],
            "interval": row["interval"],
            "p": f"{row['p_value']:.3g}",
        }
        for name, row in test.items()
        if name != "signature"
    }
    print_figures("paired test", rows)


def _print_errors(errors: dict[str, Any], examples: int) -> None:
    for name in ("mentions_by_kind", "links_by_kind", "links_by_distance"):
        print_figures(name.replace("_", " "), errors[name])
    print_figures("agreement", {name: {"": value} for name, value in errors["agreement"].items()})
    listings = {
        "missed mentions": [(case, case["text"]) for case in errors["missed"]],
        "spurious mentions": [(case, case["text"]) for case in errors["spurious"]],
        "near misses": [
            (case["key"], f"{case['key']['text']} → {case['response']['text']}")
            for case in errors["near_misses"]
        ],
        "split entities": [(case[0][0], _groups(case)) for case in errors["split"]],
        "merged entities": [(case[0][0], _groups(case)) for case in errors["merged"]],
    }
    for title, cases in listings.items():
        rows = ((f"{at['document']} @{at['start']}", words) for at, words in cases[:examples])
        print_table([f"{title}: {len(cases):,}", ""], rows, figures=False)


def _groups(groups: Sequence[Sequence[dict[str, Any]]]) -> str:
    """Each group as its first mention and the number of others."""
    return " | ".join(g[0]["text"] + (f" (+{len(g) - 1})" if len(g) > 1 else "") for g in groups)
