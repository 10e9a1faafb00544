"""What the encoder says for each candidate: its nearness to the document, and its place among the other subjects."""

import numpy as np
import torch

from ..modeling.ranking.confidence import Columns
from .candidates import best
from .clues import Clues
from .meanings import Meanings

_RANKED = 200  # subjects; all others share the last rank
_NEIGHBOURS = 10
_TINY = 1e-3
_SHARPNESS = 20  # of a window's vote: a candidate whose cosine is lower by 0.05 gets 1/e as much of it
_RIDGE = 0.5  # without it, labels of nearly the same meaning would get large weights of opposite signs


def meaning_evidence(clues: Clues, candidates: np.ndarray, meanings: Meanings) -> Columns:
    """The columns that come from vectors, for sorted `candidates`."""
    columns = (
        _beside_the_best("text", clues.text_cosines, candidates)
        | _beside_the_best("title", clues.heading_cosines, candidates)
        | _beside_the_best("specific", _specific_cosines(clues, meanings), candidates)
        | _by_phrases(clues, candidates)
        | _by_windows(clues, candidates, meanings)
        | _as_ingredients(clues, candidates, meanings)
        | _among_labels(candidates, meanings)
        | _among_candidates(clues, candidates, meanings)
    )
    columns["qualifier_cosine"] = (meanings.qualifiers(candidates) @ clues.reading.text_vector).numpy()
    return columns | _beside_rivals(clues, candidates, columns)


def _beside_the_best(name: str, cosines: np.ndarray, candidates: np.ndarray) -> Columns:
    highest = cosines[best(cosines, _RANKED)]
    own = cosines[candidates]
    return {
        f"{name}_cosine": own,
        f"{name}_gap": highest[0] - own,
        f"{name}_rank": np.log1p(np.searchsorted(-highest, -own)),
    }


def _specific_cosines(clues: Clues, meanings: Meanings) -> np.ndarray:
    """Without the vocabulary's own topic: in a list about cooking, every text is near "Cooking"."""
    of_text = float(clues.reading.text_vector @ meanings.centre)
    of_labels = meanings.centralities
    lengths = np.sqrt(((1 - of_text**2) * (1 - of_labels**2)).clip(min=_TINY))
    return (clues.text_cosines - of_text * of_labels) / lengths


def _by_phrases(clues: Clues, candidates: np.ndarray) -> Columns:
    """The higher a cosine's power, the more it takes the very same meaning."""
    weights = clues.reading.phrase_weights[: len(clues.phrase_cosines), None]
    cosines = clues.phrase_cosines[:, candidates].clip(min=0)
    is_nearest = cosines >= clues.phrase_cosines.max(1, keepdims=True) - _TINY
    return {
        "phrase_cosine": cosines.max(0, initial=0),
        "mean_phrase_cosine": (weights * cosines).sum(0) / max(weights.sum(), 1e-6),
        "near_phrases": np.sqrt((weights * cosines**4).sum(0)),
        "same_phrase": np.sqrt((weights * cosines**16).max(0, initial=0)),
        "nearest_to_phrase": np.sqrt(np.where(is_nearest, weights * cosines**2, 0).max(0, initial=0)),
    }


def _by_windows(clues: Clues, candidates: np.ndarray, meanings: Meanings) -> Columns:
    """A subject that only a few words speak of, and not by its label, is lost in the vector of the whole text."""
    cosines = clues.reading.window_vectors @ meanings.topics[candidates].T
    votes = (_SHARPNESS * cosines).softmax(1)
    return {
        "window_cosine": cosines.amax(0).numpy(),
        "window_spread": cosines.std(0, correction=0).numpy(),
        "window_votes": votes.mean(0).sqrt().numpy(),
    }


def _as_ingredients(clues: Clues, candidates: np.ndarray, meanings: Meanings) -> Columns:
    """Each candidate's weight in the mixture of them that is most like the text: what it adds to the others."""
    vectors = meanings.topics[candidates]
    targets = torch.stack([clues.reading.text_vector, clues.reading.heading_vector], dim=1)
    overlaps = vectors @ vectors.T + _RIDGE * torch.eye(len(candidates))
    in_text, in_title = torch.linalg.solve(overlaps, vectors @ targets).T.numpy()
    return {"weight_in_text": in_text, "weight_in_title": in_title}


def _beside_rivals(clues: Clues, candidates: np.ndarray, columns: Columns) -> Columns:
    """Whether another subject of the same spelling fits the text better, as the element may beside the planet."""
    matches = clues.matches
    is_shared = matches.namesakes > 1
    rows = candidates.searchsorted(matches.subjects[is_shared])
    # The word that rivals share makes up much of their labels' cosines, so their qualifiers count as well.
    fits = (columns["text_cosine"] + columns["mean_phrase_cosine"] + columns["qualifier_cosine"])[rows]
    places = np.stack([matches.starts[is_shared], matches.lengths[is_shared]])
    occurrences = np.unique(places, axis=1, return_inverse=True)[1]
    best_fits = np.full(len(rows), -np.inf)
    np.maximum.at(best_fits, occurrences, fits)
    behind = np.zeros(len(candidates))
    behind[rows] = best_fits[occurrences] - fits
    return {"behind_rival": np.sqrt(behind), "has_nearer_rival": behind > 0}


def _among_labels(candidates: np.ndarray, meanings: Meanings) -> Columns:
    """A broad subject, which is used often, lies among many others."""
    cosines = meanings.labels[candidates] @ meanings.landmarks.T
    others = torch.where(cosines > 1 - _TINY, 0, cosines)  # less the label itself
    nearest = others.topk(min(_NEIGHBOURS, others.shape[1])).values
    centralities = meanings.centralities[candidates]
    return {
        "centrality": centralities,
        "relative_centrality": centralities - meanings.centralities.mean(),
        "crowding": nearest.mean(1).numpy(),
    }


def _among_candidates(clues: Clues, candidates: np.ndarray, meanings: Meanings) -> Columns:
    """The text is near "Type 1 diabetes" for no better reason than that it is about "Type 2 diabetes"."""
    vectors = meanings.labels[candidates]
    cosines = (vectors @ vectors.T).fill_diagonal_(0).numpy()
    nearness = clues.text_cosines[candidates]
    is_named = np.isin(candidates, clues.matches.subjects[~clues.matches.is_inside])
    weights = np.exp(10 * nearness)
    return {
        "nearer_twin": np.where(nearness > nearness[:, None], cosines, 0).max(1),
        "named_twin": np.where(is_named, cosines, 0).max(1),
        "company": (cosines * weights).sum(1) / weights.sum(),
    }
