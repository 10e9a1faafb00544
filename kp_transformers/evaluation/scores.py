"""The measures, for one document and for many."""

import math
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from statistics import fmean

from ..modeling.text.languages import ENGLISH
from .protocol import Protocol, Stems, distinct_stems, is_within, stems

ALPHA = 0.5
_BINS = 10
Scores = dict[str, float]


def score_document(
    predictions: Sequence[str],
    references: Sequence[str],
    title: str,
    abstract: str,
    protocol: Protocol,
    mixed: Sequence[str] | None = None,
    language: str = ENGLISH,
) -> Scores:
    """Only the measures that apply to this document. `mixed` is the list that a user gets, if that is another."""
    text = (*stems(title, language), "|", *stems(abstract, language))  # no phrase runs from one into the other
    predicted = distinct_stems(predictions, language)
    gold = distinct_stems(references, language)
    present, absent = _split(predicted, text, protocol.drop_substrings)
    present_gold, absent_gold = _split(gold, text, drop_substrings=False)

    scores = {"repeats": repeat_rate(present[:10])} if present else {}
    if present_gold or protocol.count_empty:
        for name, k in [*((str(k), k) for k in protocol.k), ("o", len(present_gold))]:
            scores |= _precision_recall_f1("present", name, present[:k], present_gold, k, protocol)
        scores |= {f"present_ndcg@{k}": alpha_ndcg(present, present_gold, k, protocol.ideal) for k in protocol.k}
    if absent_gold or protocol.count_empty:
        for k in protocol.absent_k:
            scores[f"absent_recall@{k}"] = _ratio(len(set(absent[:k]) & set(absent_gold)), len(absent_gold))
            scores[f"absent_ndcg@{k}"] = alpha_ndcg(absent, absent_gold, k, protocol.ideal)
    if gold or protocol.count_empty:
        top_ten = (predicted if mixed is None else distinct_stems(mixed, language))[:10]
        scores |= _precision_recall_f1("mixed", "10", top_ten, gold, 10, protocol)
    return scores


def calibration_gaps(
    phrases: Sequence[tuple[str, float]], references: Sequence[str], language: str = ENGLISH
) -> Scores:
    """For phrases and their confidences: how many there are, and in each bin the confidence less the hits."""
    gold = set(distinct_stems(references, language))
    gaps = [0.0] * _BINS
    for phrase, confidence in phrases:
        gaps[min(int(confidence * _BINS), _BINS - 1)] += confidence - (stems(phrase, language) in gold)
    return {"listed": len(phrases)} | {f"gap {place}": gap for place, gap in enumerate(gaps)}


def score_subjects(found: Sequence[str], gold: Collection[str], cutoffs: Sequence[int]) -> Scores:
    """By id, as Annif scores them: precision divides by the subjects given, and nDCG's ideal is cut off too."""
    scores: Scores = {}
    for k in cutoffs if gold else ():
        hits = [one in gold for one in found[:k]]
        precision = _ratio(sum(hits), len(hits))
        recall = sum(hits) / len(gold)
        gain = sum((hit / math.log2(rank) for rank, hit in enumerate(hits[:k], 2)))
        ideal = sum((hit / math.log2(rank) for rank, hit in enumerate(([1] * len(gold))[:k], 2)))
        values = {"precision": precision, "recall": recall, "f1": _f1(precision, recall), "ndcg": gain / ideal}
        scores |= {f"subject_{name}@{k}": value for name, value in values.items()}
    return scores


def average(documents: Iterable[Scores], protocol: Protocol) -> Scores:
    columns = defaultdict(list)
    for scores in documents:
        for name, value in scores.items():
            columns[name].append(value)
    means = {name: fmean(values) for name, values in columns.items()}
    if "listed" in means:
        gaps = sum(abs(means.pop(f"gap {place}")) for place in range(_BINS))
        means["calibration_error"] = _ratio(gaps, means.pop("listed"))
    if protocol.f1_of_means:
        for name in [name for name in means if "_f1@" in name]:
            means[name] = _f1(means[name.replace("_f1@", "_precision@")], means[name.replace("_f1@", "_recall@")])
    return means


def repeat_rate(phrases: Sequence[Stems]) -> float:
    """The share of phrases whose set of words contains, or is contained in, an earlier one's."""
    return fmean(any(overlaps(phrase, earlier) for earlier in phrases[:place]) for place, phrase in enumerate(phrases))


def alpha_ndcg(predicted: Sequence[Stems], gold: Sequence[Stems], k: int, ideal: str) -> float:
    """Section 4.4 of Chen et al. The ideal order is found greedily, as is usual.

    One short prediction can be relevant to several gold phrases, and so beat the gold list; the score is capped at 1.
    """
    relevant = [[index for index, target in enumerate(gold) if overlaps(phrase, target)] for phrase in predicted]
    pool = (
        relevant if ideal == "own" else [[i for i, target in enumerate(gold) if overlaps(one, target)] for one in gold]
    )
    return min(_ratio(_discounted_gain(relevant[:k], k, reorder=False), _discounted_gain(pool, k, reorder=True)), 1.0)


def _discounted_gain(relevant: Sequence[list[int]], k: int, reorder: bool) -> float:
    left = list(relevant)
    worth = defaultdict[int, float](lambda: 1.0)
    total = 0.0
    for rank in range(1, min(k, len(left)) + 1):
        targets = max(left, key=lambda targets: sum(worth[target] for target in targets)) if reorder else left[0]
        left.remove(targets)
        for target in targets:
            total += worth[target] / math.log2(rank + 1)
            worth[target] *= 1 - ALPHA
    return total


def _split(phrases: list[Stems], text: Stems, drop_substrings: bool) -> tuple[list[Stems], list[Stems]]:
    joined = (" ".join(text),)
    present: list[Stems] = []
    absent: list[Stems] = []
    for phrase in phrases:
        kind = present if is_within(phrase, joined) else absent
        if not (drop_substrings and any(is_within(phrase, other) or is_within(other, phrase) for other in kind)):
            kind.append(phrase)
    return present, absent


def _precision_recall_f1(
    kind: str, name: str, top: list[Stems], gold: list[Stems], k: int, protocol: Protocol
) -> Scores:
    hits = len(set(top) & set(gold))
    precision = _ratio(hits, k if protocol.pad else len(top))
    recall = _ratio(hits, len(gold))
    return {
        f"{kind}_precision@{name}": precision,
        f"{kind}_recall@{name}": recall,
        f"{kind}_f1@{name}": _f1(precision, recall),
    }


def overlaps(one: Stems, other: Stems) -> bool:
    """Whether either phrase has all the other's words."""
    return set(one) <= set(other) or set(other) <= set(one)


def _f1(precision: float, recall: float) -> float:
    return _ratio(2 * precision * recall, precision + recall)


def _ratio(part: float, whole: float) -> float:
    return part / whole if whole else 0.0
