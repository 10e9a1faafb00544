"""The real client, in fresh processes, against a stand-in Hub."""

import json

import pytest
from huggingface_hub import ModelCard

from kp_transformers import KeyphraseGenerationPipeline, train
from kp_transformers.loading import load_model

from ..processes import python
from ..tiny import DOCUMENTS, ROOT, TRAIN, VALID, texts
from ..training.test_training import RUNS
from .stand_in import LOOPBACK_ONLY, Hub

PUSH = """
import runpy, sys
import kp_transformers
from kp_transformers.cli.main import main
from transformers import AutoModel, AutoTokenizer, pipeline

rnn, attention, example = sys.argv[1:]
assert main(["push", rnn, "team/command", "--private"]) == 0
AutoModel.from_pretrained(attention).push_to_hub("team/model")
AutoTokenizer.from_pretrained(attention).push_to_hub("team/model")
pipeline("keyphrase-generation", model=rnn).push_to_hub("team/pipeline")
sys.argv = [example, attention, "team/example"]
runpy.run_path(example, run_name="__main__")
"""
LOAD = """
import json, sys
remote = sys.argv[1] == "remote"
if remote:
    # As if these were not installed.
    sys.modules.update(dict.fromkeys(["kp_transformers", "datasets", "evaluate", "accelerate", "nltk"]))
else:
    import kp_transformers
from transformers import AutoModel, AutoTokenizer, pipeline

options, found = {"trust_remote_code": True} if remote else {}, {}
for repo in ("team/command", "team/model", "team/pipeline"):
    model, tokenizer = AutoModel.from_pretrained(repo, **options), AutoTokenizer.from_pretrained(repo, **options)
    assert type(model).__module__.startswith("transformers_modules" if remote else "kp_transformers")
    ids = model.generate(**tokenizer([sys.argv[2]], return_tensors="pt"), num_return_sequences=3, num_beams=3)
    phrases = pipeline("keyphrase-generation", model=repo, **options)(sys.argv[2], top_k=3, num_beams=3, diversity=0)
    found[repo] = [tokenizer.batch_decode(ids, skip_special_tokens=True), [phrase["keyphrase"] for phrase in phrases]]
print(json.dumps(found))
"""
REFUSED = """
import contextlib, os, sys
from kp_transformers.cli.main import main

with contextlib.redirect_stderr(sys.stdout):
    assert main(["push", sys.argv[1], "team/other"]) == 1
    assert main(["push", sys.argv[1], "team/model", "--private"]) == 1
    del os.environ["HF_TOKEN"]
    assert main(["push", sys.argv[1], "team/other"]) == 1
"""


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("runs")
    for recipe, settings in RUNS.items():
        train(recipe, TRAIN, VALID, folder / recipe, credit="Sample documents, free to use.", **settings)
    (folder / "corr-rnn/notes.txt").write_text("private")
    return folder


@pytest.fixture(scope="module")
def hub(runs):
    with Hub() as hub:
        arguments = [runs / "corr-rnn", runs / "self-attn", ROOT / "examples/push_to_hub.py"]
        python("-c", LOOPBACK_ONLY + PUSH, *arguments, env=hub.environment(runs / "home"))
        yield hub
        hub.shutdown()


@pytest.mark.parametrize("repo", ["team/command", "team/model", "team/pipeline", "team/example"])
def test_a_repository_is_whole_and_holds_nothing_local(hub, runs, repo):
    files = hub.files[repo]
    expected = {
        "README.md",
        "config.json",
        "generation_config.json",
        "model.safetensors",
        "tokenizer.json",
        "tokenizer_config.json",
    }
    assert {name for name in files if not name.endswith(".py")} == expected
    assert "pipeline.py" in files
    assert not [
        name for name, data in files.items() for path in (runs, ROOT / "kp_transformers") if str(path).encode() in data
    ]
    assert hub.private[repo] == (repo in ("team/command", "team/example"))

    card = ModelCard(files["README.md"].decode())
    assert card.data.library_name == "transformers"
    assert card.data.eval_results[0].metric_type == "loss"
    for part in (
        f'model="{repo}"',
        "snowballstemmer",
        "with seed 0 for ",
        "Sample documents, free to use.",
        "## Limits",
    ):
        assert part in card.text


@pytest.mark.parametrize("way", ["installed", "remote"])
def test_a_pushed_checkpoint_loads(hub, runs, way, tmp_path):
    text = DOCUMENTS[0]["abstract"]
    found = json.loads(python("-c", LOOPBACK_ONLY + LOAD, way, text, env=hub.environment(tmp_path), stdin=""))
    for repo, recipe in (("team/command", "corr-rnn"), ("team/model", "self-attn"), ("team/pipeline", "corr-rnn")):
        expected = texts(
            KeyphraseGenerationPipeline(load_model(runs / recipe))(text, top_k=3, num_beams=3, diversity=0)
        )
        assert found[repo] == [expected, expected]


def test_a_push_that_fails_names_the_cause(hub, runs, tmp_path):
    out = python("-c", LOOPBACK_ONLY + REFUSED, runs / "corr-rnn", env=hub.environment(tmp_path, token="hf_wrong"))
    assert "refused the push to team/other (403: You may not write here)" in out
    assert "team/model exists and is public" in out
    assert "no Hugging Face token" in out
