import numpy as np
import pytest
from transformers import pipeline

import kp_transformers

from ..tiny import keys, texts
from .samples import ABSTRACT, PAPER, SENSORS, TITLE

SEARCHES = pytest.mark.parametrize("search", ["single", "sequential"])


def scores(phrases):
    return [phrase["score"] for phrase in phrases]


def test_the_default_needs_no_argument():
    phrases = pipeline("keyphrase-generation")(PAPER)
    assert 5 < len(phrases) <= 10
    assert {"monte carlo tree search", "focused crawler"} <= set(keys(phrases))
    assert list(phrases[0]) == ["keyphrase", "key", "score", "present", "spans", "confidence"]


def test_spans_index_the_title_and_the_abstract(tag):
    text = f"{TITLE}\n{ABSTRACT}"
    for phrase in tag(PAPER, top_k=30):
        spellings = [text[start:end] for start, end in phrase["spans"]]
        assert {tag.model.lexicon.analyzer.phrase_key(spelling) for spelling in spellings} <= {phrase["key"]}
        assert (phrase["keyphrase"] in spellings) == phrase["present"]


@SEARCHES
@pytest.mark.parametrize("diversity", [0, 0.5, 1])
def test_a_short_list_is_a_prefix_and_scores_never_rise(tag, search, diversity):
    ten = tag(PAPER, search=search, diversity=diversity)
    assert tag(PAPER, search=search, diversity=diversity, top_k=5) == ten[:5]
    assert scores(ten) == sorted(scores(ten), reverse=True)
    assert 0 < ten[-1]["score"] < ten[0]["score"] <= 1


@SEARCHES
@pytest.mark.parametrize("kind", ["present", "absent"])
def test_kind_fills_the_list_with_that_kind(tag, kind, search):
    found = tag(PAPER, kind=kind, search=search, top_k=10, min_confidence=0)
    assert [phrase["present"] for phrase in found] == [kind == "present"] * 10


def test_constraints_do_not_renormalise(tag):
    options = {"min_confidence": 0, "diversity": 0, "search": "single"}
    among_all = {phrase["key"]: phrase["confidence"] for phrase in tag(PAPER, **options)}
    best = next(phrase for phrase in tag(PAPER, kind="absent", **options) if phrase["key"] in among_all)
    assert best["confidence"] == pytest.approx(among_all[best["key"]], rel=1e-3)


def test_threshold(tag):
    ten = tag(PAPER, diversity=0)
    assert tag(PAPER, diversity=0, threshold=ten[3]["score"]) == [p for p in ten if p["score"] >= ten[3]["score"]]


@pytest.mark.parametrize("argument", ["given", "exclude"])
def test_given_and_excluded_phrases_match_by_key(tag, argument):
    assert "markov decision process" in keys(tag(PAPER, top_k=20))
    assert "markov decision process" not in keys(tag(PAPER, top_k=20, **{argument: ["MARKOV decision-processes"]}))


def test_no_phrase_contains_a_stop_word(tag):
    def with_them(**settings):
        found = keys(tag(PAPER, top_k=10, min_confidence=0, **settings))
        assert len(found) == 10
        return [key for key in found if "crawling" in key.split() or "tree search" in key]

    assert with_them()
    assert with_them(stop_words=["CRAWLING", "tree searches"]) == []


def test_given_conditions_the_model_and_exclude_does_not(tag):
    def score(**arguments):
        return tag(PAPER, candidates=["Bloom filter"], diversity=0, **arguments)[0]["score"]

    assert score(exclude=["Web crawling"]) == pytest.approx(score())
    assert score(given=["Web crawling"]) != pytest.approx(score(), rel=0.005)


def test_a_document_carries_its_own_given(tag):
    own, other = tag([PAPER | {"given": ["Web crawling"]}, PAPER])
    assert keys(own) == keys(tag(PAPER, given=["Web crawling"]))
    assert keys(other) == keys(tag(PAPER))


@SEARCHES
def test_candidates_are_ranked_in_the_text_or_not(tag, search):
    found = tag(PAPER, candidates=["bloom filters", "Information Retrieval", "speech recognition"], search=search)
    assert [(phrase["keyphrase"], phrase["present"]) for phrase in found] in (
        [("Bloom filter", True), ("Information Retrieval", False), ("speech recognition", False)],
        [("Information Retrieval", False), ("Bloom filter", True), ("speech recognition", False)],
    )
    assert tag(PAPER, candidates=[]) == []


@pytest.mark.parametrize(("least", "most"), [(1, 1), (2, 2), (3, None)])
def test_phrase_length(tag, least, most):
    lengths = [
        len(text.split()) for text in texts(tag(PAPER, min_words=least, max_words=most, top_k=5, min_confidence=0))
    ]
    assert len(lengths) == 5
    assert all(least <= length <= (most or 6) for length in lengths)


def test_too_large_a_top_k_returns_what_there_is(tag):
    assert 10 < len(tag(SENSORS, top_k=10**9, min_confidence=0)) < 1000


def test_arguments_given_at_construction_hold_until_a_call_overrides_them():
    tag = pipeline("keyphrase-generation", model=kp_transformers.checkpoint("corr-rnn"), top_k=2, num_beams=4)
    assert (len(tag(PAPER)), len(tag(PAPER, top_k=3)), tag.settings().num_beams) == (2, 3, 4)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("top_k", 0),
        ("top_k", 2.5),
        ("top_k", True),
        ("kind", "both"),
        ("threshold", 2),
        ("threshold", float("nan")),
        ("diversity", "high"),
        ("given", "one string"),
        ("exclude", [1]),
        ("candidates", 5),
        ("min_words", 7),
        ("max_words", 0),
        ("num_beams", 10**9),
        ("search", "greedy"),
        ("batch_size", -1),
        ("top_n", 5),
    ],
)
def test_a_wrong_argument_is_named(tag, name, value):
    with pytest.raises((TypeError, ValueError), match=name):
        tag(PAPER, **{name: value})


def test_a_stored_setting_comes_from_the_call_then_the_pipeline_then_the_checkpoint():
    tag = pipeline("keyphrase-generation", diversity_ramp=np.int64(3))
    tag.model.generation_config.diversity_ramp, tag.model.generation_config.alike_cosine = 5, 0.25
    assert (tag.settings(diversity_ramp=1).diversity_ramp, tag.settings().diversity_ramp) == (1, 3)
    assert (tag.settings(alike_cosine=0).alike_cosine, tag.settings().alike_cosine) == (0, 0.25)
