"""The chance that a document's authors would list a phrase: the evidence for it, and the networks that weigh that."""

import math
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import torch

from ..inputs.batch import Batch, Window
from ..inputs.builder import KeyFeatures, key_features
from ..inputs.lexicon import PAD
from ..settings import DecodingSettings
from ..text.patterns import LONGEST_PHRASE
from ..text.words import find_sorted
from .diversity import Similarity
from .grammar import NO_REPLACEMENTS, GrammarTagger, Replacements, as_noun_phrases, find_replacements, style_of_texts
from .search import RankedDocument, Ranking

Columns = dict[str, np.ndarray]
_MOST_WORDS = 1000  # of a text, which are plenty to tell its kind
_LEAST_SCORE = 1e-7  # so that its logarithm is finite


class Evidence(NamedTuple):
    is_present: np.ndarray  # [phrases of all the rankings]
    present: Columns
    absent: Columns
    owners: np.ndarray  # [phrases of all the rankings]: the window of each
    replacements: Replacements


def gather_evidence(
    windows: Sequence[Window], rankings: Sequence[Ranking], similarity: Similarity, tagger: GrammarTagger | None = None
) -> Evidence:
    """Each window is a whole document."""
    batch = Batch(windows)
    owners = np.repeat(np.arange(len(windows)), [len(ranking.hashes) for ranking in rankings])
    keys = np.concatenate([find_sorted(one.spans.keys, own.hashes) for one, own in zip(windows, rankings, strict=True)])
    is_present = keys >= 0
    present_keys = (keys + batch.key_starts[owners])[is_present]
    scores = np.maximum(np.concatenate([ranking.scores for ranking in rankings]), _LEAST_SCORE)
    hashes = np.concatenate([ranking.hashes for ranking in rankings])

    by_document = {
        "text_length": np.log(batch.sizes),
        "unfamiliarity": np.array([window.unfamiliarity for window in windows]),
    }
    present = _in_text(batch, present_keys, scores[is_present])
    absent = _near_text(batch, rankings, hashes[~is_present], owners[~is_present], similarity)
    replacements = NO_REPLACEMENTS
    if tagger is not None:
        grammar = tagger.parse(batch)
        places = np.full(len(batch.keys), -1)
        places[present_keys] = np.arange(len(present_keys))
        by_document |= style_of_texts(batch, grammar)
        present |= as_noun_phrases(batch, grammar, places, len(present_keys), tagger.is_noun_last)
        replacements = find_replacements(batch, grammar, places)

    for columns, rows in ((present, is_present), (absent, ~is_present)):
        columns["log_score"] = np.log(scores[rows])
        columns |= {name: values[owners[rows]] for name, values in by_document.items()}
    return Evidence(is_present, present, absent, owners, replacements)


def _in_text(batch: Batch, keys: np.ndarray, scores: np.ndarray) -> Columns:
    """A phrase's own features, and its share of the score beside the best phrases around it and inside it."""
    columns = dict(zip(KeyFeatures._fields, key_features(batch, keys).T, strict=True))
    del columns["is_run"]
    for name, best in _best_relatives(batch, keys, scores).items():
        columns[f"share_beside_{name}"] = scores / (scores + best[keys])
    lengths = np.zeros(len(batch.keys))
    lengths[batch.key_of] = np.arange(1, LONGEST_PHRASE + 1)[:, None]
    return columns | {"words": lengths[keys], "is_one_word": lengths[keys] == 1}


def _best_relatives(batch: Batch, keys: np.ndarray, scores: np.ndarray) -> Columns:
    """[keys]: the best score among the runs around a key, among those that it never lacks, and among those in it."""
    frequencies = batch.frequencies
    own, always_around, around, inside = np.zeros((4, len(frequencies)))
    own[keys] = scores
    steps = []  # each run is one word longer than two others
    for row in range(1, LONGEST_PHRASE):
        starts = np.flatnonzero(frequencies[batch.key_of[row]])
        longer = np.tile(batch.key_of[row][starts], 2)
        shorter = batch.key_of[row - 1][np.append(starts, starts + 1)]
        np.maximum.at(inside, longer, np.maximum(own[shorter], inside[shorter]))
        steps.append((longer, shorter))
    for longer, shorter in reversed(steps):
        np.maximum.at(around, shorter, np.maximum(own[longer], around[longer]))
        is_always = frequencies[longer] == frequencies[shorter]
        np.maximum.at(always_around, shorter[is_always], np.maximum(own[longer], always_around[longer])[is_always])
    return {"always_around": always_around, "around": around, "inside": inside}


