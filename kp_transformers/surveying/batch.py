"""Some papers as one row of words. On arrays as short as one paper, calling NumPy costs more than its work."""

from collections.abc import Sequence

import numpy as np

from ..modeling.text.analyzer import Analyzer
from ..modeling.text.passage import Passage
from ..modeling.text.words import Trait, mark_word
from .papers import Paper

_OPENING = 4000  # characters; a full text mentions much that it is not about
_TITLE_CASE = 0.75  # the share of longer words with a capital, from which capitals say nothing
_PAPER_END = mark_word("\n", ".")  # no phrase crosses it


class Batch:
    """`analyzers` are those of the papers' languages.

    Attributes:
        passage: the words of all the papers, with a mark after each paper.
        ends: the places of those marks.
        shows_case: for each word, whether it is inside a sentence of a text that is written with the usual capitals.
    """

    def __init__(self, papers: Sequence[Paper], analyzers: Sequence[Analyzer]) -> None:
        passages = [
            Passage.read(analyzer, paper.abstract[:_OPENING], paper.title[:_OPENING], analyzer.language)
            for paper, analyzer in zip(papers, analyzers, strict=True)
        ]
        self.passage = _in_a_row(passages)
        self.ends = np.cumsum([len(passage) + 1 for passage in passages]) - 1

        ends_sentence = self.passage.traits[Trait.SENTENCE_END] | self.is_mark(":")
        self.shows_case = np.append(False, ~ends_sentence[:-1])
        for passage, end in zip(passages, self.ends.tolist(), strict=True):
            self._ignore_unusual_capitals(passage, end)

    def is_mark(self, mark: str) -> np.ndarray:
        """For each word, whether it is this punctuation mark."""
        return self.passage.hashes == self.passage.analyzer.describe(mark).hash

    def _ignore_unusual_capitals(self, passage: Passage, end: int) -> None:
        shows_case = self.shows_case[end - len(passage) : end]
        body_start = passage.plain_offsets[passage.title_length - 1, 1] if passage.title_length else 0
        if not _has_usual_capitals(passage.plain[:body_start]):
            shows_case[: passage.title_length] = False
        if not _has_usual_capitals(passage.plain[body_start:]):
            shows_case[passage.title_length :] = False


def _in_a_row(passages: Sequence[Passage]) -> Passage:
    """Its text is the passages' prose, without their markup."""
    plain = "".join(passage.plain for passage in passages)
    words = []
    offsets = []
    joined = []
    end = 0
    for passage in passages:
        start = end
        end += len(passage.plain)
        words += [*passage.words, _PAPER_END]
        offsets += [passage.plain_offsets + start, np.full((1, 2), end)]
        joined += [passage.joined, np.array([False])]
    all_offsets = np.concatenate(offsets)
    return Passage(
        passages[0].analyzer,
        text=plain,
        words=words,
        offsets=all_offsets,
        joined=np.concatenate(joined),
        title_length=0,
        plain=plain,
        plain_offsets=all_offsets,
    )


def _has_usual_capitals(text: str) -> bool:
    """Not in capitals, in title case, or without any capital."""
    initials = [word[0] for word in text[:400].split() if len(word) > 3]
    return not text.islower() and sum(map(str.isupper, initials)) < _TITLE_CASE * len(initials)
