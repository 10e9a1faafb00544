"""The core alone, and the error for each extra that is missing."""

import json
import sys
import tomllib

import pytest

import kp_transformers
from kp_transformers.extras import MODULES
from kp_transformers.modeling.text import languages, segmenters

from .processes import python
from .tiny import ROOT, TRAIN

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
OPTIONAL = sorted({module for modules in MODULES.values() for module in modules} | {"mecab_ko"})
WITHOUT_EXTRAS = f"""
import sys
sys.modules.update(dict.fromkeys({OPTIONAL}))

from kp_transformers import *
from kp_transformers.cli import calibrate, evaluate, explain, push
from kp_transformers.cli.main import main

assert main(["train", "fine-tune", "--from", sys.argv[1], "--train", sys.argv[2], "--output", sys.argv[3],
             "--set", "max_steps=2"]) == 0
assert main(["generate", "examples/papers.csv", "--model", sys.argv[3], "--min-confidence", "0", "--top-k", "2"]) == 0
"""


def test_the_core_is_light_and_each_extra_is_declared():
    assert len(PROJECT["dependencies"]) <= 22
    assert set(MODULES) <= set(PROJECT["optional-dependencies"])


@pytest.mark.slow
def test_the_core_has_its_commands_and_trains_and_tags_a_table(tiny_folder, tmp_path):
    output = python("-c", WITHOUT_EXTRAS, tiny_folder, TRAIN, tmp_path / "run")
    assert {len(json.loads(line)["keyphrases"]) for line in output.splitlines()} == {2}


@pytest.mark.parametrize(
    ("missing", "extra", "command"),
    [
        ("rispy", "files", ["generate", "examples/papers.csv", "examples/library.ris"]),
        ("rispy", "files", ["generate", "examples", "--skip-bad-rows"]),
        ("rdflib", "subjects", ["generate", "examples/papers.csv", "--vocabulary", "examples/thesaurus.ttl"]),
        ("plotly", "survey", ["survey", "examples/papers.csv"]),
    ],
)
def test_a_command_names_a_missing_extra_before_it_starts(cli, monkeypatch, tmp_path, missing, extra, command):
    monkeypatch.chdir(ROOT)
    monkeypatch.setitem(sys.modules, missing, None)
    status, _, messages = cli(*command, "--model", "no such model", "--output", tmp_path / "out.jsonl")
    assert status == 1
    assert f'pip install ".[{extra}]"' in messages
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("name", "missing", "extra"),
    [
        ("survey", "networkx", "survey"),
        ("load_vocabulary", "scipy", "subjects"),
        ("KeyphraseMetric", "evaluate", "metric"),
        ("KeyphraseVectorizer", "sklearn", "sklearn"),
    ],
)
def test_a_public_name_names_its_missing_extra(monkeypatch, name, missing, extra):
    monkeypatch.setitem(sys.modules, missing, None)
    with pytest.raises(ImportError, match=f'needs the extra "{extra}"'):
        getattr(kp_transformers, name)


def test_korean_names_its_extra(monkeypatch, default):
    monkeypatch.setitem(sys.modules, "mecab_ko", None)
    monkeypatch.setattr(segmenters, "_korean_tagger", segmenters._korean_tagger.__wrapped__)
    with pytest.raises(kp_transformers.UsageError, match='Korean needs the extra "korean"'):
        default("이 연구는 하천의 수질 오염을 측정하는 새로운 방법을 제안한다.")


def test_an_english_checkpoint_tags_beside_an_old_detector(monkeypatch, tag):
    """py3langid 0.3 loads its model by another method."""
    monkeypatch.setattr("py3langid.langid.LanguageIdentifier", object)
    monkeypatch.setattr(languages, "_detector", languages._detector.__wrapped__)
    assert tag("Zebrafish café microbiota, Ljubljana aquaculture genomics", min_confidence=0)
