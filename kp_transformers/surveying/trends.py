"""Terms whose share of the papers rises or falls with the years."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse, special

from .papers import Paper

FALSE_DISCOVERY_RATE = 0.05
FEWEST_PAPERS = 10  # of a term; below that the test's normal approximation fails
LEAST_CHANGE = 1.25  # in a large collection, changes too small to matter would pass the test


@dataclass(frozen=True)
class Trends:
    rows: list[int]  # the papers that count
    years: list[int]
    papers: np.ndarray  # [years]
    counts: np.ndarray  # [years, terms]
    early: slice  # the years of about the first quarter of the papers
    late: slice
    z: np.ndarray  # [terms]
    q: np.ndarray  # [terms]: adjusted p-values; NaN for a term that is too rare to test

    def share(self, period: slice) -> np.ndarray:
        return self.counts[period].sum(0) / self.papers[period].sum()

    @property
    def directions(self) -> np.ndarray:
        """[terms]: 1 for rising, -1 for falling, and else 0."""
        early, late, is_sure = self.share(self.early), self.share(self.late), self.q <= FALSE_DISCOVERY_RATE
        rises, falls = (self.z > 0) & (late > LEAST_CHANGE * early), (self.z < 0) & (early > LEAST_CHANGE * late)
        return is_sure * (rises.astype(int) - falls)


def find_trends(papers: Sequence[Paper], has: sparse.csr_array) -> Trends | None:
    """A Cochran-Armitage test on the years' ranks, so that a few very old papers do not decide. None without years."""
    dated = [place for place, paper in enumerate(papers) if paper.year]
    # A title alone has few terms, and old records more often lack an abstract, which would make every term rise.
    with_abstract = [place for place in dated if papers[place].abstract.strip()]
    rows = with_abstract if 2 * len(with_abstract) > len(dated) else dated
    years, year_of, totals = np.unique([papers[row].year or 0 for row in rows], return_inverse=True, return_counts=True)
    if len(years) < 2:
        return None
    by_year = sparse.csr_array((np.ones(len(rows), np.int32), (year_of, rows)), shape=(len(years), len(papers)))
    counts = (by_year @ has).toarray()
    ranks = (totals.cumsum() - totals / 2) / len(rows) - 0.5  # their mean over the papers is 0
    overall = counts.sum(0) / len(rows)
    z = ranks @ counts / np.sqrt(np.maximum(overall * (1 - overall) * (totals @ ranks**2), 1e-12))
    tested = (counts.sum(0) >= FEWEST_PAPERS) & (overall < 1)
    q = np.full(len(z), np.nan)
    q[tested] = benjamini_hochberg(2 * special.ndtr(-abs(z[tested])))
    early, late = (max(1, int((side < -0.25).sum())) for side in (ranks, -ranks))
    return Trends(rows, years.tolist(), totals, counts, slice(early), slice(-late, None), z, q)


def benjamini_hochberg(p_values: np.ndarray) -> np.ndarray:
    """As `scipy.stats.false_discovery_control`, whose module takes a second to import."""
    order = np.argsort(-p_values)
    adjusted = np.empty_like(p_values)
    adjusted[order] = np.minimum.accumulate(p_values[order] * len(order) / np.arange(len(order), 0, -1))
    return adjusted
