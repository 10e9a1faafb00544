"""The subjects that a document may have, and the places in it that support them."""

import numpy as np
import torch

from .clues import Clues

# How many of the nearest subjects become candidates.
_BY_TEXT = 30
_BY_HEADING = 15
_BY_PHRASE = 3
_SAME_MEANING = 0.75  # the cosine from which a keyphrase's spans support its nearest subject


def best(values: np.ndarray, count: int) -> np.ndarray:
    """The places of the `count` highest values along the last axis, the highest first."""
    return torch.from_numpy(values).topk(min(count, values.shape[-1])).indices.numpy()


def find_candidates(clues: Clues) -> np.ndarray:
    """Sorted subjects: by their labels in the text, and by the meaning of the text, its title and its keyphrases."""
    found = [
        clues.matches.subjects,
        best(clues.text_cosines, _BY_TEXT),
        best(clues.heading_cosines, _BY_HEADING),
        best(clues.phrase_cosines, _BY_PHRASE).ravel(),
    ]
    return np.unique(np.concatenate(found))


def supporting_spans(clues: Clues, subject: int) -> list[list[int]]:
    """Where a subject's labels stand, or else the keyphrases that mean much the same."""
    matches = clues.matches
    own = matches.subjects == subject
    spans = list(map(clues.reading.spans.passage.span, matches.starts[own].tolist(), matches.lengths[own].tolist()))
    if not spans:
        for phrase, cosines in zip(clues.reading.phrases, clues.phrase_cosines, strict=False):
            if cosines[subject] >= _SAME_MEANING and cosines.argmax() == subject:
                spans += phrase["spans"]
    return sorted(spans)
