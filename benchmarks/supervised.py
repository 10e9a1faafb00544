"""KEA (Witten et al. 1999) and Maui (Medelyan et al. 2009), written here from their published features.

They are not the authors' programs. Both keep phrases that occur only once, as most of an abstract's do.
"""

import math
from collections import Counter
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
import regex
from sklearn.ensemble import BaggingClassifier
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS
from sklearn.naive_bayes import CategoricalNB
from sklearn.tree import DecisionTreeClassifier

from kp_transformers.evaluation.protocol import Stems, distinct_stems, is_within, stems

from .peers import Documents

FEATURES = ("tf_idf", "first_occurrence", "keyphraseness", "length", "spread")
_LONGEST = 3


class Candidate(NamedTuple):
    spelling: str
    places: list[int]


def find_candidates(document: Mapping[str, Any]) -> tuple[dict[Stems, Candidate], int]:
    """Runs of up to three words, with no punctuation inside and no stop word at an end; and the text's length."""
    text = f"{document['title']} . {document['abstract']}".lower().replace("<digit>", ".")
    candidates: dict[Stems, Candidate] = {}
    place = 0
    for stretch in regex.split(r"[^\p{L}\p{N}\s-]", text):
        words = regex.findall(r"[\p{L}\p{N}]+", stretch)
        keys = stems(stretch)
        may_bound = [not (word in ENGLISH_STOP_WORDS or word.isdigit()) for word in words]
        for start in range(len(words)):
            for end in range(start + 1, min(start + _LONGEST, len(words)) + 1):
                if may_bound[start] and may_bound[end - 1]:
                    found = candidates.setdefault(keys[start:end], Candidate(" ".join(words[start:end]), []))
                    found.places.append(place + start)
        place += len(words)
    return candidates, place


class Extractor:
    """Learns from labelled documents which candidates are keyphrases."""

    def __init__(self, training: Documents) -> None:
        found = [find_candidates(document) for document in training]
        golds = [set(distinct_stems(document["keyphrases"])) for document in training]
        self.size = len(training)
        self.in_texts = Counter(key for candidates, _ in found for key in candidates)
        self.in_labels = Counter(key for gold in golds for key in gold)
        pairs = list(zip(found, golds, strict=True))
        labels = np.array([key in gold for (candidates, _), gold in pairs for key in candidates])
        self.fit(np.concatenate([self.features(*one, gold) for one, gold in pairs]), labels)

    def features(self, candidates: dict[Stems, Candidate], length: int, gold: set[Stems] | None = None) -> np.ndarray:
        """[candidates, FEATURES]. A training document, which has `gold`, is taken out of the counts."""
        own = gold is not None
        rows = []
        for key, (_, places) in candidates.items():
            idf = math.log2((self.size + 1 - own) / (self.in_texts[key] + 1 - own))
            keyphraseness = self.in_labels[key] - (key in (gold or ()))
            first = places[0] / length
            spread = (places[-1] - places[0]) / length
            rows.append((len(places) / length * idf, first, keyphraseness, len(key), spread))
        return np.array(rows).reshape(-1, len(FEATURES))

    def tag(self, documents: Documents, top_k: int) -> list[list[str]]:
        return [self._tag(*find_candidates(document), top_k) for document in documents]

    def _tag(self, candidates: dict[Stems, Candidate], length: int, top_k: int) -> list[str]:
        if not candidates:
            return []
        features = self.features(candidates, length)
        keys = list(candidates)
        order = np.lexsort((-features[:, 0], -self.probabilities(features)))  # TF-IDF breaks ties
        return [candidates[key].spelling for key in self.select([keys[index] for index in order], top_k)]

    def select(self, ranked: list[Stems], top_k: int) -> list[Stems]:
        return ranked[:top_k]

    def fit(self, features: np.ndarray, labels: np.ndarray) -> None:
        raise NotImplementedError

    def probabilities(self, features: np.ndarray) -> np.ndarray:
        raise NotImplementedError


class Kea(Extractor):
    """Naive Bayes over TF-IDF and first occurrence. Entropy cuts each into five ranges, without the MDL rule."""

    def fit(self, features: np.ndarray, labels: np.ndarray) -> None:
        self.cuts = [
            DecisionTreeClassifier(criterion="entropy", max_leaf_nodes=5).fit(features[:, [column]], labels)
            for column in range(2)
        ]
        self.bayes = CategoricalNB().fit(self._ranges(features), labels)

    def probabilities(self, features: np.ndarray) -> np.ndarray:
        return self.bayes.predict_proba(self._ranges(features))[:, 1]

    def select(self, ranked: list[Stems], top_k: int) -> list[Stems]:
        """A part of a better phrase is dropped."""
        chosen: list[Stems] = []
        for key in ranked:
            if len(chosen) < top_k and not any(is_within(key, better) for better in chosen):
                chosen.append(key)
        return chosen

    def _ranges(self, features: np.ndarray) -> np.ndarray:
        return np.stack([cut.apply(features[:, [column]]) for column, cut in enumerate(self.cuts)], axis=1)


class Maui(Extractor):
    """Ten bagged decision trees over all the features. Those that Maui takes from Wikipedia are left out."""

    def fit(self, features: np.ndarray, labels: np.ndarray) -> None:
        tree = DecisionTreeClassifier(criterion="entropy", min_samples_leaf=1e-4)  # in place of C4.5's pruning
        self.trees = BaggingClassifier(tree, n_estimators=10, random_state=0).fit(features, labels)

    def probabilities(self, features: np.ndarray) -> np.ndarray:
        return self.trees.predict_proba(features)[:, 1]
