"""A calibration that tells kinds of text apart is part of format 4."""

import json

from kp_transformers.loading import load_model

from .test_formats import HERE, check_scores


def test_the_calibration_gives_the_confidences_that_it_gave():
    saved = json.loads((HERE / "v4/kinds.json").read_text())
    model = load_model(HERE / "v4/self-attn", calibration=saved["calibration"])
    assert "by_kind" in model.config.calibration["present"]
    check_scores(model, saved["text"], saved["confidences"], "confidence")
