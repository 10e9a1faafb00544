import json
import shutil
import sys

import pandas as pd
import pytest

import kp_transformers
from kp_transformers.modeling.errors import UsageError
from kp_transformers.modeling.pipeline import KeyphraseGenerationPipeline
from kp_transformers.surveying.report import FILES, SYNONYMS

from ..tiny import DOCUMENTS, TRAIN
from .samples import Sample, counts, listing, surveyed, table, two_topics

WITH_KEYWORDS = pd.DataFrame(
    {
        "title": ["Krill in winter", "Krill and ice", "Counting seals", "Ice and seals"],
        "abstract": ["We study krill.", "Krill eat algae.", "Seals eat krill.", "Seals need ice."],
        "keywords": ["Euphausiids; Krill", "euphausiid; krill", "Pinnipeds", ""],
    }
)


def test_the_files_agree(tmp_path):
    folder = tmp_path / "new/review"
    surveyed(two_topics(), map_terms=6).save(folder)
    terms = table(folder / "terms.csv")
    documents = table(folder / "documents.csv")
    for row in terms:
        assert int(row["documents"]) == sum(row["term"] in one["terms"].split("; ") for one in documents)
    for row in table(folder / "themes.csv"):
        own = [one for one in documents if one["theme"] == row["theme"]]
        assert int(row["documents"]) == len(own)
        assert float(row["2012"]) == sum(one["year"] == "2012" for one in own) / 40

    network = json.loads((folder / "vosviewer.json").read_text())["network"]
    items = {item["id"]: item for item in network["items"]}
    assert [item["label"] for item in items.values()] == [row["term"] for row in terms[:6]]
    assert {item["cluster"] for item in items.values()} == {one["cluster"] for one in network["clusters"]} == {1, 2}
    assert network["links"]
    for link in network["links"]:
        pair = {items[link[end]]["label"] for end in ("source_id", "target_id")}
        assert link["strength"] == sum(pair <= set(one["terms"].split("; ")) for one in documents)


@pytest.mark.skipif(sys.platform != "linux", reason="a survey starts workers only where it can fork")
def test_workers_change_nothing():
    alone = surveyed(two_topics())
    shared = surveyed(two_topics(), workers=2)
    assert shared.terms == alone.terms
    assert shared.themes == alone.themes


def test_no_map_is_left_that_vosviewer_would_refuse(tmp_path):
    surveyed([listing("krill", "ice", "seals")] * 2).save(tmp_path)
    assert (tmp_path / "vosviewer.json").exists()
    surveyed([listing("krill", "ice")] * 2).save(tmp_path)
    assert not (tmp_path / "vosviewer.json").exists()


def test_every_item_of_the_map_has_a_score(tmp_path):
    surveyed([listing("krill", "ice", year=2001), listing("krill", "ice", year=2002), *[listing("seals")] * 2]).save(
        tmp_path
    )
    items = json.loads((tmp_path / "vosviewer.json").read_text())["network"]["items"]
    assert [item["scores"]["Avg. pub. year"] for item in items] == [2001.5, 2001.5, None]


@pytest.mark.parametrize(
    "samples", [[Sample("", [])], [listing("krill")], [listing("krill")] * 2, [listing("a b", "c d")] * 2]
)
def test_tiny_collections_without_years(samples, tmp_path):
    surveyed(samples).save(tmp_path)
    assert "Trends are left out, because the records have no years." in (tmp_path / "index.html").read_text("utf-8")


def test_a_formula_stays_text_in_the_tables(tmp_path):
    surveyed([listing("cmd")] * 2, synonyms={"cmd": "=cmd"}).save(tmp_path)
    assert table(tmp_path / "terms.csv")[0]["term"] == table(tmp_path / "documents.csv")[0]["keyphrases"] == "'=cmd"


def test_other_settings_do_not_tag_again(tiny_folder, monkeypatch):
    first = kp_transformers.survey([TRAIN, TRAIN], tiny_folder, min_documents=1)
    assert len(first.documents) == first.duplicates == len(DOCUMENTS)
    assert first._repr_html_().startswith("<iframe")
    monkeypatch.setattr(KeyphraseGenerationPipeline, "__call__", lambda *_: pytest.fail("tagged again"))
    second = kp_transformers.survey(TRAIN, tiny_folder, top_k=2, resolution=2, exclude=[first.terms[0]["term"]])
    assert max(len(row["keyphrases"]) for row in second.documents) == 2
    assert first.terms[0]["term"] not in counts(second)
    word = first.terms[0]["term"].split()[0]
    third = kp_transformers.survey(TRAIN, tiny_folder, stop_words=[word], min_words=2)
    phrases = [phrase.split() for row in third.documents for phrase in row["keyphrases"]]
    assert phrases
    assert all(len(words) > 1 and word not in words for words in phrases)


