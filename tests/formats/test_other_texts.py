"""The part of a calibration that `--other-texts` adds, as format 3 saves it."""

import json

from kp_transformers.loading import load_model

from .test_formats import HERE, check_scores


def test_a_correction_gives_the_confidences_that_it_gave():
    saved, model = json.loads((HERE / "v3/other_texts.json").read_text()), load_model(HERE / "v3/self-attn")
    model.config.calibration["other_texts"] = saved["other_texts"]
    check_scores(model, saved["text"], saved["confidences"], "confidence")
