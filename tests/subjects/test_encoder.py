import json
import shutil

import numpy as np
import pytest
import torch

from kp_transformers import UsageError, load_vocabulary
from kp_transformers.subjects.encoder import Encoder
from kp_transformers.subjects.encoder_settings import EncoderSettings


def with_files(model, folder, pooling, length=6, prompts=None):
    """A copy of the model with the files that Sentence Transformers saves."""
    shutil.copytree(model, folder, dirs_exist_ok=True)
    (folder / "1_Pooling").mkdir()
    files = {
        "modules.json": [{"path": "1_Pooling", "type": "sentence_transformers.models.Pooling"}],
        "1_Pooling/config.json": pooling,
        "sentence_bert_config.json": {"max_seq_length": length},
        "config_sentence_transformers.json": {"prompts": prompts},
    }
    for name, content in files.items():
        (folder / name).write_text(json.dumps(content))
    return str(folder)


@pytest.mark.parametrize(
    ("pooling", "pool"),
    [
        ({"pooling_mode_cls_token": True, "pooling_mode_mean_tokens": False}, lambda states: states[0]),
        ({"pooling_mode_mean_tokens": True}, lambda states: states.mean(0)),
        ({"pooling_mode": "max"}, lambda states: states.amax(0)),
        ({"pooling_mode": ["lasttoken"]}, lambda states: states[-1]),
        ({"pooling_mode": "weightedmean"}, lambda states: np.average(states, 0, np.arange(len(states)) + 1)),
    ],
)
def test_pooling_and_length_come_from_the_encoders_files(encoder, tmp_path, pooling, pool):
    loaded = Encoder(with_files(encoder, tmp_path, pooling))
    vectors = loaded.pooled(["a b c", "d e f g h i j"])  # the first is padded, and the second is cut
    for vector, text in zip(vectors, ["a b c", "d e f g"], strict=True):
        states = loaded.model(**loaded.tokenizer(text, return_tensors="pt")).last_hidden_state[0].detach()
        assert vector.tolist() == pytest.approx(pool(states).tolist(), abs=1e-5)


def test_a_texts_windows_are_its_own_whatever_it_is_encoded_with(encoder):
    loaded = Encoder(encoder)
    texts = ["a b c d e f", "a b c d e f g"]  # the first is padded
    together = loaded.texts_with_windows(texts)
    [alone] = loaded.texts_with_windows(texts[:1])
    assert len(alone.windows) == 3  # of eight tokens, with the two special ones
    assert torch.allclose(together[0].windows, alone.windows, atol=1e-5)
    assert torch.allclose(torch.stack([one.whole for one in together]), loaded.texts(texts), atol=1e-5)


def test_labels_and_texts_get_their_own_prefixes(encoder, tmp_path):
    prompts = {"query": "q ", "passage": "p "}
    loaded = Encoder(with_files(encoder, tmp_path, {"pooling_mode": "mean"}, prompts=prompts))
    asked = []
    loaded.phrases(["a"])
    loaded.pooled = lambda texts: asked.extend(texts) or torch.ones(len(texts), 16)
    loaded.labels(["law"])
    loaded.texts(["On law."])
    assert asked == ["q law", "p On law."]


def test_a_saved_vocabulary_keeps_its_encoders_settings(encoder, tmp_path):
    folder = with_files(encoder, tmp_path / "encoder", {"pooling_mode": "cls"}, prompts={"query": "q "})
    load_vocabulary(["Law"], encoder=folder).save(tmp_path / "saved")
    assert load_vocabulary(tmp_path / "saved").finder.encoder.settings == EncoderSettings("cls", 6, "q ", "")


def test_an_encoder_without_such_files_gives_the_mean_of_all_that_it_reads(encoder):
    assert Encoder(encoder).settings == EncoderSettings("mean", 512)


def test_several_kinds_of_pooling_are_refused(encoder, tmp_path):
    with pytest.raises(UsageError, match="2 kinds of pooling"):
        Encoder(with_files(encoder, tmp_path, {"pooling_mode": ["cls", "mean"]}))


def test_a_large_vocabulary_is_encoded_once(sentence_encoder, monkeypatch):
    encoder = Encoder(sentence_encoder)
    labels = [f"law {number}" for number in range(1000)]
    first = encoder.labels(labels)
    monkeypatch.setattr(encoder, "model", None)
    assert torch.equal(encoder.labels(labels), first)


@pytest.mark.parametrize("kept", [0, 50, -10])
def test_a_cut_cache_is_made_anew_and_in_private(kept, monkeypatch, sentence_encoder, tmp_path):
    monkeypatch.setattr("kp_transformers.subjects.encoder._WORTH_CACHING", 1)
    monkeypatch.setattr("kp_transformers.subjects.encoder.cached_assets_path", lambda *_: tmp_path)
    encoder = Encoder(str(sentence_encoder))
    vectors = encoder.labels(["tides", "dunes"])
    [cache] = tmp_path.iterdir()
    whole = cache.read_bytes()
    cache.write_bytes(whole[:kept])
    assert torch.equal(encoder.labels(["tides", "dunes"]), vectors)
    assert cache.read_bytes() == whole
    assert cache.stat().st_mode & 0o777 == 0o600
