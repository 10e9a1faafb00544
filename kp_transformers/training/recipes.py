"""Named sets of training settings."""

import difflib
import typing
from dataclasses import dataclass, field, fields, replace
from typing import Any, Literal

from huggingface_hub.dataclasses import type_validator

from ..modeling.configuration_corr_rnn import CorrRNNConfig
from ..modeling.configuration_keyphrase import KeyphraseConfig
from ..modeling.configuration_self_attn import SelfAttnKPConfig
from ..modeling.constraints import Request

_MINILM = "sentence-transformers/all-MiniLM-L6-v2"
_POSITIVE = (
    "batch_size",
    "epochs",
    "max_steps",
    "eval_every",
    "save_every",
    "patience",
    "max_phrases",
    "time_limit",
)
_GENERATION = {
    "search": str,
    "num_beams": int,
    "diversity": float,
    "diversity_ramp": int,
    "sequence_length": int,
    "min_evidence": float,
    "term_prior": float,
    "known_absent_only": bool,
}


@dataclass(frozen=True)
class Recipe:
    """Every field is documented in docs/training.md."""

    model_type: str | None = None  # None fine-tunes whichever model it is given
    config: dict[str, Any] = field(default_factory=dict)
    generation: dict[str, Any] = field(default_factory=dict)
    word_vectors: str | None = None
    encoder: str | None = None
    encoder_layers: int = 1

    batch_size: int = 32
    learning_rate: float = 1e-4
    encoder_learning_rate: float = 0.0
    use_muon: bool = False
    adam_beta2: float = 0.999
    weight_decay: float = 0.0
    max_grad_norm: float = 1.0
    warmup_steps: int = 0
    decay_share: float = 0.0
    epochs: float = 100
    max_steps: int | None = None
    time_limit: float | None = None
    eval_every: int = 2000
    save_every: int = 200
    patience: int = 5
    seed: int = 0
    workers: int | None = None

    max_phrases: int = 10
    phrase_order: Literal["file", "shuffled"] = "file"
    hide_title: float = 0.0
    lower_case: float = 0.0

    def override(self, **settings: Any) -> "Recipe":
        """A copy with other values for the recipe's own fields, the model's config or its generation config."""
        grouped = ("model_type", "config", "generation")
        own = {name: hint for name, hint in typing.get_type_hints(Recipe).items() if name not in grouped}
        if settings.get("encoder") and self.model_type != SelfAttnKPConfig.model_type:
            raise ValueError("encoder: only a new self-attn model takes a pretrained encoder.")
        of_config = _config_hints(self.model_type)
        hints = own | of_config | _GENERATION
        for name, value in settings.items():
            if name not in hints:
                close = difflib.get_close_matches(name, hints, n=1)
                advice = f"Did you mean {close[0]}?" if close else f"The settings are: {', '.join(sorted(hints))}."
                raise ValueError(f"This recipe has no setting {name!r}. {advice}")
            _check(name, value, hints[name])
        Request().update(**{name: settings.get(name) for name in ("search", "num_beams", "diversity")})

        def among(names: dict[str, Any]) -> dict[str, Any]:
            return {name: value for name, value in settings.items() if name in names}

        config, generation = self.config | among(of_config), self.generation | among(_GENERATION)
        return replace(self, config=config, generation=generation, **among(own))


def _config_hints(model_type: str | None) -> dict[str, Any]:
    """A saved model's sizes are fixed, so fine-tuning can change only its regularisation."""
    if model_type is None:
        return {"dropout": float, "word_dropout": float}
    config_class = {config.model_type: config for config in (CorrRNNConfig, SelfAttnKPConfig)}[model_type]
    names = {*KeyphraseConfig.__annotations__, *config_class.__annotations__}
    names -= {"format_version", "lexicon_size", "pretrained_encoder", "card"}
    return {setting.name: setting.type for setting in fields(config_class) if setting.name in names}


