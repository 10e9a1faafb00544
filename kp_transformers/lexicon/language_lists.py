"""Learning the lists that a multilingual analyzer reads other languages by."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping
from importlib.metadata import distributions
from typing import Any

import stopwordsiso

from ..modeling.text.languages import ENGLISH, LANGUAGES
from ..modeling.text.multilingual import fingerprint
from ..modeling.text.other_language import OtherLanguage

_LIBRARIES = ("simplemma", "PyStemmer", "snowballstemmer", "icu4py", "mecab-ko")
_LEAST_DOCUMENTS = 200  # with fewer, labels cannot show which stop words are terms
_SAMPLE = 1000  # documents whose text is read
_USES_PER_LABEL = 300  # a stop word that starts or ends a label more often than once in so many uses is a term's word
_PROBES = 500
Documents = Iterable[Mapping[str, Any]]


def learn_language_lists(
    analyzer: type[OtherLanguage], english: Mapping[str, Any], by_language: Mapping[str, Documents]
) -> dict[str, Any]:
    """`english` is the English lists, to which those of every other language are added."""
    languages = {}
    for code in sorted({*LANGUAGES, *stopwordsiso.langs()} - {ENGLISH}):
        own: dict[str, Any] = {"stop_words": sorted(stopwordsiso.stopwords(code))}
        if documents := list(by_language.get(code, ())):
            if len(documents) >= _LEAST_DOCUMENTS:
                own |= _from_labels(analyzer(english, code, own), documents)
            labels = sorted({label for document in documents for label in document["keyphrases"]})
            own["probe"] = labels[:: -(-len(labels) // _PROBES)]
            own["fingerprint"] = fingerprint(analyzer(english, code, own).phrase_key, own["probe"])
        languages[code] = own
    # mecab-ko is an extra, which only Korean documents need.
    libraries = ", ".join(f"{name} {found.version}" for name in _LIBRARIES for found in distributions(name=name))
    return {**english, "languages": languages, "libraries": libraries}


def _from_labels(analyzer: OtherLanguage, documents: list[Mapping[str, Any]]) -> dict[str, Any]:
    stride = -(-len(documents) // _SAMPLE)
    in_texts = Counter(
        word.text.lower() for one in documents[::stride] for word in analyzer.tokens(one["abstract"][:2000]).words
    )
    opening: Counter[str] = Counter()
    closing: Counter[str] = Counter()
    for label, count in Counter(label for one in documents for label in one["keyphrases"]).items():
        if words := analyzer.phrase_words(label):
            opening[words[0].text.lower()] += count
            closing[words[-1].text.lower()] += count
    edges = opening + closing
    term_words = [word for word in analyzer.listed if edges[word] >= max(4, in_texts[word] * stride / _USES_PER_LABEL)]
    of_labels = _ending_shares(opening, analyzer.listed)
    of_texts = _ending_shares(in_texts, analyzer.listed)
    endings = {
        ending: round(math.log((of_labels.get(ending, 0) + 1e-4) / (share + 1e-4)), 2)
        for ending, share in sorted(of_texts.items())
        if share > 1e-4
    }
    return {"term_words": sorted(term_words), "endings": endings}


def _ending_shares(words: Counter[str], stop_words: frozenset[str]) -> dict[str, float]:
    """Over distinct words, so that one common label does not speak for its ending."""
    endings = Counter(word[-2:] for word in words if len(word) > 3 and word.isalpha() and word not in stop_words)
    return {ending: count / endings.total() for ending, count in endings.items()}
