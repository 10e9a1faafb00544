"""What moves a phrase's score: each word is deleted in turn, and the text is scored again."""

import dataclasses
from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from ..modeling.base.modeling import KeyphraseModel
from ..modeling.documents import Document
from ..modeling.pipeline import KeyphraseGenerationPipeline
from ..modeling.settings import DecodingSettings
from ..modeling.tagging import inference, rank
from ..modeling.text.passage import Passage
from ..modeling.text.words import hash_words

Scorer = Callable[[Sequence[Document]], np.ndarray]  # [documents, phrases]
_MOST_SUBJECTS = 200  # among which a subject is looked for again


class Influence(NamedTuple):
    """How one phrase's score depends on the words of a window."""

    score: float  # with all the words
    without: dict[int, float]  # by the hash of each content word, the score with that word deleted throughout


def measure_influence(window: Passage, score: Scorer) -> list[Influence]:
    """For each phrase that `score` scores."""
    places: dict[int, list[int]] = defaultdict(list)
    for place in np.flatnonzero(window.is_content).tolist():
        places[window.words[place].hash].append(place)
    scores = score([_without(window, deleted) for deleted in ([], *places.values())])
    return [Influence(whole, dict(zip(places, rest, strict=True))) for whole, *rest in scores.T.tolist()]


def phrase_scorer(model: KeyphraseModel, settings: DecodingSettings, phrases: Sequence[str]) -> Scorer:
    """The model's own probabilities. A list's scores would not do, since each is capped by the one before it."""
    # Candidates mask the search without renormalising it, so no phrase drops out of the beam.
    only_these = dataclasses.replace(
        settings,
        candidates=tuple(phrases),
        kind="all",
        min_confidence=None,
        min_absent_confidence=0,
        search="single",
        num_beams=max(settings.num_beams, len(phrases)),
    )

    def score(documents: Sequence[Document]) -> np.ndarray:
        scores = np.zeros((len(documents), len(phrases)))
        with inference(model):
            for places, ranked in rank(model, documents, only_these):
                for place, document in zip(places, ranked, strict=True):
                    words_of = document.window.passage.analyzer.phrase_words
                    found = dict(zip(document.ranking.hashes.tolist(), document.ranking.scores.tolist(), strict=True))
                    scores[place] = [found.get(hash_words(words_of(phrase)), 0) for phrase in phrases]
        return scores

    return score


def subject_scorer(tagger: KeyphraseGenerationPipeline, arguments: dict[str, Any], subjects: Sequence[str]) -> Scorer:
    """The scores that a vocabulary gives the subjects with these ids."""
    unlimited: dict[str, Any] = arguments | {
        "top_k": _MOST_SUBJECTS,
        "kind": "all",
        "threshold": 0,
        "min_confidence": 0,
    }

    def score(documents: Sequence[Document]) -> np.ndarray:
        inputs = [{"title": one.title, "abstract": one.body, "language": one.language} for one in documents]
        lists = ({found["id"]: found["score"] for found in own} for own in tagger(inputs, **unlimited))
        return np.array([[own.get(subject, 0) for subject in subjects] for own in lists], float)

    return score


def _without(window: Passage, deleted: list[int]) -> Document:
    """The window as a document, less the words at these places."""

    def stretch(first: int, end: int) -> str:
        if first == end:
            return ""
        position = window.plain_offsets.item(first, 0)
        pieces = []
        for place in deleted:
            if first <= place < end:
                pieces.append(window.plain[position : window.plain_offsets.item(place, 0)])
                position = window.plain_offsets.item(place, 1)
        pieces.append(window.plain[position : window.plain_offsets.item(end - 1, 1)])
        return "".join(pieces)

    title = stretch(0, window.title_length)
    return Document(title, stretch(window.title_length, len(window)), language=window.analyzer.language)
