import random

import numpy as np
import pytest
from scipy import stats

from kp_transformers.surveying.mentions import incidence
from kp_transformers.surveying.papers import Paper, distinct_papers
from kp_transformers.surveying.trends import benjamini_hochberg, find_trends

from .samples import TOPICS, field, listing, surveyed

TITLE = "The abundance of harbour porpoises in the Baltic Sea"


def counts(survey):
    return {row["term"]: row["documents"] for row in survey.terms}


@pytest.mark.parametrize(
    ("one", "other", "is_duplicate"),
    [
        ({"doi": "10.1/A"}, {"doi": "10.1/a", "title": "Abundance of harbour porpoises"}, True),
        ({"year": 2019}, {"year": 2020, "title": f"<i>{TITLE.upper()}</i>."}, True),
        ({"doi": "10.1/a"}, {}, True),
        ({"title": "", "abstract": "Seals dive."}, {"title": "", "abstract": "Seals dive"}, True),
        ({"doi": "10.1/a"}, {"doi": "10.1/b"}, False),
        ({"doi": "10.1/a"}, {"doi": "10.1/a", "title": "Another poster at this meeting"}, False),
        ({"year": 2010}, {"year": 2015}, False),
        ({"title": "Editorial"}, {"title": "Editorial"}, False),
    ],
)
def test_duplicates(one, other, is_duplicate):
    papers, duplicates = distinct_papers({"id": 1, "title": TITLE, "abstract": ""} | record for record in (one, other))
    assert (len(papers), duplicates) == (2 - is_duplicate, is_duplicate)


def test_a_duplicate_completes_the_first_record():
    records = [{"id": 1, "abstract": "Short."}, {"id": 2, "abstract": "A longer one.", "year": 2020}]
    assert distinct_papers({"title": TITLE} | one for one in records)[0] == [Paper("1", TITLE, "A longer one.", 2020)]


@pytest.mark.parametrize(
    ("name", "variant", "text"),
    [
        ("sperm whales", "sperm whale", None),
        ("metapopulation", "meta-populations", None),
        ("abundance estimation", "estimation of abundance", None),
        ("distance sampling", "distance sampling methods", None),
        ("deep neural network", "deep feedforward neural network", None),
        ("passive acoustic monitoring", "passive acoustic", "By passive acoustic monitoring."),
        ("passive acoustic monitoring", "PAM", "Passive acoustic monitoring (PAM) works."),
        ("support vector machine training", "SVM training", "A support vector machine (SVM) needs SVM training."),
    ],
)
def test_variants_are_one_term(name, variant, text):
    survey = surveyed([listing(name)] * 3 + [(text or variant, [variant])] * 2)
    assert counts(survey) == {name: 5}
    assert survey.documents[-1]["keyphrases"] == [name]


@pytest.mark.parametrize(
    ("one", "other"),
    [("deep learning", "deep reinforcement learning"), ("language", "language model"), ("C", "C++")],
)
def test_other_terms_stay_apart(one, other):
    assert set(counts(surveyed([listing(one)] * 3 + [listing(other)] * 2))) == {one, other}


def test_a_term_is_named_without_the_capitals_of_titles():
    assert counts(surveyed([listing("Sea Ice")] * 2 + [listing("sea ice")])) == {"sea ice": 3}


def test_a_term_is_named_by_the_form_that_fits_all_its_papers():
    rows = [listing("deep feedforward neural network")] * 3 + [listing("deep neural network")] * 2
    assert counts(surveyed(rows)) == {"deep neural network": 5}


def test_an_acronym_with_two_meanings_joins_neither():
    meanings = ["magnetic resonance", "mark recapture"]
    rows = [(f"{long} (MR) helps", [long, "MR"]) for long in meanings * 2]
    assert set(counts(surveyed(rows))) == {"MR", *meanings}


def test_a_mention_counts_unless_the_phrase_is_seldom_a_keyphrase():
    rows = [listing("krill", "results"), ("Results on krill.", [])] + [("Results.", [])] * 10
    assert counts(surveyed(rows)) == {"krill": 2}
    assert counts(surveyed(rows, min_keyphrase_share=0)) == {"results": 12, "krill": 2}


def test_exclude_and_synonyms():
    rows = [listing("orca", "seals"), listing("killer whales", "seals")] * 2
    survey = surveyed(rows, exclude=["Seal"], synonyms={"killer whale": "Orca"})
    assert counts(survey) == {"Orca": 4}
    assert survey.documents[0]["keyphrases"] == ["Orca"]


def test_themes_and_trends():
    survey = surveyed(field())
    assert {frozenset(theme["terms"]) - {"drones", "nets"} for theme in survey.themes} == set(map(frozenset, TOPICS))
    theme_of = {row["term"]: row["theme"] for row in survey.terms}
    assert all(row["theme"] == theme_of[row["keyphrases"][0]] for row in survey.documents)
    assert {row["term"]: row["trend"] for row in survey.terms if row["trend"]} == {
        "drones": "rising",
        "nets": "falling",
    }


def test_noise_and_a_growing_literature_are_no_trend():
    chance = random.Random(0)
    papers = [Paper("", "", "text", 2020 - int(chance.expovariate(0.2))) for _ in range(2000)]
    has = incidence([chance.sample(range(500), 5) for _ in papers], 500)
    assert not find_trends(papers, has).directions.any()


def test_old_records_without_abstracts_are_no_trend():
    papers = [Paper("", "", "text" * (year > 2002), year) for year in range(2000, 2010) for _ in range(30)]
    has = incidence([[0] * (bool(paper.abstract) and place % 2) for place, paper in enumerate(papers)], 1)
    assert not find_trends(papers, has).directions.any()


def test_the_statistic_is_a_correlation_with_the_years_ranks():
    years = [row[2] for row in field()]
    present = ["drones" in row[1] for row in field()]
    trends = find_trends([Paper("", "", "text", year) for year in years], incidence([[0] * one for one in present], 1))
    assert trends.z[0] == pytest.approx(stats.spearmanr(years, present).statistic * len(years) ** 0.5)


def test_adjusted_p_values_are_scipys():
    p_values = np.random.default_rng(0).random(50) ** 3
    assert benjamini_hochberg(p_values) == pytest.approx(stats.false_discovery_control(p_values))
