import numpy as np
import pytest
import torch
import transformers
from PIL import Image

import deixis
from deixis.events.neural.encoder import ImageEncoder
from deixis.runtime.manifest import Source
from deixis.train import loop
from deixis.train.drills import make_drills
from deixis.train.plan import Course, Plan
from deixis.train.run import train

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA GPU")

DEV = make_drills(120, seed=1)


def course(size, epochs):
    return Course(Source("drills", "MIT"), [(d,) for d in make_drills(size)], epochs)


def test_large_takes_the_gpu_and_agrees_with_the_cpu():
    texts = [*(document.text for document in DEV), " ".join(d.text for d in DEV[:40]), ""]
    before = torch.cuda.memory_allocated()
    gpu = deixis.Resolver("large")
    assert torch.cuda.memory_allocated() > before + 10**8
    on_cpu = list(deixis.Resolver("large", device="cpu").pipe(texts))
    assert deixis.score(on_cpu, list(gpu.pipe(texts))).conll > 97


def test_a_run_resumes_and_learns(tmp_path):
    base = "sentence-transformers/all-MiniLM-L12-v2"
    plan = Plan(base, [course(800, 6)], DEV, layers=2, batches_per_step=2)

    def interrupt(report):
        raise KeyboardInterrupt

    with pytest.MonkeyPatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(loop, "_SECONDS_BETWEEN_CHECKPOINTS", 0)
        train(plan, tmp_path, interrupt, "cuda")
    reports = []
    assert train(plan, tmp_path, reports.append, "cuda")["dev_conll_f1"] > 70
    assert reports[0].step == 2


def test_link_append_trains_and_writes(tmp_path):
    sizes = {
        f"{side}_{part}": 2 for side in ("encoder", "decoder") for part in ("layers", "ffn_dim")
    }
    model = transformers.BartForConditionalGeneration(transformers.BartConfig(d_model=32, **sizes))
    model.save_pretrained(tmp_path / "random")
    tokenizer = transformers.AutoTokenizer.from_pretrained("FacebookAI/roberta-base")
    tokenizer.save_pretrained(tmp_path / "random")
    reports = []
    plan = Plan(str(tmp_path / "random"), [course(100, 2)], learning_rate=1e-2)
    train(plan, tmp_path / "trained", reports.append, "cuda")
    assert reports[-1].loss < reports[0].loss
    document = deixis.Resolver(tmp_path / "trained", device="cuda").resolve("Noor sold her van.")
    assert len(document.tokens) == 5


def test_pictures_are_embedded_as_on_the_cpu(tmp_path, monkeypatch):
    config = transformers.ViTConfig(hidden_size=48, num_hidden_layers=1, intermediate_size=32)
    transformers.ViTModel(config).save_pretrained(tmp_path)
    transformers.ViTImageProcessor().save_pretrained(tmp_path)
    Image.linear_gradient("L").convert("RGB").save(tmp_path / "ramp.png")
    pictures = [(str(tmp_path / "ramp.png"),)]
    on_gpu = ImageEncoder(str(tmp_path))(pictures)
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    assert np.allclose(on_gpu, ImageEncoder(str(tmp_path))(pictures), atol=0.1)
