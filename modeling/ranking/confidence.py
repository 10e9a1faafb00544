"""The chance that a document's authors would list a phrase: the evidence for it, and the networks that weigh that."""

import math
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import torch

from ..inputs.batch import Batch, Window
from ..inputs.builder import KeyFeatures, key_features
from ..inputs.lexicon import PAD
from ..text.patterns import LONGEST_PHRASE
from ..text.spans import shifted
from ..text.words import Role, Trait, find_sorted
from .diversity import Similarity
from .grammar import Grammar, GrammarTagger, WordClass
from .search import RankedDocument, Ranking

Columns = dict[str, np.ndarray]
_LEAST_SCORE = 1e-7  # so that its logarithm is finite
_ALMOST_SURE = 0.999
_NOUN_CLASSES = [WordClass.NOUN, WordClass.NAME, WordClass.NUMBER, WordClass.GERUND]
_TELLING_CLASSES = [WordClass.NAME, WordClass.ADJECTIVE, WordClass.PAST_VERB, WordClass.PRONOUN]


class Evidence(NamedTuple):
    is_present: np.ndarray  # [phrases of all the rankings]
    present: Columns
    absent: Columns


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
    if tagger is not None:
        grammar = tagger.read(batch.texts)
        by_document |= _style(batch, grammar)
        present |= _as_noun_phrase(batch, grammar, present_keys)

    for columns, rows in ((present, is_present), (absent, ~is_present)):
        columns["log_score"] = np.log(scores[rows])
        columns |= {name: values[owners[rows]] for name, values in by_document.items()}
    return Evidence(is_present, present, absent)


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


def _style(batch: Batch, grammar: Grammar) -> Columns:
    """[windows]: what tells news from a question or a paper, whose labels differ in kind."""
    shares = np.add.reduceat(np.where(batch.is_word, grammar.classes, 0), batch.starts, axis=1) / batch.sizes
    return {f"{kind.name.lower()}_share": np.sqrt(shares[kind]) for kind in _TELLING_CLASSES}


def _as_noun_phrase(batch: Batch, grammar: Grammar, keys: np.ndarray) -> Columns:
    """How a phrase's occurrences stand in their sentences."""
    places = np.full(len(batch.keys), -1)
    places[keys] = np.arange(len(keys))
    rows, starts = np.nonzero(places[batch.key_of] >= 0)
    phrases = places[batch.key_of[rows, starts]]
    ends = starts + rows

    classes = grammar.classes
    is_noun = classes[_NOUN_CLASSES].sum(0)
    is_verb = classes[[WordClass.VERB, WordClass.PAST_VERB]].sum(0)
    # What the analyzer ties together is one term, and a stop word inside a phrase may link two noun phrases.
    is_bound = batch.joined | batch.flags[Role.CONTINUES]
    is_verb[is_bound | shifted(is_bound, 1)] = 0
    has_gap = ~batch.continues_term | shifted(~batch.continues_term, -1)
    is_link = np.where(is_bound | has_gap, 1, grammar.attached)

    # Sums of logarithms give the products over a run's words.
    no_verb = np.log1p(-np.minimum(is_verb, _ALMOST_SURE)).cumsum(dtype=float)
    linked = np.log(np.maximum(is_link, 1 - _ALMOST_SURE)).cumsum(dtype=float)
    is_term = is_noun[ends] * np.exp(no_verb[ends - 1] - no_verb[starts - 1])
    is_name = np.where(batch.continues_term, classes[WordClass.NAME], 0)
    name_began_before = is_name[starts - 1] * is_name[starts]
    name_goes_on = is_name[ends] * is_name[ends + 1]
    is_whole_name = is_name[starts] * is_name[ends] * (1 - name_began_before) * (1 - name_goes_on)
    by_occurrence = {
        "name_began_before": name_began_before,
        "name_goes_on": name_goes_on,
        "is_name_of_several_words": np.where(ends > starts, is_whole_name, 0),
        "as_term": is_term,
        "in_one_piece": np.exp(linked[ends] - linked[starts]),
        "cut_before": np.where(batch.continues_term[starts - 1], grammar.attached[starts], 0),
        "cut_after": np.where(batch.continues_term[ends + 1], grammar.attached[ends + 1], 0),
        "opens_with_adjective": classes[WordClass.ADJECTIVE, starts],
        "opens_with_gerund": classes[WordClass.GERUND, starts],
        "ends_in_name": classes[WordClass.NAME, ends],
        "ends_in_gerund": classes[WordClass.GERUND, ends],
        "ends_in_number": classes[WordClass.NUMBER, ends],
        "is_plural": batch.traits[Trait.ENDS_S, ends],
    }
    counts = np.bincount(phrases, minlength=len(keys))
    columns = {name: np.bincount(phrases, values, len(keys)) / counts for name, values in by_occurrence.items()}
    columns["is_term"] = np.zeros(len(keys))
    np.maximum.at(columns["is_term"], phrases, is_term)
    return columns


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
        "keyphrase_count": np.log1p(np.where(entries >= 0, lexicon.phrase_counts[entries], 0)),
        "is_inherited": lexicon.is_inherited(hashes),
    }


