"""Times a picture with its text beside the transformers pipeline, and prepositions.

    python bench/vision.py [--threads 1] [--large]

The pipeline encodes the picture again for each phrase, so one plain pass of the same model over all
the phrases is timed too. Times are CPU seconds, with the models loaded unless the row is a command.
"""

import argparse
import json
import os
import subprocess
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import torch
from PIL import Image
from transformers import pipeline

import deixis
from deixis.vision.neural.owlvit import NAME

PICTURE = Path(__file__).parents[1] / "examples/laundry.png"
CAPTION = "A plant stands beside a washing machine."
DESCRIPTION = (
    "Four washers fill a small room. A round clock hangs on the wall above them, and a fern grows "
    "in a clay pot. Someone has left a bag on the floor."
)


def seconds(work: Callable[[], object]) -> float:
    """The CPU time of some work, and of any process that it waits for."""
    before = sum(os.times()[:4])
    work()
    return sum(os.times()[:4]) - before


def main() -> None:
    """Print two Markdown tables."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--large", action="store_true", help="Add a text near the limit.")
    arguments = parser.parse_args()
    torch.set_num_threads(arguments.threads)
    resolver = deixis.Resolver(threads=arguments.threads)
    peer = pipeline("zero-shot-object-detection", NAME, device="cpu")
    resolver.resolve("A clock.", image=PICTURE)
    peer(str(PICTURE), candidate_labels=["a clock"])

    @torch.inference_mode()
    def one_pass(path: Path, phrases: list[str]) -> None:
        pixels = peer.image_processor(Image.open(path).convert("RGB"), return_tensors="pt")
        peer.model(**pixels, **peer.tokenizer(phrases, padding=True, return_tensors="pt"))

    with TemporaryDirectory() as folder:
        photo = Path(folder, "photo.jpg")
        Image.open(PICTURE).convert("RGB").resize((4000, 3000)).save(photo)
        print("| Picture | Phrases | Deixis | Pipeline | Ratio | One plain pass | Ratio |")
        print("|---|---:|---:|---:|---:|---:|---:|")
        for name, path, text in (
            ("720 × 540", PICTURE, "A plant."),
            ("720 × 540", PICTURE, DESCRIPTION),
            ("4,000 × 3,000", photo, CAPTION),
        ):
            phrases = [m.text for m in resolver.resolve(text).mentions if m.kind != "pronoun"]
            ours = seconds(partial(resolver.resolve, text, image=path))
            stock = seconds(partial(peer, str(path), candidate_labels=phrases))
            plain = seconds(partial(one_pass, path, phrases))
            figures = (
                f"{ours:.2f} | {stock:.2f} | {stock / ours:.1f} | {plain:.2f} | {plain / ours:.1f}"
            )
            print(f"| {name} | {len(phrases)} | {figures} |")

        random = Random(0)
        corners = [(random.randrange(900), random.randrange(900)) for _ in range(100)]
        labels = random.choices(["cup", "table", "dog", "man", "lamp", "sofa"], k=100)
        boxes = [
            {"label": w, "box": (x, y, x + 90, y + 60)}
            for w, (x, y) in zip(labels, corners, strict=True)
        ]
        Path(folder, "boxes.json").write_text(json.dumps(boxes[:2]))
        deixis.relate(boxes[:2])
        command = partial(run, "resolve", "--threads", arguments.threads, "--image", PICTURE, "-t")
        rows = {
            "`deixis resolve --image`, from a cold start": partial(command, DESCRIPTION),
            "`relate`, 2 boxes": partial(deixis.relate, boxes[:2]),
            "`relate`, 100 boxes (9,900 pairs)": partial(deixis.relate, boxes),
            "`deixis relate`, 2 boxes, from a cold start": partial(
                run, "relate", "--boxes", Path(folder, "boxes.json")
            ),
        }
        if arguments.large:
            long = " ".join([DESCRIPTION] * 50)
            rows["A picture with 1,500 words"] = partial(resolver.resolve, long, image=PICTURE)
        print("\n| Work | Seconds |\n|---|---:|")
        for name, work in rows.items():
            print(f"| {name} | {seconds(work):.2f} |")


def run(*arguments: object) -> None:
    """Run the command."""
    subprocess.run(
        [sys.executable, "-m", "deixis", *map(str, arguments)], check=True, capture_output=True
    )


if __name__ == "__main__":
    main()
