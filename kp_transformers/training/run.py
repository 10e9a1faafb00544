"""`train`: from a recipe and labelled documents to a checkpoint folder."""

import contextlib
import logging
import math
import os
import time
from collections.abc import Callable, Iterable
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import torch

from ..calibration.run import calibrate
from ..corpus.documents import Source, load_documents
from ..files import locked
from ..hub.export import export_checkpoint
from ..hub.record import record_training
from ..loading import Name, load_model, register
from ..modeling.base.modeling import KeyphraseModel
from ..modeling.checkpoint.saving import check_folder
from ..modeling.errors import UsageError, UsageTypeError
from ..processes import make_accelerator
from .building import adapted_model, new_model
from .loop import Loop
from .recipes import Recipe, get_recipe
from .resuming import describe_start, resumed_settings, saved_recipe
from .state import STATE_FILE, Progress, State, writing
from .training_data import TrainingData, hold_out

logger = logging.getLogger(__name__)


def train(
    recipe: str,
    train: Source,
    valid: Source | None = None,
    output: str | os.PathLike[str] | None = None,
    *,
    start_from: str | os.PathLike[str] | None = None,
    test: Source | None = None,
    credit: str | None = None,
    license: str | None = None,
    **settings: Any,
) -> KeyphraseModel:
    """Train a model, or go on with the run in `output`, and return its best weights, which `output` also holds.

    Args:
        recipe: a name such as "corr-rnn", "self-attn" or "fine-tune".
        train, valid: anything that `load_documents` takes. Without `valid`, a part of `train` is held out.
        output: the run's folder, which must be given.
        start_from: a shipped name, a folder or a Hub id to fine-tune.
        test: documents to keep out of training, as those of `valid` are. They are not scored.
        credit: who made the training data, and its terms, for the model card.
        license: of the model, as the Hub names licences, for the model card.
        settings: overrides of the recipe and of the model's config. `time_limit` is in minutes.
    """
    started = time.monotonic()
    if output is None:
        raise UsageTypeError("Training needs `output`, the folder to write to.")
    folder = Path(output)
    chosen = _choose(recipe, start_from is not None)
    check_folder(folder)
    if (folder / STATE_FILE).exists():
        chosen = saved_recipe(folder, chosen)
    chosen = chosen.override(**settings)
    with make_accelerator().main_process_first():
        if valid is None:
            train, valid = hold_out(load_documents(train, labelled=True, with_field=True))
        data = TrainingData(train, valid, test, chosen.max_phrases)
    run_recipe(chosen, data, folder, started, recipe, start_from, credit, license, given=settings.keys())
    return load_model(folder)


def run_recipe(
    recipe: Recipe,
    data: TrainingData,
    folder: Path,
    started: float,
    recipe_name: str,
    start_from: Name | None = None,
    credit: str | None = None,
    license: str | None = None,
    given: Iterable[str] = (),
    watch: Callable[[State], None] | None = None,
) -> None:
    """The time limit counts from `started`, on the monotonic clock. Calibration leaves the `given` settings alone.

    `watch` sees the state after every validation.
    """
    register()
    accelerator = make_accelerator()
    identity = asdict(recipe) | {"recipe": recipe_name} | describe_start(start_from)
    identity |= {"training data": data.training.fingerprint, "validation data": data.validation.fingerprint}
    identity |= {name: text for name, text in (("credit", credit), ("license", license)) if text}
    if accelerator.device.type == "cuda" and accelerator.mixed_precision == "no":
        logger.info("Training in full precision. `accelerate launch --mixed_precision bf16` is faster.")

    def keep_best() -> None:
        settings = state.progress.settings
        record_training(
            state.model.config,
            asdict(recipe),
            recipe=recipe_name,
            start_from=settings["start model"],
            documents=data.training.num_documents,
            steps=state.progress.step,
            validation_loss=state.progress.best_loss,
            credit=settings.get("credit"),
            license=settings.get("license"),
        )
        with writing(folder):
            export_checkpoint(state.model, folder)

    folder.mkdir(parents=True, exist_ok=True)
    with locked(folder) if accelerator.is_main_process else contextlib.nullcontext():
        with accelerator.main_process_first():
            state = _resume(folder, identity) or _begin(folder, identity, recipe, data, start_from)
        for name, value in recipe.generation.items():
            setattr(state.model.generation_config, name, value)
        kept = sorted({*state.progress.settings.get("given", ()), *given} & recipe.generation.keys())
        state.progress.settings["given"] = kept
        deadline = started + 60 * (recipe.time_limit or math.inf)
        examples = data.training, data.validation
        Loop(state, recipe, examples, accelerator, folder, keep_best, watch).run(deadline)
        if recipe.calibrate and accelerator.is_main_process:
            with writing(folder):
                calibrate(folder, data.validation_sets(), kept=kept)
        accelerator.wait_for_everyone()


def _choose(name: str, is_fine_tuning: bool) -> Recipe:
    recipe = get_recipe(name)
    if recipe.model_type is None and not is_fine_tuning:
        raise UsageError(f"The recipe {name!r} needs a model to start from (`start_from`).")
    if is_fine_tuning and recipe.model_type is not None:
        return replace(
            recipe,
            model_type=None,
            config={},
            generation={},
            encoder=None,
            word_vectors=None,
            warm_start=None,
            grammar=None,
        )
    return recipe


def _resume(folder: Path, identity: dict[str, Any]) -> State | None:
    if not (folder / STATE_FILE).exists():
        return None
    state = State.load(folder)
    state.progress.settings = resumed_settings(folder, identity)
    logger.info("Resuming from step %d.", state.progress.step)
    return state


def _begin(
    folder: Path, identity: dict[str, Any], recipe: Recipe, data: TrainingData, start_from: Name | None
) -> State:
    if (folder / "config.json").exists():
        raise UsageError(f"{folder} already holds a model, which training would overwrite. Choose a new output folder.")
    torch.manual_seed(recipe.seed)
    model = new_model(recipe, data) if start_from is None else adapted_model(start_from, recipe, data)
    state = State(model, Progress(identity))
    state.save(folder)
    return state
