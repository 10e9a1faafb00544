"""Finding and loading checkpoints, and telling transformers about the models."""

import dataclasses
import functools
import logging
import os
from pathlib import Path
from typing import Any

from transformers import AutoConfig, AutoModel
from transformers.pipelines import PIPELINE_REGISTRY

from .modeling.corr_rnn.modeling import CorrRNNForKeyphraseGeneration
from .modeling.keyphrase.card import TASK
from .modeling.keyphrase.modeling import KeyphraseModel
from .modeling.pipeline import KeyphraseGenerationPipeline
from .modeling.ranking.settings import STORED_SETTINGS, DecodingSettings
from .modeling.self_attn.modeling import SelfAttnKPForGeneration
from .modeling.text.documents import Document
from .modeling.text.errors import UsageError
from .modeling.text.languages import ENGLISH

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
    for model in (CorrRNNForKeyphraseGeneration, SelfAttnKPForGeneration):
        AutoConfig.register(model.config_class.model_type, model.config_class, exist_ok=True)
        AutoModel.register(model.config_class, model, exist_ok=True)
    default = {"model": (checkpoint(), None)}
    PIPELINE_REGISTRY.register_pipeline(TASK, KeyphraseGenerationPipeline, AutoModel, default=default, type="text")
    # The warning is that a default may change on the Hub, and ours comes with the package.
    ours = f"No model was supplied, defaulted to {checkpoint()} "
    logging.getLogger("transformers.pipelines").addFilter(lambda record: not str(record.msg).startswith(ours))


def load_model(name: Name, **config: Any) -> KeyphraseModel:
    register()
    model = AutoModel.from_pretrained(checkpoint(name), trust_remote_code=False, **config)
    if not isinstance(model, KeyphraseModel):
        raise UsageError(f"{name} is a {model.config.model_type} model, not one of kp_transformers.")
    return model


def load_pipeline(name: Name | None, **arguments: Any) -> KeyphraseGenerationPipeline:
    """Without a name, each document goes to the shipped checkpoint for its language."""
    if name is None:
        return ByLanguage(load_model(SHIPPED[0]), task=TASK, **arguments)
    return KeyphraseGenerationPipeline(load_model(name), task=TASK, **arguments)


class ByLanguage(KeyphraseGenerationPipeline):
    """Its own model reads English. The multilingual one is loaded for the first document of another language."""

    @functools.cached_property
    def multilingual(self) -> KeyphraseModel:
        return load_model(MULTILINGUAL).to(self.device)  # type: ignore[arg-type]

    def model_for(self, document: Document, settings: DecodingSettings) -> KeyphraseModel:
        return self.model if (settings.language or document.find_language()) == ENGLISH else self.multilingual

    def settings_for(self, model: KeyphraseModel, settings: DecodingSettings) -> DecodingSettings:
        """Each checkpoint has its own defaults, which hold wherever the caller has not changed the first one's."""
        usual, own = self.model.decoding_settings(), model.decoding_settings()
        unchanged = [name for name in STORED_SETTINGS if getattr(settings, name) == getattr(usual, name)]
        return dataclasses.replace(settings, **{name: getattr(own, name) for name in unchanged})
