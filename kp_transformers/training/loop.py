"""The training loop, on one process or many."""

import logging
import math
import time
from collections.abc import Callable, Iterable
from pathlib import Path

import torch
from accelerate import Accelerator
from accelerate.utils import send_to_device
from tqdm.auto import tqdm

from ..modeling.workers import in_workers
from .batches import Batches, Share
from .examples import Examples
from .optimizer import make_optimizer
from .recipes import Recipe
from .state import State

logger = logging.getLogger(__name__)
_WORKERS_FOR_A_GPU = 4


class Loop:
    """Trains `state.model`, saves the state to `folder`, and calls `keep_best` whenever validation improves.

    `watch` sees the state after every validation.
    """

    def __init__(
        self,
        state: State,
        recipe: Recipe,
        examples: tuple[Examples, Examples],
        accelerator: Accelerator,
        folder: Path,
        keep_best: Callable[[], None],
        watch: Callable[[State], None] | None = None,
    ) -> None:
        self.state = state
        self.progress = state.progress
        self.recipe = recipe
        self.accelerator = accelerator
        self.folder = folder
        self.keep_best = keep_best
        self.watch = watch
        place = accelerator.process_index, accelerator.num_processes
        self.training = Batches(examples[0], state.model.builder, recipe, *place, training=True)
        self.validation = Batches(examples[1], state.model.builder, recipe, *place, training=False)
        self.last_step = recipe.max_steps or math.ceil(recipe.epochs * self.training.per_epoch)

        optimizer = make_optimizer(state.model.to(accelerator.device), recipe)
        optimizer.load_state_dict(optimizer.state_dict() | {"state": state.moments})
        self.model, self.optimizer = accelerator.prepare(state.model, optimizer)
        if accelerator.scaler is not None and self.progress.scaler:
            accelerator.scaler.load_state_dict(self.progress.scaler)

    def run(self, deadline: float) -> None:
        """Train until the last step, until validation stops improving, or until the monotonic clock's `deadline`."""
        progress = self.progress
        recipe = self.recipe
        steps = range(progress.step, self.last_step if progress.bad_evaluations < recipe.patience else 0)
        quiet = None if self.accelerator.is_local_main_process else True
        with tqdm(desc="Training", initial=progress.step, total=self.last_step, unit="step", disable=quiet) as bar:
            clock = time.monotonic()
            for share in self._load(self.training, steps):
                loss = self._step(share)
                progress.seconds += time.monotonic() - clock
                bar.set_postfix(loss=f"{loss:.3f}", refresh=False)
                bar.update()

                is_due = progress.step % recipe.eval_every == 0
                is_last = progress.step == self.last_step or self._any_process(time.monotonic() > deadline)
                if is_due or is_last:
                    self._evaluate(counts_against_patience=is_due)
                if is_due or is_last or progress.step % recipe.save_every == 0:
                    self._save()
                if is_last or progress.bad_evaluations >= recipe.patience:
                    break
                clock = time.monotonic()
        if progress.bad_evaluations >= recipe.patience:
            logger.info("Stopped early: validation has not improved since step %d.", progress.best_step)
        elif progress.step < self.last_step:
            logger.info(
                "The time is up at step %d of %d. Run the same command to go on.", progress.step, self.last_step
            )

    def _load(self, batches: Batches, steps: range) -> Iterable[Share]:
        """Workers prepare text while a GPU computes. On a CPU they would only take its cores."""
        on_gpu = self.accelerator.device.type == "cuda"
        usual = _WORKERS_FOR_A_GPU if on_gpu else 0
        return in_workers(batches.__getitem__, steps, usual if self.recipe.workers is None else self.recipe.workers)

    def _losses(self, share: Share) -> torch.Tensor:
        inputs = send_to_device(share.inputs, self.accelerator.device, non_blocking=True)
        return self.model(prepared=inputs).document_losses

    def _step(self, share: Share) -> float:
        step = self.progress.step
        processes = self.accelerator.num_processes
        # Seeding each step means that no random state needs saving.
        torch.manual_seed(hash((self.recipe.seed, step, self.accelerator.process_index)) % 2**63)
        self.model.train()
        losses = self._losses(share)
        self.accelerator.backward(losses.sum() * share.weight * processes)
        self.accelerator.clip_grad_norm_(self.model.parameters(), self.recipe.max_grad_norm)
        warming = (step + 1) / max(self.recipe.warmup_steps, 1)
        decaying = (self.last_step - step) / max(self.recipe.decay_share * self.last_step, 1)
        for group in self.optimizer.param_groups:
            group["lr"] = group["peak_lr"] * min(warming, 1, decaying)
        self.optimizer.step()
        self.optimizer.zero_grad()
        self.progress.step += 1
        self.progress.documents_seen += round(1 / share.weight) if share.weight else 0
        return float(losses.detach().mean())

    @torch.no_grad()
    def _evaluate(self, counts_against_patience: bool) -> None:
        self.model.eval()
        total = torch.zeros((), device=self.accelerator.device)
        for share in self._load(self.validation, range(self.validation.per_epoch)):
            losses = self._losses(share)  # every process takes part, even with a stand-in
            if share.weight:
                total += losses.sum()
        loss = float(self.accelerator.reduce(total, "sum")) / len(self.validation.examples)
        if not math.isfinite(loss):
            raise FloatingPointError(f"The loss is {loss} at step {self.progress.step}. Lower learning_rate.")
        progress = self.progress
        speed = progress.documents_seen / progress.seconds
        logger.info("Step %d: validation loss %.4f; %.1f documents a second.", progress.step, loss, speed)
        if progress.best_loss is None or loss < progress.best_loss:
            progress.best_loss = loss
            progress.best_step = progress.step
            progress.bad_evaluations = 0
            if self.accelerator.is_main_process:
                self.keep_best()
        elif counts_against_patience:
            progress.bad_evaluations += 1
        if self.watch and self.accelerator.is_main_process:
            self.watch(self.state)

    def _save(self) -> None:
        if self.accelerator.is_main_process:
            self.state.moments = self.optimizer.state_dict()["state"]
            self.progress.scaler = self.accelerator.scaler.state_dict() if self.accelerator.scaler else {}
            self.state.save(self.folder)

    def _any_process(self, condition: bool) -> bool:
        return bool(self.accelerator.reduce(torch.tensor(int(condition), device=self.accelerator.device), "sum"))
