"""Parts of speech and noun phrases for our words, as a spaCy pipeline labels them."""

from typing import Any, NamedTuple

import numpy as np
from tqdm.auto import tqdm

from ..modeling.errors import UsageError
from ..modeling.ranking.grammar import WordClass
from ..modeling.text.languages import ENGLISH
from ..modeling.text.passage import Passage

_CLASS_OF_ENGLISH_TAG = {
    **dict.fromkeys(["NN", "NNS"], WordClass.NOUN),
    **dict.fromkeys(["NNP", "NNPS"], WordClass.NAME),
    **dict.fromkeys(["JJ", "JJR", "JJS", "VBN"], WordClass.ADJECTIVE),
    **dict.fromkeys(["VB", "VBP", "VBZ", "MD"], WordClass.VERB),
    **dict.fromkeys(["PRP", "PRP$"], WordClass.PRONOUN),
    "CD": WordClass.NUMBER,
    "VBG": WordClass.GERUND,
    "VBD": WordClass.PAST_VERB,
}
_CLASS_OF_UNIVERSAL_TAG = {
    **dict.fromkeys(["NOUN", "X"], WordClass.NOUN),  # X is mostly a term from another language
    **dict.fromkeys(["VERB", "AUX"], WordClass.VERB),
    "PROPN": WordClass.NAME,
    "ADJ": WordClass.ADJECTIVE,
    "PRON": WordClass.PRONOUN,
    "NUM": WordClass.NUMBER,
}
_ENGLISH_MODIFIERS = ("compound", "amod")
_MODIFIERS = (*_ENGLISH_MODIFIERS, "flat", "flat:name", "nk", "pnc")  # the last two are German's


class Labelled(NamedTuple):
    """A text, and a label of each kind for each of its words."""

    passage: Passage
    classes: np.ndarray
    attached: np.ndarray


def load_labeller(name: str) -> Any:
    """A spaCy pipeline with a tagger and a parser, such as en_core_web_sm."""
    try:
        import spacy

        return spacy.load(name, exclude=["ner", "lemmatizer"])
    except (ImportError, OSError) as error:
        raise UsageError(f"`grammar` needs spaCy and its pipeline {name}: {error}") from error


def label_passages(labeller: Any, passages: list[Passage]) -> list[Labelled]:
    parsed = labeller.pipe((passage.plain for passage in passages), batch_size=64)
    progress = tqdm(parsed, desc="Labelling parts of speech", total=len(passages), unit="doc", disable=None)
    return list(map(_labelled, passages, progress))


def _labelled(passage: Passage, parsed: Any) -> Labelled:
    """Each of our words takes the labels of spaCy's token at its first letter."""
    if passage.analyzer.code == ENGLISH:
        classes = np.array([_CLASS_OF_ENGLISH_TAG.get(token.tag_, WordClass.OTHER) for token in parsed])
        chunks = _english_noun_phrases(parsed)
    else:
        classes = np.array([_universal_class(token) for token in parsed])
        chunks = _modified_nouns(parsed)
    tokens = np.searchsorted([token.idx for token in parsed], passage.plain_offsets[:, 0], side="right") - 1
    attached = np.append(False, chunks[tokens[1:]] == chunks[tokens[:-1]])
    return Labelled(passage, classes[tokens], attached)


def _universal_class(token: Any) -> WordClass:
    """A participle that modifies a noun is an adjective, as in "réalité augmentée"."""
    if token.pos_ == "VERB" and token.dep_ in ("amod", "nk"):
        return WordClass.ADJECTIVE
    return _CLASS_OF_UNIVERSAL_TAG.get(token.pos_, WordClass.OTHER)


def _english_noun_phrases(parsed: Any) -> np.ndarray:
    """For each token, the first of its noun phrase."""
    chunks = np.arange(len(parsed))
    for chunk in parsed.noun_chunks:
        chunks[chunk.start : chunk.end] = chunk.start
    # Headings and fragments often have no noun chunk, and their compounds still belong together.
    for token in parsed:
        if token.dep_ in _ENGLISH_MODIFIERS and token.head.i > token.i:
            chunks[token.i : token.head.i + 1] = chunks[token.i]
    return chunks


def _modified_nouns(parsed: Any) -> np.ndarray:
    """The same for any language: a noun with its modifiers, on whichever side they stand."""
    chunks = np.arange(len(parsed))
    for token in parsed:
        if token.dep_ in _MODIFIERS and token.head.pos_ in ("NOUN", "PROPN"):
            first, last = sorted([token.i, token.head.i])
            chunks[first : last + 1] = chunks[first]
    return chunks
