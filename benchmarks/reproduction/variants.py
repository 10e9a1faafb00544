"""The models that the experiments train."""

from typing import Any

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

# On a CPU the models must be smaller. With less data, they also need pretrained word vectors and a faster rate.
_SMALL = {
    "analyzer": "english-1",
    "vocab_size": 24_000,
    "embedding_size": 128,
    "word_vectors": _MINILM,
    "learning_rate": 2e-3,
    "adam_beta2": 0.99,
    "warmup_steps": 100,
    "decay_share": 0.33,
    "eval_every": 1000,
    "dropout": 0.0,
    "word_dropout": 0.05,
    "lower_case": 0.15,
    "sort_by": "tokens",
}
_SMALL_RNN = {
    "hidden_size": 160,
    "encoder_size": 96,
    "attention_size": 64,
    "output_vocab_size": 5000,
    "max_grad_norm": 5.0,
    "num_beams": 25,
}
_SMALL_TRANSFORMER = {
    "hidden_size": 128,
    "intermediate_size": 256,
    "num_decoder_layers": 1,
    "weight_decay": 0.01,
    "learning_rate": 7e-4,  # at the RNNs' rate, the encoder soon gives every word of every text the same state
    "warmup_steps": 300,
}
_SMALL_WITH_SPANS = {
    "num_convolution_layers": 2,
    "num_encoder_layers": 1,
    "num_phrase_vectors": 8000,
    "ordered_phrases": False,
}


def recipe_of(variant: str, epochs: float | None) -> tuple[str, Recipe]:
    """A variant's paper recipe and its name. For a number of `epochs` it is made smaller.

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
    if epochs:
        settings |= _SMALL | smaller | {"epochs": epochs}
    return name, get_recipe(name).override(**settings)
