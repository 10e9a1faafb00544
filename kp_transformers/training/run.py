"""`train`: from a recipe and labelled documents to a checkpoint folder."""

import logging
import math
import os
import time
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import torch

from ..data.documents import Source
from ..hub.export import export_checkpoint
from ..hub.record import record_training
from ..loading import Name, load_model, register
from ..modeling.modeling_keyphrase import KeyphraseModel
from ..processes import make_accelerator
from .building import adapted_model, new_model
from .loop import Loop
from .recipes import Recipe, get_recipe
from .state import STATE_FILE, Progress, State
from .training_data import TrainingData

logger = logging.getLogger(__name__)
_FREE_ON_RESUMING = {
    "generation",
    "epochs",
    "max_steps",
    "decay_share",
    "time_limit",
    "patience",
    "eval_every",
    "save_every",
    "workers",
}


def train(
    recipe: str,
    train: Source,
    valid: Source,
    output: str | os.PathLike[str],
    *,
    start_from: str | os.PathLike[str] | None = None,
    test: Source | None = None,
    credit: str | None = None,
    **settings: Any,
) -> KeyphraseModel:
    """Train a model, or go on with the run in `output`, and return its best weights, which `output` also holds.

    Args:
        recipe: a name such as "corr-rnn", "self-attn" or "fine-tune".
        train, valid: anything that `load_documents` takes.
        start_from: a shipped name, a folder or a Hub id to fine-tune.
        test: documents to keep out of training, as those of `valid` are. They are not scored.
        credit: who made the training data, and its terms, for the model card.
        settings: overrides of the recipe and of the model's config. `time_limit` is in minutes.
    """
    started = time.monotonic()
    chosen = _choose(recipe, start_from is not None).override(**settings)
    with make_accelerator().main_process_first():
        data = TrainingData(train, valid, test, chosen.max_phrases)
    run_recipe(chosen, data, Path(output), started, recipe_name=recipe, start_from=start_from, credit=credit)
    return load_model(Path(output))


def run_recipe(
    recipe: Recipe,
    data: TrainingData,
    folder: Path,
    started: float,
    recipe_name: str,
    start_from: Name | None = None,
    credit: str | None = None,
) -> None:
    """The recipe's time limit counts from `started`, on the monotonic clock."""
    register()
    accelerator = make_accelerator()
    identity = {name: value for name, value in asdict(recipe).items() if name not in _FREE_ON_RESUMING}
    identity |= {"training data": data.training.fingerprint, "validation data": data.validation.fingerprint}
    with accelerator.main_process_first():
        state = _resume(folder, identity) or _begin(folder, identity, recipe, data, start_from)
    for name, value in recipe.generation.items():
        setattr(state.model.generation_config, name, value)

    def keep_best() -> None:
        record_training(
            state.model.config,
            asdict(recipe),
            recipe=recipe_name,
            start_from=start_from,
            credit=credit,
            documents=data.training.num_documents,
            steps=state.progress.step,
            validation_loss=state.progress.best_loss,
        )
        export_checkpoint(state.model, folder)

    deadline = started + 60 * (recipe.time_limit or math.inf)
    Loop(state, recipe, (data.training, data.validation), accelerator, folder, keep_best).run(deadline)
    accelerator.wait_for_everyone()


def _choose(name: str, is_fine_tuning: bool) -> Recipe:
    recipe = get_recipe(name)
    if recipe.model_type is None and not is_fine_tuning:
        raise ValueError(f"The recipe {name!r} needs a model to start from (--from, or start_from in Python).")
    if is_fine_tuning and recipe.model_type is not None:
        return replace(recipe, model_type=None, config={}, generation={}, encoder=None, word_vectors=None)
    return recipe


def _resume(folder: Path, identity: dict[str, Any]) -> State | None:
    if not (folder / STATE_FILE).exists():
        return None
    state = State.load(folder)
    if changed := [name for name, value in state.progress.settings.items() if identity[name] != value]:
        raise ValueError(f"{folder} holds a run with other {', '.join(changed)}. Choose a new output folder.")
    logger.info("Resuming from step %d.", state.progress.step)
    return state


def _begin(
    folder: Path, identity: dict[str, Any], recipe: Recipe, data: TrainingData, start_from: Name | None
) -> State:
    if (folder / "config.json").exists():
        raise ValueError(f"{folder} already holds a model, which training would overwrite. Choose a new output folder.")
    folder.mkdir(parents=True, exist_ok=True)
    torch.manual_seed(recipe.seed)
    model = new_model(recipe, data) if start_from is None else adapted_model(start_from, recipe, data)
    state = State(model, Progress(identity))
    state.save(folder)
    return state