def _check(name: str, value: Any, hint: Any) -> None:
    takes_float = hint is float or float in typing.get_args(hint)
    type_validator(name, float(value) if takes_float and type(value) is int else value, hint)
    if isinstance(value, int | float) and (value < 0 or (value == 0 and name in _POSITIVE)):
        raise ValueError(f"{name} must be {'positive' if name in _POSITIVE else 'zero or more'}, not {value}.")


_CORR_RNN_PAPER = Recipe(model_type=CorrRNNConfig.model_type, max_grad_norm=0.1)
_SELF_ATTN_PAPER = Recipe(model_type=SelfAttnKPConfig.model_type, learning_rate=5e-4, warmup_steps=1000)
_SHIPPED: dict[str, Any] = {
    "batch_size": 16,
    "adam_beta2": 0.99,
    "warmup_steps": 100,
    "decay_share": 0.4,
    "max_phrases": 30,
    "phrase_order": "shuffled",
    "hide_title": 0.2,
    "lower_case": 0.15,
    "word_vectors": _MINILM,
    "vocab_size": 24_000,
    "embedding_size": 128,
    "use_features": True,
    "dropout": 0.0,
    "word_dropout": 0.05,
    "term_prior": 1.0,
}

RECIPES = {
    "corr-rnn": _CORR_RNN_PAPER.override(
        **_SHIPPED,
        learning_rate=1.5e-3,
        max_grad_norm=5.0,
        epochs=1.5,
        hidden_size=160,
        encoder_size=96,
        attention_size=64,
        output_vocab_size=5000,
        search="single",
        num_beams=25,
        diversity=0.3,
        known_absent_only=True,
        min_evidence=0.5,
    ),
    "corr-rnn-paper": _CORR_RNN_PAPER,
    "corr-rnn-c-paper": _CORR_RNN_PAPER.override(use_review=False),
    "corr-rnn-r-paper": _CORR_RNN_PAPER.override(use_coverage=False),
    "cov-rnn-paper": _CORR_RNN_PAPER.override(use_review=False, restart_coverage=True),
    "copy-rnn-paper": _CORR_RNN_PAPER.override(use_review=False, use_coverage=False),
    "rnn-paper": _CORR_RNN_PAPER.override(use_review=False, use_coverage=False, use_copy=False),
    "self-attn": _SELF_ATTN_PAPER.override(
        **_SHIPPED | {"batch_size": 32, "decay_share": 0.7, "word_dropout": 0.1},
        learning_rate=1.5e-3,
        use_muon=True,
        weight_decay=0.03,
        epochs=2.5,
        eval_every=1000,
        encoder=_MINILM,
        encoder_layers=0,
        hidden_size=128,
        intermediate_size=256,
        num_convolution_layers=2,
        num_encoder_layers=1,
        num_decoder_layers=1,
        num_phrase_vectors=8000,
        min_word_documents=12,
        use_spans=True,
        num_rivals=24,
        binary_loss_share=0.7,
        word_loss_weight=0.3,
        ordered_phrases=False,
        search="single",
        diversity=0.23,
        diversity_ramp=12,
        min_evidence=0.45,
    ),
    "self-attn-paper": _SELF_ATTN_PAPER,
    "fine-tune": Recipe(
        batch_size=16,
        learning_rate=5e-4,
        adam_beta2=0.99,
        warmup_steps=20,
        decay_share=0.6,
        epochs=4,
        eval_every=60,
        save_every=60,
        max_phrases=30,
        phrase_order="shuffled",
        hide_title=0.2,
        config={"dropout": 0.1},
        generation={"term_prior": 0.0},  # the new labels show what a keyphrase is in their field
    ),
}


def get_recipe(name: str) -> Recipe:
    if name not in RECIPES:
        raise ValueError(f"There is no recipe {name!r}. The recipes are: {', '.join(RECIPES)}.")
    return RECIPES[name]
