"""How far a mean over documents can be trusted. This does not see the variation between training seeds."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

_RESAMPLES = 10_000


class Estimate(NamedTuple):
    mean: float
    low: float
    high: float


def estimate(groups: Sequence[Sequence[float]]) -> Estimate:
    """The mean of the groups' means, with a 95% percentile interval from resampling each group's documents."""
    random = np.random.default_rng(0)
    resampled = np.mean([random.choice(group, (_RESAMPLES, len(group))).mean(1) for group in groups], axis=0)
    return Estimate(float(np.mean([np.mean(group) for group in groups])), *np.quantile(resampled, [0.025, 0.975]))
