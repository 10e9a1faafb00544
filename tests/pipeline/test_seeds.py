import pytest

from ..tiny import ROOT, keys

TEXT = (ROOT / "examples/crawling.txt").read_text()


@pytest.mark.parametrize(("seed", "near"), [("Markov chains", "markov decision process"), ("anchors", "anchor text")])
def test_a_phrase_near_a_seed_rises(default, seed, near):
    def place(**arguments):
        found = keys(default(TEXT, top_k=20, min_confidence=0, **arguments))
        return next(place for place, key in enumerate(found) if near in key)

    assert place(seed_keywords=[seed]) < place()


@pytest.mark.parametrize("seeds", [["volcano"], ["qzxv"], ["!"], []])
def test_an_unrelated_seed_changes_nothing(default, seeds):
    assert default(TEXT, seed_keywords=seeds) == default(TEXT)


def test_seeds_leave_confidences_and_limits_as_they_are(tag):
    plain = {phrase["key"]: phrase["confidence"] for phrase in tag(TEXT, min_confidence=0.05, diversity=0)}
    steered = tag(TEXT, min_confidence=0.05, diversity=0, seed_keywords=["Markov", "filter"])
    assert {phrase["key"]: phrase["confidence"] for phrase in steered} == plain
    assert keys(steered) != list(plain)


def test_the_command_takes_seeds(cli):
    status, output, _ = cli("generate", ROOT / "examples/crawling.txt", "--seed-keywords", "Bloom filter", "--top-k", 1)
    assert status == 0
    assert "Bloom filter" in output
