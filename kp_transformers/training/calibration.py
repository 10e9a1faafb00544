"""Fitting a trained model's confidence, and the constants of its selection, on validation documents."""

import itertools
import json
import logging
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np
import torch
from datasets import Dataset

from ..evaluation.protocol import Protocol
from ..evaluation.scores import Scores, average, score_document
from ..files import replacing
from ..formats.labels import tidy_label
from ..loading import load_model
from ..modeling.keyphrase.configuration import FORMAT_VERSION
from ..modeling.keyphrase.modeling import KeyphraseModel
from ..modeling.keyphrase.tagging import rank_documents
from ..modeling.ranking.confidence import Calibration, ConfidenceNetwork
from ..modeling.ranking.evidence import Columns, Evidence, gather_evidence
from ..modeling.ranking.selection import RankedDocument, Selection
from ..modeling.ranking.settings import DecodingSettings
from ..modeling.ranking.similarity import Similarity
from ..modeling.text.analyzer import Phrases
from ..modeling.text.documents import as_document
from ..modeling.text.errors import UsageError
from ..modeling.text.hashing import hash_phrases

logger = logging.getLogger(__name__)
_MOST_DOCUMENTS = 2000  # of each validation set
_EXCERPT_EVERY = 2  # documents
_HIDDEN_UNITS = 8
_RAMPS = (12, 24, 48)
_BISECTIONS = 6
_PROTOCOL = Protocol(k=(5,), absent_k=())
_ALIKE_QUANTILE = 0.99  # of the cosines between two keyphrases of a document: authors hardly list nearer ones


class Labelled(NamedTuple):
    document: dict[str, Any]
    gold: Phrases
    ranked: RankedDocument
    evidence: Evidence


def calibrate(folder: Path, valid: Sequence[Dataset], max_repeats: float | None = None) -> dict[str, Any]:
    """Writes the confidence model and the fitted settings, which it returns, into a checkpoint's folder.

    Args:
        max_repeats: also fit `diversity` and its ramp, for the best F1@5 with at most this share of repeats in a set.
    """
    if not (folder / "config.json").is_file():
        raise UsageError(f"{folder} is not a checkpoint's folder. `save_pretrained` makes one of any model.")
    model = load_model(folder.resolve())
    similarity = model.similarity()
    samples = list(map(_sample, valid))
    sets = [_rank(model, rows, similarity) for rows in samples]
    labelled = [one for documents in sets for one in documents]
    if not labelled:
        raise UsageError("No validation document has both text and keyphrases.")
    excerpts = _excerpts([row for rows in samples for row in rows[::_EXCERPT_EVERY]])
    saved = _fit_confidence(labelled + _rank(model, excerpts, similarity))
    calibration = Calibration(saved)
    fitted: dict[str, Any] = {"alike_cosine": _alike_cosine(labelled, similarity)}
    fitted["min_absent_confidence"] = _thin_tenth([calibration(one.evidence) for one in labelled])
    if max_repeats is not None:
        fitted |= _fit_diversity(sets, model.decoding_settings(**fitted), similarity, calibration, max_repeats)
    _update(folder / "generation_config.json", fitted)
    _update(folder / "config.json", {"calibration": saved, "format_version": FORMAT_VERSION})
    return fitted


