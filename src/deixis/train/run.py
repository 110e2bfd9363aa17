"""A whole run: from a plan to a model folder."""

import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import torch
from msgspec.structs import replace
from safetensors import SafetensorError
from tokenizers import Tokenizer

from deixis.api.resolver import Resolver
from deixis.core import FormatError, InputError
from deixis.formats.files import writing
from deixis.linking.lexicon import Lexicon
from deixis.metrics.calibration import calibration_error
from deixis.runtime.loading import TOKENIZER
from deixis.runtime.manifest import MANIFEST, Manifest
from deixis.runtime.neural.network import Network, choose_device
from deixis.train.calibration import fit_calibration
from deixis.train.export import export
from deixis.train.fitting import fit
from deixis.train.link_append import is_seq2seq, train_seq2seq
from deixis.train.loop import CHECKPOINT, Report
from deixis.train.plan import Plan
from deixis.train.pruning import PRUNED
from deixis.train.start import TRAINED, starting_network
from deixis.train.validation import dev_score, predict

_RANGE_TEXTS = 60
_RANGE_CHARACTERS = 2500


def train(
    plan: Plan, folder: Path, report: Callable[[Report], None], device: str | None = None
) -> dict[str, float]:
    """Train, or go on training, leave a model in `folder`, and return its scores on `plan.dev`.

    A fully trained encoder is exported to int8, with its float weights in `folder / TRAINED`.
    """
    if (folder / TOKENIZER).exists() and not (folder / CHECKPOINT).exists():
        raise InputError(f"{folder} already holds a model; choose another output folder")
    torch.manual_seed(plan.seed)
    chosen = choose_device(device)
    start = None if is_seq2seq(plan.base) else starting_network(plan)
    with writing(folder), _storing_weights(folder):
        folder.mkdir(parents=True, exist_ok=True)
        if start:
            fit(*start, plan, folder, chosen, report)
            scores = save_model(*start, plan, folder).scores
        else:
            scores = train_seq2seq(plan, folder, report, chosen)
        (folder / CHECKPOINT).unlink()
        shutil.rmtree(folder / PRUNED, ignore_errors=True)
    return scores


@contextmanager
def _storing_weights(folder: Path) -> Iterator[None]:
    try:
        yield
    except SafetensorError as error:
        remedy = f"check the free space, or remove {CHECKPOINT} if it is damaged"
        raise FormatError(f"{error}; {remedy}", folder) from error


def save_model(network: Network, tokenizer: Tokenizer, plan: Plan, folder: Path) -> Manifest:
    """Export, calibrate and score. The manifest goes in last, so it marks a whole model."""
    with TemporaryDirectory(dir=folder, prefix=".") as name:
        staged = Path(name)
        tokenizer.save(str(staged / TOKENIZER), pretty=False)
        if network.manifest.rank:
            network.save(staged)
        else:
            (staged / TRAINED).mkdir()
            shutil.copy(staged / TOKENIZER, staged / TRAINED)
            network.save(staged / TRAINED)
            texts = [text[0].text[:_RANGE_CHARACTERS] for step in plan.steps() for text in step[:2]]
            sample = Random(plan.seed).sample(texts, min(len(texts), _RANGE_TEXTS))
            export(network, Lexicon(tokenizer), sample, staged)
        manifest = _calibrate(staged, plan) if plan.dev else Manifest.load(staged)
        shutil.rmtree(folder / TRAINED, ignore_errors=True)
        for path in sorted(staged.iterdir(), key=lambda path: path.name == MANIFEST):
            path.replace(folder / path.name)
    return manifest


def _calibrate(folder: Path, plan: Plan) -> Manifest:
    scheme = plan.dev[0].scheme
    response = predict(Resolver(folder, scheme=scheme).pipe, plan.dev)
    manifest = replace(Manifest.load(folder), calibration=fit_calibration(plan.dev, response))
    manifest.save(folder)
    response = predict(Resolver(folder, scheme=scheme).pipe, plan.dev)
    scores = {
        "dev_conll_f1": round(dev_score(plan.dev, response), 2),
        "dev_calibration_error": round(calibration_error(plan.dev, response), 4),
    }
    manifest = replace(manifest, scores=scores)
    manifest.save(folder)
    return manifest
