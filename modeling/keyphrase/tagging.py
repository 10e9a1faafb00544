"""From documents to their keyphrases: windows, batches of similar length, a model's search, and selection."""

import contextlib
import functools
import gc
import itertools
from collections.abc import Callable, Iterator, Sequence
from typing import Any, Protocol

import torch

from ..inputs.padding import Tensors
from ..inputs.window import Window
from ..ranking.confidence import Calibration
from ..ranking.scores import Ranking, merge_rankings
from ..ranking.search_space import SearchSpace
from ..ranking.selection import Keyphrase, RankedDocument, Selection
from ..ranking.settings import DecodingSettings
from ..ranking.similarity import Similarity
from ..ranking.term_prior import apply_term_prior, evidence_needed
from ..text.documents import Document
from ..text.errors import UsageError
from ..text.passage import Passage
from .builder import InputBuilder
from .parallel import in_threads, map_ahead

_BATCH_SIZES = {"cpu": 24, "cuda": 128}
_THREAD_SHARE = 24  # documents


class Model(Protocol):
    config: Any
    training: bool

    @property
    def device(self) -> torch.device: ...
    @property
    def builder(self) -> InputBuilder: ...
    def rank(self, spaces: Sequence[SearchSpace], inputs: Tensors) -> list[Ranking]: ...
    def similarity(self) -> Similarity: ...
    def train(self, mode: bool = True) -> Any: ...


def tag(model: Model, documents: Sequence[Document], settings: DecodingSettings) -> list[list[Keyphrase]]:
    calibration = Calibration(model.config.calibration) if model.config.calibration else None
    if settings.min_confidence is not None and not calibration:
        raise UsageError("`min_confidence` needs a calibrated checkpoint. `kp-transformers calibrate` makes it one.")
    tag_part = functools.partial(_tag, model, settings, calibration, model.similarity())
    if len(documents) < 2 * _THREAD_SHARE:
        return tag_part(documents)
    with _without_collecting(), inference(model):
        is_shared = model.device.type == "cpu" and torch.get_num_threads() > 1
        return _in_parts(tag_part, documents, settings) if is_shared else tag_part(documents)


def _in_parts(
    tag_part: Callable[[Sequence[Document]], list[list[Keyphrase]]],
    documents: Sequence[Document],
    settings: DecodingSettings,
) -> list[list[Keyphrase]]:
    order = sorted(range(len(documents)), key=lambda place: -len(documents[place].title + documents[place].body))
    size = max(_THREAD_SHARE, settings.batch_size or 0)
    parts = [[documents[place] for place in order[start : start + size]] for start in range(0, len(order), size)]
    found = dict(zip(order, itertools.chain.from_iterable(in_threads(tag_part, parts)), strict=True))
    return [found[place] for place in range(len(documents))]


@contextlib.contextmanager
def _without_collecting() -> Iterator[None]:
    """The words of many documents would set off searches for garbage among all of torch's objects."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def _tag(
    model: Model,
    settings: DecodingSettings,
    calibration: Calibration | None,
    similarity: Similarity,
    documents: Sequence[Document],
) -> list[list[Keyphrase]]:
    results: list[list[Keyphrase]] = [[] for _ in documents]
    for finished in rank_documents(model, documents, settings):
        if calibration:
            finished = {owner: one.without_hopeless(settings.absent_floor) for owner, one in finished.items()}
        windows, rankings = [one.window for one in finished.values()], [one.ranking for one in finished.values()]
        confidences = calibration(windows, rankings, similarity) if calibration else [None] * len(finished)
        for (owner, ranked), own in zip(finished.items(), confidences, strict=True):
            results[owner] = Selection(ranked, settings, similarity, own).choose()
    return results


def rank_documents(
    model: Model, documents: Sequence[Document], settings: DecodingSettings
) -> Iterator[dict[int, RankedDocument]]:
    """After each batch, the documents that it has finished, by their index."""
    analyzer = model.builder.lexicon.analyzer
    passages = [Passage.read(analyzer, one.body, one.title, settings.language or one.language) for one in documents]
    givens = [settings.given + document.given for document in documents]
    windows = [passage.windows(model.config.window_size) for passage in passages]
    places = [(owner, part) for owner, parts in enumerate(windows) for part in range(len(parts))]
    places.sort(key=lambda place: len(windows[place[0]][place[1]]))
    size = settings.batch_size or _BATCH_SIZES.get(model.device.type, 32)
    batches = [places[start : start + size] for start in range(0, len(places), size)]
    builder = model.builder

    def prepare(batch: list[tuple[int, int]]) -> tuple[list[SearchSpace], Tensors]:
        spaces = [SearchSpace(windows[owner][part], builder.lexicon, settings, givens[owner]) for owner, part in batch]
        return spaces, builder.inputs([space.window for space in spaces])

    on_gpu = model.device.type == "cuda"
    prepared = map_ahead(prepare, batches) if on_gpu else map(prepare, batches)
    rankings: list[dict[int, Ranking]] = [{} for _ in documents]
    needed = [0.0] * len(documents)  # the mean over a document's windows
    for batch, (spaces, inputs) in zip(batches, prepared, strict=True):
        with inference(model):
            found = model.rank(spaces, inputs)
        finished = {}
        for (owner, part), space, ranking in zip(batch, spaces, found, strict=True):
            rankings[owner][part] = apply_term_prior(ranking, space.window, settings.term_prior)
            needed[owner] += evidence_needed(space.window, settings) / len(windows[owner])
            if len(rankings[owner]) == len(windows[owner]):
                parts = [rankings[owner].pop(index) for index in range(len(windows[owner]))]
                merged = merge_rankings(parts, [len(window) for window in windows[owner]])
                whole = space.window if len(parts) == 1 else Window(passages[owner], builder.lexicon)
                finished[owner] = RankedDocument(whole, merged, givens[owner], needed[owner])
        if finished:
            yield finished


@contextlib.contextmanager
def inference(model: Model) -> Iterator[None]:
    if was_training := model.training:
        model.train(False)
    try:
        with torch.no_grad():
            yield
    finally:
        if was_training:
            model.train(True)
