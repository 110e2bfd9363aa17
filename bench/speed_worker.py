"""Runs one system on one workload for `speed.py`, in that system's own environment."""

import json
import resource
import statistics
import sys
import time
from collections.abc import Callable
from pathlib import Path

Run = Callable[[list[str]], object]


def load_deixis(model: str) -> Run:
    """Deixis with its default settings."""
    import deixis

    resolver = deixis.Resolver(model)
    return lambda texts: [document.chains for document in resolver.pipe(texts)]


def load_fastcoref(folder: str) -> Run:
    """F-coref with its default settings, less the spaCy model and the progress bars."""
    import datasets
    import spacy
    from fastcoref import FCoref

    datasets.disable_progress_bar()
    model = FCoref(folder, device="cpu", nlp=spacy.blank("en"), enable_progress_bar=False)
    return lambda texts: [result.get_clusters() for result in model.predict(texts)]


def make_fastcoref_weights(folder: str) -> None:
    """Random weights in F-coref's shape: six RoBERTa layers and its heads, 90.5M parameters."""
    from fastcoref.coref_models.modeling_fcoref import FCorefModel
    from transformers import AutoConfig, AutoTokenizer

    config = AutoConfig.from_pretrained("FacebookAI/roberta-base", num_hidden_layers=6)
    config.coref_head = {
        "ffnn_size": 1024,
        "max_segment_len": 512,
        "max_span_length": 30,
        "top_lambda": 0.25,
        "dropout_prob": 0.3,
    }
    FCorefModel(config).save_pretrained(folder)
    AutoTokenizer.from_pretrained("FacebookAI/roberta-base").save_pretrained(folder)


def seconds(run: Run, texts: list[str]) -> float:
    """The wall-clock time of one call."""
    start = time.perf_counter()
    run(texts)
    return time.perf_counter() - start


def main(system: str, model: str, inputs: str, workload: str) -> None:
    """Print the workload's figures as one line of JSON."""
    if workload == "make-weights":
        return make_fastcoref_weights(model)
    texts = json.loads(Path(inputs).read_text())
    run = load_deixis(model) if system == "deixis" else load_fastcoref(model)
    if workload == "cold":
        run(texts["one sentence"][:1])
        return None
    run(texts["warm-up"])
    if workload == "one sentence":
        latency = statistics.median(seconds(run, [text]) for text in texts[workload])
        return print(json.dumps({"one sentence, ms": 1000 * latency}))
    speed = sum(len(text.split()) for text in texts[workload]) / seconds(run, texts[workload])
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    return print(json.dumps({f"{workload}, words/s": speed, f"{workload}, peak MB": peak}))


if __name__ == "__main__":
    main(*sys.argv[1:])
