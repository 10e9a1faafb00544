"""A run's resumable state: one safetensors file, replaced whole, so that a kill at any moment leaves a good one."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import safetensors.torch
import torch
from transformers import AutoConfig, AutoModel, GenerationConfig

from ..files import replacing
from ..modeling.modeling_keyphrase import KeyphraseModel

STATE_FILE = "training_state.safetensors"
STATE_VERSION = 1


@dataclass
class Progress:
    settings: dict[str, Any]  # what a resumed run must share with the first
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
        with replacing(folder / STATE_FILE) as draft:
            # Copies, because cuDNN keeps a GRU's tensors in one storage, which safetensors refuses.
            copies = {name: tensor.to("cpu", copy=True) for name, tensor in tensors.items()}
            safetensors.torch.save_file(copies, draft, metadata={"header": json.dumps(header)})

    @classmethod
    def load(cls, folder: Path) -> "State":
        try:
            with safetensors.safe_open(folder / STATE_FILE, framework="pt") as file:
                header = json.loads(file.metadata()["header"])
                tensors = {tuple(name.split("/")): file.get_tensor(name).clone() for name in file.keys()}  # noqa: SIM118
        except safetensors.SafetensorError as error:
            raise ValueError(f"{folder / STATE_FILE} is damaged ({error}). Delete it to start again.") from error
        if header["version"] > STATE_VERSION:
            raise ValueError(f"{folder / STATE_FILE} was saved by a later release. Upgrade kp_transformers.")
        state = cls(AutoModel.from_config(AutoConfig.for_model(**header["config"])), Progress(**header["progress"]))
        state.model.generation_config = GenerationConfig.from_dict(header["generation"])
        state.model.load_state_dict({name[1]: tensor for name, tensor in tensors.items() if name[0] == "model"})
        for name, tensor in tensors.items():
            if name[0] == "optimizer":
                state.moments.setdefault(int(name[1]), {})[name[2]] = tensor
        return state
