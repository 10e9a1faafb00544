"""What the single words of a label say: whether the text has their stems, and how broad a subject they name."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from ..modeling.ranking.confidence import Columns
from .clues import Reading
from .matching import LabelIndex, Matcher
from .subject import Subject, wordings


class LabelWords:
    """The words of a vocabulary's preferred labels.

    Args:
        index: `matcher`'s, of the subjects.
    """

    def __init__(self, subjects: Sequence[Subject], matcher: Matcher, index: LabelIndex) -> None:
        self._subjects = subjects
        self._matcher = matcher
        self._stems: dict[int, list[str]] = {}  # of the subjects that have been candidates
        words = index.label_words
        is_word = words != 0
        rarities = matcher.rarities(words.ravel()).reshape(words.shape)
        _, places, counts = np.unique(words, return_inverse=True, return_counts=True)
        sharing = np.where(is_word, counts[places], len(subjects)).min(1)
        # A broad subject has common words, which many other labels have too.
        self._breadth = {
            "rarest_word": np.where(is_word, rarities, 0).max(1),
            "commonest_word": np.where(is_word, rarities, rarities.max()).min(1),
            "labels_with_its_words": np.log(np.where(is_word.any(1), sharing, 1)),
        }

    def evidence(self, reading: Reading, candidates: np.ndarray) -> Columns:
        """The columns for a document's `candidates`."""
        in_text = Counter(reading.stems)
        in_title = set(reading.stems[: reading.heading_end])
        stems = list(map(self._stems_of, candidates.tolist()))
        counts = [[in_text[stem] for stem in own] for own in stems]
        return {name: column[candidates] for name, column in self._breadth.items()} | {
            "stems_in_text": np.array([1 - own.count(0) / len(own) for own in counts]),
            "stems_in_title": np.array([len(in_title.intersection(own)) / len(own) for own in stems]),
            "scarcest_stem": np.log1p(list(map(min, counts))),
            "most_frequent_stem": np.log1p(list(map(max, counts))),
        }

    def _stems_of(self, subject: int) -> list[str]:
        """A label without a content word has one stem that no text has."""
        if subject not in self._stems:
            words = self._matcher.analyzer.phrase_words(next(wordings(self._subjects[subject].label)))
            self._stems[subject] = self._matcher.stems(word for word in words if word.is_content) or [""]
        return self._stems[subject]
