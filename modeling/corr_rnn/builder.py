"""CorrRNN's inputs and targets.

The decoder's tokens are the output vocabulary, then one copy token for each source position. A source word outside the
output vocabulary has the copy token of its first position.
"""

import functools
import statistics
from collections.abc import Sequence

import numpy as np
import torch

from ..inputs.batch import Batch, Tensors, Window, pad
from ..inputs.builder import InputBuilder
from ..inputs.lexicon import END, NUMBER, PAD, START, UNKNOWN
from ..text.analyzer import Phrases
from ..text.passage import Passage
from ..text.patterns import LONGEST_PHRASE
from ..text.words import Trait
from .configuration import CorrRNNConfig


class CorrRNNInputBuilder(InputBuilder):
    config: CorrRNNConfig

    def own_inputs(self, batch: Batch, by_key: np.ndarray) -> Tensors:
        return {"source_tokens": pad([self.tokens(window, window.passage.hashes) for window in batch.windows])}

    def tokens(self, window: Window, hashes: np.ndarray) -> np.ndarray:
        """The token for each word; UNKNOWN where it can be neither generated nor copied."""
        ids = self.lexicon.word_ids(hashes)
        generated = (ids > NUMBER) & (ids < self.config.output_vocab_size)
        if not self.config.use_copy:
            return np.where(generated, ids, UNKNOWN)
        matches = hashes[:, None] == window.passage.hashes
        copied = np.where(matches.any(1), self.config.output_vocab_size + matches.argmax(1), UNKNOWN)
        return np.where(generated, ids, copied)

    def targets(self, windows: Sequence[Window], keyphrases: Sequence[Phrases], training: bool) -> Tensors:
        target_tokens = []
        for window, phrases in zip(windows, keyphrases, strict=True):
            hashes = np.array([word.hash for phrase in phrases for word in phrase], dtype=np.int64)
            ends = np.cumsum([len(phrase) for phrase in phrases], dtype=np.int64)
            target_tokens.append(np.insert(self.tokens(window, hashes), ends, END))
        return {"previous_ids": self.streams(keyphrases), "target_tokens": pad(target_tokens, PAD)}

    def can_name(self, phrases: Phrases) -> list[bool]:
        writable = range(NUMBER + 1, self.config.output_vocab_size)
        return [all(self.lexicon.word_id(word.hash) in writable for word in own) for own in phrases]

    def streams(self, keyphrases: Sequence[Phrases]) -> torch.Tensor:
        """[batch, steps]: the decoder's inputs for each document's phrases in a row. START begins each phrase."""
        streams = []
        for phrases in keyphrases:
            words = [word for phrase in phrases for word in phrase]
            ids = self.phrase_word_ids(words)
            if self.config.replace_digits:
                ids[[word.has(Trait.NUMBER) for word in words]] = NUMBER
            streams.append(np.insert(ids, np.cumsum([0, *map(len, phrases)])[:-1], START))
        return pad(streams, PAD)

    def token_tables(self, window: Window) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """For each token: its word's hash, the id under which the decoder reads it back, and its traits."""
        size = self.config.output_vocab_size
        passage = window.passage
        traits = np.append(self._vocabulary_traits, [word.traits for word in passage.words])
        ids = np.append(np.arange(size), self.lexicon.word_ids(passage.hashes))
        if self.config.replace_digits:
            ids[traits >> Trait.NUMBER & 1 == 1] = NUMBER
        return np.append(self.lexicon.word_hashes[:size], passage.hashes), ids, traits

    @functools.cached_property
    def _vocabulary_traits(self) -> np.ndarray:
        return np.array(
            [
                self.lexicon.analyzer.describe(text).traits
                for text in self.lexicon.word_spellings[: self.config.output_vocab_size]
            ]
        )

    @functools.cached_property
    def inventory(self) -> tuple[np.ndarray, np.ndarray]:
        """The sorted hashes of the inventory's phrases, and of their prefixes."""
        prefixes = self.lexicon.prefix_hashes[np.arange(LONGEST_PHRASE)[:, None] < self.lexicon.phrase_lengths]
        return np.sort(self.lexicon.phrase_hashes), np.sort(prefixes)

    def spell(self, passage: Passage, tokens: Sequence[int]) -> str:
        """A token stands for all forms of a word, so choose one: the text's own if it has any, and singular inside."""
        size = self.config.output_vocab_size
        describe = self.lexicon.analyzer.describe
        spellings = []
        for place, token in enumerate(tokens, start=1):
            word = passage.words[token - size] if token >= size else describe(self.lexicon.word_spellings[token])
            own = [other.text for other in passage.words if other.hash == word.hash]
            text = statistics.mode(own or [word.text])
            text = text.lower() if text.istitle() and word.text.islower() else text
            text = text[:-2] if word.has(Trait.POSSESSIVE) and describe(text).has(Trait.POSSESSIVE) else text
            is_plural = (
                text.endswith("s") and describe(text[:-1] or text).hash == word.hash and not text.endswith("ics")
            )
            spellings.append(text[:-1] if is_plural and place < len(tokens) and len(text) > 1 else text)
        return " ".join(spellings)
