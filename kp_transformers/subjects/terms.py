"""Texts as counts of hashed terms, by which a document is compared with the training documents."""

import zlib
from collections import Counter
from collections.abc import Iterable, Mapping

import numpy as np
import regex
from scipy import sparse

from ..modeling.documents import Document

TERMS = 2**20
# The first six letters of a word serve as its stem in any language, and scripts without spaces give pairs.
_TERM = regex.compile(r"(?=([\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\p{Thai}]{2})).|\b(\w{2,6})")
_READ = 5000  # characters of a document


def with_title_twice(document: Document) -> str:
    """The text in which a document's terms are counted."""
    return f"{document.title} {document.title} {document.body}"


def count_terms(texts: Iterable[str]) -> sparse.csr_array:
    """[texts, TERMS]: how often each text has each term."""
    return _hashed(map(_terms, texts))


def count_shared_terms(texts: Iterable[str]) -> sparse.csr_array:
    """As `count_terms`, without the terms that only one text has, such as a person's name or an account's number."""
    texts = list(texts)
    # A record that was exported twice is still one person's.
    holders = Counter(term for text in set(texts) for term in _terms(text))
    return _hashed({term: count for term, count in _terms(text).items() if holders[term] > 1} for text in texts)


def without_lone_terms(counts: sparse.csr_array) -> sparse.csr_array:
    """The counts, less the terms that are in only one row."""
    holders = np.bincount(counts.indices, minlength=TERMS)
    shared = counts.copy()
    shared.data[holders[counts.indices] < 2] = 0
    shared.eliminate_zeros()
    return shared


def _terms(text: str) -> Counter[str]:
    return Counter(map("".join, _TERM.findall(text[:_READ].lower())))


def _hashed(texts: Iterable[Mapping[str, int]]) -> sparse.csr_array:
    columns: list[int] = []
    counts: list[int] = []
    bounds = [0]
    for terms in texts:
        columns += [zlib.crc32(term.encode(errors="replace")) % TERMS for term in terms]
        counts += terms.values()
        bounds.append(len(columns))
    matrix = sparse.csr_array((np.array(counts, np.float32), columns, bounds), shape=(len(bounds) - 1, TERMS))
    matrix.sum_duplicates()
    return matrix
