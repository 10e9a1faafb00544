"""Where outputs, drafts and caches go, and who may read them."""

import os
from pathlib import Path

import pytest

from kp_transformers import load_documents
from kp_transformers.corpus.journal import Journal
from kp_transformers.files import replacing

from .test_reading import write, zipped

RECORD = "TY  - JOUR\nTI  - pruning\nER  -\n"
TAGGED = "TY  - JOUR\nTI  - pruning\nKW  - pruning\nER  -\n"


@pytest.fixture(autouse=True)
def _usual_umask():
    own = os.umask(0o022)
    yield
    os.umask(own)


@pytest.fixture
def append(generate):
    return lambda source, output: generate(source, "--append", "--kind", "present", "--output", output)


def mode(path):
    return Path(path).stat().st_mode & 0o777


def test_a_link_stays_and_its_target_is_tagged(append, tmp_path):
    target = write(tmp_path, "library.ris", RECORD)
    (tmp_path / "links").mkdir()
    for name in ("a.ris", "b.ris"):
        (tmp_path / "links" / name).symlink_to(target)
    assert append(tmp_path / "links", tmp_path / "links")[0] == 0
    assert [link.is_symlink() for link in (tmp_path / "links").iterdir()] == [True, True]
    assert target.read_text() == TAGGED


@pytest.mark.parametrize("output", ["in", "out"])
def test_a_folders_files_keep_their_places(append, output, tmp_path):
    for year in ("2019", "2020"):
        (tmp_path / "in" / year).mkdir(parents=True)
        write(tmp_path / "in" / year, "a.ris", RECORD)
    assert append(tmp_path / "in", tmp_path / output)[0] == 0
    files = (tmp_path / output).rglob("*.ris")
    written = {file.relative_to(tmp_path / output).as_posix(): file.read_text() for file in files}
    assert written == {"2019/a.ris": TAGGED, "2020/a.ris": TAGGED}


def test_a_copy_replaces_no_other_input(append, tmp_path):
    write(tmp_path, "a.ris", RECORD)
    assert append(tmp_path, tmp_path / "tagged")[0] == 0
    assert "would overwrite the input" in append(tmp_path, tmp_path / "tagged")[2]


def test_a_zips_files_stay_within_the_output(append, tmp_path):
    members = {"2019/a.ris": RECORD, "../b.ris": RECORD, "c.ris": RECORD}
    assert append(write(tmp_path, "a.zip", zipped(members)), tmp_path / "out")[0] == 0
    assert {file.relative_to(tmp_path).as_posix() for file in tmp_path.rglob("*.ris")} == {
        "out/2019/a.ris",
        "out/c.ris",
    }


@pytest.mark.parametrize("own", [0o600, 0o644])
def test_a_copy_is_as_private_as_its_source(append, own, tmp_path):
    write(tmp_path, "a.ris", RECORD).chmod(own)
    append(tmp_path / "a.ris", tmp_path / "b.ris")
    assert mode(tmp_path / "b.ris") == own


def test_drafts_journals_and_caches_are_private(tmp_path):
    write(tmp_path, ".a.csv.draft", "left by a killed run")
    with replacing(tmp_path / "a.csv") as draft:
        draft.write_text("text\nsecret\n")
        assert mode(draft) == 0o600
    assert mode(tmp_path / "a.csv") == 0o644
    assert mode(Journal(tmp_path / "journal", {}, restart=False).path) == 0o600
    [cached] = load_documents(tmp_path / "a.csv").cache_files
    assert mode(cached["filename"]) == 0o600
    assert 0o700 in map(mode, Path(cached["filename"]).parents[:4])  # for what `map` and `filter` put beside it
