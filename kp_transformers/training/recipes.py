"""Named sets of training settings."""

import difflib
import typing
from collections.abc import Container
from dataclasses import dataclass, field, fields, replace
from typing import Any, Literal

from ..modeling.base.configuration import KeyphraseConfig
from ..modeling.corr_rnn.configuration import CorrRNNConfig
from ..modeling.errors import UsageError
from ..modeling.self_attn.configuration import SelfAttnKPConfig
from ..modeling.settings import STORED_SETTINGS, check_settings, check_value, setting_type

_MINILM = "sentence-transformers/all-MiniLM-L6-v2"
_MULTILINGUAL_MINILM = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
_POSITIVE = (
    "batch_size",
    "epochs",
    "max_steps",
    "eval_every",
    "save_every",
    "patience",
    "max_phrases",
    "time_limit",
    "max_inventory",
    "max_per_field",
    "max_pieces",
)


@dataclass(frozen=True)
class Recipe:
    """Every field is documented in docs/training.md."""

    model_type: str | None = None  # None fine-tunes whichever model it is given
    config: dict[str, Any] = field(default_factory=dict)
    generation: dict[str, Any] = field(default_factory=dict)
    word_vectors: str | None = None
    encoder: str | None = None
    encoder_layers: int = 1
    max_pieces: int = 100_000
    warm_start: str | None = None
    grammar: str | None = None
    max_inventory: int | None = None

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
    calibrate: bool = False

    max_phrases: int = 10
    phrase_order: Literal["file", "shuffled"] = "file"
    hide_title: float = 0.0
    lower_case: float = 0.0
    hide_counts: float = 0.0
    hide_language: float = 0.0
    hide_tag_counts: float = 0.0
    excuse_whole_terms: bool = False
    credit_related_forms: bool = False
    max_per_field: int | None = None
    sort_by: Literal["characters", "tokens"] = "characters"

    def override(self, **settings: Any) -> "Recipe":
        """A copy with other values for the recipe's own fields, the model's config or its generation config."""
        grouped = ("model_type", "config", "generation")
        own = {name: hint for name, hint in typing.get_type_hints(Recipe).items() if name not in grouped}
        if settings.get("encoder") and self.model_type != SelfAttnKPConfig.model_type:
            raise UsageError("encoder: only a new self-attn model takes a pretrained encoder.")
        of_config = _config_hints(self.model_type)
        hints = own | of_config | {name: setting_type(name) for name in STORED_SETTINGS}
        for name, value in settings.items():
            if name not in hints:
                close = difflib.get_close_matches(name, hints, n=1)
                advice = f"Did you mean {close[0]}?" if close else f"The settings are: {', '.join(sorted(hints))}."
                raise UsageError(f"This recipe has no setting {name!r}. {advice}")
            check_value(name, value, hints[name], low=0)
            if value == 0 and name in _POSITIVE:
                raise UsageError(f"`{name}` must be positive, not 0.")

        def among(names: Container[str]) -> dict[str, Any]:
            return {name: value for name, value in settings.items() if name in names}

        config = self.config | among(of_config)
        generation = self.generation | check_settings(among(STORED_SETTINGS))
        return replace(self, config=config, generation=generation, **among(own))


def _config_hints(model_type: str | None) -> dict[str, Any]:
    """A saved model's sizes are fixed, so fine-tuning can change only its regularisation."""
    if model_type is None:
        return {"dropout": float, "word_dropout": float}
    config_class = {config.model_type: config for config in (CorrRNNConfig, SelfAttnKPConfig)}[model_type]
    names = {*KeyphraseConfig.__annotations__, *config_class.__annotations__}
    names -= {
        "format_version",
        "lexicon_size",
        "pretrained_encoder",
        "num_pieces",
        "grammar_rows",
        "grammar_languages",
        "calibration",
        "card",
    }
    return {setting.name: setting.type for setting in fields(config_class) if setting.name in names}


