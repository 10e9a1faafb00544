import pytest
import torch

from kp_transformers.subjects.encoder import Encoder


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
