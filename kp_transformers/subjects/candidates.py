"""The subjects that a document may have, and what speaks for each, without any training documents."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch

from ..modeling.documents import Document
from ..modeling.ranking.confidence import Columns
from ..modeling.ranking.selection import Keyphrase
from ..modeling.text.spans import Spans
from .encoder import Encoder
from .matching import LabelIndex, Matches, find_labels

_BY_TEXT = 30
_BY_TITLE = 15
_BY_PHRASE = 3  # nearest subjects that become candidates
_TITLE_LENGTH = 150  # characters that stand in for a missing title
_SAME_MEANING = 0.75  # the cosine from which a keyphrase's spans support its nearest subject


class Clues(NamedTuple):
    """All that is read from one document."""

    spans: Spans
    matches: Matches
    phrases: list[Keyphrase]
    vectors: torch.Tensor  # of the text, its title and each phrase
    cosines: np.ndarray  # [vectors, subjects]


def heading(document: Document) -> str:
    return document.title or document.body[:_TITLE_LENGTH]


def encode_documents(
    encoder: Encoder, documents: Sequence[Document], phrases: Sequence[list[Keyphrase]]
) -> tuple[torch.Tensor, ...]:
    """For each document, the vectors of its text, its title and its phrases."""
    texts = [
        [f"{one.title}\n{one.body}" if one.title else one.body, heading(one), *(phrase["keyphrase"] for phrase in own)]
        for one, own in zip(documents, phrases, strict=True)
    ]
    return encoder([text for own in texts for text in own]).split(list(map(len, texts)))


def gather_clues(
    spans: Sequence[Spans],
    phrases: Sequence[list[Keyphrase]],
    vectors: Sequence[torch.Tensor],
    index: LabelIndex,
    label_vectors: torch.Tensor,
) -> list[Clues]:
    cosines = (torch.cat(list(vectors)) @ label_vectors.T).split(list(map(len, vectors)))
    rows = zip(spans, phrases, vectors, cosines, strict=True)
    return [Clues(one, find_labels(index, one), own, vector, near.numpy()) for one, own, vector, near in rows]


def best(values: np.ndarray, count: int) -> np.ndarray:
    """The places of the highest along the last axis, the highest first."""
    return torch.from_numpy(values).topk(min(count, values.shape[-1])).indices.numpy()


def find_candidates(clues: Clues) -> np.ndarray:
    """Sorted subjects: by their labels in the text, and by the meaning of the text, its title and its keyphrases."""
    text = clues.cosines[0]
    title = clues.cosines[1]
    phrases = clues.cosines[2:]
    found = clues.matches.subjects, best(text, _BY_TEXT), best(title, _BY_TITLE), best(phrases, _BY_PHRASE).ravel()
    return np.unique(np.concatenate(found))


def describe(clues: Clues, candidates: np.ndarray, index: LabelIndex, is_qualified: np.ndarray) -> Columns:
    """Cosines enter both as they are, which tells a text about no subject, and beside the best."""
    columns: Columns = {"is_qualified": is_qualified[candidates]}
    for name, cosines in (("text", clues.cosines[0]), ("title", clues.cosines[1])):
        top = cosines[best(cosines, 200)]
        columns[f"{name}_cosine"] = cosines[candidates]
        columns[f"{name}_gap"] = top[0] - cosines[candidates]
        columns[f"{name}_rank"] = np.log1p(np.searchsorted(-top, -cosines[candidates]))
    sizes = {"text_length": len(clues.spans.passage), "vocabulary_size": clues.cosines.shape[1]}
    columns |= {name: np.full(len(candidates), np.log(size)) for name, size in sizes.items()}
    return columns | _by_labels(clues, candidates, index) | _by_phrases(clues, candidates)


def _by_labels(clues: Clues, candidates: np.ndarray, index: LabelIndex) -> Columns:
    passage = clues.spans.passage
    matches = clues.matches
    places = candidates.searchsorted(matches.subjects)

    def highest(values: np.ndarray) -> np.ndarray:
        column = np.zeros(len(candidates))
        np.maximum.at(column, places, values)
        return column

    words = index.label_words[candidates]
    title_end = passage.title_length or _TITLE_LENGTH // 7
    lengths = np.count_nonzero(words, axis=1).clip(min=1)
    in_title = matches.starts < title_end
    return {
        "occurrences": np.log1p(np.bincount(places, minlength=len(candidates))),
        "own_occurrences": np.log1p(np.bincount(places, ~matches.is_inside, len(candidates))),
        "in_title": highest(in_title),
        "own_in_title": highest(in_title & ~matches.is_inside),
        "earliness": highest(np.exp(-matches.starts / 50)),
        "by_preferred_label": highest(matches.is_preferred),
        "unambiguous": highest(1 / matches.namesakes),
        "matched_words": highest(matches.lengths.clip(max=4)),
        "label_words": lengths,
        "share_in_text": np.isin(words, passage.hashes).sum(1) / lengths,
        "share_in_title": np.isin(words, passage.hashes[:title_end]).sum(1) / lengths,
    }


def _by_phrases(clues: Clues, candidates: np.ndarray) -> Columns:
    weights = np.array([phrase["confidence"] or phrase["score"] for phrase in clues.phrases])[:, None]
    cosines = clues.cosines[2:, candidates].clip(min=0)
    is_nearest = cosines >= clues.cosines[2:].max(1, keepdims=True) - 1e-3
    return {
        "phrase_cosine": cosines.max(0, initial=0),
        "mean_phrase_cosine": (weights * cosines).sum(0) / max(weights.sum(), 1e-6),
        "near_phrases": np.sqrt((weights * cosines**4).sum(0)),
        "same_phrase": np.sqrt((weights * cosines**16).max(0, initial=0)),
        "nearest_to_phrase": np.sqrt(np.where(is_nearest, weights * cosines**2, 0).max(0, initial=0)),
    }


def supporting_spans(clues: Clues, subject: int) -> list[list[int]]:
    """Where its labels stand, or else the keyphrases that mean much the same."""
    matches = clues.matches
    own = clues.matches.subjects == subject
    spans = list(map(clues.spans.passage.span, matches.starts[own].tolist(), matches.lengths[own].tolist()))
    if not spans:
        for phrase, cosines in zip(clues.phrases, clues.cosines[2:], strict=True):
            if cosines[subject] >= _SAME_MEANING and cosines.argmax() == subject:
                spans += phrase["spans"]
    return sorted(spans)
