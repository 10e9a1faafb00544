"""Passages and keyphrases to tensors. A builder holds no weights, so data-loading workers can run it."""

from collections.abc import Sequence

import numpy as np

from ..inputs.batch import Batch
from ..inputs.features import key_features, word_features
from ..inputs.lexicon import NUMBER, UNKNOWN, Count, Lexicon
from ..inputs.padding import Tensors
from ..inputs.window import Window
from ..text.analyzer import Phrases
from ..text.passage import Passage
from ..text.words import Trait, Word
from .configuration import KeyphraseConfig


class InputBuilder:
    """The inputs that both models take. Each model's builder adds its own."""

    def __init__(self, config: KeyphraseConfig, lexicon: Lexicon) -> None:
        self.config = config
        self.lexicon = lexicon

    def labelled(
        self,
        passages: Sequence[Passage],
        keyphrases: Sequence[Sequence[str]],
        training: bool,
        hide_below: Sequence[int] = (),
    ) -> Tensors:
        """Inputs and targets for the first window of each passage. `hide_below` is as for `Window`."""
        targets = [one.analyzer.distinct_phrases(phrases) for one, phrases in zip(passages, keyphrases, strict=True)]
        windows = [
            Window(
                passage.windows(self.config.window_size)[0],
                self.lexicon,
                phrases if training else None,
                hide_below=floor,
            )
            for passage, phrases, floor in zip(passages, targets, hide_below or [0] * len(targets), strict=True)
        ]
        return self.inputs(windows) | self.targets(windows, targets, training)

    def inputs(self, windows: Sequence[Window]) -> Tensors:
        batch = Batch(windows)
        by_key = key_features(batch)
        inputs = {"word_ids": batch.by_word(self._source_ids(batch)), "word_mask": batch.by_word(batch.is_word)}
        if self.config.use_features:
            inputs["word_features"] = batch.by_word(word_features(batch, by_key))
        return inputs | self.own_inputs(batch, by_key)

    def _source_ids(self, batch: Batch) -> np.ndarray:
        ids = np.where(batch.traits[Trait.NUMBER] & self.config.replace_digits, NUMBER, batch.word_ids)
        is_rare = batch.counts[batch.key_of[0], Count.IN_TEXT] < self.config.min_word_documents
        return np.where(is_rare & ~batch.traits[Trait.BREAK] & (ids != NUMBER), UNKNOWN, ids)

    def own_inputs(self, batch: Batch, by_key: np.ndarray) -> Tensors:
        """What only this model takes. `by_key` are the features of the batch's keys."""
        raise NotImplementedError

    def targets(self, windows: Sequence[Window], keyphrases: Sequence[Phrases], training: bool) -> Tensors:
        raise NotImplementedError

    def can_name(self, phrases: Phrases) -> list[bool]:
        """Whether the model can offer each for a text that lacks it."""
        raise NotImplementedError

    def phrase_word_ids(self, words: Sequence[Word]) -> np.ndarray:
        return self.lexicon.word_ids(np.array([word.hash for word in words], dtype=np.int64))
