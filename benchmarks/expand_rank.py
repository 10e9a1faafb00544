"""ExpandRank (Wan and Xiao 2008), written here from its published description: SingleRank with similar documents."""

import itertools
from collections.abc import Sequence

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import TfidfVectorizer

TaggedText = Sequence[tuple[str, str]]  # words in lower case, with their universal parts of speech
_NOUNS = {"NOUN", "PROPN"}
_KEPT = _NOUNS | {"ADJ"}
_WINDOW = 10
_DAMPING = 0.85


def expand_rank(texts: Sequence[TaggedText], neighbours: int = 5) -> list[list[str]]:
    """Each text's phrases, best first. Its neighbours are found among the others."""
    vectorizer = TfidfVectorizer(analyzer=lambda text: [word for word, part in text if part in _KEPT])
    vectors = vectorizer.fit_transform(texts)
    ids = vectorizer.vocabulary_
    graphs = [_cooccurrences(text, ids) for text in texts]
    results = []
    for text, vector in zip(texts, vectors, strict=True):
        similarities = (vectors @ vector.T).toarray().ravel()
        nearest = np.argsort(-similarities, kind="stable")[: neighbours + 1]  # itself among them
        scores = _page_rank(sum(similarities[other] * graphs[other] for other in nearest))
        phrases = {" ".join(words): sum(scores[ids[word]] for word in words) for words in _candidates(text)}
        results.append(sorted(phrases, key=lambda phrase: -phrases[phrase]))
    return results


def _cooccurrences(text: TaggedText, ids: dict[str, int]) -> sparse.csr_array:
    words = np.array([ids[word] if part in _KEPT else -1 for word, part in text], dtype=int)
    pairs = np.concatenate([np.stack([words[:-gap], words[gap:]]) for gap in range(1, _WINDOW)], axis=1)
    pairs = pairs[:, (pairs >= 0).all(0) & (pairs[0] != pairs[1])]
    counts = sparse.csr_array((np.ones(pairs.shape[1]), tuple(pairs)), shape=(len(ids), len(ids)))
    return counts + counts.T


def _page_rank(graph: sparse.csr_array) -> np.ndarray:
    """Up to a factor that all words share."""
    degrees = np.maximum(graph.sum(0), 1e-12)
    scores = np.ones(graph.shape[0])
    for _ in range(50):
        scores = 1 - _DAMPING + _DAMPING * (graph @ (scores / degrees))
    return scores


def _candidates(text: TaggedText) -> list[list[str]]:
    """The longest runs of adjectives and nouns that end in a noun."""
    runs = (list(run) for is_kept, run in itertools.groupby(text, lambda word: word[1] in _KEPT) if is_kept)
    return [[word for word, _ in run] for run in runs if run[-1][1] in _NOUNS]
