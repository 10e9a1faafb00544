"""How each model improves with the documents that it has seen."""

import math
from collections.abc import Mapping, Sequence
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from kp_transformers.formats.labels import split_labels
from kp_transformers.routing import load_pipeline

from .measures import Labelled, score
from .training import Snapshot

_MOST_DOCUMENTS = 500
_MEASURE = "present_f1@10"


class Point(NamedTuple):
    documents_seen: int
    f1: float
    best_loss: float


def measure_point(snapshot: Snapshot, documents: Sequence[Labelled]) -> Point:
    """With one narrow search for all phrases, which is many times faster than a search for each."""
    sample = list(documents[:: math.ceil(len(documents) / _MOST_DOCUMENTS)])
    lists = load_pipeline(snapshot.folder)(sample, kind="present", top_k=20, search="single", num_beams=12)
    scores = [score(split_labels(phrases), document) for phrases, document in zip(lists, sample, strict=True)]
    f1 = fmean(one[_MEASURE] for one in scores if _MEASURE in one)
    return Point(snapshot.documents_seen, f1, snapshot.best_loss)


def plot_curves(curves: Mapping[str, Sequence[Point]], path: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(9, 3.6), layout="constrained")
    by_f1, by_loss = figure.subplots(1, 2)
    for name, points in curves.items():
        thousands = [point.documents_seen / 1000 for point in points]
        by_f1.plot(thousands, [point.f1 for point in points], marker="o", label=name)
        by_loss.plot(thousands, [point.best_loss for point in points], marker="o")
    for axes, measure in ((by_f1, "present F1@10"), (by_loss, "lowest loss so far")):
        axes.set(xlabel="thousands of training documents seen", ylabel=f"{measure}, on validation", xlim=0)
        axes.grid(alpha=0.3)
    by_f1.legend()
    figure.savefig(path, dpi=110)
