"""The manual's snippets. `python` and `bash` blocks run, a page at a time; `sh` blocks need outside data or tools."""

import dataclasses
import re
import shlex
import shutil
import subprocess
import sys

import pytest
from transformers import AutoConfig

import kp_transformers
from kp_transformers.cli.arguments import build_parser
from kp_transformers.loading import SHIPPED
from kp_transformers.modeling.checkpoint.card import build_card
from kp_transformers.modeling.settings import DecodingSettings
from kp_transformers.subjects.encoder import ENGLISH_ENCODER
from kp_transformers.training.recipes import RECIPES, Recipe

from .hub.stand_in import LOOPBACK_ONLY, Hub
from .processes import python
from .tiny import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, *languages):
    found = re.findall(r"^```(\w+)\n(.*?)^```", page.read_text("utf-8"), re.MULTILINE | re.DOTALL)
    return [(language, code) for language, code in found if language in languages]


def commands(code):
    """The arguments of each `kp-transformers` command."""
    parts = (shlex.split(part, comments=True) for part in re.split(r"\n|&&", code.replace("\\\n", " ")))
    return [words[1:] for words in parts if words[:1] == ["kp-transformers"]]


def pages_with(*languages):
    pages = [page for page in PAGES if blocks(page, *languages)]
    return pytest.mark.parametrize("page", pages, ids=lambda page: page.name)


@pages_with("python", "bash")
def test_snippets_run(page, tmp_path, sentence_encoder):
    script = [LOOPBACK_ONLY, "from kp_transformers.cli.main import main"]
    for language, code in blocks(page, "python", "bash"):
        script += [code] if language == "python" else [f"assert main({words}) == 0" for words in commands(code)]
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    with Hub() as hub:
        hub.add(ENGLISH_ENCODER, sentence_encoder)
        python("-c", "\n".join(script), env=hub.environment(tmp_path / "home"), cwd=tmp_path)
        hub.shutdown()


def test_commands_that_need_outside_data_have_valid_flags():
    found = [words for page in PAGES for _, code in blocks(page, "sh") for words in commands(code)]
    assert {build_parser().parse_args(words).command for words in found} >= {"train", "evaluate"}


def test_the_readmes_python_is_silent_and_leaves_logging_as_it_was():
    [(_, code)] = blocks(PAGES[0], "python")
    after = "import transformers; transformers.logging.get_logger('transformers.pipelines').warning('Heard.')"
    after += "; assert transformers.logging.set_tqdm_hook(None) is None"
    run = subprocess.run(
        [sys.executable, "-c", f"{code}\n{after}"], capture_output=True, text=True, cwd=ROOT, check=True
    )
    assert [line.split()[-1] for line in (run.stdout + run.stderr).splitlines()] == ["Heard."]


def test_the_readme_shows_real_output(default):
    [(_, shown)] = blocks(PAGES[0], "text")
    phrases = default((ROOT / "examples/crawling.txt").read_text())
    assert [line.split(None, 3)[3] for line in shown.splitlines()[1:]] == [phrase["keyphrase"] for phrase in phrases]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def test_every_argument_recipe_and_setting_is_documented():
    settings = {field.name for field in dataclasses.fields(Recipe)} - {"model_type", "config", "generation"}
    arguments = {field.name for field in dataclasses.fields(DecodingSettings)}
    for page, names in (("training.md", settings | set(RECIPES)), ("pipeline.md", arguments)):
        assert names <= set(re.findall(r"`([\w-]+)`", (ROOT / "docs" / page).read_text("utf-8")))


@pytest.mark.parametrize("name", SHIPPED)
def test_a_shipped_card_is_its_checkpoints(name):
    card = build_card(AutoConfig.from_pretrained(kp_transformers.checkpoint(name)), f"your-name/{name}")
    assert (ROOT / "hub_cards" / f"{name}.md").read_text("utf-8") == str(card)
