"""From a document's ranking to the list that a user gets."""

import functools
import heapq
import itertools
from collections.abc import Iterator, Sequence
from typing import TypedDict

from .constraints import Request
from .diversity import Diversity
from .phrases import Phrase, PhraseFinder
from .scope import Ranking
from .similarity import Similarity
from .spans import Spans


class Keyphrase(TypedDict):
    keyphrase: str
    key: str
    score: float
    present: bool
    spans: list[list[int]]


class Selection:
    """Chooses greedily, so a short list is a prefix of a longer one."""

    def __init__(
        self,
        spans: Spans,
        request: Request,
        given: Sequence[str],
        similarity: Similarity,
        min_evidence: float,
        diversity_ramp: int,
    ) -> None:
        self.finder = PhraseFinder(spans)
        self.request = request
        self.similarity = similarity
        self.min_evidence, self.diversity_ramp = min_evidence, diversity_ramp
        # Looking all the text's words up at once also saves doing so for each phrase.
        self._text_vectors = similarity.word_vectors([word for word in set(spans.passage.words) if word.is_content])
        self.given = [phrase for text in given if (phrase := self.finder.find(text))]

    def choose(self, ranking: Ranking) -> list[Keyphrase]:
        if not len(self._text_vectors):
            return []
        chosen = itertools.takewhile(lambda pair: pair[1] >= self.request.threshold, self._in_order(ranking))
        return [self._describe(*pair) for pair in itertools.islice(chosen, self.request.top_k)]

    def _in_order(self, ranking: Ranking) -> Iterator[tuple[Phrase, float]]:
        """A phrase's priority is its score times its novelty. Novelty only falls, so it is worked out on demand."""
        hashes, scores = ranking.hashes.tolist(), ranking.scores.tolist()
        by_hash = dict(zip(hashes, scores, strict=True))
        diversity = Diversity(self.request.diversity or 0.0, self.finder, self.similarity, by_hash, self.diversity_ramp)
        seen: set[str] = set()
        for earlier in self.given:
            diversity.add(earlier)
            seen |= earlier.identities

        resolve = functools.cache(functools.partial(self._resolve, ranking))
        queue = [(-score, place, 0, 1.0) for place, score in enumerate(scores)]  # sorted, and so a heap
        ceiling = 1.0
        while queue:
            _, place, judged_after, novelty = heapq.heappop(queue)
            phrase = resolve(hashes[place])
            if phrase is not None and (whole := diversity.whole_term(phrase)) is not None:
                phrase = resolve(whole) or phrase
            if phrase is None or not seen.isdisjoint(phrase.identities):
                continue
            if judged_after < len(diversity.chosen):
                earlier_novelty, novelty = novelty, min(novelty, diversity.novelty(phrase, since=judged_after))
                if novelty < earlier_novelty:
                    if novelty:
                        heapq.heappush(queue, (-scores[place] * novelty, place, len(diversity.chosen), novelty))
                    continue
            ceiling = min(ceiling, scores[place])
            yield phrase, ceiling
            diversity.add(phrase)
            seen |= phrase.identities

    def _resolve(self, ranking: Ranking, phrase_hash: int) -> Phrase | None:
        """A search saw one window, so presence and what follows from it are judged here, on the whole document."""
        request = self.request
        if self.finder.is_in_text(phrase_hash):
            phrase = self.finder.present(phrase_hash) if request.kind != "absent" else None
        elif request.vocabulary:
            phrase = self.finder.absent(request.vocabulary.spellings[phrase_hash])
        else:
            phrase = self.finder.absent(ranking.spell(phrase_hash))
            phrase = phrase if phrase and self._has_evidence(phrase) else None
        if phrase is None or not phrase.identities.isdisjoint(request.excluded.identities):
            return None
        return phrase if request.allows_length(phrase.text.count(" ") + 1) else None

    def _has_evidence(self, phrase: Phrase) -> bool:
        return not self.min_evidence or self._evidence(phrase) >= self.min_evidence

    def _evidence(self, phrase: Phrase) -> float:
        """From each word's cosine with the text's nearest. The weakest counts extra: "mix" is no "mixed reality"."""
        words = [word for word in phrase.words if word.is_content] or phrase.words
        nearest = (self.similarity.word_vectors(words) @ self._text_vectors.T).max(1)
        return float(nearest.mean() + nearest.min()) / 2

    def _describe(self, phrase: Phrase, score: float) -> Keyphrase:
        return {
            "keyphrase": phrase.text,
            "key": " ".join(word.key for word in phrase.words),
            "score": score,
            "present": bool(phrase.starts),
            "spans": [self.finder.passage.span(start, len(phrase.words)) for start in phrase.starts],
        }
