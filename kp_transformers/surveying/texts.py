"""What a collection's titles and abstracts have, read in parts on several cores."""

import dataclasses
import functools
from collections import Counter
from collections.abc import Sequence

import numpy as np

from ..modeling.text.analyzer import Analyzer
from ..modeling.text.languages import ENGLISH
from ..modeling.workers import in_workers
from .papers import Paper
from .phrases import PhraseTable
from .reading import Abbreviation, PhraseIndex, Reading
from .uses import Occurrences

PAPERS_AT_ONCE = 250


class Texts:
    """The forms that the texts have are added to `table`.

    Attributes:
        words, hashes, is_content: of every word of the collection, in order.
        is_english: for each paper.
        definitions: acronyms whose letters spell out the words beside them.
        loose_definitions: acronyms that follow a phrase with their first letter, and do not spell it.
        running_words: how often each word is written so where capitals are its own.
    """

    def __init__(
        self, papers: Sequence[Paper], analyzers: Sequence[Analyzer], table: PhraseTable, workers: int
    ) -> None:
        self.words: list[str] = []
        self.is_english = np.array([analyzer.language == ENGLISH for analyzer in analyzers], bool)
        self.definitions: list[Abbreviation] = []
        self.loose_definitions: list[Abbreviation] = []
        self.running_words: Counter[str] = Counter()
        occurrences = []
        hashes = []
        is_content = []
        paper_lengths = []

        places = range(len(papers))
        parts = [places[start : start + PAPERS_AT_ONCE] for start in places[::PAPERS_AT_ONCE]]
        for part in in_workers(functools.partial(Reading, papers, analyzers, PhraseIndex(table)), parts, workers):
            found = part.occurrences
            forms = np.array([table.add_form(" ".join(text.split())) for text in part.forms], np.int32)
            occurrences.append(dataclasses.replace(found, form=forms[found.form], start=found.start + len(self.words)))
            self.words += part.words
            self.definitions += part.definitions
            self.loose_definitions += part.loose_definitions
            self.running_words.update(part.running_words)
            hashes.append(part.hashes)
            is_content.append(part.is_content)
            paper_lengths.append(part.paper_lengths)
        self.occurrences = Occurrences.concatenate(occurrences)
        self.hashes = np.concatenate(hashes)
        self.is_content = np.concatenate(is_content)
        self._paper_ends = np.concatenate(paper_lengths).cumsum()

    def paper_at(self, places: np.ndarray) -> np.ndarray:
        """The paper of each of these words."""
        return self._paper_ends.searchsorted(places, side="right")
