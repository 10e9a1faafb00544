"""A run's resumable state: one safetensors file, replaced whole, so that a kill at any moment leaves a good one."""

import contextlib
import json
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import safetensors.torch
import torch
from transformers import AutoConfig, AutoModel, GenerationConfig

from ..files import replacing
from ..modeling.base.modeling import KeyphraseModel
from ..modeling.checkpoint.migrations import migrate_state_header
from ..modeling.errors import UsageError

STATE_FILE = "training_state.safetensors"
STATE_VERSION = 2


@dataclass
class Progress:
    settings: dict[str, Any]  # the recipe, and what tells this run from another
    step: int = 0
    documents_seen: int = 0
    seconds: float = 0.0
    best_loss: float | None = None
    best_step: int = 0
    bad_evaluations: int = 0
    scaler: dict[str, Any] = field(default_factory=dict)


@dataclass
class State:
    model: KeyphraseModel
    progress: Progress
    moments: dict[int, dict[str, torch.Tensor]] = field(default_factory=dict)  # the optimizer's, by parameter

    def save(self, folder: Path) -> None:
        tensors = {f"model/{name}": tensor for name, tensor in self.model.state_dict().items()}
        for index, moments in self.moments.items():
            tensors |= {f"optimizer/{index}/{name}": tensor for name, tensor in moments.items()}
        header = {
            "version": STATE_VERSION,
            "config": self.model.config.to_diff_dict(),
            "generation": self.model.generation_config.to_diff_dict(),
            "progress": asdict(self.progress),
        }
        with writing(folder), replacing(folder / STATE_FILE) as draft:
            # Copies, because cuDNN keeps a GRU's tensors in one storage, which safetensors refuses.
            copies = {name: tensor.to("cpu", copy=True) for name, tensor in tensors.items()}
            draft.write_bytes(safetensors.torch.save(copies, metadata={"header": json.dumps(header)}))

    @classmethod
    def load(cls, folder: Path) -> "State":
        header = read_header(folder)
        with safetensors.safe_open(folder / STATE_FILE, framework="pt") as file:
            tensors = {tuple(name.split("/")): file.get_tensor(name).clone() for name in file.keys()}  # noqa: SIM118
        state = cls(AutoModel.from_config(AutoConfig.for_model(**header["config"])), Progress(**header["progress"]))
        state.model.generation_config = GenerationConfig.from_dict(header["generation"])
        state.model.load_state_dict({name[1]: tensor for name, tensor in tensors.items() if name[0] == "model"})
        for name, tensor in tensors.items():
            if name[0] == "optimizer":
                state.moments.setdefault(int(name[1]), {})[name[2]] = tensor
        return state


def read_header(folder: Path) -> dict[str, Any]:
    """All of a state but its tensors."""
    try:
        with safetensors.safe_open(folder / STATE_FILE, framework="pt") as file:
            header = json.loads((file.metadata() or {})["header"])
    except (safetensors.SafetensorError, KeyError, json.JSONDecodeError) as error:
        has_weights = (folder / "config.json").exists()
        advice = f", where `start_from` can name {folder} for its best weights" if has_weights else ""
        raise UsageError(f"{folder / STATE_FILE} is damaged ({error}). Choose a new output folder{advice}.") from error
    if header["version"] > STATE_VERSION:
        raise UsageError(f"{folder / STATE_FILE} was saved by a later release. Upgrade kp_transformers.")
    return migrate_state_header(header)


@contextlib.contextmanager
def writing(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise OSError(
            f"Training cannot write to {folder}: {error}. What was saved before is whole. Once that is put right, "
            "the same command goes on from there."
        ) from error
