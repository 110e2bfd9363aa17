"""Fine-tunes a sequence-to-sequence model to write Link-Append actions."""

from collections.abc import Callable
from math import ceil
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import Any

import torch
from torch import Tensor
from transformers import AutoConfig

from deixis.api.resolver import Resolver
from deixis.core import InputError
from deixis.linking.link_append.lessons import lessons
from deixis.linking.link_append.state import State
from deixis.runtime.loading import CHECKPOINT_CONFIG
from deixis.runtime.neural.seq2seq import Seq2Seq
from deixis.train.loop import CHECKPOINT, Checkpoint, Report, descend
from deixis.train.plan import Plan
from deixis.train.start import is_our_model
from deixis.train.validation import dev_score, predict

_SENTENCES_PER_STEP = 8
# Batches are drawn from this many sentences sorted by length, so that little is padding.
_SORTED_TOGETHER = 4 * _SENTENCES_PER_STEP
_WINDOW = 512
_IGNORED = -100


def is_seq2seq(base: str) -> bool:
    """Whether a base has a decoder. One that cannot be fetched is left for the encoder's error."""
    try:
        return not is_our_model(base) and bool(AutoConfig.from_pretrained(base).is_encoder_decoder)
    except OSError, ValueError:
        return False


def train_seq2seq(
    plan: Plan, folder: Path, report: Callable[[Report], None], device: torch.device
) -> dict[str, float]:
    """Train, or go on training, and leave a Hugging Face checkpoint. Return its dev score."""
    if plan.rank or plan.layers:
        raise InputError(f"{plan.base} is trained whole; rank and layers need an encoder")
    writer = Seq2Seq.fetch(plan.base, dtype=torch.float32, attn_implementation="eager")
    model = writer.model.to(device)
    writer.limit = plan.window or _WINDOW
    model.config.update({"deixis_window": writer.limit, "deixis_scheme": plan.schemes[0]})
    # The word tables are half of a small model, and the actions need no new words.
    for table in (model.get_input_embeddings(), model.get_output_embeddings()):
        table.requires_grad_(False)
    batches = _batches(plan, writer)

    def loss_at(replica: Any, step: int) -> Tensor:
        prompts, answers = map(writer.encode, zip(*batches[step], strict=True))
        labels = answers["input_ids"].masked_fill(answers["attention_mask"] == 0, _IGNORED)
        # Dropout halves the speed of training on a CPU.
        loss: Tensor = replica.eval()(**prompts, labels=labels, use_cache=False).loss
        return loss

    checkpoint = Checkpoint(folder / CHECKPOINT, plan.fingerprint())
    for state, _ in descend(
        model,
        loss_at,
        len(batches),
        lambda _: plan.learning_rate,
        device=device,
        checkpoint=checkpoint,
    ):
        report(state)
    with TemporaryDirectory(dir=folder, prefix=".") as staged:
        model.save_pretrained(staged)
        writer.tokenizer.save_pretrained(staged)
        for path in sorted(Path(staged).iterdir(), key=lambda p: p.name == CHECKPOINT_CONFIG):
            path.replace(folder / path.name)
    if not plan.dev:
        return {}
    return {"dev_conll_f1": round(dev_score(plan.dev, predict(Resolver(folder).pipe, plan.dev)), 2)}


def _batches(plan: Plan, writer: Seq2Seq) -> list[list[tuple[str, str]]]:
    random = Random(plan.seed)
    drawn: list[tuple[str, str]] = []
    for course in plan.courses:
        pairs = [
            p for text in course.texts for p in lessons(text[0], State(writer.size, writer.limit))
        ]
        passes = [
            pair for _ in range(ceil(course.epochs)) for pair in random.sample(pairs, len(pairs))
        ]
        drawn += passes[: ceil(course.epochs * len(pairs))]
    random.shuffle(drawn)
    batches = []
    for start in range(0, len(drawn), _SORTED_TOGETHER):
        some = sorted(drawn[start : start + _SORTED_TOGETHER], key=lambda pair: len(pair[1]))
        batches += [
            some[i : i + _SENTENCES_PER_STEP] for i in range(0, len(some), _SENTENCES_PER_STEP)
        ]
    return random.sample(batches, len(batches))
