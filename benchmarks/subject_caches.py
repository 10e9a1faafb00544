"""Keeps the slow steps of the subject benchmarks on disk: the encoders' vectors, and the documents' keyphrases."""

import hashlib
import json
import pickle
import uuid
from collections.abc import Callable, Hashable, Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch

from kp_transformers.loading import MULTILINGUAL, checkpoint
from kp_transformers.modeling.documents import Document
from kp_transformers.modeling.ranking.selection import Keyphrase
from kp_transformers.routing import load_pipeline
from kp_transformers.subjects.encoder import Encoder, TextVectors


class Store:
    """A folder of pickled dicts, to which each run adds what it had to compute."""

    def __init__(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self._folder = folder
        self._values: dict[Hashable, Any] = {}
        for file in folder.glob("*.pkl"):
            self._values |= pickle.loads(file.read_bytes())

    def get(self, keys: Sequence[Hashable], compute: Callable[[list[Any]], Iterable[Any]]) -> list[Any]:
        """The value of each key. `compute` gives those of the keys that are new."""
        if missing := [key for key in dict.fromkeys(keys) if key not in self._values]:
            new = dict(zip(missing, compute(missing), strict=True))
            (self._folder / f"{uuid.uuid4().hex}.pkl").write_bytes(pickle.dumps(new))
            self._values |= new
        return [self._values[key] for key in keys]


class CachedEncoder(Encoder):
    """An encoder that reads each text once. It runs in bfloat16, which takes a third of the time on recent CPUs."""

    def __init__(self, name: str, cache: Path) -> None:
        super().__init__(name)
        self.model.to(torch.bfloat16)
        self._store = Store(cache / Path(name).name)
        self._window_store = Store(cache / f"{Path(name).name}-windows")

    def pooled(self, texts: Sequence[str]) -> torch.Tensor:
        """As the encoder's own, from the cache."""
        compute = super().pooled
        vectors = self._store.get(texts, lambda new: compute(new).half().numpy())
        return torch.from_numpy(np.array(vectors, np.float32).reshape(len(texts), self.model.config.hidden_size))

    def pooled_with_windows(self, texts: Sequence[str]) -> list[TextVectors]:
        """As the encoder's own, from the cache."""
        compute = super().pooled_with_windows
        stacks = self._window_store.get(texts, lambda new: [torch.vstack(one).half().numpy() for one in compute(new)])
        tensors = [torch.from_numpy(stack).float() for stack in stacks]
        return [TextVectors(whole=stack[0], windows=stack[1:]) for stack in tensors]


class CachedTagger:
    """Gives the keyphrases by which subjects are found. Those of other weights or calibrations are kept apart."""

    def __init__(self, model: str | None, cache: Path) -> None:
        folders = [checkpoint(model)] if model else [checkpoint(), checkpoint(MULTILINGUAL)]
        weights = hashlib.sha256()
        for folder in folders:
            weights.update(Path(folder, "model.safetensors").read_bytes())
            weights.update(repr(json.loads(Path(folder, "config.json").read_bytes())["calibration"]).encode())
        self.digest = weights.hexdigest()[:12]
        self._pipeline = load_pipeline(model)
        self._store = Store(cache / f"keyphrases-{self.digest}")

    def __call__(self, documents: Sequence[Document]) -> list[list[Keyphrase]]:
        settings = self._pipeline.settings()
        return self._store.get(documents, lambda new: self._pipeline.clues_for_subjects(new, settings))
