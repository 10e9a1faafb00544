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

pytestmark = pytest.mark.slow

PUSH = """
import runpy, sys
import kp_transformers
from kp_transformers.cli.main import main
from transformers import AutoModel, AutoTokenizer, pipeline

rnn, attention, example = sys.argv[1:]
assert main(["push", rnn, "team/command"]) == 0
assert main(["push", rnn, "team/command", "--private"]) == 0
assert main(["push", rnn, "team/public-command", "--public"]) == 0
model = AutoModel.from_pretrained(attention)
model.push_to_hub("team/public-model", private=False)
for push in (
    lambda repo: model.push_to_hub(repo, private=True),
    lambda repo: pipeline("keyphrase-generation", model=model).push_to_hub(repo, private=True),
    lambda repo: model.save_pretrained(f"{attention}-refused", push_to_hub=True, repo_id=repo, private=True),
):
    try:
        push("team/open")
        sys.exit("A public repository was not refused.")
    except OSError as error:
        assert "team/open exists and is public" in str(error)
AutoModel.from_pretrained(attention).push_to_hub("team/model")
AutoTokenizer.from_pretrained(attention).push_to_hub("team/model")
pipeline("keyphrase-generation", model=rnn).push_to_hub("team/pipeline")
AutoModel.from_pretrained(attention).save_pretrained(f"{attention}-saved", push_to_hub=True, repo_id="team/saved")
AutoTokenizer.from_pretrained(rnn).push_to_hub("team/pipeline-later")
assert main(["push", rnn, "team/pipeline-later", "--license", "mit"]) == 0
for _ in range(2):
    assert main(["push", rnn, "team/owned-command"]) == 0
    AutoModel.from_pretrained(attention).push_to_hub("team/owned-model", tags=["given"])
assert main(["push", rnn, "no such/repository id"]) == 1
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
    tag = pipeline("keyphrase-generation", model=repo, min_confidence=0, **options)
    phrases = tag(sys.argv[2], top_k=3, num_beams=3, diversity=0)
    found[repo] = [tokenizer.batch_decode(ids, skip_special_tokens=True), [phrase["keyphrase"] for phrase in phrases]]
for options in (options, options | {"local_files_only": True}):
    assert pipeline("keyphrase-generation" if "local_files_only" in options else None, repo, **options)("web crawler")
print(json.dumps(found))
"""
OWNERS_CARD = "---\nlicense: cc-by-4.0\ntags:\n- marine-biology\n---\n\n# Whales\n\nPlease cite our paper.\n"
REFUSED = """
import contextlib, os, sys
from kp_transformers.cli.main import main

with contextlib.redirect_stderr(sys.stdout):
    assert main(["push", sys.argv[1], "team/other"]) == 1
    assert main(["push", sys.argv[1], "team/open", "--private"]) == 1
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
    (runs / "self-attn-saved").mkdir()
    (runs / "self-attn-saved/README.md").write_text("private")
    with Hub() as hub:
        for repo in ("team/owned-command", "team/owned-model", "team/open"):
            hub.files[repo] = {"README.md": OWNERS_CARD.encode()}
            hub.private[repo] = False
        arguments = [runs / "corr-rnn", runs / "self-attn", ROOT / "examples/push_to_hub.py"]
        python("-c", LOOPBACK_ONLY + PUSH, *arguments, env=hub.environment(runs / "home"))
        yield hub
        hub.shutdown()


@pytest.mark.parametrize("repo", ["team/command", "team/model", "team/pipeline", "team/example", "team/saved"])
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
    assert hub.private[repo]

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
            KeyphraseGenerationPipeline(load_model(runs / recipe))(
                text, top_k=3, num_beams=3, diversity=0, min_confidence=0
            )
        )
        assert found[repo] == [expected, expected]


@pytest.mark.parametrize("repo", ["team/public-command", "team/public-model"])
def test_a_repository_is_public_on_request(hub, repo):
    assert "model.safetensors" in hub.files[repo]
    assert not hub.private[repo]


def test_a_private_push_leaves_a_public_repository_alone(hub):
    assert hub.files["team/open"] == {"README.md": OWNERS_CARD.encode()}


def test_a_push_that_fails_names_the_cause(hub, runs, tmp_path):
    out = python("-c", LOOPBACK_ONLY + REFUSED, runs / "corr-rnn", env=hub.environment(tmp_path, token="hf_wrong"))
    assert "refused the push to team/other (403: You may not write here)" in out
    assert "team/open exists and is public" in out
    assert "no Hugging Face token" in out


@pytest.mark.parametrize("repo", ["team/owned-command", "team/owned-model"])
def test_a_push_keeps_what_is_on_the_hubs_card(hub, repo):
    card = ModelCard(hub.files[repo]["README.md"].decode())
    assert card.data.license == "cc-by-4.0"
    assert {"marine-biology", "keyphrase-generation"} <= set(card.data.tags)
    assert ("given" in card.data.tags) == (repo == "team/owned-model")
    assert card.text.count("# Whales\n\nPlease cite our paper.") == card.text.count("## Usage") == 1


def test_a_push_takes_a_licence_and_drops_a_blank_template(hub):
    card = ModelCard(hub.files["team/pipeline-later"]["README.md"].decode())
    assert card.data.license == "mit"
    assert "More Information Needed" not in card.text


def test_saving_with_a_push_keeps_the_folders_readme(hub, runs):
    assert (runs / "self-attn-saved/README.md").read_text() == "private"
    assert b"private" not in hub.files["team/saved"]["README.md"]
