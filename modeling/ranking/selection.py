"""From a document's ranking to the list that a user gets."""

import heapq
import itertools
from collections.abc import Iterator
from typing import NamedTuple, TypedDict

import numpy as np

from ..settings import DecodingSettings
from ..text.words import Trait, find_sorted, hash_phrases
from .diversity import Diversity, Phrase, PhraseFinder, Similarity
from .search import RankedDocument, passes_filters, phrase_set
from .seeds import MOST_FAVOUR, Seeds


class Keyphrase(TypedDict):
    """One result of the pipeline."""

    keyphrase: str
    key: str
    score: float
    present: bool
    spans: list[list[int]]
    confidence: float | None


class Waiting(NamedTuple):
    """A place of the ranking in the queue. The lowest `cost` is next."""

    cost: float  # the penalty less the favoured merit; until the phrase is looked up, the least that it can be
    place: int
    phrase: Phrase | None = None  # once it has been looked up


def select(
    document: RankedDocument, confidences: np.ndarray | None, settings: DecodingSettings, similarity: Similarity
) -> list[Keyphrase]:
    """Chooses greedily, by confidence or else by score, so a short list is a prefix of a longer one."""
    if not document.window.passage.is_content.any():
        return []
    in_order = Selection(document, confidences, settings, similarity).in_order()
    scoring_enough = itertools.takewhile(lambda phrase: phrase["score"] >= settings.threshold, in_order)
    return list(itertools.islice(scoring_enough, settings.top_k))


class Selection:
    """The state of one document's choice."""

    def __init__(
        self,
        document: RankedDocument,
        confidences: np.ndarray | None,
        settings: DecodingSettings,
        similarity: Similarity,
    ) -> None:
        self.document = document
        self.settings = settings
        self.is_calibrated = confidences is not None
        self.merits = document.ranking.scores if confidences is None else confidences
        self.finder = PhraseFinder(document.window.spans)
        self.diversity = Diversity(settings, self.finder, similarity, float(self.merits.max(initial=0)))
        self.seeds = Seeds(settings.seed_keywords, self.finder.analyzer, similarity) if settings.seed_keywords else None
        self.taken = set(phrase_set(self.finder.analyzer, settings.exclude).terms)
        for phrase in filter(None, map(self.finder.find, document.given)):
            self._take(phrase)

    def in_order(self) -> Iterator[Keyphrase]:
        """Penalties only grow, so that of a phrase is worked out only when it reaches the head of the queue."""
        queue = self._queue()
        floor = self.settings.min_confidence or -np.inf
        ceiling = 1.0  # scores never rise down the list
        while queue:
            waiting = heapq.heappop(queue)
            phrase = waiting.phrase or self._look_up(waiting.place)
            if phrase is None or phrase.term in self.taken:
                continue
            merit = self.merits.item(waiting.place)
            penalty = self.diversity.penalty(phrase)
            if penalty == np.inf or merit - penalty < floor:
                continue
            score = self.document.ranking.scores.item(waiting.place)
            # A phrase below the threshold ends the list, so it must not get ahead of one above it.
            favour = self.seeds.favour(phrase) if self.seeds and score >= self.settings.threshold else 1.0
            cost = penalty - merit * favour
            if cost > waiting.cost:
                heapq.heappush(queue, Waiting(cost, waiting.place, phrase))
                continue
            ceiling = min(ceiling, score)
            yield self._describe(phrase, ceiling, merit)
            self._take(phrase)

    def _queue(self) -> list[Waiting]:
        """The phrases that are confident enough, best first, which makes a heap."""
        is_confident = self.merits >= (self.settings.min_confidence or 0)
        if self.is_calibrated and self.settings.absent_floor:
            is_present = find_sorted(self.finder.spans.keys, self.document.ranking.hashes) >= 0
            is_confident &= is_present | (self.merits >= self.settings.absent_floor)
        places = np.flatnonzero(is_confident)
        places = places[np.argsort(-self.merits[places], kind="stable")]
        least_costs = -self.merits[places].astype(float) * (MOST_FAVOUR if self.seeds else 1)
        return list(map(Waiting, least_costs.tolist(), places.tolist()))

    def _take(self, phrase: Phrase) -> None:
        self.taken.add(phrase.term)
        self.diversity.add(phrase)

    def _look_up(self, place: int) -> Phrase | None:
        """A search saw one window, so presence and what follows from it are judged here, on the whole document."""
        phrase_hash = self.document.ranking.hashes.item(place)
        if (term := self.finder.term_in_text(phrase_hash)) is not None:
            phrase = self.finder.present(term)
        elif self.settings.candidates:
            phrase = self.finder.find(phrase_set(self.finder.analyzer, self.settings.candidates).spellings[phrase_hash])
        else:
            phrase = self.finder.find(self.document.ranking.spell(phrase_hash))
            if phrase and self.settings.min_confidence and self._is_wild_guess(phrase):
                return None
        if phrase is None or not self.settings.allows_kind(is_present=bool(phrase.occurrences)):
            return None
        return phrase if passes_filters(self.settings, self.finder.analyzer, phrase.text, phrase.words) else None

    def _is_wild_guess(self, phrase: Phrase) -> bool:
        """Labels that open with a function word are mostly a site's sections, such as "in the news"."""
        if phrase.occurrences or self._is_users_label(phrase):
            return False
        return self.finder.analyzer.is_function_word(phrase.words[0]) or self._has_new_name(phrase)

    def _has_new_name(self, phrase: Phrase) -> bool:
        """The vectors of "Brazil" and "Ecuador" are near, and still a text on one is not about the other."""
        if self.finder.analyzer.capitalizes_nouns:
            return False
        names = [word for word in phrase.words if word.has(Trait.CAPITALIZED) or word.has(Trait.INNER_CAPITAL)]
        return any(self.finder.term_in_text(word.hash) is None for word in names)

    def _is_users_label(self, phrase: Phrase) -> bool:
        """Whether fine-tuning brought it. Such labels are often in capitals, as "Billing" is, without being names."""
        lexicon = self.document.window.lexicon
        return len(lexicon.inherited_phrases) > 0 and not lexicon.is_inherited(hash_phrases([phrase.words]))[0]

    def _describe(self, phrase: Phrase, score: float, merit: float) -> Keyphrase:
        return {
            "keyphrase": phrase.text,
            "key": self.finder.analyzer.key(phrase.words),
            "score": score,
            "present": bool(phrase.occurrences),
            "spans": [self.finder.passage.span(*run) for run in phrase.occurrences],
            "confidence": merit if self.is_calibrated else None,
        }
