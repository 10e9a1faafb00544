"""From a document to the chance of each of a vocabulary's subjects."""

import functools
import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from scipy import sparse

from ..calibration.network import fit_network
from ..modeling.documents import Document
from ..modeling.ranking.confidence import Columns, ConfidenceNetwork
from ..modeling.ranking.selection import Keyphrase
from .candidates import Clues, describe, encode_documents, find_candidates, gather_clues
from .encoder import Encoder
from .examples import Examples
from .matching import LabelIndex, Matcher
from .subject import Subject, is_qualified

SHIPPED_RANKER = Path(__file__).with_name("ranker.json")
_PRIOR = -4.0  # log-odds of a candidate of which nothing is known
_HIDDEN_UNITS = 16
GROUP = 16  # documents whose cosines with all subjects are held at once


class Candidates(NamedTuple):
    subjects: np.ndarray
    columns: Columns
    clues: Clues


@functools.cache
def shipped_ranker() -> ConfidenceNetwork:
    return ConfidenceNetwork.from_json(json.loads(SHIPPED_RANKER.read_text("utf-8")))


def fit_ranker(columns: Sequence[Columns], answers: Sequence[np.ndarray]) -> ConfidenceNetwork:
    """From each document's candidates, and whether it has them. Rounded as it is saved."""
    joined = {name: np.concatenate([part[name] for part in columns]) for name in columns[0]}
    return ConfidenceNetwork.from_json(fit_network(joined, np.concatenate(answers), _HIDDEN_UNITS).to_json())


class SubjectFinder:
    """Gives a document's candidates, and the columns that a ranker reads."""

    def __init__(
        self, subjects: Sequence[Subject], matcher: Matcher, index: LabelIndex, encoder: Encoder, vectors: torch.Tensor
    ) -> None:
        self.subjects = subjects
        self.matcher = matcher
        self.index = index
        self.encoder = encoder
        self.vectors = vectors.float()
        self.numbers = {subject.id: number for number, subject in enumerate(subjects)}
        self._is_qualified = np.array(
            [subject.label[-1] in ")>]" and is_qualified(subject.label) for subject in subjects]
        )
        links = [
            (row, self.numbers[up]) for row, one in enumerate(subjects) for up in one.broader if up in self.numbers
        ]
        places = np.array(links, int).reshape(-1, 2).T
        self._broader = sparse.csr_array((np.ones(len(links)), places), shape=(len(subjects),) * 2)

    def clues(self, documents: Sequence[Document], phrases: Sequence[list[Keyphrase]]) -> Iterator[Clues]:
        vectors = encode_documents(self.encoder, documents, phrases)
        for start in range(0, len(documents), GROUP):
            part = slice(start, start + GROUP)
            spans = list(map(self.matcher.read, documents[part]))
            yield from gather_clues(spans, phrases[part], vectors[part], self.index, self.vectors)

    def candidates(self, clues: Clues, subjects: np.ndarray | None = None) -> Candidates:
        subjects = find_candidates(clues) if subjects is None else subjects
        columns = describe(clues, subjects, self.index, self._is_qualified)
        return Candidates(subjects, columns | {"log_score": np.full(len(subjects), _PRIOR)}, clues)

    def with_examples(
        self, document: Document, clues: Clues, ranker: ConfidenceNetwork, examples: Examples, own: int | None = None
    ) -> Candidates:
        """The fitted ranker corrects the chances that `ranker` gives without examples."""
        first = self.candidates(clues)
        chances = np.zeros(len(self.subjects), np.float32)
        chances[first.subjects] = ranker(first.columns)
        votes = examples.vote(document, clues, chances, self.vectors, own)
        subjects, columns, _ = self.candidates(clues, np.union1d(first.subjects, votes.proposals()))
        columns["log_score"] = np.log(ranker(columns))
        columns["broader_chance"] = np.sqrt(self._broader @ chances)[subjects]
        columns["narrower_chance"] = np.sqrt(self._broader.T @ chances)[subjects]
        return Candidates(subjects, columns | examples.describe(votes, subjects, self.vectors), clues)
