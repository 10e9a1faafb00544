"""How far a mean over documents can be trusted. Neither function sees the variation between training seeds."""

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


def paired_p_value(differences: Sequence[float]) -> float:
    """A two-sided permutation test: if two systems are alike, each document's difference may have either sign."""
    signs = np.random.default_rng(0).choice([-1.0, 1.0], (_RESAMPLES, len(differences)))
    as_large = np.abs(signs @ differences) >= abs(sum(differences)) - 1e-9
    return float((as_large.sum() + 1) / (_RESAMPLES + 1))
