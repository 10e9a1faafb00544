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
_RNN_TRAINING = {"batch_size": 16, "decay_share": 0.4, "use_muon": False, "word_dropout": 0.05}
_NO_REFINEMENTS = {"num_retrieved": 0, "num_rivals": 0, "binary_loss_share": 0.0, "word_loss_weight": 0.0}
# The experiments train on computer science alone, so they do without what the shipped recipes have for many fields.
_ONE_FIELD = {"analyzer": "english-1", "vocab_size": 24_000, "min_word_documents": 0, "hide_counts": 0.0}
_ONE_FIELD |= {"max_per_field": None, "max_inventory": None, "sort_by": "characters", "calibrate": False}


def recipe_of(variant: str, steps: int | None) -> tuple[str, Recipe]:
    """The papers' own recipes, or for a number of `steps` the shipped ones' sizes with the papers' switches."""
    if variant in _RNN_PAPERS:
        name = _RNN_PAPERS[variant]
        switches = {}
        if steps:
            name, switches = "corr-rnn", get_recipe(name).config | _ONE_FIELD | {"use_features": False}
            switches |= _RNN_TRAINING | {"output_vocab_size": 5000}
        # Without coverage or review to carry over, a search phrase by phrase would only repeat the first one.
        search = "sequential" if variant in _WITH_MEMORY else "single"
        switches |= {"search": search, "num_beams": 25 if steps else 200, "known_absent_only": False}
    else:
        name = "self-attn" if steps else "self-attn-paper"
        spans = "spans" in variant
        switches = {"use_spans": spans, "use_features": spans, "search": "sequential", "num_beams": 4}
        switches |= {"encoder": get_recipe("self-attn").encoder if "encoder" in variant else None, "encoder_layers": 1}
        if steps:
            switches |= _on_equal_terms() | _ONE_FIELD | {"num_phrase_vectors": 8000}
        if not spans:
            switches |= {"num_convolution_layers": 0, "num_encoder_layers": 2, "num_phrase_vectors": 10_000}
            switches |= {"ordered_phrases": True}
    length = {"max_steps": steps, "eval_every": steps} if steps else {}
    unaided = {"diversity": 0.0, "diversity_ramp": 0, "min_evidence": 0.0, "term_prior": 0.0}
    return name, get_recipe(name).override(**switches, **length, **unaided)


def _on_equal_terms() -> dict[str, Any]:
    """The Transformers are trained as the RNNs are, and without what only the shipped self-attn has."""
    return _RNN_TRAINING | {"weight_decay": 0.01} | _NO_REFINEMENTS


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
