"""Which words `attend_to_content` passes over is part of format 3."""

import json

from kp_transformers.loading import load_model

from .test_formats import HERE, check_scores


def test_the_setting_gives_the_scores_that_it_gave():
    saved = json.loads((HERE / "v3/attend_to_content.json").read_text())
    check_scores(load_model(HERE / "v3/self-attn", attend_to_content=True), saved["text"], saved["scores"])
