"""The models that the experiments train, and the ways in which they are run."""

from typing import Any, NamedTuple

from kp_transformers.loading import SHIPPED
from kp_transformers.training.recipes import Recipe, get_recipe

_RNN_PAPERS = {
    "RNN": "rnn-paper",
    "CopyRNN": "copy-rnn-paper",
    "CovRNN": "cov-rnn-paper",
    "CorrRNN_C": "corr-rnn-c-paper",
    "CorrRNN_R": "corr-rnn-r-paper",
    "CorrRNN": "corr-rnn-paper",
}
_TRANSFORMERS = ("SelfAttnKP", "SelfAttnKP+spans", "SelfAttnKP+spans+encoder")
VARIANTS = (*_RNN_PAPERS, *_TRANSFORMERS)
_WITH_MEMORY = ("CorrRNN_C", "CorrRNN_R", "CorrRNN")
_MINILM = "sentence-transformers/all-MiniLM-L6-v2"

# A run of few steps needs smaller models, pretrained word vectors and a faster rate than the papers' own.
_SHORT_RUN = {
    "analyzer": "english-1",
    "vocab_size": 24_000,
    "embedding_size": 128,
    "word_vectors": _MINILM,
    "batch_size": 16,
    "learning_rate": 1.5e-3,
    "adam_beta2": 0.99,
    "warmup_steps": 100,
    "decay_share": 0.4,
    "dropout": 0.0,
    "word_dropout": 0.05,
    "max_phrases": 30,
    "phrase_order": "shuffled",
    "hide_title": 0.2,
    "lower_case": 0.15,
}
_SMALL_RNN = {
    "hidden_size": 160,
    "encoder_size": 96,
    "attention_size": 64,
    "output_vocab_size": 5000,
    "max_grad_norm": 5.0,
    "num_beams": 25,
}
_SMALL_TRANSFORMER = {"hidden_size": 128, "intermediate_size": 256, "num_decoder_layers": 1, "weight_decay": 0.01}
_SMALL_WITH_SPANS = {
    "num_convolution_layers": 2,
    "num_encoder_layers": 1,
    "num_phrase_vectors": 8000,
    "ordered_phrases": False,
}


def recipe_of(variant: str, steps: int | None) -> tuple[str, Recipe]:
    """A variant's paper recipe and its name. For a number of `steps` it is made smaller.

    Nothing comes from the shipped recipes, so changing those changes no experiment.
    """
    settings: dict[str, Any] = {"diversity": 0.0, "diversity_ramp": 0}
    if variant in _RNN_PAPERS:
        name = _RNN_PAPERS[variant]
        # Without coverage or review to carry over, a search phrase by phrase would only repeat the first one.
        settings |= {"search": "sequential" if variant in _WITH_MEMORY else "single", "num_beams": 200}
        smaller = _SMALL_RNN
    else:
        name = "self-attn-paper"
        has_spans = "spans" in variant
        settings |= {"use_spans": has_spans, "use_features": has_spans, "search": "sequential", "num_beams": 4}
        settings["encoder"] = _MINILM if "encoder" in variant else None
        smaller = _SMALL_TRANSFORMER | _SMALL_WITH_SPANS if has_spans else _SMALL_TRANSFORMER
    if steps:
        settings |= _SHORT_RUN | smaller | {"max_steps": steps, "eval_every": steps}
    return name, get_recipe(name).override(**settings)


class System(NamedTuple):
    """A row of the tables."""

    model: str  # a variant, a shipped checkpoint or a peer
    arguments: dict[str, Any] = {}  # of the pipeline
    drop_substrings: bool = False


SYSTEMS = {
    **{variant: System(variant) for variant in VARIANTS},
    "CopyRNN_F": System("CopyRNN", drop_substrings=True),
    "CorrRNN, single search": System("CorrRNN", {"search": "single"}),
    "SelfAttnKP+similarity": System("SelfAttnKP", {"diversity": 0.4}),
    "SelfAttnKP+spans+similarity": System("SelfAttnKP+spans", {"diversity": 0.4}),
    **{f"shipped {name}": System(name) for name in SHIPPED},
}
