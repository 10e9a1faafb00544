"""The story of a document: it is split, prepared, ranked and weighed, and its list is selected."""

import contextlib
import gc
import math
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple, Protocol

import numpy as np
import torch

from .documents import Document
from .errors import UsageError
from .inputs.batch import Tensors, Window
from .inputs.builder import InputBuilder
from .ranking.confidence import Calibration
from .ranking.diversity import Similarity
from .ranking.grammar import GrammarTagger
from .ranking.search import RankedDocument, Ranking, SearchSpace, merge_rankings
from .ranking.selection import Keyphrase, select
from .settings import DecodingSettings
from .text.passage import Passage

# Words in a batch, unless `batch_size` is given. On a CPU, more would only take memory.
_BATCH_WORDS = {"cpu": 4096, "cuda": 32_768}
_SHORTEST = 128  # words that a text counts for, since its absent phrases take memory too
_SLACK = 1.25  # so that documents whose windows are cut unevenly still make one batch of windows


class Model(Protocol):
    """What tagging needs of a model."""

    config: Any
    training: bool
    grammar: GrammarTagger | None

    @property
    def device(self) -> torch.device: ...
    @property
    def builder(self) -> InputBuilder: ...
    def rank(self, spaces: Sequence[SearchSpace], inputs: Tensors) -> list[Ranking]: ...
    def similarity(self) -> Similarity: ...
    def train(self, mode: bool = True) -> Any: ...


class RankedBatch(NamedTuple):
    """Some of a call's documents, and their places among them all."""

    places: list[int]
    documents: list[RankedDocument]


def tag(model: Model, documents: Sequence[Document], settings: DecodingSettings) -> list[list[Keyphrase]]:
    """Each document's keyphrases."""
    if settings.min_confidence and not model.config.calibration:
        raise UsageError("`min_confidence` needs a calibrated checkpoint. `kp-transformers calibrate` makes it one.")
    similarity = model.similarity()
    lists: list[list[Keyphrase]] = [[] for _ in documents]
    with inference(model), without_collecting():
        for places, ranked in rank(model, documents, settings):
            confidences = weigh(model, ranked, settings, similarity)
            for place, document, own in zip(places, ranked, confidences, strict=True):
                lists[place] = select(document, own, settings, similarity)
    return lists


def rank(model: Model, documents: Sequence[Document], settings: DecodingSettings) -> Iterator[RankedBatch]:
    """The model's scores for each document's phrases, a batch at a time. A long text is read in several windows."""
    passages = [split(model, document, settings) for document in documents]
    for places in _of_like_length(passages, model, settings):
        spaces = [prepare(model, passages[place], documents[place], settings) for place in places]
        rankings = iter(search(model, [space for own in spaces for space in own], settings))
        ranked = []
        for place, own in zip(places, spaces, strict=True):
            ranking = merge_rankings([next(rankings) for _ in own], [len(space.passage) for space in own])
            whole = own[0].window if len(own) == 1 else Window(passages[place], model.builder.lexicon)
            given = settings.given + documents[place].given
            ranked.append(RankedDocument(whole, ranking, given).within_reach(settings))
        yield RankedBatch(places, ranked)


def split(model: Model, document: Document, settings: DecodingSettings) -> Passage:
    """The document's words, without its markup, by the rules of its language."""
    language = settings.language or document.language
    return Passage.read(model.builder.lexicon.analyzer, document.body, document.title, language)


def prepare(model: Model, passage: Passage, document: Document, settings: DecodingSettings) -> list[SearchSpace]:
    """The windows of a passage, each with the phrases that the settings allow in it."""
    given = settings.given + document.given
    windows = passage.windows(model.config.window_size)
    return [SearchSpace(window, model.builder.lexicon, settings, given) for window in windows]


def search(model: Model, spaces: Sequence[SearchSpace], settings: DecodingSettings) -> list[Ranking]:
    """Runs the network on a batch of windows at a time."""
    rankings: dict[int, Ranking] = {}
    for places in _of_like_length([space.passage for space in spaces], model, settings, slack=_SLACK):
        batch = [spaces[place] for place in places]
        inputs = model.builder.inputs([space.window for space in batch])
        rankings.update(zip(places, model.rank(batch, inputs), strict=True))
    return [rankings[place] for place in range(len(spaces))]


def weigh(
    model: Model, ranked: Sequence[RankedDocument], settings: DecodingSettings, similarity: Similarity
) -> Sequence[np.ndarray | None]:
    """The confidence of each ranked phrase. A checkpoint without a calibration has none."""
    if not model.config.calibration:
        return [None] * len(ranked)
    return Calibration(model.config.calibration)(ranked, similarity, model.grammar, settings)


@contextlib.contextmanager
def inference(model: Model) -> Iterator[None]:
    """Runs the model without dropout, gradients or torch's threads."""
    was_training = model.training
    if was_training:
        model.train(False)
    try:
        with torch.no_grad(), one_thread():
            yield
    finally:
        if was_training:
            model.train(True)


@contextlib.contextmanager
def one_thread() -> Iterator[None]:
    """Once a process has run torch's own threads, any child that it forks hangs in its first parallel operation."""
    threads = torch.get_num_threads()
    if threads == 1:
        yield
        return
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(threads)


def _of_like_length(
    passages: Sequence[Passage], model: Model, settings: DecodingSettings, slack: float = 1
) -> Iterator[list[int]]:
    """The places of the passages, in batches whose windows are of like length, which wastes little padding."""
    most_words = slack * _BATCH_WORDS.get(model.device.type, _BATCH_WORDS["cpu"])
    window_counts = [math.ceil(len(passage) / model.config.window_size) for passage in passages]
    widths = [len(passage) / count for passage, count in zip(passages, window_counts, strict=True)]
    batch: list[int] = []
    windows = 0
    for place in sorted(range(len(passages)), key=widths.__getitem__):
        size = settings.batch_size or most_words // max(widths[place], _SHORTEST)
        if batch and windows + window_counts[place] > size:
            yield batch
            batch = []
            windows = 0
        batch.append(place)
        windows += window_counts[place]
    if batch:
        yield batch


@contextlib.contextmanager
def without_collecting() -> Iterator[None]:
    """The words of many documents would set off searches for garbage among all of torch's objects."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()
