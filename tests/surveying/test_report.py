import csv
import json
import os
import re
import shutil
import subprocess

import pytest

import kp_transformers
from kp_transformers.modeling.pipeline import KeyphraseGenerationPipeline
from kp_transformers.surveying.report import FILES

from ..explanation.test_page import Page
from ..tiny import DOCUMENTS, TRAIN
from .samples import field, listing, surveyed

MARKUP = '</script><img src=x onerror="go()"><a href="x">$title</a>'


def table(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_the_files_agree(tmp_path):
    surveyed(field(), map_terms=6).save(tmp_path / "new/review")
    terms, documents = (table(tmp_path / "new/review" / name) for name in ("terms.csv", "documents.csv"))
    for row in terms:
        assert int(row["documents"]) == sum(row["term"] in one["terms"].split("; ") for one in documents)
    network = json.loads((tmp_path / "new/review/vosviewer.json").read_text())["network"]
    items = {item["id"]: item for item in network["items"]}
    assert [item["label"] for item in items.values()] == [row["term"] for row in terms[:6]]
    assert {item["cluster"] for item in items.values()} == {one["cluster"] for one in network["clusters"]} == {1, 2}
    assert network["links"]
    for link in network["links"]:
        pair = {items[link[end]]["label"] for end in ("source_id", "target_id")}
        assert link["strength"] == sum(pair <= set(one["terms"].split("; ")) for one in documents)


@pytest.mark.parametrize("rows", [[("", [])], [listing("krill")], [listing("krill")] * 2, [listing("a b", "c d")] * 2])
def test_tiny_collections_without_years(rows, tmp_path):
    surveyed(rows).save(tmp_path)
    assert "Trends are left out, because the records have no years." in (tmp_path / "index.html").read_text("utf-8")


def test_a_formula_stays_text_in_the_tables(tmp_path):
    surveyed([listing("=cmd")] * 2).save(tmp_path)
    assert table(tmp_path / "terms.csv")[0]["term"] == table(tmp_path / "documents.csv")[0]["keyphrases"] == "'=cmd"


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs Chromium")
def test_a_browser_draws_the_page_and_shows_markup_as_text(tmp_path):
    survey = surveyed(field(), synonyms={"drones": MARKUP})
    survey.title = survey._findings.papers[0].title = MARKUP
    survey.save(tmp_path)
    with (tmp_path / "index.html").open("a") as page:
        page.write("<script>search('onerror'); showTerm(0)</script>")
    flags = "headless disable-gpu no-first-run disable-background-networking disable-component-update disable-sync"
    flags += " no-sandbox" * (hasattr(os, "geteuid") and os.geteuid() == 0)
    command = ["chromium", *(f"--{flag}" for flag in flags.split()), f"--user-data-dir={tmp_path / 'profile'}"]
    address = (tmp_path / "index.html").as_uri()
    shown = subprocess.run([*command, "--dump-dom", address], capture_output=True, check=True).stdout.decode()
    page = Page(shown)
    assert not {"img", "a"} & set(page.tags)
    assert page.texts["h1"] == [MARKUP]
    assert MARKUP in page.texts["button"]
    assert MARKUP in page.texts["li"]
    assert {"whales", "nets"} <= {text.strip() for text in page.texts["text"]}
    assert re.search(r"1 term and \d+ papers", shown)
    assert f"A keyphrase of {survey.terms[0]['documents']} papers" in page.texts["h3"]


def test_other_settings_do_not_tag_again(tiny_folder, monkeypatch):
    first = kp_transformers.survey([TRAIN, TRAIN], tiny_folder, min_documents=1)
    assert (len(first.documents), first.duplicates) == (len(DOCUMENTS), len(DOCUMENTS))
    assert first._repr_html_().startswith("<iframe")
    monkeypatch.setattr(KeyphraseGenerationPipeline, "__call__", lambda *_: pytest.fail("tagged again"))
    second = kp_transformers.survey(TRAIN, tiny_folder, top_k=2, resolution=2, exclude=[first.terms[0]["term"]])
    assert max(len(row["keyphrases"]) for row in second.documents) == 2
    assert first.terms[0]["term"] not in [row["term"] for row in second.terms]
    word = first.terms[0]["term"].split()[0]
    third = kp_transformers.survey(TRAIN, tiny_folder, stop_words=[word], min_words=2)
    phrases = [phrase.split() for row in third.documents for phrase in row["keyphrases"]]
    assert phrases
    assert all(len(words) > 1 and word not in words for words in phrases)


def test_the_command_may_write_into_its_input_folder(cli, tiny_folder, tmp_path):
    shutil.copy(TRAIN, tmp_path)
    for _ in range(2):
        status, _, messages = cli("survey", tmp_path, "--output", tmp_path / "review", "--model", tiny_folder)
        assert status == 0
        assert f"{len(DOCUMENTS)} records are {len(DOCUMENTS)} papers" in messages
    assert sorted(path.name for path in (tmp_path / "review").iterdir()) == sorted(FILES)
    refusal = cli("survey", tmp_path / "review/documents.csv", "--output", tmp_path / "review")[2]
    assert "would overwrite the input" in refusal


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--output", TRAIN], "--output must be a folder"),
        (["--map-terms", 1], "--map-terms must be between 2 and 1000"),
        (["--synonyms", "orca"], "'orca' is not VARIANT=TERM"),
    ],
)
def test_mistakes(cli, tmp_path, flags, message):
    assert message in cli("survey", TRAIN, "--output", tmp_path, *flags)[2]
