"""Runs a Hugging Face sequence-to-sequence checkpoint."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any, Self

import torch
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer
from transformers.utils import logging

from deixis.core import ModelError
from deixis.runtime.interface import LINK_APPEND_PIECES
from deixis.runtime.neural.network import choose_device, fastest_dtype

_CACHED_WORDS = 100_000
_PIECES_PER_BATCH = 16384


class Seq2Seq:
    """A model and its tokenizer. `limit` is the most pieces in an input."""

    def __init__(self, model: Any, tokenizer: Any) -> None:
        self.model, self.tokenizer = model, tokenizer
        positions = getattr(model.config, "max_position_embeddings", LINK_APPEND_PIECES)
        self.limit: int = getattr(model.config, "deixis_window", min(positions, LINK_APPEND_PIECES))
        self.scheme: str = getattr(model.config, "deixis_scheme", "ontonotes")
        self._size = lru_cache(_CACHED_WORDS)(lambda word: len(tokenizer.tokenize(f" {word}")))

    @classmethod
    def fetch(cls, name: str, **options: Any) -> Self:
        """Load a folder or a hub name, with options for `from_pretrained`."""
        logging.set_verbosity_error()
        logging.disable_progress_bar()
        try:
            model = AutoModelForSeq2SeqLM.from_pretrained(name, **options)
            # A user's "</s>" is text, not a control token.
            return cls(model, AutoTokenizer.from_pretrained(name, split_special_tokens=True))
        except (OSError, ValueError) as error:
            raise ModelError(
                f"there is no sequence-to-sequence checkpoint {name!r}; give small, large, a "
                "model's folder, or the Hugging Face name of a Link-Append checkpoint"
            ) from error

    @classmethod
    def load(cls, name: str, device: str | None, threads: int | None) -> Self:
        """Load a checkpoint for inference, by default on a GPU where there is one."""
        chosen = choose_device(device)
        if threads:
            torch.set_num_threads(threads)
        loaded = cls.fetch(name, dtype=fastest_dtype(chosen))
        loaded.model.to(chosen)
        return loaded

    def size(self, word: str) -> int:
        return self._size(word)

    def encode(self, texts: Sequence[str]) -> Any:
        """Pad texts into tensors on the model's device."""
        return self.tokenizer(list(texts), padding=True, return_tensors="pt").to(self.model.device)

    def write(self, prompts: Sequence[str], most: int) -> list[str]:
        """Answer each prompt greedily, in at most `most` pieces."""
        answers: list[str] = []
        step = max(1, _PIECES_PER_BATCH // self.limit)
        for start in range(0, len(prompts), step):
            pieces = self.model.generate(
                **self.encode(prompts[start : start + step]),
                max_new_tokens=min(most, self.limit),
                do_sample=False,
                num_beams=1,
                no_repeat_ngram_size=0,
                min_length=0,
            )
            # Tidying would glue each full stop to its word, and the actions name words.
            answers += self.tokenizer.batch_decode(
                pieces, skip_special_tokens=True, clean_up_tokenization_spaces=False
            )
        return answers