def _near_text(
    batch: Batch, rankings: Sequence[Ranking], hashes: np.ndarray, owners: np.ndarray, similarity: Similarity
) -> Columns:
    """How near an absent phrase's words are to the text's, and how common a keyphrase it was in training."""
    lexicon = batch.lexicon
    entries = lexicon.phrase_ids(hashes)
    listed = lexicon.phrase_words.take(entries, axis=0)
    words = np.where(listed != PAD, lexicon.word_hashes[listed], 0)
    for row in np.flatnonzero(entries < 0):
        spelled = lexicon.analyzer.phrase_words(rankings[owners[row]].spell(hashes[row]))[:LONGEST_PHRASE]
        words[row] = [word.hash for word in spelled] + [0] * (LONGEST_PHRASE - len(spelled))
    is_word = words != 0
    in_text, nearest = np.zeros((2, *words.shape))
    in_text[is_word], nearest[is_word] = _nearest(batch, words[is_word], owners.repeat(is_word.sum(1)), similarity)
    lengths = is_word.sum(1).clip(min=1)
    return {
        "words": lengths,
        "share_in_text": in_text.sum(1) / lengths,
        "mean_cosine": nearest.sum(1) / lengths,
        "least_cosine": np.where(is_word, nearest, 1).min(1),
        "keyphrase_count": np.log1p(np.where(entries >= 0, lexicon.phrase_counts[entries], 0)),
        "is_inherited": lexicon.is_inherited(hashes),
    }


def _nearest(
    batch: Batch, words: np.ndarray, owners: np.ndarray, similarity: Similarity
) -> tuple[np.ndarray, np.ndarray]:
    """Whether each word's own text has it, and its cosine with that text's nearest word."""
    is_term_word = np.zeros(len(batch.keys), bool)
    is_term_word[batch.key_of[0][batch.continues_term]] = True
    bounds = batch.key_owners[is_term_word].searchsorted(np.arange(1, len(batch.windows)))
    of_texts = np.split(similarity.known_vectors(batch.keys[is_term_word]), bounds)
    own = torch.from_numpy(similarity.known_vectors(words))

    in_text = np.zeros(len(words), bool)
    nearest = np.zeros(len(words))
    starts = owners.searchsorted(np.arange(len(batch.windows) + 1)).tolist()
    for window, of_text, start, end in zip(batch.windows, of_texts, starts, starts[1:], strict=False):
        in_text[start:end] = find_sorted(window.spans.keys, words[start:end]) >= 0
        cosines = own[start:end] @ torch.from_numpy(of_text).T  # NumPy's threads would spin against torch's
        nearest[start:end] = cosines.numpy().max(1, initial=0)
    return in_text, np.where(in_text, 1, nearest)


def wordings(windows: Sequence[Window], similarity: Similarity) -> np.ndarray:
    """[windows, size + 1]: the direction of each text's words, its stop words too, and a one for the biases."""
    texts = [window.passage.hashes[:_MOST_WORDS] for window in windows]
    distinct, rows = np.unique(np.concatenate(texts), return_inverse=True)
    vectors = torch.from_numpy(similarity.known_vectors(distinct))
    starts = torch.tensor([0, *map(len, texts[:-1])]).cumsum(0)
    sums = torch.nn.functional.embedding_bag(torch.from_numpy(rows), vectors, starts, mode="sum").numpy()
    directions = sums / np.linalg.norm(sums, axis=1, keepdims=True).clip(min=1e-6)
    return np.concatenate([directions, np.ones((len(windows), 1))], axis=1)


class KindClassifier(NamedTuple):
    """Logistic regression from a text's wording to its kind. Papers, news and blogs are labelled in different ways."""

    weights: np.ndarray  # [size + 1, kinds]

    @classmethod
    def from_json(cls, saved: Mapping[str, Any]) -> "KindClassifier":
        return cls(np.array(saved["weights"]))

    def to_json(self) -> dict[str, Any]:
        return {"weights": self.weights.round(3).tolist()}

    def __call__(self, wordings: np.ndarray) -> np.ndarray:
        """[texts, kinds]: the chance of each kind."""
        logits = np.einsum("ts,sk->tk", wordings, self.weights)
        odds = np.exp(logits - logits.max(1, keepdims=True))
        return odds / odds.sum(1, keepdims=True)


