"""The tensors that both models read of a text. Features are scaled to lie roughly between 0 and 2."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from ..text.analyzer import Phrases
from ..text.passage import Passage
from ..text.patterns import LONGEST_PHRASE
from ..text.spans import shifted
from ..text.words import Trait, Word
from .batch import Batch, Tensors, Window
from .lexicon import NUMBER, UNKNOWN, Count, Lexicon

_NEIGHBOURS = ((1, 0), (1, -1), (-1, 0), (-1, 1))  # changes of a span's length and start
_WORD_RUNS = ((0, 0), (1, 0), (1, -1))  # the word and the two pairs that it is in, likewise
_ALL = slice(None)
_VANISHED = 60  # beyond e^-60 come denormal numbers, with which a processor is slow


class KeyFeatures(NamedTuple):
    """Columns about a phrase, wherever it stands. Counts are long-tailed, so they enter as logarithms."""

    is_run: Any
    frequency: Any
    in_title: Any
    in_first_sentence: Any  # fades over 16 words
    in_first_half: Any  # fades over 96, half an abstract
    commonness: Any  # over 5, as a common word is in e^10 training texts
    keyphrase_count: Any  # over 2, as a common keyphrase has e^4 documents
    keyphraseness: Any  # of its texts, the smoothed share that list it; shifted so that an unseen phrase has about 0
    part_keyphraseness: Any  # likewise, the share that list a phrase that contains it
    acronym_frequency: Any
    expansion_frequency: Any


class WordFeatures(NamedTuple):
    """Columns about a word's place, which follow its traits."""

    opening_frequency: Any  # the highest among the longer candidates that open here
    opening_keyphraseness: Any
    closing_frequency: Any
    closing_keyphraseness: Any
    triple_frequency: Any
    triple_keyphraseness: Any
    joined_before: Any
    joined_after: Any
    in_title: Any
    in_first_sentence: Any
    position: Any
    text_has_title: Any
    text_has_capitals: Any
    text_length: Any  # a logarithm, less that of a usual abstract's 150 words


class SpanFeatures(NamedTuple):
    """Columns about one occurrence of a phrase, which follow its length. Shares are of occurrences in the text."""

    share_continued: Any
    share_preceded: Any
    share_of_prefix: Any
    share_of_suffix: Any
    term_goes_on_before: Any
    term_goes_on_after: Any
    joined_after: Any
    share_capitalized: Any
    in_title: Any


WORD_FEATURES = len(_WORD_RUNS) * len(KeyFeatures._fields) + len(Trait) + len(WordFeatures._fields)
SPAN_FEATURES = (1 + len(_NEIGHBOURS)) * len(KeyFeatures._fields) + LONGEST_PHRASE + len(SpanFeatures._fields)
_STRENGTH = [KeyFeatures._fields.index(name) for name in ("frequency", "keyphraseness")]


def key_features(batch: Batch, keys: np.ndarray | slice = _ALL) -> np.ndarray:
    """[keys, KeyFeatures], zero for the keys of cells that are no run."""
    first = np.full(len(batch.keys), len(batch.owners))
    np.minimum.at(first, batch.key_of.ravel(), np.tile(np.arange(len(batch.owners)), LONGEST_PHRASE))
    first = first[keys]
    first_position = batch.positions.take(first, mode="clip").astype(np.float32)
    in_text, keyphrase, present, part = batch.counts[keys].T.astype(np.float32, order="C")
    acronyms, expansions = _acronym_frequencies(batch)[:, keys]
    columns = KeyFeatures(
        is_run=np.ones(len(first), np.float32),
        frequency=np.log(np.maximum(batch.frequencies[keys], 1), dtype=np.float32),
        in_title=batch.in_title.take(first, mode="clip"),
        in_first_sentence=np.exp(-np.minimum(first_position / 16, _VANISHED)),
        in_first_half=np.exp(-np.minimum(first_position / 96, _VANISHED)),
        commonness=np.log1p(in_text) / 5,
        keyphrase_count=np.log1p(keyphrase) / 2,
        keyphraseness=np.log((present + 0.1) / (np.maximum(in_text, present) + 5)) / 3 + 1.3,
        part_keyphraseness=np.log((part + 0.3) / (np.maximum(in_text, part) + 3)) / 2 + 1.2,
        acronym_frequency=np.log1p(acronyms),
        expansion_frequency=np.log1p(expansions),
    )
    features = np.ascontiguousarray(np.array(columns, np.float32).T)
    features[batch.keys[keys] == 0] = 0
    return features


