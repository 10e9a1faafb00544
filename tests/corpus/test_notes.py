"""Markdown with front matter."""

import tomllib

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from kp_transformers import UsageError, load_documents
from kp_transformers.corpus.spelling import Keyword, as_tag, spelled_one_way

from .test_reading import first_document, write
from .writing import written_back

BODY = "The moon pulls the sea.\n\n---\n\ntags: none of these\n"


@pytest.mark.parametrize(
    "front",
    [
        "---\ntitle: 'Tides: a primer'\ndate: 2020-05-01\ntags:\n- no\n- '#1.10'\n---\n",
        "---\nTitle: >-\n  Tides:\n  a primer\ndate: 2020\nTags: no 1.10 # as Jekyll has them\n...\n",
        '+++\ntitle = "Tides: a primer"\ndate = 2020-05-01T10:00:00Z\ntags = ["no", "1.10"]\n+++\n',
    ],
    ids=["list", "words", "toml"],
)
def test_title_and_tags_are_read(front, tmp_path):
    [note] = load_documents(write(tmp_path, "a.md", front + BODY), labelled=True)
    assert [note[role] for role in ("title", "keyphrases", "year")] == ["Tides: a primer", ["no", "1.10"], 2020]
    assert note["abstract"] == " " * len(front) + BODY


EDITS = {
    "": "---\ntags:\n  - new\n---\n",
    "---\n---\n": "---\ntags:\n  - new\n---\n",
    "---\nA rule above prose.\n\n---\n": "---\ntags:\n  - new\n---\n---\nA rule above prose.\n\n---\n",
    "---\n# mine\ndate: {{date}}\n---\n": "---\n# mine\ndate: {{date}}\ntags:\n  - new\n---\n",
    "---\ntags:  # later\nb: 010\n---\n": "---\ntags:  # later\n  - new\nb: 010\n---\n",
    "---\ntags:\n-   a # why\n\n# next\nb: 1\n---\n": "---\ntags:\n-   a # why\n- new\n\n# next\nb: 1\n---\n",
    "---\ntags:\n    - \nb: 1\n---\n": "---\ntags:\n    - \n    - new\nb: 1\n---\n",
    "---\nTags: [ 'a', b, ] # c\n---\n": "---\nTags: [ 'a', b, new, ] # c\n---\n",
    "---\n📅 due: 1\n---\n": "---\n📅 due: 1\ntags:\n  - new\n---\n",
    "---\ntags: []\n---\n": "---\ntags: [new]\n---\n",
    "---\ntags: null\n---\n": "---\ntags: [new]\n---\n",
    "---\ntags: a b # c\n---\n": "---\ntags: [a, b, new] # c\n---\n",
    "---\ntags: a b, c\n---\n": "---\ntags: [a b, c, new]\n---\n",
    "+++\ntags = [ 'a' ] # c\n+++\n": "+++\ntags = [ 'a', \"new\" ] # c\n+++\n",
    '+++\ntags = [\n  "a", # c\n]\n+++\n': '+++\ntags = [\n  "a", # c\n  "new",\n]\n+++\n',
    "+++\na = 1\n\n# c\n[b]\ntags = 2\n+++\n": '+++\na = 1\ntags = ["new"]\n\n# c\n[b]\ntags = 2\n+++\n',
}


@pytest.mark.parametrize("front", EDITS)
@pytest.mark.parametrize(("ending", "encoding"), [("\n", "utf-8"), ("\r\n", "utf-8-sig")])
def test_every_other_byte_stays(front, ending, encoding, tmp_path):
    file = write(tmp_path, "a.md", (front + BODY).replace("\n", ending), encoding)
    expected = (EDITS[front] + BODY).replace("\n", ending).encode(encoding)
    assert written_back(file, "append", phrases=["new"]) == expected


@pytest.mark.parametrize(("fence", "parse"), [("---", yaml.safe_load), ("+++", tomllib.loads)])
@settings(max_examples=60)
@given(tag=st.sampled_from(["no", "Null", "1e3", "2020-05-01", "~"]) | st.text("a:#-[]{}&*!'\"\\,é😀", min_size=1))
def test_a_site_generators_parser_reads_each_tag_as_text(fence, parse, tag, tmp_path):
    written = written_back(write(tmp_path, "a.md", f"{fence}\n{fence}\nText"), "append", phrases=[tag]).decode()
    assert parse(written.split(f"{fence}\n")[1]) == {"tags": [tag]}


@pytest.mark.parametrize(
    ("front", "message"),
    [
        ("---\ntitle: Tides: a primer\n---\n", "not YAML in line 2"),
        ("+++\ntitle = Tides\n+++\n", "not TOML"),
        ("---\nall: &all [a]\ntags: *all\n---\n", "cannot be added to"),
        ("---\ntags: {a: 1}\n---\n", "cannot be added to"),
        ('{\n"title": "Tides"\n}\n', "is JSON"),
    ],
)
def test_front_matter_that_cannot_take_tags_is_a_bad_row(front, message, tmp_path):
    assert BODY in first_document(tmp_path, "a.md", front + BODY)["abstract"]
    with pytest.raises(UsageError, match=message):
        written_back(tmp_path / "a.md", "append")
    assert written_back(tmp_path / "a.md", "append", skip_bad_rows=True).decode() == front + BODY


@pytest.mark.parametrize("own", ["sperm_whale", "SpermWhale", "sea/sperm-whale"])
def test_a_folder_is_tagged_in_place_with_its_own_tags_first(generate, own, tmp_path):
    (tmp_path / "2019").mkdir()
    notes = {"index.md": f"---\ntags: [{own}]\n---\nsperm whale", "2019/index.md": "sperm whale", "a.md": "krill swarm"}
    for name, text in (notes | {"attached.txt": "krill", "scan.pdf": "%PDF"}).items():
        write(tmp_path, name, text)
    options = ["--one-spelling", "--no-spaces", "--min-words", 2, "--kind", "present"]
    for _ in range(2):
        assert generate("--append", tmp_path, "--output", tmp_path, *options)[0] == 0
        assert {name: (tmp_path / name).read_text() for name in notes} == {
            "index.md": notes["index.md"],
            "2019/index.md": f"---\ntags:\n  - {own}\n---\nsperm whale",
            "a.md": "---\ntags:\n  - krill-swarm\n---\nkrill swarm",
        }


def test_notes_are_not_joined(generate, tmp_path):
    files = [write(tmp_path, name, BODY) for name in ("a.md", "b.md")]
    assert "cannot be joined" in generate(*files, "--append", "-o", tmp_path / "c.md")[2]


@pytest.mark.parametrize(
    ("phrase", "tag"),
    [
        ("Alzheimer’s disease (AD)", "Alzheimers-disease-AD"),
        ("C++", "C-plus-plus"),
        ("Node.js", "Node-js"),
        ("1984", "_1984"),
        ("机器学习", "机器学习"),
    ],
)
def test_a_tag_has_only_what_obsidian_allows(phrase, tag):
    assert as_tag(phrase) == tag


def test_a_term_is_one_whether_or_not_its_words_are_joined():
    results = [[{"key": "data set", "keyphrase": "data set"}]]
    [[phrase]] = spelled_one_way(results, [Keyword("dataset", "Dataset")])
    assert phrase["keyphrase"] == "Dataset"
