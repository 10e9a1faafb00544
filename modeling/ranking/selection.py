"""From a document's ranking to the list that a user gets."""

import functools
import heapq
import itertools
from collections.abc import Iterator, Sequence
from typing import NamedTuple, TypedDict

import numpy as np

from ..inputs.window import Window
from ..text.hashing import find_sorted
from .diversity import Diversity
from .phrases import Phrase, PhraseFinder
from .scores import Ranking
from .search_space import phrase_set
from .settings import DecodingSettings
from .similarity import Similarity


class Keyphrase(TypedDict):
    keyphrase: str
    key: str
    score: float
    present: bool
    spans: list[list[int]]
    confidence: float | None


class RankedDocument(NamedTuple):
    """A search's result for a whole document."""

    window: Window
    ranking: Ranking
    given: Sequence[str]
    min_evidence: float

    def without_hopeless(self, absent_floor: float) -> "RankedDocument":
        """Absent phrases' confidences add up to less than 1, so only the first `1 / absent_floor` may reach it."""
        hashes, scores, _ = self.ranking
        is_absent = find_sorted(self.window.spans.keys, hashes) < 0
        kept = ~is_absent | (is_absent.cumsum() * absent_floor <= 1)
        return self._replace(ranking=self.ranking._replace(hashes=hashes[kept], scores=scores[kept]))


class Selection:
    """Chooses greedily, so a short list is a prefix of a longer one.

    Args:
        confidences: of the ranking's phrases, which are then chosen by it and not by their score.
    """

    def __init__(
        self,
        document: RankedDocument,
        settings: DecodingSettings,
        similarity: Similarity,
        confidences: np.ndarray | None,
    ) -> None:
        self.document, self.settings, self.similarity, self.confidences = document, settings, similarity, confidences
        self.finder = PhraseFinder(document.window.spans)
        analyzer = self.finder.analyzer
        self._candidates = None if settings.candidates is None else phrase_set(analyzer, settings.candidates)
        self._excluded, self._stop_words = (
            phrase_set(analyzer, one) for one in (settings.exclude, settings.stop_words)
        )

    def choose(self) -> list[Keyphrase]:
        if not self.finder.passage.is_content.any():
            return []
        chosen = itertools.takewhile(lambda phrase: phrase["score"] >= self.settings.threshold, self._in_order())
        return list(itertools.islice(chosen, self.settings.most_phrases))

    def _in_order(self) -> Iterator[Keyphrase]:
        """A phrase's priority is its merit times its novelty. Novelty only falls, so it is worked out on demand."""
        ranking, calibrated = self.document.ranking, self.confidences is not None
        merit = ranking.scores if self.confidences is None else self.confidences
        hashes, merits = ranking.hashes.tolist(), merit.tolist()
        diversity = Diversity(
            self.settings, self.finder, self.similarity, dict(zip(hashes, merits, strict=True)), calibrated
        )
        seen: set[str] = set()
        for earlier in filter(None, map(self.finder.find, self.document.given)):
            diversity.add(earlier)
            seen |= earlier.identities

        resolve = functools.cache(self._resolve)
        places = self._confident_places()
        queue = list(zip((-merit[places]).tolist(), places.tolist(), itertools.repeat(0), itertools.repeat(1.0)))
        heapq.heapify(queue)
        ceiling = 1.0
        while queue:
            _, place, judged_after, novelty = heapq.heappop(queue)
            phrase = resolve(hashes[place])
            if phrase is not None and (whole := diversity.whole_term(phrase)) is not None:
                phrase = resolve(whole) or phrase
            if phrase is None or not seen.isdisjoint(phrase.identities):
                continue
            if judged_after < len(diversity.chosen):
                earlier_novelty, novelty = novelty, diversity.novelty(phrase, since=judged_after)
                if not novelty:
                    continue
                if novelty < earlier_novelty:
                    heapq.heappush(queue, (-merits[place] * novelty, place, len(diversity.chosen), novelty))
                    continue
            ceiling = min(ceiling, ranking.scores.item(place))
            yield self._describe(phrase, ceiling, merits[place] if calibrated else None)
            diversity.add(phrase)
            seen |= phrase.identities

    def _confident_places(self) -> np.ndarray:
        settings, hashes = self.settings, self.document.ranking.hashes
        if self.confidences is None:
            return np.arange(len(hashes))
        least = settings.min_confidence or settings.absent_floor * (find_sorted(self.finder.spans.keys, hashes) < 0)
        return np.flatnonzero(self.confidences >= least)

    def _resolve(self, phrase_hash: int) -> Phrase | None:
        """A search saw one window, so presence and what follows from it are judged here, on the whole document."""
        settings = self.settings
        if self.finder.is_in_text(phrase_hash):
            phrase = self.finder.present(phrase_hash) if settings.kind != "absent" else None
        elif self._candidates:
            phrase = self.finder.absent(self._candidates.spellings[phrase_hash])
        else:
            phrase = self.finder.absent(self.document.ranking.spell(phrase_hash))
            phrase = phrase if phrase and self._has_evidence(phrase) else None
        if phrase is None or not phrase.identities.isdisjoint(self._excluded.identities):
            return None
        if settings.stop_words and self._stop_words.is_within(phrase.words):
            return None
        return phrase if settings.allows_length(phrase.analyzer.count_words(phrase.text, phrase.words)) else None

    def _has_evidence(self, phrase: Phrase) -> bool:
        return not self.document.min_evidence or self._evidence(phrase) >= self.document.min_evidence

    def _evidence(self, phrase: Phrase) -> float:
        """From each word's cosine with the text's nearest. The weakest counts extra: "mix" is no "mixed reality"."""
        words = [word for word in phrase.words if word.is_content] or phrase.words
        nearest = (self.similarity.word_vectors(words) @ self._text_vectors.T).max(1)
        return float(nearest.mean() + nearest.min()) / 2

    @functools.cached_property
    def _text_vectors(self) -> np.ndarray:
        return self.similarity.word_vectors([word for word in set(self.finder.passage.words) if word.is_content])

    def _describe(self, phrase: Phrase, score: float, confidence: float | None) -> Keyphrase:
        return {
            "keyphrase": phrase.text,
            "key": " ".join(word.key for word in phrase.words),
            "score": score,
            "present": bool(phrase.starts),
            "spans": [self.finder.passage.span(start, len(phrase.words)) for start in phrase.starts],
            "confidence": confidence,
        }
