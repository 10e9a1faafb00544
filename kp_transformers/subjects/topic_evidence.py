"""What says whether a document is about any of a vocabulary's subjects."""

import numpy as np

from ..modeling.ranking.confidence import Columns
from .candidates import best
from .clues import Clues
from .meanings import Meanings

_NEAREST = 5


def document_facts(clues: Clues) -> dict[str, float]:
    """What is the same for all of a document's candidates."""
    return {
        "text_length": np.log(len(clues.reading.spans.passage)),
        "vocabulary_size": np.log(len(clues.text_cosines)),
        "is_foreign": clues.reading.is_foreign,
    }


def chance_evidence(chances: np.ndarray) -> Columns:
    """Columns of one row, from the `chances` that a document's candidates have if it has any subject."""
    return {"best_chance": np.log(chances.max(keepdims=True)), "expected_subjects": np.log(chances.sum(keepdims=True))}


def topic_evidence(clues: Clues, meanings: Meanings) -> Columns:
    """Columns of one row: how near the document is to the subjects, and whether it is about anything."""
    reading = clues.reading
    nearest = best(clues.text_cosines, _NEAREST)
    weights = reading.phrase_weights[: len(clues.phrase_cosines)]
    by_phrase = clues.phrase_cosines.max(1)
    facts = document_facts(clues) | {
        "log_score": 0,  # even odds, from which a network starts
        "best_cosine": clues.text_cosines[nearest[0]],
        "nearest_cosines": clues.text_cosines[nearest].mean(),
        "best_title_cosine": clues.heading_cosines.max(),
        "mean_cosine": clues.text_cosines.mean(),
        "cosine_spread": clues.text_cosines.std(),
        "centre_cosine": float(reading.text_vector @ meanings.centre),
        "narrowness": meanings.centralities.mean(),
        "best_phrase_cosine": by_phrase.max(initial=0),
        "mean_phrase_cosine": weights @ by_phrase / max(weights.sum(), 1e-6),
        "best_keyphrase": np.sqrt(weights.max(initial=0)),
        "keyphrases_fit_text": (reading.phrase_vectors @ reading.text_vector).numpy().max(initial=0),
        "named_subjects": np.log1p(len(np.unique(clues.matches.subjects))),
        "content_share": reading.spans.passage.is_content.mean(),
    }
    return {name: np.array([value], float) for name, value in facts.items()}
