"""A checkpoint of each multilingual analyzer, saved by the release that brought it. Never save one again."""

import json
from pathlib import Path

import pytest

from kp_transformers.loading import load_model

from .test_formats import check_scores


@pytest.mark.filterwarnings("error:The installed stemmer")
@pytest.mark.parametrize("version", ["v3", "v4"])
def test_a_checkpoint_gives_the_scores_that_it_gave(version):
    folder = Path(__file__).parent / version / "multilingual"
    model = load_model(folder)
    for text, scores in json.loads((folder / "record.json").read_text("utf-8")).items():
        check_scores(model, text, scores)
