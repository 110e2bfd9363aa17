"""The network that a run starts from: one of our models, or a hub encoder with new heads."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from msgspec.structs import replace
from tokenizers import Tokenizer
from transformers import AutoConfig, AutoTokenizer

from deixis.core import InputError, ModelError
from deixis.runtime.loading import BUNDLED, load_tokenizer, model_folder
from deixis.runtime.manifest import MANIFEST, Manifest
from deixis.runtime.neural.network import Network
from deixis.runtime.onnx_backend import RANKER, READER
from deixis.text.language import is_foreign
from deixis.train.plan import Plan
from deixis.train.quantisation import restore_weights

TRAINED = "trained"
_DEPTH = "num_hidden_layers"
_WINDOW = 256
_BERTS = ("bert", "roberta", "xlm-roberta")
# Encoders of many languages have more pieces than this.
_ONE_LANGUAGE_PIECES = 100_000
_STRAY_FOREIGN_SHARE = 0.05


def is_our_model(base: str) -> bool:
    """Whether a base is a Deixis model and not a bare encoder."""
    return base in BUNDLED or (Path(base) / MANIFEST).exists()


def starting_network(plan: Plan) -> tuple[Network, Tokenizer]:
    """The network to train, whose manifest lists the plan's corpora after those it knows."""
    network, tokenizer = _from_model(plan) if is_our_model(plan.base) else _from_encoder(plan)
    sources = (
        *network.manifest.sources,
        *(course.source for course in plan.courses),
        *plan.credits,
    )
    window = plan.window or network.manifest.window
    if window > network.manifest.encoder_config.get("max_position_embeddings", window):
        raise InputError(f"{plan.base} cannot read {window} pieces at once; give a smaller window")
    is_prunable = (
        is_our_model(plan.base) and network.manifest.encoder_config["model_type"] in _BERTS
    )
    if plan.share < 1 and (network.manifest.rank or not is_prunable):
        raise InputError(
            f"{plan.base} cannot be pruned; give small, or a model fully trained from a BERT or "
            "RoBERTa encoder"
        )
    foreign = [is_foreign(text[0].text) for course in plan.courses for text in course.texts]
    is_english = sum(foreign) <= _STRAY_FOREIGN_SHARE * len(foreign)
    network.manifest = replace(
        network.manifest,
        sources=tuple(dict.fromkeys(sources)),
        window=window,
        english_only=network.manifest.english_only and is_english,
    )
    return network, tokenizer


def _from_model(plan: Plan) -> tuple[Network, Tokenizer]:
    if plan.rank or plan.layers:
        raise InputError(f"{plan.base} has its shape already; rank and layers need a hub encoder")
    folder = model_folder(plan.base)
    manifest = Manifest.load(folder)
    if not set(plan.schemes) <= set(manifest.schemes):
        raise InputError(f"{plan.base} has only the schemes {', '.join(manifest.schemes)}; use one")
    if manifest.runtime == "torch":
        network = Network.load(folder)
    elif (folder / TRAINED).exists():
        network = Network.load(folder / TRAINED)
    else:
        network = Network(manifest, pretrained=False)
        restore_weights(network.reader, folder / READER)
        restore_weights(network.ranker, folder / RANKER)
    # The first scheme is a model's default, so the one being trained moves to the front.
    order = sorted(
        range(len(manifest.schemes)), key=lambda i: manifest.schemes[i] not in plan.schemes
    )
    for table in (network.reader.spans.scheme, network.ranker.scheme):
        table.weight.data = table.weight.data[order]
    schemes = tuple(manifest.schemes[i] for i in order)
    network.manifest = replace(
        manifest, runtime="torch", schemes=schemes, scores={}, calibration={}
    )
    return network, load_tokenizer(folder)


def _from_encoder(plan: Plan) -> tuple[Network, Tokenizer]:
    """Put new heads, for the labels in the plan's corpora, on a pretrained encoder."""
    try:
        config: dict[str, Any] = AutoConfig.from_pretrained(plan.base).to_dict()
        tokenizer = AutoTokenizer.from_pretrained(plan.base).backend_tokenizer
    except (OSError, ValueError) as error:
        raise ModelError(
            f"cannot fetch the encoder {plan.base}; give small, large, a model folder or the "
            "Hugging Face name of an encoder"
        ) from error
    config |= {key: plan.dropout for key in config if "dropout" in key}
    if plan.layers:
        depth = AutoConfig.for_model(**config).attribute_map.get(_DEPTH, _DEPTH)
        config[depth] = min(plan.layers, config[depth])
        if config.get("layer_types"):
            config["layer_types"] = config["layer_types"][: plan.layers]
    documents = [version for course in plan.courses for text in course.texts for version in text]
    manifest = Manifest(
        encoder=plan.base,
        encoder_config=config,
        rank=plan.rank,
        window=_WINDOW,
        schemes=plan.schemes,
        tags=_labels(token.tag for document in documents for token in document.tokens),
        types=_labels(e.type for document in documents for e in document.entity_records),
        english_only=tokenizer.get_vocab_size() < _ONE_LANGUAGE_PIECES,
    )
    return Network(manifest), tokenizer


def _labels(seen: Iterable[str | None]) -> tuple[str, ...]:
    """A head needs at least one class; the empty label stands for "not known"."""
    return tuple(sorted({label for label in seen if label})) or ("",)