def _acronym_frequencies(batch: Batch) -> np.ndarray:
    """[2, keys]: for an expansion, how often its acronym occurs; for an acronym, how often its expansion does."""
    partners = np.zeros((2, len(batch.keys)), np.float32)
    for window, offset in zip(batch.windows, batch.starts.tolist(), strict=True):
        for acronym, start, length in window.spans.definitions:
            short = batch.key_of[0, offset + acronym]
            long = batch.key_of[length - 1, offset + start]
            partners[0, long] = batch.frequencies[short]
            partners[1, short] = batch.frequencies[long]
    return partners


def word_features(batch: Batch, by_key: np.ndarray) -> np.ndarray:
    """[places, WORD_FEATURES]: of the word, of the pairs that it is in, and of the best spans around it."""
    strengths = by_key[:, _STRENGTH].T.take(batch.key_of[1:], axis=1)
    here = np.where(batch.candidates[1:], strengths, 0)
    ending_here = np.stack([shifted(here[:, row], -row - 1) for row in range(LONGEST_PHRASE - 1)], 1)
    opening = here.max(1)
    closing = ending_here.max(1)
    triple = strengths[:, 1]
    sentences = batch.traits[Trait.SENTENCE_END].cumsum()
    sizes = batch.sizes[batch.owners]
    starts = batch.starts[batch.owners]
    columns = WordFeatures(
        *(opening[0], opening[1], closing[0], closing[1], triple[0], triple[1]),
        joined_before=batch.joined,
        joined_after=shifted(batch.joined, 1),
        in_title=batch.in_title,
        in_first_sentence=sentences == sentences[starts - 1],
        position=batch.positions / sizes,
        text_has_title=batch.in_title[starts],
        text_has_capitals=np.logical_or.reduceat(batch.traits[Trait.CAPITALIZED], batch.starts)[batch.owners],
        text_length=np.log(sizes) - 5,
    )
    runs = [shifted(batch.key_of[row], move) for row, move in _WORD_RUNS]
    return _join(by_key, runs, [*batch.traits, *columns])


def span_features(batch: Batch, by_key: np.ndarray, rows: np.ndarray, starts: np.ndarray) -> np.ndarray:
    """[cells, SPAN_FEATURES]: of the span, and of the runs one word longer and shorter at either end."""
    own = batch.key_of[rows, starts]
    ends = starts + rows
    empty = np.zeros_like(batch.key_of[:1])
    bordered = np.concatenate([empty, batch.key_of, empty])
    neighbours = [bordered[rows + longer + 1, starts + move] for longer, move in _NEIGHBOURS]
    frequency = batch.frequencies[own]
    continued, preceded, prefix, suffix = batch.frequencies[neighbours]
    capitals = batch.traits[Trait.CAPITALIZED].cumsum()
    columns = SpanFeatures(
        share_continued=continued / frequency,
        share_preceded=preceded / frequency,
        share_of_prefix=frequency / np.maximum(prefix, frequency),
        share_of_suffix=frequency / np.maximum(suffix, frequency),
        term_goes_on_before=batch.continues_term[starts - 1],
        term_goes_on_after=batch.continues_term[ends + 1],
        joined_after=batch.joined[ends + 1],
        share_capitalized=(capitals[ends] - capitals[starts - 1]) / (rows + 1),
        in_title=batch.in_title[starts],
    )
    return _join(by_key, [own, *neighbours], [*(rows == np.arange(LONGEST_PHRASE)[:, None]), *columns])


def _join(by_key: np.ndarray, runs: list[np.ndarray], columns: list[np.ndarray]) -> np.ndarray:
    keyed = by_key.take(np.stack(runs, axis=1), axis=0).reshape(len(runs[0]), len(runs) * by_key.shape[1])
    return np.concatenate([keyed, np.array(columns, np.float32).T], axis=1)


class InputBuilder:
    """The inputs that both models take. Each model's builder adds its own."""

    def __init__(self, config: Any, lexicon: Lexicon) -> None:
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
