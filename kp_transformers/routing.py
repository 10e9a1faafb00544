"""The default pipeline, which sends each document to the shipped checkpoint for its language."""

import dataclasses
import functools
import logging
import os
from typing import Any

from transformers import AutoModel
from transformers.pipelines import PIPELINE_REGISTRY

from .loading import MULTILINGUAL, Name, checkpoint, load_model, register
from .modeling.base.modeling import KeyphraseModel
from .modeling.checkpoint.card import TASK
from .modeling.pipeline import KeyphraseGenerationPipeline
from .modeling.settings import STORED_SETTINGS, DecodingSettings
from .modeling.text.languages import ENGLISH

# `pipeline` does not tell its class whether a model was named, so the default's folder is spelled in a way of its own.
_UNNAMED = os.path.join(checkpoint(), os.curdir)


class RoutingPipeline(KeyphraseGenerationPipeline):
    """Where no model was named, its own reads English, and `multilingual` is loaded for the first other language."""

    def model_of_language(self, language: str) -> KeyphraseModel:
        is_routed = language != ENGLISH and self.model.name_or_path == _UNNAMED
        return self._multilingual if is_routed else self.model

    def settings_for(self, model: KeyphraseModel, settings: DecodingSettings) -> DecodingSettings:
        """Each checkpoint has its own defaults, which hold wherever the caller has not changed the first one's."""
        if model is self.model:
            return settings
        usual = self.model.decoding_settings()
        own = model.decoding_settings()
        unchanged = [name for name in STORED_SETTINGS if getattr(settings, name) == getattr(usual, name)]
        return dataclasses.replace(settings, **{name: getattr(own, name) for name in unchanged})

    @functools.cached_property
    def _multilingual(self) -> KeyphraseModel:
        return load_model(MULTILINGUAL).to(self.device)  # type: ignore[arg-type]


def load_pipeline(name: Name | None, **arguments: Any) -> KeyphraseGenerationPipeline:
    """As `pipeline("keyphrase-generation")`, for a shipped name, a folder, a Hub id, or None for the default."""
    return RoutingPipeline(load_model(_UNNAMED if name is None else name), task=TASK, **arguments)


@functools.cache
def register_pipeline() -> None:
    """Tells transformers about the task and both models."""
    register()
    default = {"model": (_UNNAMED, None)}
    PIPELINE_REGISTRY.register_pipeline(TASK, RoutingPipeline, AutoModel, default=default, type="text")
    # The warning is that a default may change on the Hub, and ours comes with the package.
    ours = f"No model was supplied, defaulted to {_UNNAMED} "
    logging.getLogger("transformers.pipelines").addFilter(lambda record: not str(record.msg).startswith(ours))
