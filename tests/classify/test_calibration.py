import json
import shutil
import string
from types import SimpleNamespace

import numpy as np
import pytest

from detofu._classify.glyphs.classifier import FOLDER, Recogniser
from detofu._decide.glyphs.tuning import FITTED
from tests.classify.test_recogniser import drawings, shapes

calibration = pytest.importorskip("training.calibration")


def test_the_median_glyph_gets_the_same_likelihood_whatever_the_network_gave(tmp_path):
    folder = shutil.copytree(FOLDER, tmp_path / "model")
    labels = json.loads((folder / "labels.json").read_bytes())
    (folder / "labels.json").write_text(json.dumps(labels | {"odd_level": 0}))
    sample = calibration.Drawings(
        *drawings("serif", string.ascii_letters), shapes(string.ascii_letters)
    )

    calibration.fit_thresholds(folder, sample)

    model = Recogniser(folder)
    firsts = [each.likelihoods[0] for each in model.look(sample.pictures, sample.geometry)]
    assert np.median(firsts) == pytest.approx(10, abs=0.01)
    assert model.thresholds.vague == pytest.approx(min(firsts), abs=0.1)
    assert model.thresholds.clear == pytest.approx(sorted(firsts)[1], abs=0.1)


def test_a_weight_moves_to_the_least_loss_and_the_others_stay(tmp_path, monkeypatch):
    def losses(_, candidates):
        return [1 + np.log(each.context / (2 * FITTED.context)) ** 2 for each in candidates]

    monkeypatch.setattr(calibration, "held_out", SimpleNamespace(samples=lambda *_: []))
    monkeypatch.setattr(calibration, "log_losses", losses)
    calibration.fit_weights(tmp_path, FITTED, tmp_path / "weights.json")

    fitted = json.loads((tmp_path / "weights.json").read_bytes())
    assert fitted["context"] == pytest.approx(2 * FITTED.context, rel=0.15)
    assert fitted | {"context": FITTED.context} == vars(FITTED)
