"""From the chances of a document's candidates to the list that a user gets."""

import itertools
from collections.abc import Iterator

import numpy as np

from ..modeling.documents import Document
from ..modeling.ranking.search import passes_filters
from ..modeling.ranking.selection import Keyphrase
from ..modeling.settings import DecodingSettings
from .candidates import supporting_spans
from .ranking import Candidates, SubjectFinder


class Assigned(Keyphrase):
    id: str


def choose(
    document: Document, candidates: Candidates, chances: np.ndarray, finder: SubjectFinder, settings: DecodingSettings
) -> list[Assigned]:
    if not candidates.clues.spans.passage.is_content.any():
        return []
    return list(itertools.islice(_in_order(document, candidates, chances, finder, settings), settings.top_k))


def _in_order(
    document: Document, candidates: Candidates, chances: np.ndarray, finder: SubjectFinder, settings: DecodingSettings
) -> Iterator[Assigned]:
    """`given` and `exclude` name a subject by its id or its preferred label."""
    unwanted = {name.casefold() for name in (*settings.exclude, *settings.given, *document.given)}
    analyzer = finder.matcher.analyzer
    least = max(settings.threshold, settings.min_confidence or 0)
    for place in np.argsort(-chances, kind="stable")[: np.count_nonzero(chances >= least)].tolist():
        subject = finder.subjects[candidates.subjects[place]]
        chance = chances.item(place)
        words = analyzer.phrase_words(subject.label)
        spans = supporting_spans(candidates.clues, candidates.subjects[place])
        if (
            unwanted.isdisjoint([subject.id.casefold(), subject.label.casefold()])
            and settings.allows_kind(is_present=bool(spans))
            and passes_filters(settings, analyzer, subject.label, words)
        ):
            yield {
                "keyphrase": subject.label,
                "id": subject.id,
                "key": subject.id,
                "score": chance,
                "present": bool(spans),
                "spans": spans,
                "confidence": chance,
            }
