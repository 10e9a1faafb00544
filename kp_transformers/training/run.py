"""`train`: from a recipe and labelled documents to a checkpoint folder."""

import logging
import math
import os
import time
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import torch

from ..data.documents import Source, load_documents
from ..hub.export import export_checkpoint
from ..hub.record import record_training
from ..loading import load_model, register
from ..modeling.modeling_keyphrase import KeyphraseModel
from ..processes import make_accelerator
from .building import adapted_model, new_model
from .examples import Examples
from .loop import Loop
from .recipes import Recipe, get_recipe
from .state import STATE_FILE, Progress, State

logger = logging.getLogger(__name__)
_FREE_ON_RESUMING = {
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
    register()
    started = time.monotonic()
    folder = Path(output)
    chosen = _choose(recipe, start_from is not None).override(**settings)
    accelerator = make_accelerator()
    with accelerator.main_process_first():
        examples = _examples(train, valid, test, chosen)
        identity = {name: value for name, value in asdict(chosen).items() if name not in _FREE_ON_RESUMING}
        identity |= {"training data": examples[0].fingerprint, "validation data": examples[1].fingerprint}
        state = _resume(folder, identity) or _begin(folder, identity, chosen, examples[0], start_from)

    def keep_best() -> None:
        record_training(
            state.model.config,
            asdict(chosen),
            recipe=recipe,
            start_from=start_from,
            credit=credit,
            documents=examples[0].num_documents,
            steps=state.progress.step,
            validation_loss=state.progress.best_loss,
        )
        export_checkpoint(state.model, folder)

    deadline = started + 60 * (chosen.time_limit or math.inf)
    Loop(state, chosen, examples, accelerator, folder, keep_best).run(deadline)
    accelerator.wait_for_everyone()
    return load_model(folder)


def _choose(name: str, is_fine_tuning: bool) -> Recipe:
    recipe = get_recipe(name)
    if recipe.model_type is None and not is_fine_tuning:
        raise ValueError(f"The recipe {name!r} needs a model to start from (--from, or start_from in Python).")
    if is_fine_tuning and recipe.model_type is not None:
        return replace(recipe, model_type=None, config={}, encoder=None, word_vectors=None)
    return recipe


def _examples(train: Source, valid: Source, test: Source | None, recipe: Recipe) -> tuple[Examples, Examples]:
    held_out = [load_documents(valid, split="validation", labelled=True)]
    if test is not None:
        held_out.append(load_documents(test, split="test"))
    training = Examples(load_documents(train, labelled=True), recipe.max_phrases, held_out)
    validation = Examples(held_out[0], recipe.max_phrases)
    logger.info(
        "Training on %d documents. Dropped %d that are also in the validation or test data, "
        "and %d without text or keyphrases.",
        training.num_documents,
        training.overlapping,
        training.unlabelled,
    )
    if not len(training):
        raise ValueError(
            "No training document is left: each lacks text or keyphrases, or is in the validation or test data."
        )
    if not len(validation):
        raise ValueError("No validation document has both text and keyphrases.")
    return training, validation


def _resume(folder: Path, identity: dict[str, Any]) -> State | None:
    if not (folder / STATE_FILE).exists():
        return None
    state = State.load(folder)
    if changed := [name for name, value in state.progress.settings.items() if identity[name] != value]:
        raise ValueError(f"{folder} holds a run with other {', '.join(changed)}. Choose a new output folder.")
    logger.info("Resuming from step %d.", state.progress.step)
    return state


def _begin(
    folder: Path,
    identity: dict[str, Any],
    recipe: Recipe,
    examples: Examples,
    start_from: str | os.PathLike[str] | None,
) -> State:
    if (folder / "config.json").exists():
        raise ValueError(f"{folder} already holds a model, which training would overwrite. Choose a new output folder.")
    folder.mkdir(parents=True, exist_ok=True)
    torch.manual_seed(recipe.seed)
    model = new_model(recipe, examples) if start_from is None else adapted_model(start_from, recipe, examples)
    state = State(model, Progress(identity))
    state.save(folder)
    return state
