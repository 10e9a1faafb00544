"""Fitting a trained model's confidence, and the constants of its selection, on validation documents."""

import itertools
import json
import logging
import math
from collections.abc import Container, Iterator, Sequence
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np
from datasets import Dataset

from ..evaluation.protocol import Protocol
from ..evaluation.scores import Scores, average, score_document
from ..files import replacing
from ..formats.labels import tidy_label
from ..lexicon.near_misses import related_forms, whole_terms
from ..loading import load_model
from ..modeling.base.modeling import KeyphraseModel
from ..modeling.checkpoint.migrations import FORMAT_VERSION
from ..modeling.documents import as_document
from ..modeling.errors import UsageError
from ..modeling.ranking.confidence import Calibration, gather_evidence, term_share, wordings
from ..modeling.ranking.diversity import Similarity
from ..modeling.ranking.search import RankedDocument
from ..modeling.ranking.selection import select
from ..modeling.settings import USUAL_COUNT, DecodingSettings
from ..modeling.tagging import inference, rank
from ..modeling.text.analyzer import Phrases
from ..modeling.text.languages import ENGLISH
from ..modeling.text.other_language import UNTRAINED
from ..modeling.text.words import hash_phrases
from .network import Answered, fit_kinds, fit_network

logger = logging.getLogger(__name__)
_MOST_DOCUMENTS = 5000  # of each validation set
_EXCERPT_EVERY = 2  # documents
_MOST_FITTED = 120  # of a document's phrases; the others are almost never right
_SHRINKAGE = 40  # with less, the many columns of a present phrase fit accidents of the validation documents
# Of the right phrases among the first ten, the share that the default `min_confidence` keeps.
_KEPT_HITS = 0.99
_KEPT_HITS_IN_MANY_LANGUAGES = 0.98  # the tagger knows no verbs in some of them
_KEPT_HITS_WITHOUT_GRAMMAR = 0.95  # only the floor keeps verbs and fragments out
_LEAST_BORNE_OUT = 5  # right guesses among the inherited phrases, without which they are not offered
_RAMPS = (12, 24, 48)
_BISECTIONS = 6
_PROTOCOL = Protocol(k=(5,), absent_k=())
_ALIKE_QUANTILE = 0.99  # of the cosines between two keyphrases of a document: authors hardly list nearer ones


class Labelled(NamedTuple):
    """A validation document, its ranking, and which phrases of that are right."""

    document: dict[str, Any]
    gold: Phrases
    ranked: RankedDocument
    is_gold: np.ndarray


class Weighed(NamedTuple):
    """The same with the confidences of its ranking."""

    labelled: Labelled
    confidences: np.ndarray


def calibrate(
    folder: Path, valid: Sequence[Dataset], max_repeats: float | None = None, kept: Container[str] = ()
) -> dict[str, Any]:
    """Writes the confidence model and the fitted settings, which it returns, into a checkpoint's folder.

    Args:
        folder: a checkpoint's.
        valid: sets of labelled documents that the model was not trained on. Each is taken for one kind of text.
        max_repeats: also fit `diversity` and its ramp, for the best F1@5 with at most this share of repeats in a set.
        kept: the names of settings that stay as they are.
    """
    if not (folder / "config.json").is_file():
        raise UsageError(f"{folder} is not a checkpoint's folder. `save_pretrained` makes one of any model.")
    model = load_model(folder.resolve())
    similarity = model.similarity()
    samples = [rows for rows in map(_sample, valid) if rows]
    sets = [_rank(model, [row | {"kind": kind} for row in rows]) for kind, rows in enumerate(samples)]
    whole = [one for documents in sets for one in documents]
    if not whole:
        raise UsageError("No validation document has both text and keyphrases.")
    varied = _rank_varied(model, [one.document for one in whole])

    model.config.calibration = _fit_confidence(whole + varied, model, similarity)
    weighed_sets = [_weigh(documents, model, similarity) for documents in sets]
    weighed = [one for documents in weighed_sets for one in documents]
    fitted: dict[str, Any] = {"alike_cosine": _alike_cosine(whole, similarity)}
    fitted |= _fit_floors(weighed, _weigh(varied, model, similarity), _kept_hits(model))
    if len(model.lexicon.inherited_phrases):
        fitted["inherited_absent"] = _is_borne_out(weighed, fitted["min_absent_confidence"])
    if max_repeats is not None:
        settings = model.decoding_settings(**fitted).update(min_confidence=0, kind="present", top_k=USUAL_COUNT)
        fitted |= _fit_diversity(weighed_sets, settings, similarity, max_repeats)

    fitted = {name: value for name, value in fitted.items() if name not in kept}
    _update(folder / "generation_config.json", fitted)
    changes = {"calibration": model.config.calibration, "analyzer": model.config.analyzer}
    _update(folder / "config.json", changes | {"format_version": FORMAT_VERSION})
    return fitted


