"""The sentence encoder from which the word vectors and the senses are distilled."""

from collections.abc import Iterator, Sequence
from itertools import groupby

import torch
from transformers import AutoModel, AutoTokenizer

from deixis.runtime.interface import Floats, Ints
from deixis.runtime.neural.network import fastest_dtype

TEACHER = "sentence-transformers/paraphrase-mpnet-base-v2"
_BATCH_PIECES = 1024


class Teacher:
    """Reads short texts, each by itself."""

    def __init__(self) -> None:
        self.tokenizer = AutoTokenizer.from_pretrained(TEACHER)
        dtype = fastest_dtype(torch.device("cpu"))
        self._model = AutoModel.from_pretrained(TEACHER, dtype=dtype).eval()
        self.width: int = self._model.config.hidden_size

    def read(self, texts: Sequence[str]) -> Iterator[tuple[int, Floats, Ints]]:
        """Yield each text's index, and the state and span of each of its pieces, shortest first."""
        encoded = self.tokenizer(list(texts), return_offsets_mapping=True, truncation=True)
        pieces, spans = encoded["input_ids"], encoded["offset_mapping"]
        by_length = sorted(range(len(texts)), key=lambda row: len(pieces[row]))
        for length, group in groupby(by_length, lambda row: len(pieces[row])):
            rows, size = list(group), max(_BATCH_PIECES // length, 1)
            for start in range(0, len(rows), size):
                batch = rows[start : start + size]
                with torch.inference_mode():
                    output = self._model(torch.tensor([pieces[row] for row in batch]))
                for row, states in zip(batch, output.last_hidden_state.float(), strict=True):
                    yield row, states.numpy(), torch.tensor(spans[row]).numpy()
