"""Learning from documents whose subjects are known."""

import logging
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import torch
from scipy import sparse
from tqdm.auto import tqdm

from ..formats.columns import choose_columns, read_document
from ..modeling.documents import Document, as_document
from ..modeling.errors import UsageError
from ..modeling.pipeline import CHUNK_SIZE, KeyphraseGenerationPipeline
from ..modeling.ranking.confidence import ConfidenceNetwork
from ..modeling.text.languages import ENGLISH
from .candidates import heading
from .encoder import ENGLISH_ENCODER
from .examples import Examples, count_terms, with_title_twice
from .ranking import SubjectFinder, fit_ranker
from .subject import wordings

logger = logging.getLogger(__name__)
Labelled = tuple[Document, list[int]]
_FEWEST = 10
_MOST_RANKED = 3000  # documents on which the ranker is fitted; all of them vote


def labelled_documents(rows: Iterable[Mapping[str, Any]], finder: SubjectFinder) -> list[Labelled]:
    """A subject is named by its id, or else by its preferred label."""
    numbers = {subject.label: number for number, subject in enumerate(finder.subjects)} | finder.numbers
    labelled = []
    unknown = Counter[str]()
    for row in rows:
        names = read_document(row, choose_columns(list(row), {}), ";")["subjects"] or ()
        unknown.update(name for name in names if name not in numbers)
        document = as_document(row)
        if (subjects := sorted({numbers[name] for name in names if name in numbers})) and heading(document):
            labelled.append((document, subjects))
    strangers = ", ".join(repr(name) for name, _ in unknown.most_common(3))
    if len(labelled) < _FEWEST:
        hint = f" It lacks the subjects {strangers}." if unknown else ""
        raise UsageError(
            f"Fitting needs {_FEWEST} documents with a text and `subjects` of the vocabulary, and there are "
            f"{len(labelled)}.{hint}"
        )
    if unknown:
        logger.warning("%d subjects of the documents are not in the vocabulary, such as %s.", len(unknown), strangers)
    return labelled


def fit(
    labelled: Sequence[Labelled], finder: SubjectFinder, ranker: ConfidenceNetwork, tagger: KeyphraseGenerationPipeline
) -> tuple[Examples, ConfidenceNetwork]:
    """The ranker learns from documents that are each left out of their own votes."""
    documents = [document for document, _ in labelled]
    rows: Sequence[int] = range(len(documents))
    if finder.encoder.name == ENGLISH_ENCODER:  # to which other languages mean nothing
        rows = [row for row in rows if documents[row].find_language() == ENGLISH] or rows
    titles = torch.zeros(len(documents), finder.vectors.shape[1])
    titles[list(rows)] = finder.encoder([heading(documents[row]) for row in rows])
    places = np.array([(row, subject) for row, (_, subjects) in enumerate(labelled) for subject in subjects]).T
    assigned = sparse.csr_array((np.ones(places.shape[1], "f"), places), shape=(len(labelled), len(finder.subjects)))
    label_terms = count_terms(next(wordings(subject.label)) for subject in finder.subjects)
    examples = Examples(count_terms(map(with_title_twice, documents)), titles, assigned, label_terms)

    rows = rows[:: -(-len(rows) // _MOST_RANKED)]
    columns = []
    answers = []
    for start in tqdm(range(0, len(rows), CHUNK_SIZE), "Fitting", unit_scale=CHUNK_SIZE, disable=None, leave=False):
        chunk = [documents[row] for row in rows[start : start + CHUNK_SIZE]]
        phrases = tagger.clues_for_subjects(chunk, tagger.settings())
        for row, clues in zip(rows[start:], finder.clues(chunk, phrases), strict=False):
            candidates = finder.with_examples(documents[row], clues, ranker, examples, own=row)
            columns.append(candidates.columns)
            answers.append(np.isin(candidates.subjects, labelled[row][1]))
    return examples, fit_ranker(columns, answers)
