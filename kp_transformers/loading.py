"""Finding and loading checkpoints, and telling transformers about the models."""

import functools
import os
from pathlib import Path
from typing import Any

from transformers import AutoConfig, AutoModel

from .modeling.base.modeling import KeyphraseModel
from .modeling.corr_rnn.modeling import CorrRNNForKeyphraseGeneration
from .modeling.errors import UsageError
from .modeling.self_attn.modeling import SelfAttnKPForGeneration

MULTILINGUAL = "multilingual"
SHIPPED = ("self-attn", "corr-rnn", MULTILINGUAL)  # the default first
Name = str | os.PathLike[str]


def checkpoint(name: Name = SHIPPED[0]) -> str:
    """The folder of a shipped checkpoint: "self-attn", "corr-rnn" or "multilingual". Other names come back."""
    if name in SHIPPED:
        return str(Path(__file__).parent / "checkpoints" / name)
    if not Path(name).is_dir() and (str(name).count("/") != 1 or str(name).startswith(("/", ".", "~"))):
        raise UsageError(
            f"The model {str(name)!r} is not a folder, a Hub id (owner/name), or one of {', '.join(SHIPPED)}."
        )
    return str(name)


@functools.cache
def register() -> None:
    """Tells the Auto classes of transformers about both models."""
    for model in (CorrRNNForKeyphraseGeneration, SelfAttnKPForGeneration):
        AutoConfig.register(model.config_class.model_type, model.config_class, exist_ok=True)
        AutoModel.register(model.config_class, model, exist_ok=True)


def load_model(name: Name, **config: Any) -> KeyphraseModel:
    register()
    model = AutoModel.from_pretrained(checkpoint(name), trust_remote_code=False, **config)
    if not isinstance(model, KeyphraseModel):
        raise UsageError(f"{name} is a {model.config.model_type} model, not one of kp_transformers.")
    return model