class ConfidenceNetwork(NamedTuple):
    """Logistic regression on the columns, and on one hidden layer over them."""

    columns: list[str]
    low: np.ndarray  # each column is held within the range that fitting saw, and mapped from it to -1...1
    high: np.ndarray
    hidden: np.ndarray  # [columns + 1, units]; the last row is the biases
    output: np.ndarray  # [columns + 1 + units]
    by_kind: np.ndarray | None = None  # [columns + 1, kinds]: what each kind of text adds to the columns' weights

    @classmethod
    def from_json(cls, saved: Mapping[str, Any]) -> "ConfidenceNetwork":
        return cls(saved["columns"], **{name: np.array(saved[name]) for name in cls._fields[1:] if name in saved})

    def to_json(self) -> dict[str, Any]:
        arrays = {name: array for name, array in self._asdict().items() if isinstance(array, np.ndarray)}
        return {"columns": self.columns} | {name: array.round(5).tolist() for name, array in arrays.items()}

    def inputs(self, columns: Columns) -> np.ndarray:
        """[phrases, columns + 1]: the scaled columns, and ones for the biases."""
        values = np.array([columns[name] for name in self.columns], float).T.clip(self.low, self.high)
        scaled = (2 * values - self.low - self.high) / np.maximum(self.high - self.low, 1e-3)
        return np.concatenate([scaled, np.ones((len(scaled), 1))], axis=1)

    def __call__(self, columns: Columns, kinds: np.ndarray | None = None) -> np.ndarray:
        """The network corrects the score's own logarithm, so that even unlikely phrases keep their order.

        `kinds` is [phrases, kinds]: the chance that a phrase's text is of each kind.
        """
        # In torch, since NumPy's own threads would go on spinning against torch's.
        inputs = torch.from_numpy(self.inputs(columns))
        hidden = torch.from_numpy(self.hidden)
        output = torch.from_numpy(self.output)
        change = inputs @ output[: len(hidden)] + (inputs @ hidden).tanh() @ output[len(hidden) :]
        if self.by_kind is not None:
            change += torch.from_numpy(((inputs @ torch.from_numpy(self.by_kind)).numpy() * kinds).sum(1))
        return 1 / (1 + np.exp(-columns["log_score"] - change.numpy()))


class Calibration:
    """Gives confidences by a config's `calibration`."""

    def __init__(self, saved: Mapping[str, Any]) -> None:
        self.present = ConfidenceNetwork.from_json(saved["present"])
        self.absent = ConfidenceNetwork.from_json(saved["absent"])
        self.kinds = KindClassifier.from_json(saved["kinds"]) if "kinds" in saved else None
        self.other_texts: Mapping[str, Any] = saved.get("other_texts") or {}  # only format 3 has it

    def __call__(
        self,
        documents: Sequence[RankedDocument],
        similarity: Similarity,
        grammar: GrammarTagger | None,
        settings: DecodingSettings,
    ) -> list[np.ndarray]:
        """The confidences of each document's ranking."""
        windows = [document.window for document in documents]
        rankings = [document.ranking for document in documents]
        evidence = gather_evidence(windows, rankings, similarity, grammar)
        sizes = [len(ranking.hashes) for ranking in rankings]
        kinds = self.kinds(wordings(windows, similarity)) if self.kinds else np.zeros((len(windows), 0))
        confidences = self._of_evidence(evidence, kinds[evidence.owners])
        may_replace = np.concatenate([document.may_replace_others(settings) for document in documents])
        is_present = evidence.is_present
        confidences[is_present] = evidence.replacements.hand_over(confidences[is_present], may_replace[is_present])
        if self.other_texts:
            owners = evidence.owners[is_present]
            as_papers = confidences[is_present]
            confidences[is_present] = self._for_other_texts(as_papers, evidence.present, windows, owners)
        return np.split(confidences, np.cumsum(sizes[:-1], dtype=int))

    def _of_evidence(self, evidence: Evidence, kinds: np.ndarray) -> np.ndarray:
        """[phrases of all the rankings]. A run of words that is no term has next to no chance, whatever its score."""
        is_present = evidence.is_present
        confidences = np.empty(len(is_present))
        confidences[is_present] = self.present(evidence.present, kinds[is_present]) * term_share(evidence.present)
        confidences[~is_present] = self.absent(evidence.absent, kinds[~is_present])
        return confidences

    def _for_other_texts(
        self, as_papers: np.ndarray, columns: Columns, windows: Sequence[Window], owners: np.ndarray
    ) -> np.ndarray:
        """A linear correction, which sets in as a text gets less like an abstract. It only reorders a list."""
        # A few new pairs of words say less than many.
        unlikeness = [window.unfamiliarity * math.log(len(window.passage)) for window in windows]
        shares = np.interp(unlikeness, self.other_texts["strangeness"], [0, 1])[owners]
        as_others = ConfidenceNetwork.from_json(self.other_texts)(columns | {"log_score": np.log(as_papers)})
        growth = np.bincount(owners, as_others)[owners] / np.bincount(owners, as_papers)[owners]
        return as_papers + shares * (as_others / np.maximum(growth, 1) - as_papers)


def term_share(columns: Columns) -> np.ndarray:
    """What a present phrase keeps of its confidence: all of it if it is likelier a term than not."""
    if "is_term" not in columns:
        return np.ones(len(columns["log_score"]))
    # "Bank runs" may be read as a sentence, but authors have listed it. One word may well be a verb and a label.
    is_whole_text = columns["text_length"] == 0  # and by itself it is no sentence
    is_known_term = ((columns["words"] > 1) | is_whole_text) & (columns["keyphrase_count"] > 0)
    return np.where(is_known_term, 1, np.clip(2 * columns["is_term"], 0.01, 1) ** 2)
