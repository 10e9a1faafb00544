import itertools
import json
import sys

import pytest

from benchmarks import overlap

from ..tiny import TRAIN, VALID

WORDS = ["".join(pair) for pair in itertools.product("abcdefgh", repeat=2)]


def paper(words, title=""):
    return {"title": title, "abstract": " ".join(words)}


@pytest.mark.parametrize(
    ("held_out", "expected"),
    [
        ([paper(WORDS[:13])], True),  # 6 of the 20 runs
        ([paper(WORDS[:12])], False),
        ([paper(WORDS[:12]), paper(WORDS[12:24])], False),
        ([paper(f"{word.upper()} <digit> ," for word in WORDS)], True),
        ([paper(reversed(WORDS))], False),
    ],
)
def test_three_tenths_of_the_runs_in_one_document_are_an_overlap(held_out, expected):
    assert overlap.HeldOut(held_out).overlaps(paper(WORDS[:27])) == expected


def test_a_title_is_an_overlap_and_a_missing_one_is_not():
    held_out = overlap.HeldOut([paper(["one"], "Self-attention."), paper(["two"])])
    assert held_out.overlaps(paper(["three"], "self attention"))
    assert not held_out.overlaps(paper(["three"]))


def test_the_command_prints_what_is_left(monkeypatch, capsys):
    monkeypatch.setattr(sys, "argv", ["overlap", str(TRAIN), str(VALID), "--held-out", str(TRAIN)])
    overlap.main()
    out, messages = capsys.readouterr()
    assert [json.loads(line)["id"] for line in out.splitlines()] == ["v1", "v2", "v3"]
    assert "Dropped 12 of 15 documents." in messages
