"""Each folder here was saved by a release with that format version. Never save one again: add a new one."""

import json
import shutil
from pathlib import Path

import pytest

from kp_transformers import KeyphraseGenerationPipeline, train
from kp_transformers.loading import load_model
from kp_transformers.modeling.checkpoint.migrations import FORMAT_VERSION
from kp_transformers.training.state import State

HERE = Path(__file__).parent
pytestmark = pytest.mark.parametrize(
    "folder",
    [HERE / f"v{version}" / name for version in range(1, FORMAT_VERSION + 1) for name in ("corr-rnn", "self-attn")],
    ids=lambda folder: str(folder.relative_to(HERE)),
)


def record(folder):
    return json.loads((folder / "record.json").read_text())


def check_scores(model, text, expected, field="score"):
    found = KeyphraseGenerationPipeline(model, device="cpu")(
        text, top_k=100, diversity=0, search="single", min_confidence=0
    )
    assert expected
    scores = {phrase["keyphrase"]: phrase[field] for phrase in found}
    assert {phrase: scores[phrase] for phrase in expected} == pytest.approx(expected, rel=1e-3)


def test_a_checkpoint_gives_the_scores_that_it_gave(folder):
    saved = record(folder)
    check_scores(load_model(folder), saved["text"], saved["scores"])
    if "confidences" in saved:
        check_scores(load_model(folder), saved["text"], saved["confidences"], "confidence")
    else:
        assert {phrase["confidence"] for phrase in KeyphraseGenerationPipeline(load_model(folder))(saved["text"])} == {
            None
        }


@pytest.mark.slow
def test_a_training_state_goes_on_as_it_did(folder, tmp_path):
    saved, run = record(folder), shutil.copytree(folder, tmp_path / "run")
    train(saved["recipe"], folder.parent / "train.jsonl", folder.parent / "valid.jsonl", run, **saved["settings"])
    check_scores(State.load(run).model, saved["text"], saved["scores_after_resuming"])
