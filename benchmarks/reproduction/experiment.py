"""Training, tagging and scoring. Each result is a file, and one that exists is not made again."""

import functools
import itertools
import json
import logging
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import regex
from datasets import Dataset

from kp_transformers import load_documents
from kp_transformers.evaluation.protocol import Protocol
from kp_transformers.evaluation.scores import Scores, score_document
from kp_transformers.files import replacing
from kp_transformers.formats.labels import split_labels
from kp_transformers.routing import load_pipeline
from kp_transformers.training.run import run_recipe
from kp_transformers.training.training_data import TrainingData

from ..overlap import HeldOut
from ..peers import PEERS
from ..supervised import Extractor, Kea, Maui
from .variants import SYSTEMS, VARIANTS, System, recipe_of

logger = logging.getLogger(__name__)
_SUPERVISED = {"KEA": Kea, "Maui": Maui}
_SAMPLE = 3000  # training documents for those
ALL_SYSTEMS = SYSTEMS | {name: System(name) for name in (*PEERS, *_SUPERVISED)}
_ASKED = 50  # phrases of each kind


@dataclass
class Experiment:
    train: list[str]
    valid: list[str]
    tests: Mapping[str, Dataset]
    folder: Path
    steps: int | None  # None runs the papers' own recipes
    settings: Mapping[str, Any] = field(default_factory=dict)  # override every recipe
    _data: dict[int, TrainingData] = field(default_factory=dict)
    _extractors: dict[str, Extractor] = field(default_factory=dict)

    def run(self, model: str) -> None:
        """Score every system that is this variant, shipped checkpoint or peer, after training it if need be."""
        if model in VARIANTS:
            _kept(self.folder / "models" / f"{model}.json", functools.partial(self._train, model))
        for name in (name for name, system in ALL_SYSTEMS.items() if system.model == model):
            for test_set in self.tests:
                _kept(self._scores_path(name, test_set), functools.partial(self._score, name, test_set))

    def results(self) -> dict[str, dict[str, list[Scores]]]:
        """What has been scored so far."""
        paths = {name: {test_set: self._scores_path(name, test_set) for test_set in self.tests} for name in ALL_SYSTEMS}
        return {
            name: {test_set: json.loads(path.read_text()) for test_set, path in by_set.items() if path.exists()}
            for name, by_set in paths.items()
        }

    def _train(self, variant: str) -> dict[str, Any]:
        name, recipe = recipe_of(variant, self.steps)
        recipe = recipe.override(**self.settings)
        if recipe.max_phrases not in self._data:
            tests = list(self.tests.values())
            self._data[recipe.max_phrases] = TrainingData(self.train, self.valid, tests, recipe.max_phrases)
        logger.info("Training %s.", variant)
        run_recipe(recipe, self._data[recipe.max_phrases], self.folder / "models" / variant, time.monotonic(), name)
        return {"recipe": name}

    def _score(self, name: str, test_set: str) -> list[Scores]:
        logger.info("Scoring %s on %s.", name, test_set)
        system = ALL_SYSTEMS[name]
        documents = self.tests[test_set]
        path = self.folder / "predictions" / _file_name(f"{system.model} {system.arguments} {test_set}")
        predictions = _kept(path, functools.partial(self._predict, system, test_set))
        protocol = Protocol(k=(4, 5, 8, 10), drop_substrings=system.drop_substrings)
        return [
            score_document(phrases, document["keyphrases"], document["title"], document["abstract"], protocol)
            for phrases, document in zip(predictions, documents, strict=True)
        ]

    def _predict(self, system: System, test_set: str) -> list[list[str]]:
        documents = list(self.tests[test_set])
        if system.model in _SUPERVISED:
            return self._extractor(system.model).tag(documents, _ASKED)
        if system.model in PEERS:
            return PEERS[system.model](_ASKED)(documents)
        model = self.folder / "models" / system.model if system.model in VARIANTS else system.model
        tag = load_pipeline(model, top_k=_ASKED, **system.arguments)
        present = tag(documents, kind="present")
        absent = [[]] * len(documents) if test_set == "duc" else tag(documents, kind="absent")  # no table needs them
        return [split_labels(one + other) for one, other in zip(present, absent, strict=True)]

    def _extractor(self, name: str) -> Extractor:
        if name not in self._extractors:
            held_out = HeldOut(itertools.chain(*self.tests.values()))
            documents = load_documents(self.train, labelled=True).shuffle(seed=0, keep_in_memory=True)
            usable = (document for document in documents if document["keyphrases"] and not held_out.overlaps(document))
            self._extractors[name] = _SUPERVISED[name](list(itertools.islice(usable, _SAMPLE)))
        return self._extractors[name]

    def _scores_path(self, name: str, test_set: str) -> Path:
        return self.folder / "scores" / _file_name(f"{name} {test_set}")


def _file_name(text: str) -> str:
    return regex.sub(r"[^\w+]+", "-", text) + ".json"


def _kept(path: Path, make: Callable[[], Any]) -> Any:
    if not path.exists():
        value = make()
        path.parent.mkdir(parents=True, exist_ok=True)
        with replacing(path) as draft:
            draft.write_text(json.dumps(value))
    return json.loads(path.read_text())
