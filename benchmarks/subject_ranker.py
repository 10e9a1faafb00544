"""Trains the rankers that are shipped for subjects, and one more set for each vocabulary that is left out of them.

python -m benchmarks.subject_ranker data/vocabularies --output kp_transformers/subjects/ranker.json
"""

import argparse
import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from kp_transformers.modeling.ranking.confidence import ConfidenceNetwork
from kp_transformers.subjects.rankers import Rankers
from kp_transformers.subjects.topic_evidence import chance_evidence

from .subject_data import LISTS, TAGGED, THESAURI, Sources, add_data_arguments
from .subject_lessons import Lesson, Teacher, tag_lessons
from .subject_training import Rows, train_network

Lessons = Mapping[str, Sequence[Lesson]]  # by vocabulary
UNTRAINED = ConfidenceNetwork(["log_score"], np.zeros(1), np.zeros(1), np.zeros((2, 1)), np.zeros(3))
_RANKER_UNITS = 48
_TOPIC_UNITS = 8
_TOPIC_STEPS = 800
_TOPIC_DECAY = 5e-4
_EASY_RANK = np.log1p(8)  # beyond it, a wrong candidate that the text does not name teaches little
_EASY_SHARE = 0.25  # of those that are kept, and weigh more
_FEW_SUBJECTS = np.log(20)
_RARE_WEIGHT = 3  # short lists and homonyms give few of the rows, and would hardly be learned
_NEAR_MISS_WEIGHT = 0.3  # of a document from a vocabulary's own field that has no subject in a part of it
_UNUSED_COLUMNS = {
    # This cosine takes no account of how sure the keyphrase is, so a wild guess would count as much as any.
    "phrase_cosine",
    # By these a network tells the training vocabularies apart, and learns habits that a new one does not have.
    "centrality",
    "crowding",
    "commonest_word",
    "labels_with_its_words",
}


def candidate_rows(lessons: Sequence[Lesson]) -> Rows:
    """The candidates of the documents that have a subject. Their weights make each vocabulary count the same."""
    on_topic = [one for one in lessons if one.subjects]
    rows = Rows.join([Rows(one.columns, one.answers, np.ones(len(one.answers))) for one in on_topic])
    is_easy = ~rows.answers & (rows.columns["occurrences"] == 0) & (rows.columns["text_rank"] > _EASY_RANK)
    kept = ~is_easy | (np.random.default_rng(0).random(len(is_easy)) < _EASY_SHARE)
    is_homonym = (rows.columns["occurrences"] > 0) & (rows.columns["is_qualified"] > 0)
    is_rare = is_homonym | (rows.columns["vocabulary_size"] < _FEW_SUBJECTS)
    weights = np.where(is_easy, 1 / _EASY_SHARE, 1) * np.where(is_rare, _RARE_WEIGHT, 1) / len(on_topic)
    weights[is_homonym] *= _RARE_WEIGHT
    columns = {name: column[kept] for name, column in rows.columns.items() if name not in _UNUSED_COLUMNS}
    return Rows(columns, rows.answers[kept], weights[kept])


def document_rows(lessons: Sequence[Lesson], ranker: ConfidenceNetwork) -> Rows:
    """A row for each document, with the chances that the `ranker` gives its candidates."""
    parts = []
    for lesson in lessons:
        columns = lesson.topic_columns | chance_evidence(ranker(lesson.columns))
        is_near_miss = not lesson.subjects and lesson.kind != "off topic"
        weight = _NEAR_MISS_WEIGHT if is_near_miss else 1
        parts.append(Rows(columns, np.array([lesson.subjects > 0]), np.array([weight / len(lessons)])))
    return Rows.join(parts)


def leave_each_out(
    rows: Mapping[str, Rows], always: Sequence[Rows] = (), **settings: Any
) -> dict[str, ConfidenceNetwork]:
    """A network without each vocabulary, by its name, and one from all under "". All learn from the rows `always`."""
    networks = {}
    for left_out in [*rows, ""]:
        others = [own for name, own in rows.items() if name != left_out]
        networks[left_out] = train_network(Rows.join([*others, *always]), **settings)
    return networks


def train_stage(lessons: Lessons, further: Sequence[Rows] = ()) -> dict[str, list[ConfidenceNetwork]]:
    """The ranker and the network for the topic, as `leave_each_out` names them. `further` rows are for the ranker."""
    candidates = {name: candidate_rows(own) for name, own in lessons.items()}
    rankers = leave_each_out(candidates, further, units=_RANKER_UNITS)
    # A user's vocabulary is new to the ranker, so the second network learns from chances that were given as for one.
    documents = {name: document_rows(own, rankers[name]) for name, own in lessons.items()}
    topics = leave_each_out(documents, units=_TOPIC_UNITS, steps=_TOPIC_STEPS, decay=_TOPIC_DECAY)
    return {name: [rankers[name], topics[name]] for name in rankers}


def first_lessons(sources: Sources, name: str) -> list[Lesson]:
    """Those for a vocabulary that is not fitted."""
    by_labels = Teacher(sources, name, Rankers(UNTRAINED)).by_labels()
    in_categories = Teacher(sources, name, Rankers(UNTRAINED)).in_categories()
    return [*by_labels, *in_categories]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    add_data_arguments(parser)
    parser.add_argument("--output", type=Path, required=True)
    arguments = parser.parse_args()
    sources = Sources(arguments.data, arguments.cache, arguments.unseen_model)
    names = LISTS + THESAURI

    by_tags = [candidate_rows(tag_lessons(sources, name, Rankers(UNTRAINED))) for name in TAGGED]
    first = train_stage({name: first_lessons(sources, name) for name in names}, by_tags)
    teachers = {name: Teacher(sources, name, Rankers(first[name][0], by_examples=UNTRAINED)) for name in names}
    second = train_stage({name: list(teacher.by_examples()) for name, teacher in teachers.items()})
    for name in first:
        path = sources.rankers_without(name) if name else arguments.output
        path.write_text(json.dumps(Rankers(*first[name], *second[name]).to_json()) + "\n")


if __name__ == "__main__":
    main()
