"""`deixis relate`, and regions on a terminal."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from deixis.cli import options
from deixis.cli.tables import AsJson, print_figures, print_json, print_table, wants_json
from deixis.core import Document, FormatError, InputError, Region

if TYPE_CHECKING:
    from deixis.vision.prepositions import Model, Triple

app = typer.Typer()


def _model(help: str, *names: str) -> Any:
    return typer.Option(*names, help=help, rich_help_panel="Model")


@app.command()
def relate(
    source: Annotated[
        Path | None, typer.Argument(help="Captions with boxes, whose own triples are wanted.")
    ] = None,
    boxes: Annotated[
        Path | None, typer.Option(help="A JSON or CSV file of boxes, to predict prepositions for.")
    ] = None,
    size: Annotated[
        tuple[int, int] | None, typer.Option(metavar="WIDTH HEIGHT", help="The picture's size.")
    ] = None,
    image: Annotated[Path | None, typer.Option(help="The picture that the boxes are in.")] = None,
    top: Annotated[int, typer.Option(min=1, help="How many prepositions to give.")] = 3,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="Write the captions with their links.")
    ] = None,
    report: Annotated[
        Path | None, typer.Option(help="Score the model on the triples, and plot into this folder.")
    ] = None,
    source_format: options.SourceFormat = None,
    as_json: AsJson = False,
    method: Annotated[
        Literal["default", "logistic", "crf"], _model("The last two are fitted to --train.")
    ] = "default",
    train: Annotated[Path | None, _model("Triples, or captions with boxes, to learn from.")] = None,
    words: Annotated[
        Literal["embedded", "one-hot", "none"], _model("How logistic reads labels.")
    ] = "embedded",
    geometry: Annotated[bool, _model("Whether logistic has the geometric features.")] = True,
    without: Annotated[
        Literal["trajector", "landmark"] | None, _model("A label that logistic lacks.")
    ] = None,
    pictures: Annotated[Path | None, _model("The triples' pictures; adds visual features.")] = None,
    balanced: Annotated[
        bool, _model("Count all prepositions alike, and report on a balanced sample.", "--balanced")
    ] = False,
    style: Annotated[str, _model("The corpus that the default model follows.")] = "any",
) -> None:
    """Predict the prepositions between boxes, or collect those that captions use."""
    from deixis import formats
    from deixis.api import vision
    from deixis.vision import prepositions
    from deixis.vision.triples import find_triples

    def model() -> Model:
        if method == "default":
            return prepositions.BundledModel(style, balanced=balanced)
        examples = vision.triples(train or "")
        crops = (
            prepositions.Crops(lambda name: _picture(name, image, pictures)) if pictures else None
        )
        if method == "crf":
            return prepositions.ChainCRF(examples, crops)
        chosen = None if words == "none" else words
        return prepositions.LogisticModel(
            examples,
            words=chosen,
            geometry=geometry,
            crops=crops,
            without=without,
            balanced=balanced,
        )

    if (source is None) == (boxes is None):
        raise InputError("give --boxes FILE to predict prepositions, or else a file of captions")
    if (method == "default") != (train is None) or (pictures and not train):
        raise InputError(
            "--train and --pictures go with --method logistic or crf, which need --train"
        )
    if boxes and (output or report):
        raise InputError("--output and --report go with a file of captions; redirect this output")
    if boxes and pictures and not image:
        raise InputError("visual features need the boxes' own picture; give --image")
    if boxes:
        relations = vision.relate(boxes, size=size, image=image, model=model(), top=top)
        _print_relations(relations, wants_json(as_json))
        return
    corpus = vision.with_triples(source or "", format=source_format)
    if not any(document.regions for document in corpus):
        raise FormatError("it has no captions with boxes; for boxes alone, use --boxes", source)
    triples = list(find_triples(corpus))
    if output:
        formats.write(corpus, output)
    if report:
        sample = prepositions.balanced_sample(triples) if balanced else triples
        _report(model(), sample, report, wants_json(as_json))
    elif not output:
        _print_triples(triples, wants_json(as_json))


def print_regions(document: Document) -> None:
    """Print the boxes of each grounded entity, and the spatial links."""
    from deixis.metrics.objects import shown_by

    rows = [
        (entity.name, ", ".join(map(_box, shown_by(entity.mentions[0]))))
        for entity in document.entities
        if entity.mentions and entity.mentions[0].regions
    ]
    print_table(["in the picture", "x0 y0 x1 y1"], rows or [("nothing", "")], figures=False)
    if links := [(k.source.entity.name, k.label, k.target.entity.name) for k in document.links]:
        print_table(["trajector", "preposition", "landmark"], links, figures=False)


def _box(region: Region) -> str:
    return " ".join(f"{corner:.0f}" for corner in region.box)


def _picture(name: str, image: Path | None, folder: Path) -> Path:
    """ViSen names a picture by its id alone."""
    if image and name == str(image):
        return image
    return folder / (name if Path(name).suffix else f"{name}.jpg")


def _print_relations(relations: list[Any], as_json: bool) -> None:
    if as_json:
        _print_lines(
            {
                "trajector": r.trajector,
                "landmark": r.landmark,
                "preposition": r.preposition,
                "probabilities": dict(r.prepositions),
            }
            for r in relations
        )
        return
    rows = (
        (
            f"{r.trajector.label or 'box'} #{r.trajector.id}",
            ", ".join(f"{name} {share:.2f}" for name, share in r.prepositions),
            f"{r.landmark.label or 'box'} #{r.landmark.id}",
        )
        for r in relations
    )
    print_table(["trajector", "prepositions", "landmark"], rows, figures=False)


def _print_triples(triples: list[Triple], as_json: bool) -> None:
    if as_json:
        _print_lines(triples)
    else:
        rows = ((t.trajector, t.preposition, t.landmark, t.image) for t in triples)
        print_table(["trajector", "preposition", "landmark", "picture"], rows, figures=False)


def _print_lines(values: Any) -> None:
    from deixis.formats.json_values import encode

    sys.stdout.writelines(encode(value) + "\n" for value in values)


def _report(model: Model, triples: list[Triple], folder: Path, as_json: bool) -> None:
    from deixis.formats.files import staged, writing
    from deixis.formats.json_values import encode
    from deixis.vision.prepositions import plots, report

    found = report(model, triples)
    with writing(folder):
        folder.parent.mkdir(parents=True, exist_ok=True)
    with staged(folder) as stage:
        (stage / "confusion.png").write_bytes(plots.confusion_plot(found))
        (stage / "boxes.png").write_bytes(plots.box_plot(triples))
        (stage / "report.json").write_text(encode(found.to_dict()), "utf-8")
    if as_json:
        print_json(found.to_dict())
        return
    print_figures("preposition", {name: {"mean_rank": rank} for name, rank in found.ranks.items()})
    print_figures(
        "",
        {
            "all": {
                "triples": found.triples,
                "accuracy": found.accuracy,
                "mean_rank": found.mean_rank,
            }
        },
    )
