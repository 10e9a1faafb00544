"""The manual. Its `python` and `bash` blocks run, a page at a time; `sh` blocks need outside data or tools.

A `text` block directly below an example is its output. With REFRESH_OUTPUTS=1 the tests rewrite those blocks.
"""

import dataclasses
import multiprocessing
import os
import re
import shutil
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import pytest
from huggingface_hub import try_to_load_from_cache
from transformers import AutoConfig

import kp_transformers
from kp_transformers.cli.arguments import build_parser
from kp_transformers.loading import SHIPPED
from kp_transformers.modeling.checkpoint.card import build_card
from kp_transformers.modeling.settings import DecodingSettings
from kp_transformers.subjects.encoder import ENGLISH_ENCODER, MULTILINGUAL_ENCODER
from kp_transformers.training.recipes import RECIPES, Recipe

from .hub.stand_in import Hub
from .manual.examples import commands, find_examples, is_same_output, with_outputs
from .manual.running import prepare_process, run_examples
from .processes import python
from .tiny import ROOT

README = ROOT / "README.md"
PAGES = [README, *sorted((ROOT / "docs").glob("*.md"))]


def examples_in(page, *languages):
    return find_examples(page.read_text("utf-8"), *languages)


def pages_with(*languages):
    pages = [page for page in PAGES if examples_in(page, *languages)]
    return pytest.mark.parametrize("page", pages, ids=lambda page: page.name)


@pytest.fixture(scope="module")
def real_encoder():
    """The English encoder's files by name, if they are in the user's cache. The tests download nothing."""
    cache = os.environ.get("HF_HUB_CACHE", Path.home() / ".cache/huggingface/hub")
    weights = try_to_load_from_cache(ENGLISH_ENCODER, "model.safetensors", cache)
    if not isinstance(weights, str):
        return None
    folder = Path(weights).parent
    return {file.relative_to(folder).as_posix(): file.read_bytes() for file in (Path(weights), *folder.rglob("*.json"))}


@pytest.fixture(scope="module")
def reader(real_encoder, sentence_encoder, tmp_path_factory):
    """A process that runs examples, with a stand-in for the Hub."""
    home = tmp_path_factory.mktemp("home")
    with Hub() as hub:
        hub.add(ENGLISH_ENCODER, sentence_encoder)
        hub.add(MULTILINGUAL_ENCODER, sentence_encoder)
        if real_encoder:
            hub.files[ENGLISH_ENCODER] = real_encoder
        environment = hub.environment(home) | {"HF_HUB_CACHE": str(home / "hub"), "OMP_NUM_THREADS": "1"}
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), prepare_process, (environment,)) as process:
            yield process
        hub.shutdown()


@pytest.mark.slow
@pages_with("python", "bash")
def test_examples_run_and_print_what_is_shown(page, reader, real_encoder, tmp_path):
    text = page.read_text("utf-8")
    examples = find_examples(text, "python", "bash")
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    outputs = reader.submit(run_examples, examples, tmp_path).result(timeout=600)

    unchecked = 0
    for place, (example, printed) in enumerate(zip(examples, outputs, strict=True)):
        if example.shown is None:
            continue
        if not real_encoder and any("vocabulary" in earlier.code for earlier in examples[: place + 1]):
            outputs[place] = example.shown
            unchecked += 1
        elif not os.environ.get("REFRESH_OUTPUTS") and not is_same_output(example.shown, printed):
            assert printed == example.shown, f"This prints something else now:\n{example.code}"
    if os.environ.get("REFRESH_OUTPUTS"):
        page.write_text(with_outputs(text, examples, outputs), "utf-8", newline="\n")
    if unchecked:
        pytest.skip(f"the examples ran, but {unchecked} outputs need the real {ENGLISH_ENCODER}; see CONTRIBUTING.md")


@pages_with("python")
def test_a_page_that_uses_the_pipeline_imports_the_package(page):
    """In the shared process, an earlier page has registered the task."""
    code = "".join(example.code for example in examples_in(page, "python"))
    before, call, _ = code.partition("pipeline(")
    assert not call or re.search(r"^(import|from) kp_transformers", before, re.MULTILINE)


def test_commands_that_need_outside_data_have_valid_flags():
    found = [words for page in PAGES for example in examples_in(page, "sh") for words in commands(example.code)]
    ours = [words[1:] for words in found if words[0] == "kp-transformers"]
    assert {build_parser().parse_args(words).command for words in ours} >= {"train", "evaluate"}


@pytest.mark.slow
def test_the_readmes_python_is_silent_and_leaves_logging_as_it_was():
    code = examples_in(README, "python")[0].code
    after = "import transformers; transformers.logging.get_logger('transformers.pipelines').warning('Heard.')"
    after += "; assert transformers.logging.set_tqdm_hook(None) is None"
    run = subprocess.run(
        [sys.executable, "-c", f"{code}\n{after}"], capture_output=True, text=True, cwd=ROOT, check=True
    )
    assert [line.split()[-1] for line in run.stderr.splitlines()] == ["Heard."]


def test_the_readme_shows_an_output():
    assert any(example.shown for example in examples_in(README, "python", "bash"))


@pytest.mark.slow
def test_the_site_builds_without_a_warning_and_has_every_public_name(tmp_path):
    pytest.importorskip("sphinx", reason='the site needs `pip install ".[docs]"`')
    python("-m", "sphinx", "--fail-on-warning", "--quiet", "docs", tmp_path)
    reference = (tmp_path / "api.html").read_text("utf-8")
    assert [name for name in kp_transformers.__all__ if f'id="kp_transformers.{name}"' not in reference] == []
    pages = "".join(page.read_text("utf-8") for page in tmp_path.glob("*.html"))
    assert not re.findall(r"""<(?:script|link|img)\b[^>]*(?:src|href)=["'](?:https?:)?//[^>]*""", pages)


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
