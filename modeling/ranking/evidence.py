"""What speaks for each phrase of a document's ranking, as columns for the confidence model."""

from typing import NamedTuple

import numpy as np
import torch

from ..inputs.features import KeyFeatures, Window
from ..inputs.lexicon import PAD
from ..text.hashing import find_sorted
from ..text.words import LONGEST_PHRASE
from .scores import Ranking
from .similarity import Similarity

Columns = dict[str, np.ndarray]
_LEAST_SCORE = 1e-7  # so that its logarithm is finite


class Evidence(NamedTuple):
    is_present: np.ndarray  # [phrases of the ranking]
    present: Columns
    absent: Columns


def gather_evidence(window: Window, ranking: Ranking, similarity: Similarity) -> Evidence:
    """`window` is the whole document."""
    keys = find_sorted(window.spans.keys, ranking.hashes)
    is_present, scores = keys >= 0, np.maximum(ranking.scores, _LEAST_SCORE)
    shared = {
        "log_score": np.log(scores),
        "text_length": np.full(len(keys), np.log(len(window.passage))),
        "unfamiliarity": np.full(len(keys), window.unfamiliarity),
    }
    present, absent = ({name: column[rows] for name, column in shared.items()} for rows in (is_present, ~is_present))
    present |= _in_text(window, keys[is_present], scores[is_present])
    absent |= _near_text(window, ranking, ranking.hashes[~is_present], similarity)
    return Evidence(is_present, present, absent)


def _in_text(window: Window, keys: np.ndarray, scores: np.ndarray) -> Columns:
    """A phrase's own features, and its share of the score beside the best phrases around it and inside it."""
    key_of, frequencies = window.spans.key_of, window.frequencies
    own, always_around, around, inside, lengths = np.zeros((5, len(frequencies)))
    own[keys] = scores
    lengths[key_of] = np.arange(1, LONGEST_PHRASE + 1)[:, None]
    # Each run is one word longer than two others.
    steps = []
    for row in range(1, LONGEST_PHRASE):
        starts = np.flatnonzero(window.spans.hashes[row])
        steps.append((np.tile(key_of[row, starts], 2), key_of[row - 1, np.append(starts, starts + 1)]))
    for longer, shorter in steps:
        np.maximum.at(inside, longer, np.maximum(own, inside)[shorter])
    for longer, shorter in reversed(steps):
        np.maximum.at(around, shorter, np.maximum(own, around)[longer])
        is_always = frequencies[longer] == frequencies[shorter]
        np.maximum.at(always_around, shorter, np.maximum(own, always_around)[longer] * is_always)
    columns = dict(zip(KeyFeatures._fields, window.key_features[keys].T, strict=True))
    del columns["is_run"]
    rivals = {"always_around": always_around, "around": around, "inside": inside}
    columns |= {f"share_beside_{name}": scores / (scores + best[keys]) for name, best in rivals.items()}
    return columns | {"words": lengths[keys], "is_one_word": lengths[keys] == 1}


def _near_text(window: Window, ranking: Ranking, hashes: np.ndarray, similarity: Similarity) -> Columns:
    """How near an absent phrase's words are to the text's, and how common a keyphrase it was in training."""
    lexicon = window.lexicon
    entries = lexicon.phrase_ids(hashes)
    listed = lexicon.phrase_words[entries]
    words = lexicon.word_hashes[listed] * (listed != PAD)
    for row in np.flatnonzero(entries < 0):
        spelled = [word.hash for word in lexicon.analyzer.phrase_words(ranking.spell(hashes[row]))][:LONGEST_PHRASE]
        words[row] = spelled + [0] * (LONGEST_PHRASE - len(spelled))
    is_word, text = words != 0, np.unique(window.passage.hashes[window.passage.continues_term])
    distinct, places = np.unique(words, return_inverse=True)
    in_text = find_sorted(window.spans.keys, distinct) >= 0
    own, others = (torch.from_numpy(similarity.known_vectors(one)).double() for one in (distinct, text))
    cosines = (own @ others.T).numpy().max(1, initial=0)  # NumPy's own threads would go on spinning against torch's
    nearest, lengths = np.maximum(cosines, in_text)[places], is_word.sum(1).clip(min=1)
    return {
        "words": lengths,
        "share_in_text": (in_text[places] * is_word).sum(1) / lengths,
        "mean_cosine": (nearest * is_word).sum(1) / lengths,
        "least_cosine": np.where(is_word, nearest, 1).min(1),
        "keyphrase_count": np.log1p(lexicon.phrase_counts[entries] * (entries >= 0)),
    }
