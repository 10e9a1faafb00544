import json

import pytest

from kp_transformers.surveying.duplicates import FileCounts, merge_duplicates
from kp_transformers.surveying.exports import Export, open_source, read_exports
from kp_transformers.surveying.papers import Paper

TITLE = "The abundance of harbour porpoises in the Baltic Sea"
ABSTRACT = "We moored click detectors at three hundred places for two years, and found about 500 animals."
REVIEW = "This readable book will please any naturalist, though its maps are small and its index is thin."


def record(file="a.ris", **details):
    return Paper(**{"id": "1", "title": TITLE, "abstract": "", "file": file} | details)


def merged(one, other):
    return merge_duplicates([Export("a.ris", [record(**one)]), Export("b.ris", [record("b.ris", **other)])])


@pytest.mark.parametrize(
    ("one", "other", "reason"),
    [
        ({"doi": "10.1/A"}, {"doi": "10.1/a"}, "same DOI and title"),
        ({"doi": "10.1/A"}, {"doi": "10.1/a", "title": "Abundance of harbour porpoises"}, "same DOI, similar title"),
        ({"year": 2019}, {"year": 2020, "title": f"<i>{TITLE.upper()}</i>."}, "same title"),
        ({"doi": "10.1/a"}, {}, "same title"),
        ({"title": f"CD4<sup>+</sup> and {TITLE}"}, {"title": f"CD4(+) and {TITLE}"}, "same title"),
        ({"title": "", "abstract": "Seals dive."}, {"title": "", "abstract": "Seals dive"}, "same title and abstract"),
        (
            {"journal": "bioRxiv", "abstract": ABSTRACT},
            {"journal": "Ambio", "abstract": f"Methods: {ABSTRACT} © The Authors"},
            "same title and abstract",
        ),
        ({"journal": "J Anim Ecol"}, {"journal": "The Journal of Animal Ecology"}, "same title and journal"),
        ({"journal": "British Medical Journal"}, {"journal": "BMJ (Clinical research ed.)"}, "same title and journal"),
    ],
)
def test_two_records_of_one_paper(one, other, reason):
    collection = merged(one, other)
    assert len(collection.papers) == 1
    assert [duplicate.reason for duplicate in collection.duplicates] == [reason]


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ({"doi": "10.1/a"}, {"doi": "10.1/b"}),
        ({"doi": "10.1/a"}, {"doi": "10.1/a", "title": "Another poster at this meeting"}),
        ({"doi": "10.1/a", "abstract": ABSTRACT}, {"doi": "10.1/a", "title": f"{TITLE} II", "abstract": REVIEW}),
        ({"year": 2010}, {"year": 2015}),
        ({"title": "Editorial"}, {"title": "Editorial"}),
        *(({"title": f"{TITLE} in C"}, {"title": f"{TITLE} in {name}"}) for name in ("C++", "C#", "C*")),
        ({"journal": "Ecology"}, {"journal": "Journal of Animal Ecology"}),
        ({"journal": "Nature"}, {"journal": "Nature Physics"}),
        ({"abstract": ABSTRACT}, {"abstract": REVIEW}),
        ({"year": 2019, "abstract": ABSTRACT}, {"year": 2020, "abstract": ABSTRACT.replace("500", "460")}),
    ],
)
def test_two_papers(one, other):
    assert len(merged(one, other).papers) == 2


@pytest.mark.parametrize("years", [(2010, 2015), (2019, 2020)])
def test_two_editions_in_two_exports_are_two_papers(years):
    exports = [Export(file, [record(file, year=year) for year in years]) for file in ("a.ris", "b.ris")]
    collection = merge_duplicates(exports)
    assert [duplicate.paper.year for duplicate in collection.duplicates] == list(years)
    assert collection.files == [FileCounts("a.ris", 2, 0, 0, 2), FileCounts("b.ris", 2, 0, 2, 0)]


def test_a_duplicate_completes_the_first_record():
    later = {"id": "2", "abstract": f"{ABSTRACT} More.", "year": 2020, "keywords": ["sonar"]}
    assert merged({"abstract": ABSTRACT}, later).papers == [record(**later | {"id": "1"})]


def test_ids_and_the_names_of_files_are_unique(tmp_path):
    for folder in ("scopus", "wos"):
        (tmp_path / folder).mkdir()
        rows = [{"id": identifier, "title": f"{folder} {identifier}"} for identifier in ("7", "7 (2)")]
        (tmp_path / folder / "export.jsonl").write_text("\n".join(map(json.dumps, rows)))
    exports = read_exports(open_source(tmp_path))
    assert [export.name for export in exports] == ["scopus/export.jsonl", "wos/export.jsonl"]
    assert [paper.id for export in exports for paper in export.records] == ["7", "7 (2)", "7 (3)", "7 (2) (2)"]
