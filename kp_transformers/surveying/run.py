"""`survey`: from exports to a report."""

import dataclasses
import logging
import os
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from ..corpus.journal import Phrases
from ..loading import Name
from ..modeling.base.modeling import KeyphraseModel
from ..modeling.documents import as_document
from ..modeling.errors import UsageError
from ..modeling.pipeline import KeyphraseGenerationPipeline
from ..modeling.settings import check_settings
from ..modeling.tagging import without_collecting
from ..modeling.workers import usual_workers
from ..routing import load_pipeline
from .captions import why_no_trends
from .duplicates import Collection, merge_duplicates
from .exports import Export, open_source, read_exports
from .findings import Findings
from .keyphrases import as_input, authors_keyphrases, generated_keyphrases
from .report import Survey
from .settings import SurveySettings
from .texts import PAPERS_AT_ONCE

if TYPE_CHECKING:
    from ..corpus.documents import Source

logger = logging.getLogger(__name__)
Model = Name | KeyphraseModel | KeyphraseGenerationPipeline | None
TITLE = "A survey of the literature"
_LIKELY_SUBJECT = 0.1  # a vocabulary offers ten subjects even for a paper about none
_READING = ("split", "columns", "encoding", "separator", "format")


def survey(source: "Source", model: Model = None, *, title: str = TITLE, **arguments: Any) -> Survey:
    """The terms, themes and trends of a collection of papers.

    Args:
        source: what `load_documents` takes: files, folders, a Hub id, a `Dataset` or a `DataFrame`.
        model: a shipped name, a folder, a Hub id, a model or a pipeline; by default the one for each language.
        title: of the page.
        arguments: the settings in docs/survey.md, and the arguments of `load_documents` and of the pipeline.
    """
    reading = {name: arguments.pop(name) for name in _READING if name in arguments}
    return survey_exports(read_exports(open_source(source, **reading)), model, title, **arguments)


def survey_exports(exports: Sequence[Export], model: Model, title: str, **arguments: Any) -> Survey:
    """As `survey`, for records that have been read."""
    own = [field.name for field in dataclasses.fields(SurveySettings)]
    settings = SurveySettings(**{name: value for name in own if (value := arguments.pop(name, None)) is not None})
    device = arguments.pop("device", None)
    vocabulary = arguments.pop("vocabulary", None)
    arguments = check_settings(arguments)
    collection = _collect(exports, settings)
    papers = collection.papers

    tagger = _pipeline(model, device)
    if vocabulary is None:
        vocabulary = tagger.vocabulary
    if vocabulary is not None and settings.keywords != "generated":
        raise UsageError("A `vocabulary` gives the terms, so `keywords` cannot be the authors'.")
    usual: dict[str, Any] = {"kind": "present"} if vocabulary is None else {"min_confidence": _LIKELY_SUBJECT}
    wanted = tagger.settings(**usual | arguments)
    analyzers = [tagger.analyzer_for(as_document(as_input(paper)), wanted) for paper in papers]
    sources: list[list[Phrases]] = []
    if settings.keywords != "generated":
        sources.append(authors_keyphrases(papers, analyzers, wanted))
    if settings.keywords != "authors":
        sources.append(generated_keyphrases(papers, analyzers, tagger, wanted, vocabulary))
    keyphrases = [[phrase for phrases in lists for phrase in phrases] for lists in zip(*sources, strict=True)]

    workers = usual_workers(len(papers), PAPERS_AT_ONCE)
    workers = min(workers, wanted.num_workers or workers)
    findings = Findings(collection, keyphrases, analyzers, settings, tagger.model, workers)
    if findings.trends is None:
        logger.info("Trends are left out, because %s.", why_no_trends(findings))
    return Survey(findings, title)


def _collect(exports: Sequence[Export], settings: SurveySettings) -> Collection:
    collection = merge_duplicates(exports)
    papers = collection.papers
    if not any(paper.title.strip() or paper.abstract.strip() for paper in papers):
        raise UsageError("There is no document with a title or an abstract to survey.")
    if settings.keywords != "generated" and not any(paper.keywords for paper in papers):
        raise UsageError("No record has authors' keywords. Name their column with `columns['keyphrases']`.")
    duplicates = len(collection.duplicates)
    logger.info("%d records are %d papers; duplicates merged: %d.", len(papers) + duplicates, len(papers), duplicates)
    return collection


@without_collecting()
def _pipeline(model: Model, device: str | None) -> KeyphraseGenerationPipeline:
    if isinstance(model, str | os.PathLike | None):
        return load_pipeline(model, device=device)
    return KeyphraseGenerationPipeline(model, device=model.device) if isinstance(model, KeyphraseModel) else model
