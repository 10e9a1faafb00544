"""The scores of a document's list: the usual ones, and those that the papers' claims need."""

from collections.abc import Mapping, Sequence
from statistics import fmean
from typing import Any

import numpy as np

from kp_transformers.evaluation.protocol import Protocol, distinct_stems, stems
from kp_transformers.evaluation.scores import Scores, overlaps, repeat_rate, score_document
from kp_transformers.modeling.inputs.lexicon import Lexicon

Labelled = Mapping[str, Any]


def score(phrases: Sequence[str], document: Labelled, drop_substrings: bool = False) -> Scores:
    protocol = Protocol(k=(4, 5, 8, 10), drop_substrings=drop_substrings)
    return score_document(phrases, document["keyphrases"], document["title"], document["abstract"], protocol)


def score_unfiltered(phrases: Sequence[str], document: Labelled) -> Scores:
    """For Chen et al., a phrase duplicates another, or covers a topic, if either has all the other's words."""
    predicted = [stemmed for stemmed in map(stems, phrases) if stemmed]
    gold = distinct_stems(document["keyphrases"])
    if not predicted or not gold:
        return {}
    return {
        "identical": 1 - len(set(predicted)) / len(predicted),
        "duplicates": repeat_rate(predicted),
        "topics_covered": fmean(any(overlaps(phrase, topic) for phrase in predicted) for topic in gold),
    }


def best_possible(lexicon: Lexicon, size: int | None, documents: Sequence[Labelled]) -> list[list[str]]:
    """The lists of a perfect model that can name only the `size` commonest keyphrases of training."""
    commonest = np.argsort(-lexicon.phrase_counts, kind="stable")[:size]
    inventory = {stems(lexicon.phrases[entry]) for entry in commonest}
    return [[phrase for phrase in document["keyphrases"] if stems(phrase) in inventory] for document in documents]
