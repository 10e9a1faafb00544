"""Terms and themes whose share of the papers rises or falls with the years."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse, special

from .uses import incidence

FALSE_DISCOVERY_RATE = 0.05
FEWEST_PAPERS = 10  # of a term; below that the test's normal approximation fails
LEAST_CHANGE = 1.25  # in a large collection, changes too small to matter would pass the test


@dataclass(frozen=True)
class Trends:
    """Of terms, or in the same way of themes."""

    rows: list[int]  # the papers that count
    years: list[int]
    papers: np.ndarray  # [years]
    counts: np.ndarray  # [years, terms]
    early: slice  # the years of about the first quarter of the papers
    late: slice
    z: np.ndarray  # [terms]
    q: np.ndarray  # [terms]: adjusted p-values; NaN for a term that is too rare to test

    def share(self, period: slice) -> np.ndarray:
        """[terms]: of the papers of those years."""
        return self.counts[period].sum(0) / self.papers[period].sum()

    @property
    def directions(self) -> np.ndarray:
        """[terms]: 1 for rising, -1 for falling, and else 0."""
        early = self.share(self.early)
        late = self.share(self.late)
        is_sure = self.q <= FALSE_DISCOVERY_RATE
        rises = is_sure & (self.z > 0) & (late > LEAST_CHANGE * early)
        falls = is_sure & (self.z < 0) & (early > LEAST_CHANGE * late)
        return np.select([rises, falls], [1, -1], 0)


def find_trends(years: Sequence[int | None], is_complete: Sequence[bool], has: sparse.csr_array) -> Trends | None:
    """A Cochran-Armitage test on the years' ranks, so that a few very old papers do not decide. None without years.

    Args:
        is_complete: whether each paper has what terms are taken from, such as an abstract. Old records more often
            lack it, which would make every term rise. So those papers are left out, unless they are the majority.
    """
    dated = [place for place, year in enumerate(years) if year]
    complete = [place for place in dated if is_complete[place]]
    rows = complete if 2 * len(complete) > len(dated) else dated
    distinct, year_of, totals = np.unique([years[row] or 0 for row in rows], return_inverse=True, return_counts=True)
    if len(distinct) < 2:
        return None
    counts = (incidence(year_of, np.array(rows), (len(distinct), len(years))) @ has).toarray()
    ranks = (totals.cumsum() - totals / 2) / len(rows) - 0.5  # their mean over the papers is 0
    overall = counts.sum(0) / len(rows)
    z = ranks @ counts / np.sqrt(np.maximum(overall * (1 - overall) * (totals @ ranks**2), 1e-12))
    tested = (counts.sum(0) >= FEWEST_PAPERS) & (overall < 1)
    q = np.full(len(z), np.nan)
    q[tested] = benjamini_hochberg(2 * special.ndtr(-abs(z[tested])))
    early_years = max(1, int((ranks < -0.25).sum()))
    late_years = max(1, int((ranks > 0.25).sum()))
    return Trends(rows, distinct.tolist(), totals, counts, slice(early_years), slice(-late_years, None), z, q)


def benjamini_hochberg(p_values: np.ndarray) -> np.ndarray:
    """As `scipy.stats.false_discovery_control`, whose module takes a second to import."""
    order = np.argsort(-p_values)
    adjusted = np.empty_like(p_values)
    adjusted[order] = np.minimum.accumulate(p_values[order] * len(order) / np.arange(len(order), 0, -1))
    return adjusted
