"""A checkpoint of format 2, with the generation config that the shipped ones had."""

import json
import shutil

from kp_transformers.loading import load_model

from .test_formats import HERE, check_scores, record


def test_it_opens_and_is_saved_without_them(tmp_path):
    folder = shutil.copytree(HERE / "v2/self-attn", tmp_path / "old")
    shutil.copy(HERE / "v2/generation_config_with_deleted_settings.json", folder / "generation_config.json")
    model = load_model(folder)
    check_scores(model, record(folder)["text"], record(folder)["scores"])
    model.save_pretrained(tmp_path / "new")
    saved = json.loads((tmp_path / "new/generation_config.json").read_text())
    assert saved["search"] == "single"
    assert not {"min_evidence", "term_prior"} & set(saved)
    assert load_model(tmp_path / "new").config.analyzer == "english-1"
