"""From a document to the chance of each of a vocabulary's subjects: the file to read first."""

import copy
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse

from ..modeling.documents import Document
from ..modeling.ranking.confidence import Columns, ConfidenceNetwork
from ..modeling.ranking.selection import Keyphrase
from .candidates import find_candidates
from .clues import Clues, Reading, gather_clues, read_documents
from .encoder import Encoder
from .examples import Examples
from .label_evidence import LabelWords
from .matching import LabelIndex, Matcher
from .meaning_evidence import meaning_evidence
from .meanings import Meanings
from .rankers import Rankers, starting_from
from .subject import Subject, qualifier
from .topic_evidence import chance_evidence, document_facts, topic_evidence
from .votes import Votes
from .word_evidence import word_evidence

_PRIOR = -4.0  # log-odds of a candidate of which nothing is known


class Weighed(NamedTuple):
    """A document's candidates with their chances, and the evidence that those came from."""

    subjects: np.ndarray
    columns: Columns
    chances: np.ndarray  # if the document has any of the vocabulary's subjects
    topic_columns: Columns
    on_topic: float  # the chance that it has

    @property
    def confidences(self) -> np.ndarray:
        """The chance that the document has each candidate."""
        return self.on_topic * self.chances


class SubjectFinder:
    """A vocabulary's subjects as one encoder sees them.

    Args:
        index: `matcher`'s, of the subjects.
        meanings: `encoder`'s, of the subjects.
        examples: the training documents, after `fit`.
    """

    def __init__(
        self,
        subjects: Sequence[Subject],
        matcher: Matcher,
        index: LabelIndex,
        encoder: Encoder,
        meanings: Meanings,
        rankers: Rankers,
        examples: Examples | None = None,
    ) -> None:
        self.subjects = subjects
        self.matcher = matcher
        self.index = index
        self.encoder = encoder
        self.meanings = meanings
        self.rankers = rankers
        self.examples = examples
        self.numbers = {subject.id: number for number, subject in enumerate(subjects)}
        self._is_qualified = np.array([bool(qualifier(subject.label)) for subject in subjects])
        self._label_words = LabelWords(subjects, matcher, index)
        self._broader = self._hierarchy()

    def unfitted(self, rankers: Rankers) -> "SubjectFinder":
        """A copy with these `rankers`, and without examples."""
        finder = copy.copy(self)
        finder.rankers = rankers
        finder.examples = None
        return finder

    def read(self, documents: Sequence[Document], phrases: Sequence[list[Keyphrase]]) -> Iterator[Reading]:
        """The words and vectors of the documents and of their keyphrases, `phrases`."""
        return read_documents(documents, phrases, self.matcher, self.encoder)

    def clues(self, readings: Iterable[Reading]) -> Iterator[Clues]:
        """Each document beside all the subjects."""
        return gather_clues(readings, self.index, self.meanings)

    def weigh(self, clues: Clues) -> Weighed:
        """A document's candidates and their chances."""
        return self.by_labels(clues) if self.examples is None else self.by_examples(clues, self.examples)

    def by_labels(self, clues: Clues) -> Weighed:
        """As `weigh`, without training documents."""
        subjects = find_candidates(clues)
        columns = self.evidence(clues, subjects)
        chances = self.rankers.by_labels(columns)
        topic_columns = topic_evidence(clues, self.meanings) | chance_evidence(chances)
        return Weighed(subjects, columns, chances, topic_columns, _chance(self.rankers.on_topic, topic_columns))

    def by_examples(self, clues: Clues, examples: Examples) -> Weighed:
        """As `weigh`, with these training documents. They add candidates, and correct the chances by labels."""
        first = self.by_labels(clues)
        first_chances = np.zeros(len(self.subjects), np.float32)
        first_chances[first.subjects] = first.chances
        votes = Votes(examples, clues.reading, first_chances)

        subjects = np.union1d(first.subjects, votes.proposals())
        columns = self.evidence(clues, subjects)
        columns["log_score"] = np.log(self.rankers.by_labels(columns))
        columns["broader_chance"] = np.sqrt(self._broader[subjects] @ first_chances)
        columns["narrower_chance"] = np.sqrt(self._broader.T @ first_chances)[subjects]
        columns |= votes.evidence(subjects, self.meanings.labels)

        assert self.rankers.by_examples is not None
        chances = self.rankers.by_examples(columns)
        topic_columns = first.topic_columns | votes.topic_evidence() | chance_evidence(chances)
        on_topic = _chance(self.rankers.on_topic_by_examples, topic_columns)
        if self.rankers.correction is not None:
            chances = self.rankers.correction(starting_from(chances, columns))
        return Weighed(subjects, columns, chances, topic_columns, on_topic)

    def evidence(self, clues: Clues, subjects: np.ndarray) -> Columns:
        """What speaks for each of these sorted subjects without training documents."""
        facts = document_facts(clues) | {"log_score": _PRIOR}
        columns = {name: np.full(len(subjects), value) for name, value in facts.items()}
        columns["is_qualified"] = self._is_qualified[subjects]
        columns |= word_evidence(clues, subjects, self.index)
        columns |= self._label_words.evidence(clues.reading, subjects)
        return columns | meaning_evidence(clues, subjects, self.meanings)

    def _hierarchy(self) -> sparse.csr_array:
        """[subjects, subjects]: a one for each subject's broader ones."""
        links = [
            (number, self.numbers[broader])
            for number, subject in enumerate(self.subjects)
            for broader in subject.broader
            if broader in self.numbers
        ]
        places = np.array(links, int).reshape(-1, 2).T
        return sparse.csr_array((np.ones(len(links)), places), shape=(len(self.subjects), len(self.subjects)))


def _chance(network: ConfidenceNetwork | None, columns: Columns) -> float:
    return 1.0 if network is None else network(columns).item()
