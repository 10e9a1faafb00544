"""From documents to their keyphrases: windows, batches of similar length, a model's search, and selection."""

import contextlib
from collections.abc import Iterator, Sequence
from typing import Any, Protocol

import torch

from .constraints import Request
from .documents import Document
from .lexicon import Lexicon
from .passage import Passage
from .scope import Ranking, Scope, merge_rankings
from .selection import Keyphrase, Selection
from .similarity import Similarity
from .spans import Spans

_BATCH_SIZES = {"cpu": 16, "cuda": 128}


class Model(Protocol):
    config: Any
    training: bool

    @property
    def device(self) -> torch.device: ...
    @property
    def lexicon(self) -> Lexicon: ...
    def generation_setting(self, name: str) -> Any: ...
    def rank(self, scopes: Sequence[Scope]) -> list[Ranking]: ...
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

    lexicon, similarity, min_evidence = model.lexicon, model.similarity(), model.generation_setting("min_evidence")
    rankings: list[dict[int, Ranking]] = [{} for _ in documents]
    results: list[list[Keyphrase]] = [[] for _ in documents]
    size = request.batch_size or 1
    with inference(model):
        for batch in (places[start : start + size] for start in range(0, len(places), size)):
            scopes = [Scope(windows[owner][part], lexicon, request, givens[owner]) for owner, part in batch]
            for (owner, part), scope, ranking in zip(batch, scopes, model.rank(scopes), strict=True):
                rankings[owner][part] = ranking
                if len(rankings[owner]) == len(windows[owner]):
                    parts = [rankings[owner].pop(index) for index in range(len(windows[owner]))]
                    merged = merge_rankings(parts, [len(window) for window in windows[owner]])
                    spans = scope.reading.spans if len(parts) == 1 else Spans(passages[owner])
                    results[owner] = Selection(spans, request, givens[owner], similarity, min_evidence).choose(merged)
    return results


@contextlib.contextmanager
def inference(model: Model) -> Iterator[None]:
    was_training = model.training
    model.train(False)
    try:
        with torch.no_grad():
            yield
    finally:
        model.train(was_training)
