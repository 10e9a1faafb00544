"""The demo, started from a copy of its folder as a Space would start it, and used in a real browser."""

import os
import re
import runpy
import shutil
import subprocess
import sys

import pytest

import kp_transformers

from ..browser import expect, visit
from ..hub.stand_in import LOOPBACK_ONLY, Hub
from ..tiny import ROOT

pytest.importorskip("gradio", reason='the demo needs `pip install ".[demo]"`')
pytestmark = pytest.mark.slow
DEMO = ROOT / "examples/demo"
PAPER = (ROOT / "examples/crawling.txt").read_text("utf-8")
MARKUP = '<img src=x onerror="window.hasRun=1"><b>bold</b> ${window.hasRun=1} {{value}} &amp;'


@pytest.fixture(scope="module")
def address(sentence_encoder, tmp_path_factory):
    folder = tmp_path_factory.mktemp("demo")
    shutil.copytree(DEMO, folder / "space")
    start = f"{LOOPBACK_ONLY}\nimport runpy; runpy.run_path('app.py', run_name='__main__')"
    with Hub() as hub:
        hub.add("sentence-transformers/all-MiniLM-L6-v2", sentence_encoder)
        hub.add("sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2", sentence_encoder)
        environment = {name: value for name, value in os.environ.items() if not name.startswith("GRADIO_")}
        environment |= hub.environment(folder / "home") | {"GRADIO_TEMP_DIR": str(folder / "uploads")}
        command = [sys.executable, "-u", "-c", start]
        with subprocess.Popen(command, cwd=folder / "space", env=environment, stdout=subprocess.PIPE, text=True) as app:
            try:
                announcement = next(line for line in app.stdout if "Running on" in line)
                yield announcement.split()[-1]
            finally:
                app.kill()
        hub.shutdown()


@pytest.fixture(scope="module")
def browser_page(address):
    """A request to any other address than the demo's is blocked, and fails the tests."""
    elsewhere = []

    def only_the_demo(route):
        if route.request.url.startswith(f"{address}/"):
            route.continue_()
        else:
            elsewhere.append(route.request.url)
            route.abort()

    with visit("desktop") as visitor:
        visitor.page.route(re.compile("^https?:"), only_the_demo)
        yield visitor.page
    assert not elsewhere


@pytest.fixture
def page(browser_page, address):
    browser_page.goto(address)
    return browser_page


def press(page, name, role="button"):
    page.get_by_role(role, name=name, exact=True).click()


def find_keyphrases(page, text):
    page.get_by_label("Text", exact=True).fill(text)
    press(page, "Find keyphrases")


def upload(page, file):
    press(page, "Keywords for an export", "tab")
    page.locator("#upload input[type=file]").set_input_files(file)


def add_keywords(page, file):
    upload(page, file)
    expect(page.locator("#upload a[download]")).to_be_visible()
    press(page, "Add keywords")


def expect_message(page, text):
    expect(page.locator(".toast-body").filter(has_text=text)).to_be_visible()


def test_it_listens_only_on_loopback(address):
    assert address.startswith("http://127.0.0.1:")


@pytest.mark.parametrize("text", [PAPER, "🐋 Los huertos urbanos mejoran la seguridad alimentaria."], ids=["en", "es"])
def test_a_texts_phrases_are_marked_and_listed(page, default, text):
    find_keyphrases(page, text)
    phrases = default(text)
    expect(page.locator("#marked p")).to_have_text(text)
    marks = page.locator("#marked mark").all_inner_texts()
    present = [phrase["keyphrase"] for phrase in phrases if phrase["present"]]
    assert all(any(phrase in mark for mark in marks) for phrase in present)
    assert all(any(text[slice(*span)] in mark for one in phrases for span in one["spans"]) for mark in marks)
    expect(page.locator("#phrases").get_by_role("gridcell").first).to_have_text(phrases[0]["keyphrase"])
    expect(page.locator("#phrases").get_by_role("gridcell")).to_have_count(3 * len(phrases))


def test_markup_in_a_text_or_a_category_stays_text(page):
    find_keyphrases(page, f"{MARKUP} {PAPER}")
    expect(page.locator("#marked p")).to_have_text(f"{MARKUP} {PAPER}")

    press(page, "Categories", "tab")
    page.get_by_label("Text to sort").fill("Whales and gambling.")
    page.get_by_label("Categories, one a line").fill(f"whales gambling {MARKUP}")
    press(page, "Find categories")
    expect(page.locator("#categories").get_by_role("gridcell").first).to_have_text(f"whales gambling {MARKUP}")
    assert page.evaluate("window.hasRun") is None


def test_a_text_gets_its_category_by_meaning(page):
    press(page, "Categories", "tab")
    page.get_by_label("Text to sort").fill("Whales dive deep. We count whales.")
    page.get_by_label("Categories, one a line").fill("Gambling\n\nCetaceans\nDiabetes")
    press(page, "Find categories")
    expect(page.locator("#categories").get_by_role("gridcell").first).to_have_text("Cetaceans")


def test_an_export_comes_back_with_keywords(page, tmp_path):
    add_keywords(page, shutil.copy(ROOT / "examples/library.ris", tmp_path / "-my library.ris"))
    expect(page.locator("#download")).to_contain_text("Reading the file")
    with page.expect_download(timeout=300_000) as download:
        page.locator("#download a[download]").click()
    download.value.save_as(tmp_path / "tagged.ris")

    assert download.value.suggested_filename.endswith("my library.ris")
    before = kp_transformers.load_documents(ROOT / "examples/library.ris")
    after = kp_transformers.load_documents(tmp_path / "tagged.ris")
    for old, new in zip(before, after, strict=True):
        assert new["abstract"] == old["abstract"]
        assert new["keyphrases"][: len(old["keyphrases"])] == old["keyphrases"]
        assert len(old["keyphrases"]) < len(new["keyphrases"]) <= len(old["keyphrases"]) + 5


def test_a_file_without_text_gets_the_commands_message_as_text(page, tmp_path):
    (tmp_path / "prices.csv").write_text("<b>price</b>,count\n1,2\n")
    add_keywords(page, tmp_path / "prices.csv")
    expect_message(page, "prices.csv: no column is called title, abstract or text; the columns are '<b>price</b>'")


def test_missing_and_oversized_input_is_refused(page, tmp_path):
    find_keyphrases(page, " ")
    expect_message(page, "Paste a text first.")
    find_keyphrases(page, "word " * 4001)
    expect_message(page, "20,000 characters")

    press(page, "Categories", "tab")
    page.get_by_label("Categories, one a line").fill("")
    press(page, "Find categories")
    expect_message(page, "Give 1 to 200 categories")

    (tmp_path / "large.csv").write_text("title\n" + "a" * 6_000_000)
    upload(page, tmp_path / "large.csv")
    expect_message(page, "size")
    press(page, "Add keywords")
    expect_message(page, "Upload a file first.")


def test_progress_is_read_from_the_bar_and_kept_out_of_the_messages(tmp_path):
    run = runpy.run_path(str(DEMO / "exports.py"))["_run"]
    script = "import sys, tqdm; print('A message.', file=sys.stderr); list(tqdm.trange(3, mininterval=0))"
    reported = []
    status, messages = run([sys.executable, "-c", script], tmp_path, lambda *counts: reported.append(counts))
    assert (status, messages) == (0, ["A message."])
    assert list(dict.fromkeys(reported)) == [(0, 3), (1, 3), (2, 3), (3, 3)]
