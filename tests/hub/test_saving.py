"""What saving does to a folder, and what loading refuses."""

import copy
import json
import re
import shutil
from pathlib import Path

import pytest
import safetensors.torch
import torch
from huggingface_hub import ModelCard
from transformers import AutoConfig, AutoModel

from kp_transformers import UsageError, checkpoint, train
from kp_transformers.hub.record import record_results
from kp_transformers.loading import load_model
from kp_transformers.modeling.checkpoint.card import BEGIN, END, build_card

from ..processes import python
from ..tiny import DOCUMENTS, ROOT, SMALL_RNN, TRAIN, VALID, prepare

SAVE_AGAIN = """
import sys
sys.modules["kp_transformers"] = None
from transformers import AutoModel, pipeline

source, copy = sys.argv[1:]
AutoModel.from_pretrained(source, trust_remote_code=True).save_pretrained(copy)
print(pipeline(model=copy, trust_remote_code=True)("pruning", kind="present")[0]["keyphrase"])
"""


@pytest.fixture(params=["save_pretrained", "train"])
def save(request, fitted):
    if request.param == "train":
        return lambda folder: train("rnn-paper", TRAIN, VALID, folder, **SMALL_RNN, max_steps=1)
    return fitted("RNN").save_pretrained


def contents(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir()}


@pytest.mark.parametrize("name", ["pipeline.py", "builder_inputs.py", "config.json"])
def test_a_users_own_file_is_never_replaced(save, tmp_path, name):
    (tmp_path / name).write_text('{"mine": 1}')
    with pytest.raises(UsageError, match=f"would replace your {name}"):
        save(tmp_path)
    assert contents(tmp_path) == {name: b'{"mine": 1}'}


def test_a_users_other_files_stay_and_the_weights_are_as_readable_as_they(save, tmp_path):
    own = {"README.md": b"# Caf\xe9 project\r\n", "features.py": b"mine = 1\n"}
    for name, data in own.items():
        (tmp_path / name).write_bytes(data)
    save(tmp_path)
    assert own.items() <= contents(tmp_path).items()
    assert len({file.stat().st_mode for file in tmp_path.iterdir()}) == 1


def test_a_checkpoint_replaces_an_earlier_one_and_its_code(fitted, tmp_path):
    fitted("RNN").save_pretrained(tmp_path)
    (tmp_path / "pipeline.py").write_text("# of an earlier release")
    fitted("SelfAttnKP").save_pretrained(tmp_path)
    assert "class KeyphraseGenerationPipeline" in (tmp_path / "pipeline.py").read_text()
    assert "corr-rnn" not in ModelCard.load(tmp_path / "README.md").data.tags


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize("has_marks", [True, False], ids=["current", "of an earlier release"])
def test_what_a_user_adds_to_a_card_is_kept(tiny_folder, tmp_path, line_end, has_marks):
    folder = shutil.copytree(tiny_folder, tmp_path / "model")
    text = (folder / "README.md").read_text().replace("---\n", "---\nlicense: mit\n", 1) + "\n## Citation\n\nOurs.\n"
    if not has_marks:
        text = text.replace(BEGIN, "").replace(END, "")
    (folder / "README.md").write_text(text, newline=line_end)
    record_results(folder, {"whales": {"repeats": 0.5}}, "a protocol", {})
    recorded = (folder / "README.md").read_text()
    load_model(folder).save_pretrained(folder)
    card = ModelCard.load(folder / "README.md")
    assert (card.data.license, str(card)) == ("mit", recorded)
    assert card.text.endswith(f"{END}\n\n## Citation\n\nOurs.\n")
    assert card.text.count("## Results") == card.text.count("| whales | 0.500 |") == 1


