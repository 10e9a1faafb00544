"""Fits the ranker that a vocabulary uses until it is fitted itself.

python -m benchmarks.subject_ranker --learn VOCABULARY DOCUMENTS [--learn ...] --output ranker.json
"""

import argparse
import json
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from kp_transformers import load_documents
from kp_transformers.loading import load_pipeline
from kp_transformers.modeling.ranking.evidence import Columns
from kp_transformers.modeling.text.documents import as_document
from kp_transformers.vocabulary.encoder import ENGLISH_ENCODER, Encoder
from kp_transformers.vocabulary.matching import Matcher
from kp_transformers.vocabulary.ranking import SubjectFinder, fit_ranker
from kp_transformers.vocabulary.reading import read_subjects

# Random parts of a vocabulary teach the ranker small vocabularies, and texts that are about none of the subjects.
_SHARES = (1, 0.1, 0.01, 0.001)
_MOST_DOCUMENTS = 1000


def candidates(vocabulary: str, file: str) -> Iterator[tuple[Columns, np.ndarray]]:
    """For English documents and each part of the vocabulary, the candidates' columns and whether they are right."""
    rows = [row for row in load_documents(file) if as_document(row).find_language() == "en"]
    rows = rows[:: -(-len(rows) // _MOST_DOCUMENTS)]
    documents, tagger = list(map(as_document, rows)), load_pipeline(None)
    phrases = tagger.generate(documents, tagger.settings())
    subjects, matcher, encoder = read_subjects(Path(vocabulary), "en"), Matcher("en"), Encoder(ENGLISH_ENCODER)
    vectors, order = (
        encoder.labels([one.label for one in subjects]),
        np.random.default_rng(0).permutation(len(subjects)),
    )
    for place, share in enumerate(_SHARES):
        kept = np.sort(order[: int(share * len(subjects))])
        part, own = [subjects[number] for number in kept], slice(place, None, 2 if place else 1)
        finder = SubjectFinder(part, matcher, matcher.index(part), encoder, vectors[kept])
        for row, clues in zip(rows[own], finder.clues(documents[own], phrases[own]), strict=True):
            found = finder.candidates(clues)
            yield found.columns, np.array([part[number].id in row["subjects"] for number in found.subjects])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--learn", nargs=2, action="append", required=True, metavar=("VOCABULARY", "DOCUMENTS"))
    parser.add_argument("--output", type=Path, required=True)
    arguments = parser.parse_args()
    columns, answers = zip(*(one for pair in arguments.learn for one in candidates(*pair)), strict=True)
    arguments.output.write_text(json.dumps(fit_ranker(columns, answers).to_json()) + "\n")


if __name__ == "__main__":
    main()
