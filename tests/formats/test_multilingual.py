"""A checkpoint of the analyzer multilingual-1, saved by the release that brought it. Never save it again."""

import json
from pathlib import Path

import pytest

from kp_transformers.loading import load_model

from .test_formats import check_scores

FOLDER = Path(__file__).parent / "v3/multilingual"


@pytest.mark.filterwarnings("error:The installed stemmer")
def test_a_checkpoint_gives_the_scores_that_it_gave():
    model = load_model(FOLDER)
    for text, scores in json.loads((FOLDER / "record.json").read_text("utf-8")).items():
        check_scores(model, text, scores)