def _sample(documents: Dataset) -> list[dict[str, Any]]:
    step = -(-len(documents) // _MOST_DOCUMENTS)
    return [row for row in documents.select(range(0, len(documents), step)) if row["keyphrases"]]


def _excerpts(rows: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """The first words or sentences of each. A softmax gives even one word a whole unit of score."""
    random, excerpts = np.random.default_rng(0), []
    for row in rows:
        words = f"{row['title']} {row['abstract']}".split()
        excerpts.append(row | {"title": "", "abstract": " ".join(words[: int(len(words) ** random.random())])})
    return excerpts


def _rank(model: KeyphraseModel, rows: list[dict[str, Any]], similarity: Similarity) -> list[Labelled]:
    labelled = []
    for owner, ranked in rank_documents(model, list(map(as_document, rows)), model.decoding_settings()):
        gold = model.lexicon.analyzer.distinct_phrases(list(map(tidy_label, rows[owner]["keyphrases"])))
        labelled.append(Labelled(rows[owner], gold, ranked, gather_evidence(ranked.window, ranked.ranking, similarity)))
    return labelled


def _fit_confidence(labelled: list[Labelled]) -> dict[str, Any]:
    is_gold = np.concatenate([np.isin(one.ranked.ranking.hashes, hash_phrases(one.gold)) for one in labelled])
    is_present = np.concatenate([one.evidence.is_present for one in labelled])
    saved = {}
    for kind, answers in (("present", is_gold[is_present]), ("absent", is_gold[~is_present])):
        parts = [getattr(one.evidence, kind) for one in labelled]
        columns = {name: np.concatenate([part[name] for part in parts]).astype(float) for name in parts[0]}
        saved[kind] = fit_network(columns, answers).to_json()
    return saved


@torch.enable_grad()
def fit_network(columns: Columns, answers: np.ndarray) -> ConfidenceNetwork:
    """Each weight has a standard normal prior, so a few documents leave the confidence near the score."""
    values = np.stack(list(columns.values()), axis=1) if len(answers) else np.zeros((1, len(columns)))
    start = np.random.default_rng(0).normal(size=(len(columns) + 1, _HIDDEN_UNITS)) / 2
    network = ConfidenceNetwork(
        list(columns), values.min(0), values.max(0), start, np.zeros(len(start) + _HIDDEN_UNITS)
    )
    inputs, offsets, targets, hidden, output = (
        torch.tensor(array, dtype=torch.float32)
        for array in (network.inputs(columns), columns["log_score"], answers, network.hidden, network.output)
    )
    optimizer = torch.optim.LBFGS(
        [hidden.requires_grad_(), output.requires_grad_()], max_iter=200, line_search_fn="strong_wolfe"
    )

    def loss() -> torch.Tensor:
        optimizer.zero_grad()
        logits = offsets + inputs @ output[: len(hidden)] + (inputs @ hidden).tanh() @ output[len(hidden) :]
        total = torch.nn.functional.binary_cross_entropy_with_logits(logits, targets, reduction="sum")
        total = total + (hidden.square().sum() + output.square().sum()) / 2
        total.backward()
        return total

    optimizer.step(loss)
    return network._replace(hidden=hidden.detach().double().numpy(), output=output.detach().double().numpy())


def _alike_cosine(labelled: list[Labelled], similarity: Similarity) -> float:
    cosines = []
    for one in labelled:
        vectors = [similarity.phrase_vector(words) for words in one.gold]
        cosines += [first @ second for first, second in itertools.combinations(vectors, 2)]
    return round(float(np.quantile(cosines or [1], _ALIKE_QUANTILE)), 3)


def _thin_tenth(confidences: list[np.ndarray]) -> float:
    """An absent phrase must be as likely as the tenth phrase of a rather thin list: the first quartile."""
    return round(float(np.quantile([np.sort(row)[-10] for row in confidences if len(row) >= 10] or [0], 0.25)), 3)


def _fit_diversity(
    sets: list[list[Labelled]],
    settings: DecodingSettings,
    similarity: Similarity,
    calibration: Calibration,
    max_repeats: float,
) -> dict[str, Any]:
    """For each ramp, bisection finds the least diversity that meets the limit."""
    present = [[_present_only(one, calibration) for one in documents] for documents in sets]

    def measure(**trial: Any) -> tuple[float, float]:
        tried = settings.update(**trial)
        means = [average((_score(*pair, tried, similarity) for pair in pairs), _PROTOCOL) for pairs in present]
        return max(row.get("repeats", 0) for row in means), fmean(row.get("present_f1@5", 0) for row in means)

    best: dict[str, Any] = {}
    best_f1 = -1.0
    for ramp in _RAMPS:
        low, high, f1 = 0.0, 1.0, -1.0
        for _ in range(_BISECTIONS):
            repeats, middle_f1 = measure(diversity=(middle := (low + high) / 2), diversity_ramp=ramp)
            low, high, f1 = (low, middle, middle_f1) if repeats <= max_repeats else (middle, high, f1)
        if f1 >= 0:
            logger.info("Ramp %d: diversity %.3f, F1@5 %.4f.", ramp, high, f1)
        if f1 > best_f1:
            best, best_f1 = {"diversity": round(high, 3), "diversity_ramp": ramp}, f1
    if not best:
        raise UsageError(f"No diversity brings the repeats down to a `max_repeats` of {max_repeats}.")
    return best


def _present_only(one: Labelled, calibration: Calibration) -> tuple[Labelled, np.ndarray]:
    ranking, kept = one.ranked.ranking, one.evidence.is_present
    ranked = one.ranked._replace(ranking=ranking._replace(hashes=ranking.hashes[kept], scores=ranking.scores[kept]))
    return one._replace(ranked=ranked), calibration(one.evidence)[kept]


def _score(one: Labelled, confidences: np.ndarray, settings: DecodingSettings, similarity: Similarity) -> Scores:
    found = [phrase["keyphrase"] for phrase in Selection(one.ranked, settings, similarity, confidences).choose()]
    return score_document(found, one.document["keyphrases"], one.document["title"], one.document["abstract"], _PROTOCOL)


def _update(path: Path, changes: dict[str, Any]) -> None:
    with replacing(path) as draft:
        draft.write_text(
            json.dumps(json.loads(path.read_text("utf-8")) | changes, indent=2, sort_keys=True) + "\n", "utf-8"
        )
