import numpy as np
import pytest
from scipy import sparse, stats

from kp_transformers.surveying.trends import benjamini_hochberg, find_trends

from .samples import surveyed, two_topics


def one_term(present):
    return sparse.csr_array(np.array(present, int)[:, None])


def test_rising_and_falling_terms():
    trends = {row["term"]: row["trend"] for row in surveyed(two_topics()).terms if row["trend"]}
    assert trends == {"drones": "rising", "nets": "falling"}


def test_noise_and_a_growing_literature_are_no_trend():
    chance = np.random.default_rng(0)
    years = (2020 - chance.exponential(5, 2000).astype(int)).tolist()
    has = sparse.csr_array((chance.random((2000, 500)) < 0.01).astype(int))
    assert not find_trends(years, [True] * 2000, has).directions.any()


def test_old_records_without_abstracts_are_no_trend():
    years = np.repeat(np.arange(2000, 2010), 30)
    has_abstract = years > 2002
    has = one_term(has_abstract & (np.arange(300) % 2 == 0))
    assert not find_trends(years.tolist(), has_abstract.tolist(), has).directions.any()


def test_the_statistic_is_a_correlation_with_the_years_ranks():
    years = [sample.details["year"] for sample in two_topics()]
    present = ["drones" in sample.phrases for sample in two_topics()]
    trends = find_trends(years, [True] * len(years), one_term(present))
    assert trends.z[0] == pytest.approx(stats.spearmanr(years, present).statistic * len(years) ** 0.5)


def test_adjusted_p_values_are_scipys():
    p_values = np.random.default_rng(0).random(50) ** 3
    assert benjamini_hochberg(p_values) == pytest.approx(stats.false_discovery_control(p_values))