def _sample(documents: Dataset) -> list[dict[str, Any]]:
    step = math.ceil(len(documents) / _MOST_DOCUMENTS)
    return [row for row in documents.select(range(0, len(documents), step)) if row["keyphrases"]]


def _rank_varied(model: KeyphraseModel, rows: list[dict[str, Any]]) -> list[Labelled]:
    """Users' texts may be far shorter than these, or in a language that training lacked."""
    varied = _rank(model, _excerpts(rows[::_EXCERPT_EVERY]))
    if model.grammar is not None:
        varied = [one for group in _groups(varied) for one in _crediting_whole_terms(group, model)]
    if model.lexicon.analyzer.is_multilingual:
        varied += _rank(model, [row for row in rows if row["language"] != ENGLISH], UNTRAINED)
    return varied


def _excerpts(rows: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """The first words or sentences of each. A softmax gives even one word a whole unit of score."""
    random = np.random.default_rng(0)
    excerpts = []
    for row in rows:
        words = f"{row['title']} {row['abstract']}".split()
        length = int(len(words) ** random.random())
        excerpts.append(row | {"title": "", "abstract": " ".join(words[:length])})
    return excerpts


def _crediting_whole_terms(excerpts: list[Labelled], model: KeyphraseModel) -> list[Labelled]:
    """The labels are those of a longer text. Of a few words, a reader wants "water bottles" as much as "bottles"."""
    rankings = [one.ranked.ranking for one in excerpts]
    evidence = gather_evidence([one.ranked.window for one in excerpts], rankings, model.similarity(), model.grammar)
    is_whole = evidence.is_present.copy()
    is_whole[evidence.is_present] = (evidence.present["in_one_piece"] > 0.5) & (evidence.present["cut_before"] < 0.5)
    ends = np.cumsum([len(ranking.hashes) for ranking in rankings])
    credited = []
    for one, whole in zip(excerpts, np.split(is_whole, ends[:-1]), strict=True):
        longer = whole_terms(one.ranked.window.passage, one.document["keyphrases"])
        ends_in_label = np.isin(one.ranked.ranking.hashes, longer)
        credited.append(one._replace(is_gold=one.is_gold | (whole & ends_in_label)))
    return credited


def _rank(model: KeyphraseModel, rows: list[dict[str, Any]], language_suffix: str = "") -> list[Labelled]:
    rows = [row | {"language": as_document(row).find_language()} for row in rows]
    documents = [as_document(row)._replace(language=row["language"] + language_suffix) for row in rows]
    settings = model.decoding_settings(min_confidence=0, inherited_absent=True)
    ranked: dict[int, RankedDocument] = {}
    with inference(model):
        for batch in rank(model, documents, settings):
            ranked.update(zip(batch.places, batch.documents, strict=True))
    return [_labelled(row, ranked[place]) for place, row in enumerate(rows)]


def _labelled(row: dict[str, Any], ranked: RankedDocument) -> Labelled:
    passage = ranked.window.passage
    labels = list(map(tidy_label, row["keyphrases"]))
    right = passage.analyzer.distinct_phrases(labels + related_forms(passage, labels))
    is_gold = np.isin(ranked.ranking.hashes, hash_phrases(right))
    return Labelled(row, passage.analyzer.distinct_phrases(labels), ranked, is_gold)


def _groups(labelled: list[Labelled]) -> Iterator[list[Labelled]]:
    """The evidence for all documents at once would take gigabytes."""
    return (labelled[start : start + 100] for start in range(0, len(labelled), 100))


def _fit_confidence(labelled: list[Labelled], model: KeyphraseModel, similarity: Similarity) -> dict[str, Any]:
    calibration = {}
    chances_of_kinds = np.zeros((len(labelled), 0))
    kinds = np.array([one.document["kind"] for one in labelled])
    if kinds.any():
        worded = wordings([one.ranked.window for one in labelled], similarity)
        classifier = fit_kinds(worded, kinds)
        calibration["kinds"] = classifier.to_json()
        chances_of_kinds = classifier(worded)

    for name, (columns, answers) in _answered(labelled, model, similarity).items():
        owners = columns.pop("owner")
        shrinkage = _SHRINKAGE if name == "present" else 1
        calibration[name] = fit_network(columns, answers, shrinkage=shrinkage, kinds=chances_of_kinds[owners]).to_json()
    return calibration


def _answered(labelled: list[Labelled], model: KeyphraseModel, similarity: Similarity) -> dict[str, Answered]:
    """The present and the absent phrases to fit on. The column `owner` has the place of each one's document."""
    present: list[Answered] = []
    absent: list[Answered] = []
    done = 0
    for group in _groups(labelled):
        windows = [one.ranked.window for one in group]
        evidence = gather_evidence(windows, [one.ranked.ranking for one in group], similarity, model.grammar)
        is_gold = np.concatenate([one.is_gold for one in group])
        is_fitted = np.concatenate([np.arange(len(one.is_gold)) < _MOST_FITTED for one in group])
        is_fitted[evidence.is_present] &= term_share(evidence.present) == 1
        for parts, columns, rows in (
            (present, evidence.present, evidence.is_present),
            (absent, evidence.absent, ~evidence.is_present),
        ):
            owned = columns | {"owner": done + evidence.owners[rows]}
            parts.append(Answered(owned, is_gold[rows]).only(is_fitted[rows]))
        done += len(group)
    return {"present": Answered.join(present), "absent": Answered.join(absent)}


def _weigh(labelled: list[Labelled], model: KeyphraseModel, similarity: Similarity) -> list[Weighed]:
    weighed: list[Weighed] = []
    calibration = Calibration(model.config.calibration or {})
    settings = model.decoding_settings()
    for group in _groups(labelled):
        weighed += map(Weighed, group, calibration([one.ranked for one in group], similarity, model.grammar, settings))
    return weighed


def _kept_hits(model: KeyphraseModel) -> float:
    if model.grammar is None:
        return _KEPT_HITS_WITHOUT_GRAMMAR
    return _KEPT_HITS_IN_MANY_LANGUAGES if model.english_grammar is None else _KEPT_HITS


def _fit_floors(whole: list[Weighed], varied: list[Weighed], kept_hits: float) -> dict[str, float]:
    """A list ends where hardly any right phrase follows. An absent one must be as likely as a middling phrase."""
    hits = []
    for one in whole + varied:
        best = np.argsort(-one.confidences)[:USUAL_COUNT]
        hits += one.confidences[best][one.labelled.is_gold[best]].tolist()
    floor = float(np.quantile(hits or [0], 1 - kept_hits))
    listed = np.concatenate([np.sort(one.confidences)[-USUAL_COUNT:] for one in whole])
    middling = float(np.median(listed)) if len(listed) else 0.0
    return {"min_confidence": round(floor, 3), "min_absent_confidence": round(max(middling, floor), 3)}


def _is_borne_out(weighed: list[Weighed], floor: float) -> bool:
    """Whether the absent phrases of a fine-tuned model's start are right as often as the floor promises."""
    answers = []
    for (_, _, ranked, is_gold), confidences in weighed:
        hashes = ranked.ranking.hashes
        is_offered = (confidences >= floor) & ~np.isin(hashes, ranked.window.spans.keys)
        answers += is_gold[is_offered & ranked.window.lexicon.is_inherited(hashes)].tolist()
    return sum(answers) >= max(_LEAST_BORNE_OUT, floor * len(answers))


def _alike_cosine(labelled: list[Labelled], similarity: Similarity) -> float:
    cosines = []
    for one in labelled:
        vectors = [similarity.phrase_vector(words) for words in one.gold]
        cosines += [first @ second for first, second in itertools.combinations(vectors, 2)]
    return round(float(np.quantile(cosines or [1], _ALIKE_QUANTILE)), 3)


def _fit_diversity(
    sets: list[list[Weighed]], settings: DecodingSettings, similarity: Similarity, max_repeats: float
) -> dict[str, Any]:
    """For each ramp, bisection finds the least diversity that meets the limit."""
    f1_of: dict[tuple[float, int], float] = {}
    for ramp in _RAMPS:
        low = 0.0
        high = 1.0
        f1 = None
        for _ in range(_BISECTIONS):
            tried = settings.update(diversity=(low + high) / 2, diversity_ramp=ramp)
            means = [average((_score(one, tried, similarity) for one in documents), _PROTOCOL) for documents in sets]
            if max(row.get("repeats", 0) for row in means) > max_repeats:
                low = tried.diversity
            else:
                high = tried.diversity
                f1 = fmean(row.get("present_f1@5", 0) for row in means)
        if f1 is not None:
            logger.info("Ramp %d: diversity %.3f, F1@5 %.4f.", ramp, high, f1)
            f1_of[round(high, 3), ramp] = f1
    if not f1_of:
        raise UsageError(f"No diversity brings the repeats down to a `max_repeats` of {max_repeats}.")
    diversity, ramp = max(f1_of, key=f1_of.__getitem__)
    return {"diversity": diversity, "diversity_ramp": ramp}


def _score(one: Weighed, settings: DecodingSettings, similarity: Similarity) -> Scores:
    found = [phrase["keyphrase"] for phrase in select(one.labelled.ranked, one.confidences, settings, similarity)]
    row = one.labelled.document
    return score_document(found, row["keyphrases"], row["title"], row["abstract"], _PROTOCOL, language=row["language"])


def _update(path: Path, changes: dict[str, Any]) -> None:
    with replacing(path) as draft:
        draft.write_text(
            json.dumps(json.loads(path.read_text("utf-8")) | changes, indent=2, sort_keys=True) + "\n", "utf-8"
        )
