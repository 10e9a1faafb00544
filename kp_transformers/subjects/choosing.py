"""From the chances of a document's candidates to the list that a user gets."""

import itertools
from collections.abc import Iterator

import numpy as np

from ..modeling.ranking.search import passes_filters
from ..modeling.ranking.selection import Keyphrase
from ..modeling.settings import DecodingSettings
from .candidates import supporting_spans
from .clues import Clues
from .finder import SubjectFinder

MIN_CONFIDENCE = 0.25  # unless the caller names another


class Assigned(Keyphrase):
    """One result of the pipeline with a vocabulary."""

    id: str


def choose(clues: Clues, finder: SubjectFinder, settings: DecodingSettings) -> list[Assigned]:
    """A document's subjects, the likeliest first, as far as the `settings` allow."""
    if not clues.reading.spans.passage.is_content.any():
        return []
    return list(itertools.islice(_in_order(clues, finder, settings), settings.top_k))


def _in_order(clues: Clues, finder: SubjectFinder, settings: DecodingSettings) -> Iterator[Assigned]:
    """`given` and `exclude` name a subject by its id or its preferred label."""
    unwanted = {name.casefold() for name in (*settings.exclude, *settings.given, *clues.reading.document.given)}
    analyzer = finder.matcher.analyzer
    floor = MIN_CONFIDENCE if settings.min_confidence is None else settings.min_confidence
    weighed = finder.weigh(clues)
    confidences = weighed.confidences
    for place in np.argsort(-confidences, kind="stable").tolist():
        confidence = confidences.item(place)
        if confidence < max(floor, settings.threshold):
            return
        subject = finder.subjects[weighed.subjects[place]]
        spans = supporting_spans(clues, weighed.subjects[place])
        if (
            unwanted.isdisjoint([subject.id.casefold(), subject.label.casefold()])
            and settings.allows_kind(is_present=bool(spans))
            and passes_filters(settings, analyzer, subject.label, analyzer.phrase_words(subject.label))
        ):
            yield {
                "keyphrase": subject.label,
                "id": subject.id,
                "key": subject.id,
                "score": confidence,
                "present": bool(spans),
                "spans": spans,
                "confidence": confidence,
            }