def _nearest(window: Window, words: np.ndarray, similarity: Similarity) -> tuple[np.ndarray, np.ndarray]:
    """Whether the text has each word, and its cosine with the text's nearest."""
    in_text = find_sorted(window.spans.keys, words) >= 0
    nearest = in_text.astype(float)
    text = window.passage.hashes[window.passage.continues_term]
    own = torch.from_numpy(similarity.known_vectors(words[~in_text]))
    others = torch.from_numpy(similarity.known_vectors(text))
    nearest[~in_text] = (own @ others.T).numpy().max(1, initial=0)  # NumPy's threads would spin against torch's
    return in_text, nearest


class ConfidenceNetwork(NamedTuple):
    """Logistic regression on the columns, and on one hidden layer over them."""

    columns: list[str]
    low: np.ndarray  # each column is held within the range that fitting saw, and mapped from it to -1...1
    high: np.ndarray
    hidden: np.ndarray  # [columns + 1, units]; the last row is the biases
    output: np.ndarray  # [columns + 1 + units]

    @classmethod
    def from_json(cls, saved: Mapping[str, Any]) -> "ConfidenceNetwork":
        return cls(saved["columns"], *(np.array(saved[name]) for name in cls._fields[1:]))

    def to_json(self) -> dict[str, Any]:
        return {"columns": self.columns} | {name: getattr(self, name).round(5).tolist() for name in self._fields[1:]}

    def inputs(self, columns: Columns) -> np.ndarray:
        """[phrases, columns + 1]: the scaled columns, and ones for the biases."""
        values = np.array([columns[name] for name in self.columns], float).T.clip(self.low, self.high)
        scaled = (2 * values - self.low - self.high) / np.maximum(self.high - self.low, 1e-3)
        return np.concatenate([scaled, np.ones((len(scaled), 1))], axis=1)

    def __call__(self, columns: Columns) -> np.ndarray:
        """The networks correct the score's own logarithm, so that even unlikely phrases keep their order."""
        # In torch, since NumPy's own threads would go on spinning against torch's.
        inputs = torch.from_numpy(self.inputs(columns))
        hidden = torch.from_numpy(self.hidden)
        output = torch.from_numpy(self.output)
        change = inputs @ output[: len(hidden)] + (inputs @ hidden).tanh() @ output[len(hidden) :]
        return 1 / (1 + np.exp(-columns["log_score"] - change.numpy()))


class Calibration:
    """Gives confidences by a config's `calibration`."""

    def __init__(self, saved: Mapping[str, Any]) -> None:
        self.present = ConfidenceNetwork.from_json(saved["present"])
        self.absent = ConfidenceNetwork.from_json(saved["absent"])
        self.other_texts: Mapping[str, Any] = saved.get("other_texts") or {}  # only format 3 has it

    def __call__(
        self, documents: Sequence[RankedDocument], similarity: Similarity, grammar: GrammarTagger | None
    ) -> list[np.ndarray]:
        """The confidences of each document's ranking."""
        windows = [document.window for document in documents]
        rankings = [document.ranking for document in documents]
        evidence = gather_evidence(windows, rankings, similarity, grammar)
        sizes = [len(ranking.hashes) for ranking in rankings]
        confidences = self.of_evidence(evidence)
        if self.other_texts:
            owners = np.repeat(np.arange(len(windows)), sizes)[evidence.is_present]
            as_papers = confidences[evidence.is_present]
            confidences[evidence.is_present] = self._for_other_texts(as_papers, evidence.present, windows, owners)
        return np.split(confidences, np.cumsum(sizes[:-1], dtype=int))

    def of_evidence(self, evidence: Evidence) -> np.ndarray:
        """[phrases of all the rankings]. A run of words that is no term has next to no chance, whatever its score."""
        confidences = np.empty(len(evidence.is_present))
        confidences[evidence.is_present] = self.present(evidence.present) * term_share(evidence.present)
        confidences[~evidence.is_present] = self.absent(evidence.absent)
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
    is_known_term = (columns["words"] > 1) & (columns["keyphrase_count"] > 0)
    return np.where(is_known_term, 1, np.clip(2 * columns["is_term"], 0.01, 1) ** 2)
