"""Passages and keyphrases to tensors. A reader holds no weights, so data-loading workers can run it."""

from collections.abc import Sequence

import numpy as np
import torch

from .configuration_keyphrase import KeyphraseConfig
from .features import Reading, pad
from .lexicon import NUMBER, UNKNOWN, Count, Lexicon
from .passage import Passage
from .spans import LONGEST_PHRASE
from .words import Trait, Word, phrase_words

IGNORED_LABEL = -100

Tensors = dict[str, torch.Tensor]
Phrases = list[list[Word]]


def distinct_phrases(phrases: Sequence[str]) -> Phrases:
    """The words of each phrase, in order, without repeats and without phrases that are empty or too long."""
    by_key = {tuple(word.hash for word in words): words for words in map(phrase_words, phrases)}
    return [words for words in by_key.values() if 0 < len(words) <= LONGEST_PHRASE]


class Reader:
    """The inputs that both models take. Each model's reader adds its own."""

    def __init__(self, config: KeyphraseConfig, lexicon: Lexicon) -> None:
        self.config = config
        self.lexicon = lexicon

    def labelled(self, passages: Sequence[Passage], keyphrases: Sequence[Sequence[str]], training: bool) -> Tensors:
        """Inputs and targets for the first window of each passage."""
        targets = [distinct_phrases(phrases) for phrases in keyphrases]
        readings = [
            Reading(passage.windows(self.config.window_size)[0], self.lexicon, phrases if training else None)
            for passage, phrases in zip(passages, targets, strict=True)
        ]
        return self.inputs(readings) | self.targets(readings, targets, training)

    def inputs(self, readings: Sequence[Reading]) -> Tensors:
        inputs = {
            "word_ids": pad([self._source_ids(reading) for reading in readings]),
            "word_mask": pad([np.ones(len(reading.passage), dtype=bool) for reading in readings]),
        }
        if self.config.use_features:
            inputs["word_features"] = pad([reading.word_features() for reading in readings])
        return inputs

    def _source_ids(self, reading: Reading) -> np.ndarray:
        ids = reading.word_ids(self.config.replace_digits)
        is_rare = reading.counts[reading.spans.key_of[0], Count.IN_TEXT] < self.config.min_word_documents
        return np.where(is_rare & ~reading.passage.traits[Trait.BREAK] & (ids != NUMBER), UNKNOWN, ids)

    def targets(self, readings: Sequence[Reading], keyphrases: Sequence[Phrases], training: bool) -> Tensors:
        raise NotImplementedError

    def phrase_word_ids(self, words: Sequence[Word]) -> np.ndarray:
        return self.lexicon.word_ids(np.array([word.hash for word in words], dtype=np.int64))
