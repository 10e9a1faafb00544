"""Subjects on the test documents of ten vocabularies, each by the rankers that did not learn from it.

python -m benchmarks.subject_suite data/vocabularies

Run `benchmarks.subject_ranker` first, with the same --cache.
"""

import argparse
import functools
import json
from collections.abc import Iterable, Sequence
from statistics import fmean
from typing import NamedTuple

import numpy as np
import torch

from kp_transformers.evaluation.scores import score_subjects
from kp_transformers.modeling.text.languages import ENGLISH
from kp_transformers.subjects.choosing import MIN_CONFIDENCE
from kp_transformers.subjects.clues import Reading, whole_text
from kp_transformers.subjects.finder import SubjectFinder
from kp_transformers.subjects.fitting import Labelled, fit
from kp_transformers.subjects.rankers import Rankers, shipped_rankers

from .markdown import share, table
from .subject_baselines import MOST_EXAMPLES, as_matrix, by_classifier, by_cosine, by_neighbours
from .subject_data import LISTS, THESAURI, Sources, add_data_arguments, empty_talk, spread

_OFF_TOPIC = 50
_SURE = 0.5
_LISTED = 10


class Ranked(NamedTuple):
    """A document's best subjects."""

    subjects: np.ndarray
    confidences: np.ndarray


def rank(finder: SubjectFinder, readings: Iterable[Reading]) -> list[Ranked]:
    """Each document's list, without a floor."""
    lists = []
    for clues in finder.clues(readings):
        weighed = finder.weigh(clues)
        order = np.argsort(-weighed.confidences, kind="stable")[:_LISTED]
        lists.append(Ranked(weighed.subjects[order], weighed.confidences[order]))
    return lists


def f1_at_5(lists: Iterable[Iterable[int]], test: Sequence[Labelled]) -> float:
    """The mean over the documents, as Annif scores."""
    pairs = zip(lists, test, strict=True)
    scores = [score_subjects(list(map(str, own)), set(map(str, one.subjects)), [5]) for own, one in pairs]
    return fmean(one["subject_f1@5"] for one in scores)


def measure(
    finder: SubjectFinder, test: Sequence[Labelled], lists: list[Ranked], off: list[Reading]
) -> dict[str, float]:
    """The figures of a finder, from its `lists` for the `test` documents, and for the texts that are `off` topic."""
    confidences = np.concatenate([own.confidences for own in lists])
    is_right = np.concatenate([np.isin(own.subjects, one.subjects) for own, one in zip(lists, test, strict=True)])
    is_sure = confidences >= _SURE
    return {
        "F1@5": f1_at_5([own.subjects for own in lists], test),
        "F1@5 of the default list": f1_at_5([own.subjects[own.confidences >= MIN_CONFIDENCE] for own in lists], test),
        "mean confidence from 0.5 up": confidences[is_sure].mean(),
        "right from 0.5 up": is_right[is_sure].mean(),
        "documents without a subject": fmean(own.confidences[0] < MIN_CONFIDENCE for own in lists),
        "off-topic texts with one": fmean(own.confidences[0] >= MIN_CONFIDENCE for own in rank(finder, off)),
    }


def evaluate(sources: Sources, name: str, rankers: Rankers, most_examples: int, most_tests: int) -> dict[str, float]:
    """A vocabulary's figures before and after `fit`, and those of the baselines."""
    training = spread(sources.documents(name, "train"), most_examples)
    test = spread([one for one in sources.documents(name, "test") if one.document.language == ENGLISH], most_tests)
    readings = sources.read(name, [one.document for one in test])
    talk = [document for document in empty_talk("test") if document.language == ENGLISH]
    off = sources.read("", talk) + sources.unrelated(name, "test", _OFF_TOPIC - len(talk))

    unfitted = sources.whole_finder(name, rankers)
    fitted = fit(unfitted, training, functools.partial(sources.keyphrases, name))
    figures: dict[str, float] = {}
    for stage, finder in {"without `fit`": unfitted, "after `fit`": fitted}.items():
        measured = measure(finder, test, rank(finder, readings), off)
        figures |= {f"{stage}: {figure}": value for figure, value in measured.items()}

    texts = torch.stack([reading.text_vector for reading in readings])
    baselines = {"cosine of text and label": by_cosine(texts, unfitted.meanings.labels)}
    if len(training) <= MOST_EXAMPLES:
        examples = unfitted.encoder.texts([whole_text(one.document) for one in training])
        assigned = as_matrix([one.subjects for one in training], len(unfitted.subjects))
        baselines["15 nearest documents"] = by_neighbours(texts, examples, assigned)
        baselines["logistic regression"] = by_classifier(texts, examples, assigned)
    return figures | {
        f"{one}: F1@5": f1_at_5(scores.topk(5).indices.tolist(), test) for one, scores in baselines.items()
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    add_data_arguments(parser)
    parser.add_argument("--only", nargs="+", default=LISTS, choices=LISTS + THESAURI, help="default: the seven lists")
    parser.add_argument("--examples", type=int, default=10**6, help="the most training documents for `fit`")
    parser.add_argument("--tests", type=int, default=10**6, help="the most test documents")
    parser.add_argument("--shipped", action="store_true", help="use the rankers that learned from all ten")
    arguments = parser.parse_args()
    sources = Sources(arguments.data, arguments.cache, arguments.unseen_model)
    results = {}
    for name in arguments.only:
        rankers = shipped_rankers()
        if not arguments.shipped:
            rankers = Rankers.from_json(json.loads(sources.rankers_without(name).read_text()))
        results[name] = evaluate(sources, name, rankers, arguments.examples, arguments.tests)
    rows = []
    for figure in results[arguments.only[0]]:
        values = [own.get(figure, np.nan) for own in results.values()]
        rows.append([figure, *map(share, values), share(fmean(values))])
    print(table(["", *results, "mean"], rows))


if __name__ == "__main__":
    main()
