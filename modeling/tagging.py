"""From documents to their keyphrases: windows, batches of similar length, a model's search, and selection."""

import contextlib
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, Protocol, TypeVar

import torch

from .constraints import Request
from .documents import Document
from .passage import Passage
from .reader import Reader, Tensors
from .scope import Ranking, Scope, merge_rankings
from .selection import Keyphrase, Selection
from .similarity import Similarity
from .spans import Spans
from .term_prior import apply_term_prior, evidence_needed

_BATCH_SIZES = {"cpu": 16, "cuda": 128}
Item = TypeVar("Item")
Result = TypeVar("Result")


class Model(Protocol):
    config: Any
    training: bool

    @property
    def device(self) -> torch.device: ...
    @property
    def reader(self) -> Reader: ...
    def generation_setting(self, name: str) -> Any: ...
    def rank(self, scopes: Sequence[Scope], inputs: Tensors) -> list[Ranking]: ...
    def similarity(self) -> Similarity: ...
    def train(self, mode: bool = True) -> Any: ...


def complete(request: Request, model: Model) -> Request:
    """The request with the checkpoint's defaults in place of None."""
    defaults = {name: model.generation_setting(name) for name in ("diversity", "num_beams", "search")}
    defaults["batch_size"] = _BATCH_SIZES.get(model.device.type, 32)
    return request.update(**{name: value for name, value in defaults.items() if getattr(request, name) is None})


def tag(model: Model, documents: Sequence[Document], request: Request) -> list[list[Keyphrase]]:
    request = complete(request, model)
    passages = [Passage.read(document.body, document.title) for document in documents]
    givens = [request.given + document.given for document in documents]
    windows = [passage.windows(model.config.window_size) for passage in passages]
    places = [(owner, part) for owner, parts in enumerate(windows) for part in range(len(parts))]
    places.sort(key=lambda place: len(windows[place[0]][place[1]]))
    size = request.batch_size or 1
    batches = [places[start : start + size] for start in range(0, len(places), size)]
    reader, similarity = model.reader, model.similarity()

    def prepare(batch: list[tuple[int, int]]) -> tuple[list[Scope], Tensors]:
        scopes = [Scope(windows[owner][part], reader.lexicon, request, givens[owner]) for owner, part in batch]
        return scopes, reader.inputs([scope.reading for scope in scopes])

    min_evidence, ramp, term_prior = map(model.generation_setting, ("min_evidence", "diversity_ramp", "term_prior"))
    on_gpu = model.device.type == "cuda"
    prepared = map_ahead(prepare, batches) if on_gpu else map(prepare, batches)
    rankings: list[dict[int, Ranking]] = [{} for _ in documents]
    needed = [0.0] * len(documents)  # the mean over a document's windows
    results: list[list[Keyphrase]] = [[] for _ in documents]
    with inference(model), torch.autocast("cuda", torch.float16) if on_gpu else contextlib.nullcontext():
        for batch, (scopes, inputs) in zip(batches, prepared, strict=True):
            for (owner, part), scope, ranking in zip(batch, scopes, model.rank(scopes, inputs), strict=True):
                rankings[owner][part] = apply_term_prior(ranking, scope.reading, term_prior)
                needed[owner] += evidence_needed(scope.reading, min_evidence, term_prior) / len(windows[owner])
                if len(rankings[owner]) == len(windows[owner]):
                    parts = [rankings[owner].pop(index) for index in range(len(windows[owner]))]
                    merged = merge_rankings(parts, [len(window) for window in windows[owner]])
                    spans = scope.reading.spans if len(parts) == 1 else Spans(passages[owner])
                    selection = Selection(spans, request, givens[owner], similarity, needed[owner], ramp)
                    results[owner] = selection.choose(merged)
    return results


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
