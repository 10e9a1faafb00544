"""What is read from a document before any subject is weighed: its words, its keyphrases and their vectors."""

import itertools
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
import torch

from ..modeling.documents import Document
from ..modeling.ranking.grammar import Grammar
from ..modeling.ranking.selection import Keyphrase
from ..modeling.text.spans import Spans
from ..modeling.text.words import Word
from .encoder import Encoder, TextVectors
from .matching import LabelIndex, Matcher, Matches, find_labels
from .meanings import Meanings

_HEADING_LENGTH = 150  # characters that stand in for a missing title
_HEADING_WORDS = 21  # in as many characters
_ENCODED_PHRASES = 10  # the other keyphrases count only by their words
_GROUP = 16  # documents whose cosines with all subjects are held at once


class Reading(NamedTuple):
    """What a document gives, whatever the subjects are."""

    document: Document
    is_foreign: bool  # to the labels' language
    spans: Spans
    stems: list[str]  # of the words in `spans`
    grammar: Grammar | None
    phrases: list[Keyphrase]
    phrase_words: list[list[Word]]
    text_vector: torch.Tensor
    window_vectors: torch.Tensor  # of the text's runs of a few tokens
    heading_vector: torch.Tensor
    phrase_vectors: torch.Tensor  # of the first phrases

    @property
    def heading_end(self) -> int:
        """How many words the title has, or what stands in for it."""
        return self.spans.passage.title_length or _HEADING_WORDS

    @property
    def phrase_weights(self) -> np.ndarray:
        """How sure each keyphrase is."""
        return np.array([phrase["confidence"] or phrase["score"] for phrase in self.phrases])


class Clues(NamedTuple):
    """A document beside all the subjects of a vocabulary."""

    reading: Reading
    matches: Matches
    text_cosines: np.ndarray  # [subjects]
    heading_cosines: np.ndarray  # [subjects]
    phrase_cosines: np.ndarray  # [encoded phrases, subjects]


def heading(document: Document) -> str:
    """The document's title, or else its first words."""
    return document.title or document.body[:_HEADING_LENGTH]


def whole_text(document: Document) -> str:
    """The document's title and body as one text."""
    return f"{document.title}\n{document.body}" if document.title else document.body


def read_documents(
    documents: Sequence[Document], phrases: Sequence[list[Keyphrase]], matcher: Matcher, encoder: Encoder
) -> Iterator[Reading]:
    """Encodes all the documents at once, and then splits one at a time.

    Args:
        documents: each with its `language`.
        phrases: each document's keyphrases, the best first.
    """
    texts = encoder.texts_with_windows(list(map(whole_text, documents)))
    heading_vectors = _heading_vectors(documents, texts, encoder)
    encoded = [[phrase["keyphrase"] for phrase in own[:_ENCODED_PHRASES]] for own in phrases]
    phrase_vectors = encoder.phrases([text for own in encoded for text in own]).split(list(map(len, encoded)))
    for place, document in enumerate(documents):
        spans = matcher.read(document)
        is_foreign = document.language not in (None, matcher.language)
        yield Reading(
            document=document,
            is_foreign=is_foreign,
            spans=spans,
            stems=matcher.stems(spans.passage.words),
            grammar=None if is_foreign else matcher.parse(spans),
            phrases=phrases[place],
            phrase_words=[matcher.analyzer.phrase_words(phrase["keyphrase"]) for phrase in phrases[place]],
            text_vector=texts[place].whole,
            window_vectors=texts[place].windows,
            heading_vector=heading_vectors[place],
            phrase_vectors=phrase_vectors[place],
        )


def _heading_vectors(
    documents: Sequence[Document], texts: Sequence[TextVectors], encoder: Encoder
) -> list[torch.Tensor]:
    """A short text without a title is its own heading, and is not encoded again."""
    vectors = {whole_text(document): text.whole for document, text in zip(documents, texts, strict=True)}
    headings = list(map(heading, documents))
    others = [text for text in headings if text not in vectors]
    vectors.update(zip(others, encoder.texts(others), strict=True))
    return [vectors[text] for text in headings]


def gather_clues(readings: Iterable[Reading], index: LabelIndex, meanings: Meanings) -> Iterator[Clues]:
    """Compares each document with all subjects, by their labels and by their meanings."""
    waiting = iter(readings)
    while group := list(itertools.islice(waiting, _GROUP)):
        texts = torch.stack([one.text_vector for one in group]) @ meanings.topics.T
        headings = torch.stack([one.heading_vector for one in group]) @ meanings.topics.T
        phrases = torch.cat([one.phrase_vectors for one in group]) @ meanings.labels.T
        by_document = phrases.split([len(one.phrase_vectors) for one in group])
        for place, reading in enumerate(group):
            matches = find_labels(index, reading.spans)
            yield Clues(reading, matches, texts[place].numpy(), headings[place].numpy(), by_document[place].numpy())
