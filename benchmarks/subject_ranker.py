"""Fits the ranker that a vocabulary uses until it is fitted itself.

python -m benchmarks.subject_ranker --learn VOCABULARY DOCUMENTS [--learn ...] --output ranker.json
"""

import argparse
import json
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from kp_transformers import load_documents
from kp_transformers.modeling.documents import as_document
from kp_transformers.modeling.ranking.confidence import Columns
from kp_transformers.routing import load_pipeline
from kp_transformers.subjects.encoder import ENGLISH_ENCODER, Encoder
from kp_transformers.subjects.matching import Matcher
from kp_transformers.subjects.ranking import SubjectFinder, fit_ranker
from kp_transformers.subjects.reading import read_subjects

_MOST_DOCUMENTS = 1000
_GROUP = 20
_PASSES = 2  # documents that share a part of the vocabulary, and the parts that each is in
_SIZES = 5, 20_000  # of a part
_STANDS_IN = 0.5  # the cosine from which an indexer would take the nearest subject for one that the vocabulary lacks


def candidates(vocabulary: str, file: str) -> Iterator[tuple[Columns, np.ndarray]]:
    """For English documents, the candidates' columns and whether they are right: in the vocabulary, then in parts."""
    rows = [row for row in load_documents(file) if as_document(row).find_language() == "en"]
    rows = rows[:: -(-len(rows) // _MOST_DOCUMENTS)]
    documents = list(map(as_document, rows))
    tagger = load_pipeline(None)
    phrases = tagger.generate(documents, tagger.settings())
    subjects = read_subjects(Path(vocabulary), "en")
    matcher = Matcher("en")
    encoder = Encoder(ENGLISH_ENCODER)
    vectors = encoder.labels([one.label for one in subjects])
    numbers = {one.id: n for n, one in enumerate(subjects)}
    golds = [[numbers[one] for one in row["subjects"] if one in numbers] for row in rows]
    for group, kept in [(slice(None), np.arange(len(subjects))), *_parts(golds, len(subjects))]:
        part = [subjects[number] for number in kept]
        finder = SubjectFinder(part, matcher, matcher.index(part), encoder, vectors[kept])
        for gold, clues in zip(golds[group], finder.clues(documents[group], phrases[group]), strict=True):
            cosines, nearest = (vectors[np.setdiff1d(gold, kept)].float() @ finder.vectors.T).max(1)
            right = np.append(gold, kept[nearest[cosines >= _STANDS_IN].numpy()])
            found = finder.candidates(clues)
            yield found.columns, np.isin(kept[found.subjects], right)


def _parts(golds: list[list[int]], subjects: int) -> Iterator[tuple[slice, np.ndarray]]:
    """Vocabularies of all sizes for groups of documents. Some documents are about none of their group's subjects."""
    random = np.random.default_rng(0)
    for start in [*range(0, len(golds), _GROUP)] * _PASSES:
        group = golds[start : start + _GROUP]
        size = int(np.exp(random.uniform(*np.log(_SIZES))))
        firsts = [random.choice(gold) for gold in group if gold]
        others = [subject for gold in group for subject in gold if random.random() < 0.5]
        wanted = dict.fromkeys([*firsts[: 2 * _GROUP // 3], *others, *random.permutation(subjects)[:size]])
        yield slice(start, start + _GROUP), np.sort(list(wanted)[:size])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--learn", nargs=2, action="append", required=True, metavar=("VOCABULARY", "DOCUMENTS"))
    parser.add_argument("--output", type=Path, required=True)
    arguments = parser.parse_args()
    columns, answers = zip(*(one for pair in arguments.learn for one in candidates(*pair)), strict=True)
    arguments.output.write_text(json.dumps(fit_ranker(columns, answers).to_json()) + "\n")


if __name__ == "__main__":
    main()
