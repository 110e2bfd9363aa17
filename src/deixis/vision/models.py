"""The bundled heads, and the encoder whose states they read."""

from functools import cache

from deixis.linking.encoding import Encoding
from deixis.linking.lexicon import Lexicon
from deixis.linking.pipeline import Job, Pipeline
from deixis.runtime.heads import Heads
from deixis.runtime.loading import load_backend, load_tokenizer, model_folder
from deixis.runtime.manifest import Manifest

TASK, BASE = "vision", "small"


@cache
def default_heads() -> Heads:
    """The bundled heads, loaded once."""
    return Heads(TASK)


@cache
def base_pipeline() -> Pipeline:
    """The bundled encoder on one core, which is ample for a description or a few labels."""
    folder = model_folder(BASE)
    manifest = Manifest.load(folder)
    backend = load_backend(folder, manifest, None, 1)
    return Pipeline(manifest, Lexicon(load_tokenizer(folder)), backend, manifest.schemes[0])


def encode(pipeline: Pipeline, job: Job) -> Encoding:
    """Resolve with any model, and give the states of the one that the heads know."""
    (encoding,) = pipeline.encode([job])
    if pipeline.manifest == _base_manifest():
        return encoding
    (again,) = base_pipeline().encode([(encoding.document, [])])
    return Encoding(encoding.document, again.states)


@cache
def _base_manifest() -> Manifest:
    return Manifest.load(model_folder(BASE))
