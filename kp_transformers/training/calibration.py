"""Fitting a trained model's confidence, and the constants of its selection, on validation documents."""

import itertools
import json
import logging
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np
from datasets import Dataset

from ..evaluation.protocol import Protocol
from ..evaluation.scores import Scores, average, score_document
from ..files import replacing
from ..formats.labels import tidy_label
from ..loading import load_model
from ..modeling.inputs.window import Window
from ..modeling.keyphrase.configuration import FORMAT_VERSION
from ..modeling.keyphrase.modeling import KeyphraseModel
from ..modeling.keyphrase.tagging import rank_documents
from ..modeling.ranking.confidence import Calibration, ConfidenceNetwork, strangeness
from ..modeling.ranking.evidence import gather_evidence
from ..modeling.ranking.scores import Ranking
from ..modeling.ranking.selection import RankedDocument, Selection
from ..modeling.ranking.settings import DecodingSettings
from ..modeling.ranking.similarity import Similarity
from ..modeling.text.analyzer import Phrases
from ..modeling.text.documents import as_document
from ..modeling.text.errors import UsageError
from ..modeling.text.hashing import hash_phrases
from ..modeling.text.languages import ENGLISH
from ..modeling.text.other_language import AS_NEW
from .confidence_fitting import fit_network

logger = logging.getLogger(__name__)
_MOST_DOCUMENTS = 2000  # of each validation set
_EXCERPT_EVERY = 2  # documents
_RAMPS = (12, 24, 48)
_BISECTIONS = 6
_PROTOCOL = Protocol(k=(5,), absent_k=())
_STRANGE_QUANTILES = 0.98, 0.998  # of the validation documents: between these, a text turns into one of another kind
_ALIKE_QUANTILE = 0.99  # of the cosines between two keyphrases of a document: authors hardly list nearer ones


class Labelled(NamedTuple):
    document: dict[str, Any]
    gold: Phrases
    ranked: RankedDocument


def calibrate(
    folder: Path, valid: Sequence[Dataset], max_repeats: float | None = None, other_texts: Dataset | None = None
) -> dict[str, Any]:
    """Writes the confidence model and the fitted settings, which it returns, into a checkpoint's folder.

    Args:
        max_repeats: also fit `diversity` and its ramp, for the best F1@5 with at most this share of repeats in a set.
        other_texts: labelled texts of another kind, such as news. Texts unlike those of `valid` are ranked as these.
    """
    if not (folder / "config.json").is_file():
        raise UsageError(f"{folder} is not a checkpoint's folder. `save_pretrained` makes one of any model.")
    model = load_model(folder.resolve())
    similarity = model.similarity()
    samples = list(map(_sample, valid))
    sets = [_rank(model, rows) for rows in samples]
    labelled = [one for documents in sets for one in documents]
    if not labelled:
        raise UsageError("No validation document has both text and keyphrases.")
    rows = [one.document for one in labelled]
    varied = _rank(model, _excerpts(rows[::_EXCERPT_EVERY]))
    if model.lexicon.analyzer.is_multilingual:
        varied += _rank(model, [row for row in rows if row["language"] != ENGLISH], AS_NEW)
    saved = _fit_confidence(labelled + varied, similarity)
    if other_texts is not None:
        saved["other_texts"] = _fit_other_texts(_rank(model, _sample(other_texts)), labelled, saved, similarity)
    confidences = [Calibration(saved)(*_parts(documents), similarity) if documents else [] for documents in sets]
    fitted: dict[str, Any] = {"alike_cosine": _alike_cosine(labelled, similarity)}
    fitted["min_absent_confidence"] = _thin_tenth([row for part in confidences for row in part])
    if max_repeats is not None:
        present = [list(map(_present_only, *pair)) for pair in zip(sets, confidences, strict=True)]
        fitted |= _fit_diversity(present, model.decoding_settings(**fitted), similarity, max_repeats)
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


def _rank(model: KeyphraseModel, rows: list[dict[str, Any]], language_suffix: str = "") -> list[Labelled]:
    documents = [as_document(row) for row in rows]
    documents = [one._replace(language=one.find_language() + language_suffix) for one in documents]
    labelled = []
    for finished in rank_documents(model, documents, model.decoding_settings()):
        for owner, ranked in finished.items():
            gold = ranked.window.passage.analyzer.distinct_phrases(list(map(tidy_label, rows[owner]["keyphrases"])))
            labelled.append(Labelled(rows[owner] | {"language": documents[owner].language}, gold, ranked))
    return labelled


def _parts(labelled: list[Labelled]) -> tuple[list[Window], list[Ranking]]:
    return [one.ranked.window for one in labelled], [one.ranked.ranking for one in labelled]


def _is_gold(labelled: list[Labelled]) -> np.ndarray:
    return np.concatenate([np.isin(one.ranked.ranking.hashes, hash_phrases(one.gold)) for one in labelled])


def _fit_confidence(labelled: list[Labelled], similarity: Similarity) -> dict[str, Any]:
    is_gold = _is_gold(labelled)
    is_present, present, absent = gather_evidence(*_parts(labelled), similarity)
    kinds = {"present": (present, is_gold[is_present]), "absent": (absent, is_gold[~is_present])}
    return {kind: fit_network(*examples).to_json() for kind, examples in kinds.items()}


def _fit_other_texts(
    others: list[Labelled], valid: list[Labelled], saved: dict[str, Any], similarity: Similarity
) -> dict[str, Any]:
    """A correction of the present phrases' confidence. It is linear, so that a few dozen texts are enough."""
    if not others:
        raise UsageError("None of the `other_texts` has both text and keyphrases.")
    is_present, columns, _ = gather_evidence(*_parts(others), similarity)
    columns["log_score"] = np.log(ConfidenceNetwork.from_json(saved["present"])(columns))
    ramp = np.quantile([strangeness(one.ranked.window) for one in valid], _STRANGE_QUANTILES)
    network = fit_network(columns, _is_gold(others)[is_present], units=0)
    return network.to_json() | {"strangeness": ramp.round(3).tolist()}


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
    present: list[list[tuple[Labelled, np.ndarray]]],
    settings: DecodingSettings,
    similarity: Similarity,
    max_repeats: float,
) -> dict[str, Any]:
    """For each ramp, bisection finds the least diversity that meets the limit."""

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


def _present_only(one: Labelled, confidences: np.ndarray) -> tuple[Labelled, np.ndarray]:
    ranking, kept = one.ranked.ranking, np.isin(one.ranked.ranking.hashes, one.ranked.window.spans.keys)
    ranked = one.ranked._replace(ranking=ranking._replace(hashes=ranking.hashes[kept], scores=ranking.scores[kept]))
    return one._replace(ranked=ranked), confidences[kept]


def _score(one: Labelled, confidences: np.ndarray, settings: DecodingSettings, similarity: Similarity) -> Scores:
    found = [phrase["keyphrase"] for phrase in Selection(one.ranked, settings, similarity, confidences).choose()]
    row = one.document
    return score_document(found, row["keyphrases"], row["title"], row["abstract"], _PROTOCOL, language=row["language"])


def _update(path: Path, changes: dict[str, Any]) -> None:
    with replacing(path) as draft:
        draft.write_text(
            json.dumps(json.loads(path.read_text("utf-8")) | changes, indent=2, sort_keys=True) + "\n", "utf-8"
        )
