"""From documents to their keyphrases: windows, batches of similar length, a model's search, and selection."""

import contextlib
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, Protocol, TypeVar

import torch

from ..inputs.features import Window
from ..inputs.padding import Tensors
from ..ranking.confidence import Calibration
from ..ranking.evidence import gather_evidence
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

_BATCH_SIZES = {"cpu": 16, "cuda": 128}
Item = TypeVar("Item")
Result = TypeVar("Result")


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
    similarity = model.similarity()
    results: list[list[Keyphrase]] = [[] for _ in documents]
    for owner, ranked in rank_documents(model, documents, settings):
        confidences = calibration(gather_evidence(ranked.window, ranked.ranking, similarity)) if calibration else None
        results[owner] = Selection(ranked, settings, similarity, confidences).choose()
    return results


def rank_documents(
    model: Model, documents: Sequence[Document], settings: DecodingSettings
) -> Iterator[tuple[int, RankedDocument]]:
    """Each document's index and ranking, in no particular order."""
    passages = [Passage.read(model.builder.lexicon.analyzer, document.body, document.title) for document in documents]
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
        for (owner, part), space, ranking in zip(batch, spaces, found, strict=True):
            rankings[owner][part] = apply_term_prior(ranking, space.window, settings.term_prior)
            needed[owner] += evidence_needed(space.window, settings) / len(windows[owner])
            if len(rankings[owner]) == len(windows[owner]):
                parts = [rankings[owner].pop(index) for index in range(len(windows[owner]))]
                merged = merge_rankings(parts, [len(window) for window in windows[owner]])
                whole = space.window if len(parts) == 1 else Window(passages[owner], builder.lexicon)
                yield owner, RankedDocument(whole, merged, givens[owner], needed[owner])


def map_ahead(function: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    """`map`, in a thread that keeps one item ahead, so that text is prepared while a GPU computes."""
    with ThreadPoolExecutor(1) as thread:
        waiting: deque[Future[Result]] = deque()
        for item in items:
            waiting.append(thread.submit(function, item))
            if len(waiting) > 1:
                yield waiting.popleft().result()
        yield from (future.result() for future in waiting)


@contextlib.contextmanager
def inference(model: Model) -> Iterator[None]:
    was_training = model.training
    model.train(False)
    try:
        with torch.no_grad():
            yield
    finally:
        model.train(was_training)
