"""Scoring a model, or another tool's predictions, on labelled documents."""

import json
from collections import Counter
from collections.abc import Container, Iterator, Mapping
from pathlib import Path
from typing import Any

from datasets import Dataset

from ..formats.file import File, ReadingOptions
from ..formats.labels import split_labels
from ..modeling.documents import as_document
from ..modeling.errors import UsageError
from ..modeling.pipeline import CHUNK_SIZE, KeyphraseGenerationPipeline
from ..modeling.settings import USUAL_COUNT
from .protocol import Protocol
from .scores import Scores, calibration_gaps, score_document, score_subjects

_ASKED = 50  # phrases of each kind


def score_model(
    tagger: KeyphraseGenerationPipeline, documents: Dataset, protocol: Protocol, plain: bool = False
) -> Iterator[Scores]:
    """Asks for present phrases, for absent phrases, and for the list that a user would get."""
    top_k = max(_ASKED, *protocol.k, *protocol.absent_k)
    language = tagger.settings().language
    for start in range(0, len(documents), CHUNK_SIZE):
        chunk = list(documents.select(range(start, min(start + CHUNK_SIZE, len(documents)))))
        inputs = [_as_string(document) for document in chunk] if plain else chunk
        ranked = [tagger(inputs, kind=kind, top_k=top_k, **_without_floor(tagger)) for kind in ("present", "absent")]
        lists = [*ranked, tagger(inputs, top_k=USUAL_COUNT, kind="all")]
        for document, present, absent, mixed in zip(chunk, *lists, strict=True):
            document["language"] = language or as_document(document).find_language()
            scores = _score(document, split_labels(present + absent), protocol, split_labels(mixed))
            if tagger.model.config.calibration and document["keyphrases"]:
                listed = [(phrase["keyphrase"], phrase["confidence"]) for phrase in mixed]
                scores |= calibration_gaps(listed, document["keyphrases"], document["language"])
            yield scores


def score_vocabulary(
    tagger: KeyphraseGenerationPipeline, documents: Dataset, known: Container[str], protocol: Protocol
) -> Iterator[Scores]:
    """As in Annif, subjects that are not `known` to the vocabulary do not count."""
    subjects = documents["subjects"] if "subjects" in documents.column_names else []
    golds = [{one for one in own or () if one in known} for own in subjects]
    if not any(golds):
        raise UsageError("No document has `subjects` that are ids of the vocabulary.")
    for found, gold in zip(
        tagger(iter(documents), top_k=max(protocol.k), **_without_floor(tagger)), golds, strict=True
    ):
        yield score_subjects([subject["id"] for subject in found], gold, protocol.k)


def score_predictions(predictions: Mapping[str, list[str]], documents: Dataset, protocol: Protocol) -> Iterator[Scores]:
    ids = list(documents["id"])
    if repeated := [identifier for identifier, count in Counter(ids).items() if count > 1]:
        raise UsageError(f"Several documents have the id {repeated[0]!r}, so predictions cannot be matched to them.")
    if missing := [identifier for identifier in ids if identifier not in predictions]:
        raise UsageError(
            f"There are no predictions for {len(missing)} of {len(ids)} documents, such as id {missing[0]!r}."
        )
    return (_score(document, predictions[document["id"]], protocol) for document in documents)


def read_predictions(path: Path, encoding: str = "utf-8") -> dict[str, list[str]]:
    predictions: dict[str, list[str]] = {}
    with File(path, ReadingOptions(encoding=encoding)).open_text() as file:
        for number, line in enumerate(file, start=1):
            if not line.strip():
                continue
            try:
                row = json.loads(line)
                identifier = str(row["id"])
                phrases = split_labels(row["keyphrases"])
            except (ValueError, KeyError, TypeError) as error:
                raise UsageError(f"{path}, line {number}: not a JSON object with `id` and `keyphrases`.") from error
            if identifier in predictions:
                raise UsageError(f"{path}, line {number}: the id {identifier!r} is there twice.")
            predictions[identifier] = phrases
    return predictions


def _without_floor(tagger: KeyphraseGenerationPipeline) -> dict[str, Any]:
    """A measure at k asks for k phrases, so the checkpoint's own floor is lifted. One that the caller set stays."""
    is_default = tagger.settings().min_confidence == tagger.model.decoding_settings().min_confidence
    return {"min_confidence": 0} if is_default else {}


def _as_string(document: Mapping[str, str]) -> str:
    title = document["title"].rstrip()
    return f"{title}{'' if title[-1:] in '.?!' else '.'} {document['abstract']}".lstrip()


def _score(document: Mapping[str, Any], found: list[str], protocol: Protocol, mixed: list[str] | None = None) -> Scores:
    text = as_document(document)
    return score_document(found, document["keyphrases"], text.title, text.body, protocol, mixed, text.find_language())