_CORR_RNN_PAPER = Recipe(model_type=CorrRNNConfig.model_type, max_grad_norm=0.1)
_SELF_ATTN_PAPER = Recipe(model_type=SelfAttnKPConfig.model_type, learning_rate=5e-4, warmup_steps=1000)
_SHIPPED: dict[str, Any] = {
    "batch_size": 24,
    "adam_beta2": 0.99,
    "warmup_steps": 100,
    "decay_share": 0.6,
    "max_phrases": 30,
    "phrase_order": "shuffled",
    "hide_title": 0.2,
    "lower_case": 0.15,
    "hide_counts": 0.1,
    "max_per_field": 8000,
    "sort_by": "tokens",
    "max_inventory": 200_000,
    "credit_related_forms": True,
    "word_vectors": _MINILM,
    "grammar": "self-attn",
    "vocab_size": 36_000,
    "min_word_documents": 12,
    "embedding_size": 128,
    "use_features": True,
    "dropout": 0.0,
    "word_dropout": 0.05,
    "calibrate": True,
}
_SELF_ATTN = _SELF_ATTN_PAPER.override(
    **_SHIPPED | {"batch_size": 32, "decay_share": 0.7, "word_dropout": 0.1, "max_per_field": 30_000},
    learning_rate=7e-4,
    use_muon=True,
    weight_decay=0.03,
    epochs=0.36,  # from a released checkpoint; with more it learns the tags of its own sites by heart
    eval_every=3000,
    encoder=_MINILM,
    encoder_layers=0,
    hidden_size=128,
    intermediate_size=256,
    num_convolution_layers=2,
    attend_to_content=True,
    num_encoder_layers=1,
    num_decoder_layers=1,
    num_phrase_vectors=12_000,
    num_retrieved=512,
    distinct_unknown_words=True,
    use_spans=True,
    num_rivals=24,
    binary_loss_share=0.7,
    word_loss_weight=0.3,
    ordered_phrases=False,
    hide_tag_counts=0.5,
    excuse_whole_terms=True,
    search="single",
    diversity=0.484,
    diversity_ramp=24,
)

RECIPES = {
    "corr-rnn": _CORR_RNN_PAPER.override(
        **_SHIPPED,
        learning_rate=7e-4,
        max_grad_norm=5.0,
        epochs=0.17,
        hidden_size=160,
        encoder_size=96,
        attention_size=64,
        output_vocab_size=8000,
        search="single",
        num_beams=25,
        diversity=0.5,
        diversity_ramp=24,
        known_absent_only=True,
    ),
    "corr-rnn-paper": _CORR_RNN_PAPER,
    "corr-rnn-c-paper": _CORR_RNN_PAPER.override(use_review=False),
    "corr-rnn-r-paper": _CORR_RNN_PAPER.override(use_coverage=False),
    "cov-rnn-paper": _CORR_RNN_PAPER.override(use_review=False, restart_coverage=True),
    "copy-rnn-paper": _CORR_RNN_PAPER.override(use_review=False, use_coverage=False),
    "rnn-paper": _CORR_RNN_PAPER.override(use_review=False, use_coverage=False, use_copy=False),
    "self-attn": _SELF_ATTN,
    "multilingual": _SELF_ATTN.override(
        analyzer="multilingual-2",
        warm_start="self-attn",
        word_vectors=_MULTILINGUAL_MINILM,
        encoder=_MULTILINGUAL_MINILM,
        grammar="multilingual",
        piece_size=64,
        num_retrieved=1024,
        attend_to_content=False,
        vocab_size=40_000,
        min_word_documents=6,
        max_inventory=None,
        max_per_field=3500,
        hide_counts=0.05,
        hide_tag_counts=0,
        excuse_whole_terms=False,
        hide_language=0.25,
        lower_case=0.1,
        batch_size=16,
        learning_rate=5e-4,
        warmup_steps=50,
        epochs=1,
        eval_every=600,
        diversity=0.594,
        diversity_ramp=48,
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
        calibrate=True,
        config={"dropout": 0.1},
    ),
}


def get_recipe(name: str) -> Recipe:
    if name not in RECIPES:
        raise UsageError(f"There is no recipe {name!r}. The recipes are: {', '.join(RECIPES)}.")
    return RECIPES[name]
