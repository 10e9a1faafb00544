"""Terms that may be synonyms, for a reader to judge. They are found by their words, their meaning and their use."""

import itertools
import os
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse

from ..modeling.ranking.diversity import Similarity
from ..modeling.text.words import Trait, Word
from .mentions import Mentions
from .terms import Terms

_MOST_TERMS = 1000
_MOST_PAIRS = 100  # a reader will go through no more
_SHORTEST_ROOT = 4  # letters
_CONTRASTED_SHARE = 0.01  # of the rarer term's papers
# Cosines of words' vectors. The less two terms' words have in common, the more their meaning must.
_SAME_ROOT_MEANING = 0.4
_SAME_PLACE_MEANING = 0.55
_LONE_WORD_MEANING = 0.7
# Cosines of the company that two terms keep.
_SIMILAR_USE = 0.15
_SAME_USE = 0.4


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
    words = _words(mentions, terms, size)
    side_by_side = _side_by_side(mentions, terms)[:size, :size].toarray()
    likely: dict[int, LikelySynonym] = {}
    for pair in _by_acronym(mentions, terms, words):
        likely.setdefault(pair.variant, pair)
    for pair in _by_words(terms, words, similarity):
        is_contrasted = side_by_side[pair.variant, pair.term] > _CONTRASTED_SHARE * terms.documents[pair.variant]
        if not is_contrasted:
            likely.setdefault(pair.variant, pair)
    return sorted(likely.values())[:_MOST_PAIRS]


def _words(mentions: Mentions, terms: Terms, size: int) -> list[list[Word]]:
    """Of each term's commonest phrase."""
    uses = np.bincount(mentions.counted.phrase, minlength=len(terms.term_of))
    order = np.argsort(uses, kind="stable")
    commonest = dict(zip(terms.term_of[order].tolist(), order.tolist(), strict=True))
    return [mentions.table.words[commonest[term]] for term in range(size)]


def _side_by_side(mentions: Mentions, terms: Terms) -> sparse.csr_array:
    """[terms, terms]: how often only a mark or a stop word parts them, as in "immigration and emigration"."""
    found = mentions.occurrences.where(terms.term_of[mentions.occurrences.phrase] >= 0)
    shape = (len(mentions.texts.hashes) + 2, len(terms.names))
    term = terms.term_of[found.phrase]
    ends = found.start + found.length
    is_open = ~mentions.texts.is_content[ends]
    starting = sparse.csr_array((np.ones(len(term)), (found.start, term)), shape=shape)
    leading = sparse.csr_array((np.ones(is_open.sum()), (ends[is_open] + 1, term[is_open])), shape=shape)
    counts = leading.T @ starting
    return sparse.csr_array(counts + counts.T)


def _by_acronym(mentions: Mentions, terms: Terms, words: Sequence[list[Word]]) -> Iterator[LikelySynonym]:
    """Terms with one acronym and a word in common: "autonomous vehicle" and "automated vehicle"."""
    for meanings in mentions.acronyms.meanings.values():
        phrases = [mentions.table.find(wordings[0]) for wordings in meanings]
        found = {terms.term_of.item(phrase) for phrase in phrases if phrase is not None}
        for term, variant in itertools.combinations(sorted(one for one in found if 0 <= one < len(words)), 2):
            is_as_long = len(words[variant]) == len(words[term]) > 1
            if is_as_long and len(_unshared(words[variant], words[term])) == 1:
                yield LikelySynonym(variant, term, "the same acronym")


def _by_words(terms: Terms, words: Sequence[list[Word]], similarity: Similarity) -> Iterator[LikelySynonym]:
    """Terms that are used alike and differ in one word at most. The likeliest come first."""
    vectors = np.array([similarity.phrase_vector(own) for own in words])
    meaning = vectors @ vectors.T
    use = _use_cosines(terms, len(words))
    pairs = np.argwhere(np.tril((meaning >= _SAME_ROOT_MEANING) & (use >= _SIMILAR_USE), k=-1)).tolist()
    for variant, term in sorted(pairs, key=lambda pair: -use[*pair] * meaning[*pair]):
        first = _unshared(words[variant], words[term])
        second = _unshared(words[term], words[variant])
        if not first and not second:
            yield LikelySynonym(variant, term, "the same words")
        elif len(first) == len(second) == 1:
            cosine = similarity.phrase_vector(first) @ similarity.phrase_vector(second)
            needed = _LONE_WORD_MEANING if len(words[term]) == 1 else _SAME_PLACE_MEANING
            are_names = not terms.names[variant].islower() and not terms.names[term].islower()
            if cosine >= _SAME_ROOT_MEANING and _share_root(first[0], second[0]):
                yield LikelySynonym(variant, term, "related words")
            elif cosine >= needed and not are_names:  # France is near Spain
                yield LikelySynonym(variant, term, "near in meaning")
        elif use[variant, term] >= _SAME_USE and _has_one_more_inside(words[variant], words[term]):
            yield LikelySynonym(variant, term, "one more word inside")


def _use_cosines(terms: Terms, size: int) -> np.ndarray:
    """[terms, terms]: how alike the other terms are that their papers have more often than by chance."""
    has = terms.has[:, :size]
    documents = terms.documents[:size].astype(float)
    beyond_chance = (has.T @ has).toarray() - np.outer(documents, documents) / has.shape[0]
    company = np.sqrt(beyond_chance.clip(0) / documents)
    np.fill_diagonal(company, 0)
    company /= np.linalg.norm(company, axis=1, keepdims=True).clip(1e-9)
    return company @ company.T


def _unshared(words: Sequence[Word], others: Sequence[Word]) -> list[Word]:
    """Without stop words."""
    extra = Counter(word.key for word in words) - Counter(word.key for word in others)
    return [word for word in words if extra[word.key] and not word.has(Trait.STOP)]


def _share_root(one: Word, other: Word) -> bool:
    root = len(os.path.commonprefix([one.key, other.key]))
    return root >= _SHORTEST_ROOT and 3 * root >= 2 * min(len(one.key), len(other.key))


def _has_one_more_inside(one: Sequence[Word], other: Sequence[Word]) -> bool:
    shorter, longer = sorted(([word.key for word in words] for words in (one, other)), key=len)
    return any(longer[:place] + longer[place + 1 :] == shorter for place in range(1, len(longer) - 1))