def test_authors_keywords_count_only_where_they_are_listed(default, monkeypatch):
    monkeypatch.setattr(KeyphraseGenerationPipeline, "__call__", lambda *_: pytest.fail("tagged"))
    survey = kp_transformers.survey(WITH_KEYWORDS, default, keywords="authors")
    assert {name.lower(): count for name, count in counts(survey).items()} == {"euphausiids": 2, "krill": 2}
    assert "1 without keywords" in repr(survey)


@pytest.mark.parametrize(("keywords", "has_theirs"), [("generated", False), ("both", True)])
def test_generated_terms_stand_beside_the_authors(default, keywords, has_theirs):
    survey = kp_transformers.survey(WITH_KEYWORDS, default, keywords=keywords, candidates=["krill"], min_confidence=0)
    rows = {row["term"].lower(): row for row in survey.terms}
    assert rows["krill"]["documents"] == 3
    assert rows["krill"]["as_authors_keyword"] == 2
    assert ("euphausiids" in rows) == has_theirs


def test_the_command_lists_duplicates_and_shows_no_path(cli, tiny_folder, tmp_path):
    (tmp_path / "note.txt").write_text(f"{DOCUMENTS[0]['abstract']} " * 2 + "A secret ending.")
    lines = TRAIN.read_text().splitlines()
    (tmp_path / "more.jsonl").write_text(f"{lines[1]}\nnot JSON\n")
    inputs = [TRAIN, tmp_path / "more.jsonl", tmp_path / "note.txt"]
    assert cli("survey", *inputs, "-o", tmp_path / "review", "--model", tiny_folder, "--skip-bad-rows")[0] == 0

    ids = [row["id"] for row in table(tmp_path / "review/documents.csv")]
    assert len(set(ids)) == len(DOCUMENTS) + 1
    [duplicate] = table(tmp_path / "review/duplicates.csv")
    assert duplicate["merged_into"] == ids[1]
    assert [duplicate["file"], duplicate["kept_file"]] == ["more.jsonl", "train.jsonl"]
    assert duplicate["reason"] == "same title and abstract"
    page = (tmp_path / "review/index.html").read_text("utf-8")
    assert '{"file":"more.jsonl","records":2,"bad_rows":1,"duplicates":1,"papers":0}' in page
    assert DOCUMENTS[2]["abstract"][:40] not in page
    for path in (tmp_path / "review").iterdir():
        assert tmp_path.name not in path.read_text("utf-8")
        assert str(TRAIN.parent) not in path.read_text("utf-8")


def test_the_command_may_write_into_its_input_folder(cli, tiny_folder, tmp_path):
    shutil.copy(TRAIN, tmp_path)
    flags = ["--output", tmp_path / "review", "--model", tiny_folder, "--min-documents", 1]
    for _ in range(2):
        status, _, messages = cli("survey", tmp_path, *flags)
        assert status == 0
        assert f"{len(DOCUMENTS)} records are {len(DOCUMENTS)} papers" in messages
    assert sorted(path.name for path in (tmp_path / "review").iterdir()) == sorted(FILES)
    assert "would overwrite the input" in cli("survey", tmp_path / "review/documents.csv", *flags)[2]


def test_synonyms_that_were_edited_in_place_are_used_and_kept(cli, tiny_folder, tmp_path):
    command = ["survey", TRAIN, "-o", tmp_path, "--model", tiny_folder, "--keywords", "authors", "--min-documents", 1]
    assert cli(*command)[0] == 0
    edited = (tmp_path / SYNONYMS).read_text("utf-8") + f"{DOCUMENTS[0]['keyphrases'][0]} = my term\n"
    (tmp_path / SYNONYMS).write_text(edited, "utf-8")
    assert cli(*command, "--synonyms", tmp_path / SYNONYMS)[0] == 0
    assert "my term" in [row["term"] for row in table(tmp_path / "terms.csv")]
    assert (tmp_path / SYNONYMS).read_text("utf-8") == edited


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


@pytest.mark.parametrize(("keywords", "message"), [("authors", "No record has authors'"), ("mine", "must be one of")])
def test_keywords_that_cannot_be_had(keywords, message):
    with pytest.raises(UsageError, match=message):
        kp_transformers.survey(WITH_KEYWORDS[["title"]], keywords=keywords)
