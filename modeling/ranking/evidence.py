"""What speaks for each phrase of some documents' rankings, as columns for the confidence model."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch

from ..inputs.batch import Batch
from ..inputs.features import KeyFeatures, key_features
from ..inputs.lexicon import PAD
from ..inputs.window import Window
from ..text.hashing import find_sorted
from ..text.words import LONGEST_PHRASE
from .scores import Ranking
from .similarity import Similarity

Columns = dict[str, np.ndarray]
_LEAST_SCORE = 1e-7  # so that its logarithm is finite


class Evidence(NamedTuple):
    is_present: np.ndarray  # [phrases of all the rankings]
    present: Columns
    absent: Columns


def gather_evidence(windows: Sequence[Window], rankings: Sequence[Ranking], similarity: Similarity) -> Evidence:
    """Each window is a whole document."""
    batch = Batch(windows)
    owners = np.repeat(np.arange(len(windows)), [len(ranking.hashes) for ranking in rankings])
    keys = np.concatenate([find_sorted(one.spans.keys, own.hashes) for one, own in zip(windows, rankings, strict=True)])
    is_present = keys >= 0
    scores = np.maximum(np.concatenate([ranking.scores for ranking in rankings]), _LEAST_SCORE)
    shared = {
        "log_score": np.log(scores),
        "text_length": np.log(batch.sizes)[owners],
        "unfamiliarity": np.array([window.unfamiliarity for window in windows])[owners],
    }
    present, absent = ({name: column[rows] for name, column in shared.items()} for rows in (is_present, ~is_present))
    present |= _in_text(batch, (keys + batch.key_starts[owners])[is_present], scores[is_present])
    hashes = np.concatenate([ranking.hashes for ranking in rankings])
    absent |= _near_text(batch, rankings, hashes[~is_present], owners[~is_present], similarity)
    return Evidence(is_present, present, absent)


def _in_text(batch: Batch, keys: np.ndarray, scores: np.ndarray) -> Columns:
    """A phrase's own features, and its share of the score beside the best phrases around it and inside it."""
    key_of, frequencies = batch.key_of, batch.frequencies
    own, always_around, around, inside, lengths = np.zeros((5, len(frequencies)))
    own[keys] = scores
    lengths[key_of] = np.arange(1, LONGEST_PHRASE + 1)[:, None]
    # Each run is one word longer than two others.
    steps = []
    for row in range(1, LONGEST_PHRASE):
        starts = np.flatnonzero(frequencies[key_of[row]])
        steps.append((np.tile(key_of[row][starts], 2), key_of[row - 1][np.append(starts, starts + 1)]))
    for longer, shorter in steps:
        np.maximum.at(inside, longer, np.maximum(own[shorter], inside[shorter]))
    for longer, shorter in reversed(steps):
        np.maximum.at(around, shorter, np.maximum(own[longer], around[longer]))
        is_always = frequencies[longer] == frequencies[shorter]
        np.maximum.at(always_around, shorter, np.maximum(own[longer], always_around[longer]) * is_always)
    columns = dict(zip(KeyFeatures._fields, key_features(batch).take(keys, axis=0).T, strict=True))
    del columns["is_run"]
    rivals = {"always_around": always_around, "around": around, "inside": inside}
    columns |= {f"share_beside_{name}": scores / (scores + best[keys]) for name, best in rivals.items()}
    return columns | {"words": lengths[keys], "is_one_word": lengths[keys] == 1}


def _near_text(
    batch: Batch, rankings: Sequence[Ranking], hashes: np.ndarray, owners: np.ndarray, similarity: Similarity
) -> Columns:
    """How near an absent phrase's words are to the text's, and how common a keyphrase it was in training."""
    lexicon = batch.lexicon
    entries = lexicon.phrase_ids(hashes)
    listed = lexicon.phrase_words.take(entries, axis=0)
    words = lexicon.word_hashes[listed] * (listed != PAD)
    for row in np.flatnonzero(entries < 0):
        spelled = lexicon.analyzer.phrase_words(rankings[owners[row]].spell(hashes[row]))[:LONGEST_PHRASE]
        words[row] = [word.hash for word in spelled] + [0] * (LONGEST_PHRASE - len(spelled))
    is_word = words != 0
    in_text, nearest = np.zeros((2, *words.shape))
    bounds = owners.searchsorted(np.arange(len(rankings) + 1)).tolist()
    for window, start, end in zip(batch.windows, bounds, bounds[1:], strict=False):
        if start < end:
            cells = is_word[start:end]
            in_text[start:end][cells], nearest[start:end][cells] = _nearest(window, words[start:end][cells], similarity)
    lengths = is_word.sum(1).clip(min=1)
    return {
        "words": lengths,
        "share_in_text": in_text.sum(1) / lengths,
        "mean_cosine": nearest.sum(1) / lengths,
        "least_cosine": np.where(is_word, nearest, 1).min(1),
        "keyphrase_count": np.log1p(lexicon.phrase_counts[entries] * (entries >= 0)),
    }


def _nearest(window: Window, words: np.ndarray, similarity: Similarity) -> tuple[np.ndarray, np.ndarray]:
    """Whether the text has each word, and its cosine with the text's nearest."""
    in_text = find_sorted(window.spans.keys, words) >= 0
    nearest, text = in_text.astype(float), window.passage.hashes[window.passage.continues_term]
    own, others = (torch.from_numpy(similarity.known_vectors(one)) for one in (words[~in_text], text))
    nearest[~in_text] = (own @ others.T).numpy().max(1, initial=0)  # NumPy's threads would spin against torch's
    return in_text, nearest
