"""Terms that may be synonyms, for a reader to judge. Their words, their meaning and their use must all agree."""

import os
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse

from ..modeling.ranking.similarity import Similarity
from ..modeling.text.words import Word
from .mentions import Mentions
from .terms import Terms

_MOST_TERMS = 1000
_MOST_PAIRS = 100  # a reader will go through no more
_NEAR_MEANING = 0.75  # the cosine of two words' vectors
_RELATED_MEANING = 0.4
_SHORTEST_ROOT = 4  # letters
_SIMILAR_USE = 0.15  # the cosine of the words around two terms


class LikelySynonym(NamedTuple):
    """Two terms' places, of which the variant is the rarer."""

    variant: int
    term: int
    reason: str


def find_likely_synonyms(mentions: Mentions, terms: Terms, similarity: Similarity) -> list[LikelySynonym]:
    """Those that would change the counts most come first. A term is the variant of at most one other."""
    size = min(len(terms.names), _MOST_TERMS)
    if mentions.is_controlled or size < 2:
        return []
    words = _content_words(mentions, terms, size)
    vectors = np.array([similarity.phrase_vector(own) for own in words])
    meaning = vectors @ vectors.T
    use = _use_cosines(mentions, terms, size)
    contrasted = _contrasted(mentions, terms)

    likely: dict[int, LikelySynonym] = {}
    pairs = np.argwhere(np.tril((meaning >= _RELATED_MEANING) & (use >= _SIMILAR_USE), k=-1))
    for variant, term in sorted(pairs.tolist(), key=lambda pair: -use[*pair] * meaning[*pair]):
        if variant in likely or frozenset((variant, term)) in contrasted:
            continue
        if reason := _relation(words[variant], words[term], similarity):
            likely[variant] = LikelySynonym(variant, term, reason)
    return sorted(likely.values())[:_MOST_PAIRS]


def _content_words(mentions: Mentions, terms: Terms, size: int) -> list[list[Word]]:
    """Of each term's commonest phrase."""
    uses = np.bincount(mentions.counted.phrase, minlength=len(terms.term_of))
    order = np.argsort(uses, kind="stable")
    commonest = dict(zip(terms.term_of[order].tolist(), order.tolist(), strict=True))
    phrases = [mentions.table.words[commonest[term]] for term in range(size)]
    return [[word for word in words if word.is_content] or words for words in phrases]


def _use_cosines(mentions: Mentions, terms: Terms, size: int) -> np.ndarray:
    """[terms, terms]: how alike the other terms of their papers are."""
    has = terms.has[:, :size]
    shared = (has.T @ has).toarray()
    documents = terms.documents[:size].astype(float)
    expected = np.outer(documents, documents) / mentions.paper_count
    company = np.sqrt(np.maximum(shared - expected, 0) / documents)
    np.fill_diagonal(company, 0)
    company /= np.linalg.norm(company, axis=1, keepdims=True).clip(1e-9)
    return company @ company.T


def _contrasted(mentions: Mentions, terms: Terms) -> set[frozenset[int]]:
    """Pairs with one mark or stop word between them, as in "immigration and emigration". These are two things."""
    found = mentions.occurrences.where(terms.term_of[mentions.occurrences.phrase] >= 0)
    shape = (len(mentions.texts.hashes) + 2, len(terms.names))
    term = terms.term_of[found.phrase]
    ends = found.start + found.length
    is_open = ~mentions.texts.is_content[ends]
    starting = sparse.csr_array((np.ones(len(term)), (found.start, term)), shape=shape)
    leading = sparse.csr_array((np.ones(is_open.sum()), (ends[is_open] + 1, term[is_open])), shape=shape)
    return set(map(frozenset, np.transpose((leading.T @ starting).nonzero()).tolist()))


def _relation(one: Sequence[Word], other: Sequence[Word], similarity: Similarity) -> str | None:
    """How the words of two terms suggest that they are one."""
    first = _unshared(one, other)
    second = _unshared(other, one)
    if not first and not second:
        return "the same words"
    if len(first) == len(second) == 1:
        cosine = np.dot(*similarity.word_vectors([*first, *second]))
        if _share_root(first[0], second[0]) and cosine >= _RELATED_MEANING:
            return "forms of one word"
        is_name = first[0].text[0].isupper() and second[0].text[0].isupper()
        return "near in meaning" if cosine >= _NEAR_MEANING and not is_name else None
    has_same_ends = one[0].key == other[0].key and one[-1].key == other[-1].key
    return "one more word inside" if has_same_ends and len(first) + len(second) == 1 else None


def _unshared(words: Sequence[Word], others: Sequence[Word]) -> list[Word]:
    extra = Counter(word.key for word in words) - Counter(word.key for word in others)
    return list({word.key: word for word in words if extra[word.key]}.values())


def _share_root(one: Word, other: Word) -> bool:
    root = len(os.path.commonprefix([one.key, other.key]))
    return root >= _SHORTEST_ROOT and 3 * root >= 2 * min(len(one.key), len(other.key))