def test_a_run_stores_half_precision_and_no_local_path(tiny_folder, tmp_path):
    model = train("fine-tune", TRAIN, VALID, tmp_path, start_from=tiny_folder, max_steps=1)
    stored = safetensors.torch.load_file(tmp_path / "model.safetensors")
    assert (stored["word_vectors.weight"].dtype, model.dtype) == (torch.float16, torch.float32)
    assert model.config.card["start_from"] == Path(tiny_folder).name


def test_a_licence_and_a_credit_outlast_resuming(tmp_path):
    train("rnn-paper", TRAIN, VALID, tmp_path, **SMALL_RNN, max_steps=1, license="mit", credit="By us.")
    assert train("rnn-paper", TRAIN, VALID, tmp_path, max_steps=2).config.card["steps"] == 2
    card = ModelCard.load(tmp_path / "README.md")
    assert card.data.license == "mit"
    assert "By us." in card.text


def test_any_file_name_gives_a_data_set_that_the_hub_takes(tiny_folder, tmp_path):
    folder = shutil.copytree(tiny_folder, tmp_path / "model")
    names = ["savedrecs (1)", "savedrecs [1]", "鯨", "données", "/home/a/test.csv", "/home/b/test.csv"]
    record_results(folder, {name: {"repeats": 0.5} for name in names}, "a protocol", {})
    results = ModelCard.load(folder / "README.md").data.eval_results
    assert len({result.dataset_type for result in results}) == len(names)
    assert all(re.fullmatch(r"[\w.-]+", result.dataset_type, re.ASCII) for result in results)
    assert "home" not in (folder / "config.json").read_text()


def test_a_card_loses_its_results_once_the_weights_are_trained():
    model = load_model("corr-rnn")
    loss = model(prepared=prepare(model, DOCUMENTS[:1])).loss
    assert build_card(model.config, "model").data.eval_results
    loss.backward()
    card = build_card(model.config, "model")
    assert not card.data.eval_results
    assert "It was then trained further" in card.text


def test_a_card_explains_confidence_only_where_there_is_one():
    config = AutoConfig.from_pretrained(checkpoint())
    for calibration in (None, {"bias": 0.0}):
        vars(config)["calibration"] = calibration
        assert ("`confidence`" in build_card(config, "model").text) == bool(calibration)


@pytest.mark.parametrize("damage", [lambda file: file.unlink(), lambda file: file.write_text(file.read_text()[:-5])])
def test_a_damaged_generation_config_is_refused(tiny_folder, tmp_path, damage):
    damage(shutil.copytree(tiny_folder, tmp_path / "model") / "generation_config.json")
    with pytest.raises(OSError, match="generation_config.json is missing or cannot be read"):
        AutoModel.from_pretrained(tmp_path / "model")


def test_a_subclass_saves_as_its_base(fitted, tmp_path):
    model = copy.deepcopy(fitted("RNN"))
    model.__class__ = type("Mine", (type(model),), {"__module__": __name__})
    model.save_pretrained(tmp_path)
    entry = json.loads((tmp_path / "config.json").read_text())["auto_map"]["AutoModel"]
    assert entry == "modeling_corr_rnn.CorrRNNForKeyphraseGeneration"


@pytest.mark.slow
def test_a_model_from_remote_code_saves_a_whole_copy(tiny_folder, tmp_path):
    assert python("-c", SAVE_AGAIN, tiny_folder, tmp_path / "copy", env={"HF_HOME": str(tmp_path)}) == "pruning\n"


@pytest.mark.slow
def test_a_clone_without_symbolic_links_works(tmp_path):
    for name in ("kp_transformers", "modeling"):
        shutil.copytree(ROOT / name, tmp_path / name, ignore=shutil.ignore_patterns("modeling", "checkpoints"))
    (tmp_path / "kp_transformers/modeling").write_text("../modeling")
    script = "import kp_transformers; print(kp_transformers.modeling.pipeline.__file__)"
    assert python("-c", script, cwd=tmp_path, env={"PYTHONPATH": ""}).strip() == str(tmp_path / "modeling/pipeline.py")
