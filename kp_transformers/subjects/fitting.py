"""Learning from documents whose subjects are known."""

import copy
import math
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
import torch
from scipy import sparse
from tqdm.auto import tqdm

from ..calibration.network import Answered, fit_network
from ..modeling.documents import Document
from ..modeling.pipeline import CHUNK_SIZE
from ..modeling.ranking.confidence import ConfidenceNetwork
from ..modeling.ranking.selection import Keyphrase
from .clues import Reading, heading, whole_text
from .examples import Examples
from .finder import SubjectFinder, Weighed
from .rankers import starting_from
from .subject import wordings
from .terms import count_shared_terms, count_terms, with_title_twice

Tagger = Callable[[Sequence[Document]], list[list[Keyphrase]]]
_FOLDS = 10
_MOST_HELD_OUT = 1000  # documents; all of them vote
_MOST_TEXTS = 20_000  # of more documents only the titles are encoded, or fitting would take hours
_HIDDEN_UNITS = 4
_SHRINKAGE = 60.0  # chosen on halves of the training documents of seven vocabularies


class Labelled(NamedTuple):
    """A training document, with its language, and the numbers of its subjects."""

    document: Document
    subjects: list[int]


class HeldOut(NamedTuple):
    """A training document as a new one would be weighed: by examples among which it is not."""

    row: int
    weighed: Weighed


def fit(finder: SubjectFinder, labelled: Sequence[Labelled], tagger: Tagger) -> SubjectFinder:
    """A finder that has learned from the documents.

    Args:
        finder: one that is not fitted.
        tagger: gives documents' keyphrases.
    """
    fitted = copy.copy(finder)
    readable = [row for row, one in enumerate(labelled) if finder.encoder.reads(one.document.language)]
    rows = np.random.default_rng(0).permutation(readable)[:_MOST_HELD_OUT].tolist()
    readings = dict(zip(rows, _read(fitted, [labelled[row].document for row in rows], tagger), strict=True))
    fitted.examples = make_examples(fitted, labelled, readings)
    held_out = list(hold_out(fitted, fitted.examples, readings))
    fitted.rankers = finder.rankers._replace(correction=fit_correction(held_out, labelled))
    return fitted


def make_examples(finder: SubjectFinder, labelled: Sequence[Labelled], readings: dict[int, Reading]) -> Examples:
    """The documents as they are kept. `readings` are those that have been encoded already, by row."""
    documents = [one.document for one in labelled]
    rows = [row for row, one in enumerate(labelled) for _ in one.subjects]
    columns = [subject for one in labelled for subject in one.subjects]
    shape = (len(labelled), len(finder.subjects))
    return Examples(
        counts=count_shared_terms(map(with_title_twice, documents)),
        vectors=_vectors(finder, documents, readings),
        assigned=sparse.csr_array((np.ones(len(rows), np.float32), (rows, columns)), shape=shape),
        label_terms=count_terms(next(wordings(subject.label)) for subject in finder.subjects),
    )


def hold_out(finder: SubjectFinder, examples: Examples, readings: dict[int, Reading]) -> Iterator[HeldOut]:
    """Weighs the training documents of `readings`, a tenth of all documents at a time, each time by the others."""
    rows = list(readings)
    size = math.ceil(len(examples) / _FOLDS)
    with tqdm(desc="Fitting", total=len(rows), disable=None, leave=False) as progress:
        for start in range(0, len(rows), size):
            fold = rows[start : start + size]
            others = examples.only(np.setdiff1d(np.arange(len(examples)), fold))
            for row, clues in zip(fold, finder.clues(readings[row] for row in fold), strict=True):
                yield HeldOut(row, finder.by_examples(clues, others))
                progress.update()


def fit_correction(held_out: Sequence[HeldOut], labelled: Sequence[Labelled]) -> ConfidenceNetwork:
    """Its weights are drawn towards zero, so that a few documents change the shipped ranker's chances little."""
    parts = []
    for row, weighed in held_out:
        columns = starting_from(weighed.chances, weighed.columns)
        parts.append(Answered(columns, np.isin(weighed.subjects, labelled[row].subjects)))
    columns, answers = Answered.join(parts)
    network = fit_network(columns, answers, _HIDDEN_UNITS, _SHRINKAGE)
    return ConfidenceNetwork.from_json(network.to_json())  # rounded as it is saved


def _read(finder: SubjectFinder, documents: Sequence[Document], tagger: Tagger) -> Iterator[Reading]:
    for start in tqdm(
        range(0, len(documents), CHUNK_SIZE), "Reading", unit_scale=CHUNK_SIZE, disable=None, leave=False
    ):
        chunk = documents[start : start + CHUNK_SIZE]
        yield from finder.read(chunk, tagger(chunk))


def _vectors(finder: SubjectFinder, documents: Sequence[Document], readings: dict[int, Reading]) -> torch.Tensor:
    """[documents, size]: the mean of each one's title and text, and zeros if the encoder cannot read its language."""
    encoder = finder.encoder
    vectors = torch.zeros(len(documents), finder.meanings.labels.shape[1])
    unread = [row for row, one in enumerate(documents) if row not in readings and encoder.reads(one.language)]
    vectors[unread] = encoder.texts([heading(documents[row]) for row in unread])
    vectors[list(readings)] = torch.stack([reading.heading_vector for reading in readings.values()])
    if len(documents) <= _MOST_TEXTS:
        vectors[unread] += encoder.texts([whole_text(documents[row]) for row in unread])
        vectors[list(readings)] += torch.stack([reading.text_vector for reading in readings.values()])
    return torch.nn.functional.normalize(vectors)
