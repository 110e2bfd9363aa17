import json

import numpy as np
import pytest
from PIL import Image

import deixis
from deixis.api.events import load_model, picture_scorer
from deixis.events.difficulty import CATEGORIES, Thresholds, route
from deixis.events.linker import EventLinker
from deixis.events.linsem import MODELS, ridge


@pytest.fixture(scope="module")
def pictures(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pictures")
    Image.effect_mandelbrot((90, 60), (-2, -1, 1, 1), 40).save(folder / "a.png")
    Image.radial_gradient("L").save(folder / "b.jpg")
    return [folder / "a.png", folder / "b.jpg"]


def test_ridge_is_scikit_learns():
    from sklearn.linear_model import Ridge

    inputs, targets = np.split(np.random.default_rng(0).normal(size=(30, 9)), [5], axis=1)
    expected = Ridge(fit_intercept=False).fit(inputs, targets).coef_.T
    assert ridge(inputs, targets) == pytest.approx(expected, abs=1e-5)


def test_hard_pairs_go_to_their_models():
    categories = Thresholds(2.2, 1.8).categorise(np.array([3, 2, 1, 2]), np.array([1, 1, 0, 0]) > 0)
    assert tuple(CATEGORIES[number] for number in categories) == CATEGORIES
    assert route(categories, *np.outer([1, 2, 3], np.ones(4))).tolist() == [1, 2, 1, 3]


def test_pictures_are_ignored_by_default(texts, corpus):
    found = deixis.link_events(texts, images=["missing.jpg"] * 5)
    assert [d.entity_records for d in found] == [d.entity_records for d in corpus]


@pytest.mark.parametrize("mode", [*MODELS, "ensemble"])
def test_only_pairs_with_pictures_are_rescored(texts, pictures, resolver, mode):
    images = [(deixis.core.Image(0, str(path)),) for path in pictures] + [()]
    jobs = [(deixis.Document(t, images=i), None) for t, i in zip(texts, images, strict=False)]
    ((_, found),) = EventLinker(resolver.pipeline, load_model(None)).compare(jobs)
    changed = picture_scorer(load_model(None), mode)(found) != found.chances
    has_pictures = found.mentions.article[found.second] < 2
    assert changed[has_pictures].any() and not changed[~has_pictures].any()


@pytest.mark.parametrize("family", ["ViT", "Beit", "Swin", "CLIP"])
def test_each_family_of_encoder_embeds(family, pictures, tmp_path):
    import transformers

    from deixis.events.neural.encoder import ImageEncoder

    small = {"hidden_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2}
    vision = small | {"image_size": 32, "patch_size": 8, "intermediate_size": 16}
    options = {
        "Swin": {
            "image_size": 32,
            "embed_dim": 16,
            "depths": [1],
            "num_heads": [2],
            "window_size": 4,
        },
        "CLIP": {"vision_config": vision, "text_config": small},
    }
    config = getattr(transformers, f"{family}Config")(**options.get(family, vision))
    transformers.AutoModel.from_config(config).save_pretrained(tmp_path)
    settings = {"size": 32, "image_mean": [0.5] * 3, "image_std": [0.5] * 3}
    (tmp_path / "preprocessor_config.json").write_text(json.dumps(settings))
    a, b = map(str, pictures)
    rows = ImageEncoder(str(tmp_path))([(a,), (b,), (a, b)])
    assert rows.shape == (3, 16) and len(np.unique(rows, axis=0)) == 3


def tiny_pipeline(folder):
    """Stable Diffusion's architecture with a few thousand random weights."""
    import diffusers
    import transformers

    letters = [chr(code) + end for code in range(33, 127) for end in ("", "</w>")]
    vocabulary = {
        piece: i for i, piece in enumerate(["<|startoftext|>", "<|endoftext|>", *letters])
    }
    tokenizer = transformers.CLIPTokenizer(vocabulary, [], model_max_length=77)
    text = transformers.CLIPTextConfig(
        vocab_size=len(vocabulary), hidden_size=8, num_hidden_layers=1, num_attention_heads=2
    )
    unet = diffusers.UNet2DConditionModel(
        sample_size=8,
        block_out_channels=(8,),
        down_block_types=("CrossAttnDownBlock2D",),
        up_block_types=("CrossAttnUpBlock2D",),
        layers_per_block=1,
        norm_num_groups=2,
        cross_attention_dim=8,
        attention_head_dim=2,
    )
    vae = diffusers.AutoencoderKL(block_out_channels=(8,), norm_num_groups=2)
    scheduler = diffusers.DDIMScheduler(steps_offset=1, clip_sample=False)
    encoder = transformers.CLIPTextModel(text)
    diffusers.StableDiffusionPipeline(
        vae, encoder, tokenizer, unet, scheduler, None, None, requires_safety_checker=False
    ).save_pretrained(folder)


def test_a_mention_without_a_picture_gets_one_drawn_once(texts, pictures, tmp_path):
    tiny_pipeline(tmp_path / "pipeline")
    options = {
        "mentions": [[(t.index("41"), t.index("41") + 13)] for t in texts[:3]],
        "images": [pictures[0], None, None],
        "pictures": "fused",
        "generator": tmp_path / "pipeline",
        "steps": 2,
        "cache": tmp_path / "cache",
    }
    found = deixis.link_events(texts[:3], **options)
    assert [Image.open(path).size for path in (tmp_path / "cache").iterdir()] == [(8, 8)] * 2
    (tmp_path / "pipeline/model_index.json").unlink()
    assert deixis.link_events(texts[:3], **options) == found
    with pytest.raises(deixis.ModelError, match="cannot load"):
        deixis.link_events(texts[:3], **options | {"steps": 3})
