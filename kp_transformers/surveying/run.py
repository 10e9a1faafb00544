"""`survey`: from exports to a report."""

import dataclasses
import hashlib
import logging
import os
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

from huggingface_hub import cached_assets_path

from ..corpus.journal import Phrases
from ..corpus.tagging import run_identity, tag_documents
from ..loading import Name
from ..modeling.base.modeling import KeyphraseModel
from ..modeling.documents import as_document
from ..modeling.errors import UsageError
from ..modeling.pipeline import KeyphraseGenerationPipeline
from ..modeling.ranking.search import phrase_set
from ..modeling.settings import USUAL_COUNT, DecodingSettings, check_settings
from ..modeling.text.analyzer import Analyzer
from ..routing import load_pipeline
from .findings import Findings
from .page import why_no_trends
from .papers import distinct_papers
from .report import Survey
from .settings import SurveySettings

if TYPE_CHECKING:
    from ..corpus.documents import Source

logger = logging.getLogger(__name__)
Model = Name | KeyphraseModel | KeyphraseGenerationPipeline | None
TITLE = "A survey of the literature"
_FILTERS = ("threshold", "min_confidence", "stop_words", "min_words", "max_words")
_LIKELY_SUBJECT = 0.1  # a vocabulary offers ten subjects even for a paper about none
_READING = ("split", "columns", "encoding", "separator")


def survey(source: "Source", model: Model = None, *, title: str = TITLE, **arguments: Any) -> Survey:
    """The terms, themes and trends of a collection of papers.

    Args:
        source: what `load_documents` takes: files, folders, a Hub id, a `Dataset` or a `DataFrame`.
        model: a shipped name, a folder, a Hub id, a model or a pipeline; by default the one for each language.
        arguments: the fields of `SurveySettings`, and the arguments of `load_documents` and of the pipeline.
    """
    from ..corpus.documents import load_documents  # `datasets` takes seconds to import, and the command needs none

    reading = {name: arguments.pop(name) for name in _READING if name in arguments}
    return survey_records(load_documents(source, **reading), model, title, **arguments)


def survey_records(records: Iterable[Mapping[str, Any]], model: Model, title: str, **arguments: Any) -> Survey:
    own = [field.name for field in dataclasses.fields(SurveySettings)]
    settings = SurveySettings(**{name: value for name in own if (value := arguments.pop(name, None)) is not None})
    device, vocabulary = arguments.pop("device", None), arguments.pop("vocabulary", None)
    arguments = check_settings(arguments)
    papers, duplicates = distinct_papers(records)
    if not any(paper.title.strip() or paper.abstract.strip() for paper in papers):
        raise UsageError("There is no document with a title or an abstract to survey.")
    logger.info("%d records are %d papers; duplicates merged: %d.", len(papers) + duplicates, len(papers), duplicates)

    tagger = _pipeline(model, device)
    vocabulary = tagger.vocabulary if vocabulary is None else vocabulary
    usual: dict[str, Any] = {"kind": "present"} if vocabulary is None else {"min_confidence": _LIKELY_SUBJECT}
    wanted = tagger.settings(**usual | arguments)
    documents = [{"title": paper.title, "abstract": paper.abstract, "language": paper.language} for paper in papers]
    analyzers = [tagger.analyzer_for(as_document(document), wanted) for document in documents]
    lists = zip(_tag(documents, tagger, wanted, vocabulary), analyzers, strict=True)
    keyphrases = [[one for one in own if _passes(wanted, analyzer, one)][: wanted.top_k] for own, analyzer in lists]
    findings = Findings(papers, duplicates, keyphrases, analyzers, settings)
    if findings.trends is None:
        logger.info("Trends are left out, because %s.", why_no_trends(findings))
    return Survey(findings, title)


def _pipeline(model: Model, device: str | None) -> KeyphraseGenerationPipeline:
    if isinstance(model, str | os.PathLike | None):
        return load_pipeline(model, device=device)
    return KeyphraseGenerationPipeline(model, device=model.device) if isinstance(model, KeyphraseModel) else model


def _tag(
    documents: list[dict[str, Any]], tagger: KeyphraseGenerationPipeline, wanted: DecodingSettings, vocabulary: Any
) -> list[Phrases]:
    """Settings that only shorten a list are applied afterwards, so that the cached lists serve them too."""
    if wanted.min_confidence is not None and not tagger.model.config.calibration and vocabulary is None:
        raise UsageError("`min_confidence` needs a calibrated checkpoint. `kp-transformers calibrate` makes it one.")
    unfiltered: dict[str, Any] = {name: getattr(DecodingSettings, name) for name in _FILTERS}
    broad = dataclasses.replace(wanted, top_k=max(wanted.top_k or 0, USUAL_COUNT), **unfiltered)
    tagger = type(tagger)(tagger.model, device=tagger.model.device, vocabulary=vocabulary, **vars(broad))
    texts = hashlib.sha256()
    for document in documents:
        texts.update(ascii(document).encode())
    name = hashlib.sha256(ascii(run_identity(texts.hexdigest(), tagger)).encode()).hexdigest()[:32]
    return tag_documents(documents, tagger, cached_assets_path("kp_transformers", "survey") / f"{name}.jsonl")


def _passes(wanted: DecodingSettings, analyzer: Analyzer, phrase: Mapping[str, Any]) -> bool:
    text = phrase["keyphrase"]
    words = analyzer.phrase_words(text)
    if wanted.stop_words and phrase_set(analyzer, wanted.stop_words).is_within(words):
        return False
    is_sure = phrase["score"] >= wanted.threshold and (phrase["confidence"] or 0) >= (wanted.min_confidence or 0)
    return bool(is_sure and wanted.allows_length(analyzer.count_words(text, words)))
