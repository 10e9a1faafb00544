import random

import numpy as np
import pytest

from kp_transformers.surveying.themes import stays

from .samples import TOPICS, listing, surveyed, two_topics


def test_each_topic_is_a_theme_with_its_papers():
    survey = surveyed(two_topics())
    assert {frozenset(theme["terms"]) - {"drones", "nets"} for theme in survey.themes} == set(map(frozenset, TOPICS))
    theme_of = {row["term"]: row["theme"] for row in survey.terms}
    assert all(row["theme"] == theme_of[row["keyphrases"][0]] for row in survey.documents)


def test_a_few_papers_are_no_theme():
    survey = surveyed(two_topics() + [listing("lichen", "moss", "fern")] * 3)
    assert len(survey.themes) == 2
    assert survey.documents[-1]["theme"] is None


def test_a_name_is_typical_of_its_theme():
    """Only this theme's papers have butterflies, but few of them do."""
    samples = [listing("grassland", "meadow", "mowing", "butterflies")] * 12
    samples += [listing("grassland", "meadow", "mowing")] * 40 + [listing("meadow", "mowing")] * 20
    samples += [listing("wheat", "soil", "drought")] * 100
    theme = surveyed(samples).themes[1]
    assert "butterflies" in theme["terms"]
    assert theme["theme"] == "meadow, mowing, grassland"
    assert theme["name_share"] == 1


def test_what_nearly_all_papers_say_is_no_themes_term():
    samples = [listing("ecology", *sample.phrases) for sample in two_topics()]
    commonest = surveyed(samples).terms[0]
    assert commonest["term"] == "ecology"
    assert commonest["theme"] is None


def test_another_seed_gives_nearly_the_same_themes():
    chance = random.Random(0)
    words = [f"item{number}" for number in range(120)]
    samples = []
    for _ in range(600):
        start = 20 * chance.randrange(6)
        samples.append(listing(*chance.sample(words[start : start + 20], 3), *chance.sample(words, 2)))

    def homes(seed):
        themes = [row["theme"] or "" for row in surveyed(samples, seed=seed).documents]
        return np.unique(themes, return_inverse=True)[1]

    assert stays(homes(0), homes(1)).mean() > 0.9


def test_themes_are_paired_whatever_their_numbers():
    found = stays(np.array([0, 0, 1, 1, 2, -1, -1]), np.array([1, 1, 0, 0, 0, -1, 0]))
    assert found.tolist() == [True, True, True, True, False, True, False]


def test_the_themes_shares_change_over_the_years():
    samples = []
    for age in range(10):
        samples += [listing(*TOPICS[0], year=2010 + age)] * (5 + age)
        samples += [listing(*TOPICS[1], year=2010 + age)] * (15 - age)
    crops, whales = surveyed(samples).themes
    assert whales["shares"] == pytest.approx({2010 + age: (5 + age) / 20 for age in range(10)})
    assert [whales["trend"], crops["trend"]] == ["rising", "falling"]
