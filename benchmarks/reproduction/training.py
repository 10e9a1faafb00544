"""Training one variant, with a snapshot of it at every validation."""

import json
import random
import time
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from datasets import Dataset

from kp_transformers import load_documents
from kp_transformers.hub.export import export_checkpoint
from kp_transformers.training.recipes import Recipe
from kp_transformers.training.run import run_recipe
from kp_transformers.training.state import State
from kp_transformers.training.training_data import TrainingData

_PROGRESS_FILE = "progress.json"


class Snapshot(NamedTuple):
    folder: Path
    documents_seen: int
    best_loss: float  # on the validation documents, so far


def training_documents(files: Sequence[str], unordered: Sequence[str]) -> list[str | Dataset]:
    """CorrRNN learns from the order of keyphrases, so an order that is not the authors' is replaced by chance."""
    return [_shuffle_keyphrases(file) if file in unordered else file for file in files]


def _shuffle_keyphrases(file: str) -> Dataset:
    def shuffle(keyphrases: list[str], row: int) -> dict[str, list[str]]:
        return {"keyphrases": random.Random(row).sample(keyphrases, len(keyphrases))}

    return load_documents(file, labelled=True).map(shuffle, with_indices=True, input_columns="keyphrases")


def train_variant(name: str, recipe: Recipe, data: TrainingData, folder: Path) -> None:
    def take_snapshot(state: State) -> None:
        snapshot = folder / "snapshots" / str(state.progress.step)
        export_checkpoint(state.model, snapshot)
        progress = {"documents_seen": state.progress.documents_seen, "best_loss": state.progress.best_loss}
        (snapshot / _PROGRESS_FILE).write_text(json.dumps(progress))

    run_recipe(recipe, data, folder / "best", time.monotonic(), name, watch=take_snapshot)


def snapshots(folder: Path) -> list[Snapshot]:
    """The earliest first."""
    files = folder.glob(f"snapshots/*/{_PROGRESS_FILE}")
    found = [Snapshot(file.parent, **json.loads(file.read_text())) for file in files]
    return sorted(found, key=lambda snapshot: snapshot.documents_seen)
