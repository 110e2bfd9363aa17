import re

import numpy as np
import pytest
import torch
from sklearn.ensemble import GradientBoostingClassifier
from torch import nn

import deixis
from deixis.runtime.heads import Heads, HeadsManifest
from deixis.train.heads import fit_head, save_classifier, save_head

FEATURES = np.random.default_rng(0).normal(size=(400, 20)).astype(np.float32)
LABELS = (FEATURES[:, 0] * FEATURES[:, 1] > 0).astype(np.int64)


class Classifier(nn.Module):
    def __init__(self):
        super().__init__()
        self.layers = nn.Sequential(nn.Linear(20, 64), nn.ReLU(), nn.Linear(64, 2))

    def forward(self, features):
        return self.layers(features)


def test_exported_heads_agree_with_the_trained_ones(tmp_path):
    torch.manual_seed(0)
    features, labels = torch.from_numpy(FEATURES), torch.from_numpy(LABELS)
    network = fit_head(
        Classifier(),
        list(zip(features.split(100), labels.split(100), strict=True)),
        lambda module, batch: nn.functional.cross_entropy(module(batch[0]), batch[1]),
        epochs=60,
        rate=1e-2,
    )
    trees = GradientBoostingClassifier(n_estimators=10, random_state=0).fit(FEATURES, LABELS)
    save_head(network, {"features": features[:3]}, {"features": 1}, tmp_path / "network.onnx")
    save_classifier(trees, tmp_path / "trees.onnx")
    HeadsManifest(task="toy").save(tmp_path)

    heads = Heads("toy", tmp_path)
    (logits,) = heads.run("network", features=FEATURES)
    assert (logits.argmax(1) == LABELS).mean() > 0.9
    assert np.allclose(logits, network(features).detach(), atol=0.05)
    assert np.allclose(heads.probabilities("trees", FEATURES), trees.predict_proba(FEATURES), 1e-3)
    with pytest.raises(deixis.ModelError, match="is a model for toy"):
        Heads("events", tmp_path)


def test_heads_for_other_features_are_refused(tmp_path):
    HeadsManifest(task="events").save(tmp_path)
    Heads("events", tmp_path)
    path = tmp_path / "manifest.json"
    path.write_text(re.sub(r'"revision": \d+', '"revision": 1', path.read_text()))
    with pytest.raises(deixis.ModelError, match="train it again"):
        Heads("events", tmp_path)
