"""Training, tagging and scoring. Each result is a file, and one that exists is not made again."""

import functools
import itertools
import json
import logging
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import regex
from datasets import Dataset

from kp_transformers import KeyphraseGenerationPipeline, load_documents
from kp_transformers.evaluation.scores import Scores
from kp_transformers.files import replacing
from kp_transformers.formats.labels import split_labels
from kp_transformers.loading import load_model
from kp_transformers.modeling.documents import as_document
from kp_transformers.training.training_data import TrainingData

from ..overlap import HeldOut
from ..peers import PEERS
from ..supervised import Extractor, Kea, Maui
from .curves import Point, measure_point
from .measures import Labelled, best_possible, score, score_unfiltered
from .mechanisms import attention_on_phrases, switch_off, write_freely
from .systems import CHEN_SETS, INVENTORIES, SYSTEMS, System
from .training import snapshots, train_variant, training_documents
from .variants import VARIANTS, recipe_of

logger = logging.getLogger(__name__)
_SUPERVISED = {"KEA": Kea, "Maui": Maui}
_SAMPLE = 3000  # training documents for those
_ASKED = 50  # phrases of each kind
_UNFILTERED = 5  # phrases
_WITH_UNFILTERED = ("CopyRNN", "CorrRNN", "CorrRNN, coverage off", "CorrRNN, review off")


@dataclass
class Experiment:
    train: list[str]
    valid: list[str]
    tests: Mapping[str, Dataset]
    folder: Path
    epochs: float | None  # None runs the papers' own recipes
    unordered: Sequence[str] = ()  # the training files whose keyphrases are not in their authors' order
    settings: Mapping[str, Any] = field(default_factory=dict)  # override every recipe
    _data: dict[int, TrainingData] = field(default_factory=dict)
    _extractors: dict[str, Extractor] = field(default_factory=dict)

    def run(self, model: str) -> None:
        """Score every system that is this variant or baseline, after training it if need be."""
        if model in VARIANTS:
            _kept(self._path("models", model), functools.partial(self._train, model))
            _kept(self._path("curves", model), functools.partial(self._curve, model))
        for name, system in SYSTEMS.items():
            for test_set in self.tests:
                if system.model == model and test_set in system.test_sets:
                    _kept(self._path("scores", name, test_set), functools.partial(self._score, name, test_set))

    def results(self) -> dict[str, dict[str, list[Scores]]]:
        """What has been scored so far, by system and by test set."""
        return {name: _read({one: self._path("scores", name, one) for one in self.tests}) for name in SYSTEMS}

    def curves(self) -> dict[str, list[Point]]:
        """The learning curves of the variants that have been trained."""
        saved = _read({name: self._path("curves", name) for name in VARIANTS})
        return {name: [Point(*point) for point in points] for name, points in saved.items()}

    def _train(self, variant: str) -> dict[str, Any]:
        name, recipe = recipe_of(variant, self.epochs)
        recipe = recipe.override(**self.settings)
        if recipe.max_phrases not in self._data:
            documents = training_documents(self.train, self.unordered)
            tests = list(self.tests.values())
            self._data[recipe.max_phrases] = TrainingData(documents, self.valid, tests, recipe.max_phrases)
        logger.info("Training %s.", variant)
        train_variant(name, recipe, self._data[recipe.max_phrases], self.folder / "models" / variant)
        return {"recipe": name}

    def _curve(self, variant: str) -> list[Point]:
        logger.info("Scoring the snapshots of %s.", variant)
        documents = list(load_documents(self.valid, labelled=True))
        return [measure_point(snapshot, documents) for snapshot in snapshots(self.folder / "models" / variant)]

    def _score(self, name: str, test_set: str) -> list[Scores]:
        logger.info("Scoring %s on %s.", name, test_set)
        system = SYSTEMS[name]
        documents = list(self.tests[test_set])
        if name in INVENTORIES:
            lists = best_possible(self._load(system).lexicon, INVENTORIES[name], documents)
        else:
            path = self._path("predictions", system.model, system.arguments, system.without, test_set)
            lists = _kept(path, functools.partial(self._predict, system, documents, test_set))
        scores = [score(*pair, system.drop_substrings) for pair in zip(lists, documents, strict=True)]

        if name in _WITH_UNFILTERED and test_set in CHEN_SETS:
            model = self._load(system)
            lists = _kept(self._path("unfiltered", name, test_set), lambda: _unfiltered(model, documents))
            for own, phrases, document in zip(scores, lists, documents, strict=True):
                own |= score_unfiltered(phrases, document)
                if name == "CorrRNN":
                    own |= attention_on_phrases(model, as_document(document), phrases)
        return scores

    def _predict(self, system: System, documents: list[Labelled], test_set: str) -> list[list[str]]:
        if system.model in _SUPERVISED:
            return self._extractor(system.model).tag(documents, _ASKED)
        if system.model in PEERS:
            return PEERS[system.model](_ASKED)(documents)
        tag = KeyphraseGenerationPipeline(self._load(system), top_k=_ASKED, **system.arguments)
        kinds = ("present",) if test_set == "duc" else system.kinds  # nearly all its keyphrases are present
        by_kind = [tag(documents, kind=kind) for kind in kinds]
        return [split_labels(list(itertools.chain(*lists))) for lists in zip(*by_kind, strict=True)]

    def _load(self, system: System) -> Any:
        model: Any = load_model(self.folder / "models" / system.model / "best")
        if system.without:
            switch_off(model, system.without)
        return model

    def _extractor(self, name: str) -> Extractor:
        if name not in self._extractors:
            held_out = HeldOut(itertools.chain(*self.tests.values()))
            documents = load_documents(self.train, labelled=True).shuffle(seed=0, keep_in_memory=True)
            usable = (document for document in documents if document["keyphrases"] and not held_out.overlaps(document))
            self._extractors[name] = _SUPERVISED[name](list(itertools.islice(usable, _SAMPLE)))
        return self._extractors[name]

    def _path(self, kind: str, *names: Any) -> Path:
        name = " ".join(str(name) for name in names if name)
        return self.folder / kind / (regex.sub(r"[^\w+]+", "-", name) + ".json")


def _unfiltered(model: Any, documents: list[Labelled]) -> list[list[str]]:
    """CopyRNN has no memory, so its list is the best of one beam, as in its paper."""
    if not (model.config.use_coverage or model.config.use_review):
        return list(map(split_labels, KeyphraseGenerationPipeline(model)(documents, top_k=_UNFILTERED)))
    return write_freely(model, list(map(as_document, documents)), _UNFILTERED)


def _read(paths: Mapping[str, Path]) -> dict[str, Any]:
    return {name: json.loads(path.read_text()) for name, path in paths.items() if path.exists()}


def _kept(path: Path, make: Callable[[], Any]) -> Any:
    if not path.exists():
        value = make()
        path.parent.mkdir(parents=True, exist_ok=True)
        with replacing(path) as draft:
            draft.write_text(json.dumps(value))
    return json.loads(path.read_text())
