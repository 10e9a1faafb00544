"""The small networks that turn evidence into a confidence."""

import functools
import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from scipy.special import logit

from ..modeling.ranking.confidence import Columns, ConfidenceNetwork

SHIPPED_RANKERS = Path(__file__).with_name("ranker.json")
_SUREST = 1e-9


class Rankers(NamedTuple):
    """A confidence is the chance that a text has any of the subjects, times the chance of this one if it has.

    A vocabulary from format 1 has only the networks of the second chance.
    """

    by_labels: ConfidenceNetwork
    on_topic: ConfidenceNetwork | None = None
    by_examples: ConfidenceNetwork | None = None
    on_topic_by_examples: ConfidenceNetwork | None = None
    correction: ConfidenceNetwork | None = None  # of `by_examples`, and the only one that `fit` trains

    @classmethod
    def from_json(cls, saved: Mapping[str, Any]) -> "Rankers":
        """The inverse of `to_json`."""
        return cls(**{name: ConfidenceNetwork.from_json(network) for name, network in saved.items()})

    def to_json(self) -> dict[str, Any]:
        """The networks that it has, by name."""
        return {name: network.to_json() for name, network in self._asdict().items() if network is not None}


@functools.cache
def shipped_rankers() -> Rankers:
    """Those that `benchmarks.subject_ranker` trained."""
    return Rankers.from_json(json.loads(SHIPPED_RANKERS.read_text("utf-8")))


def starting_from(chances: np.ndarray, columns: Columns) -> Columns:
    """The columns for a network that corrects these chances, and leaves them as they are if its weights are zero."""
    return columns | {"log_score": logit(chances.clip(_SUREST, 1 - _SUREST))}
