"""Passages and keyphrases to tensors. A builder holds no weights, so data-loading workers can run it."""

from collections.abc import Sequence

import numpy as np

from ..inputs.features import Window
from ..inputs.lexicon import NUMBER, UNKNOWN, Count, Lexicon
from ..inputs.padding import Tensors, pad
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
        targets = [self.lexicon.analyzer.distinct_phrases(phrases) for phrases in keyphrases]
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
        inputs = {
            "word_ids": pad([self._source_ids(window) for window in windows]),
            "word_mask": pad([np.ones(len(window.passage), dtype=bool) for window in windows]),
        }
        if self.config.use_features:
            inputs["word_features"] = pad([window.word_features() for window in windows])
        return inputs

    def _source_ids(self, window: Window) -> np.ndarray:
        ids = window.word_ids(self.config.replace_digits)
        is_rare = window.counts[window.spans.key_of[0], Count.IN_TEXT] < self.config.min_word_documents
        return np.where(is_rare & ~window.passage.traits[Trait.BREAK] & (ids != NUMBER), UNKNOWN, ids)

    def targets(self, windows: Sequence[Window], keyphrases: Sequence[Phrases], training: bool) -> Tensors:
        raise NotImplementedError

    def phrase_word_ids(self, words: Sequence[Word]) -> np.ndarray:
        return self.lexicon.word_ids(np.array([word.hash for word in words], dtype=np.int64))
