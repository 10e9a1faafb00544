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
_TRAINING = ("batch_size", "decay_share", "use_muon")
_NO_REFINEMENTS = {"min_word_documents": 0, "num_rivals": 0, "binary_loss_share": 0.0, "word_loss_weight": 0.0}


def recipe_of(variant: str, steps: int | None) -> tuple[str, Recipe]:
    """The papers' own recipes, or for a number of `steps` the shipped ones' sizes with the papers' switches."""
    if variant in _RNN_PAPERS:
        name, switches = _RNN_PAPERS[variant], {}
        if steps:
            name, switches = "corr-rnn", get_recipe(name).config | {"use_features": False}
        # Without coverage or review to carry over, a search phrase by phrase would only repeat the first one.
        search = "sequential" if variant in _WITH_MEMORY else "single"
        switches |= {"search": search, "num_beams": 25 if steps else 200, "known_absent_only": False}
    else:
        name = "self-attn" if steps else "self-attn-paper"
        spans = "spans" in variant
        switches = {"use_spans": spans, "use_features": spans, "search": "sequential", "num_beams": 4}
        switches |= {"encoder": get_recipe("self-attn").encoder if "encoder" in variant else None, "encoder_layers": 1}
        if steps:
            switches |= _on_equal_terms()
        if not spans:
            switches |= {"num_convolution_layers": 0, "num_encoder_layers": 2, "num_phrase_vectors": 10_000}
            switches |= {"ordered_phrases": True}
    length = {"max_steps": steps, "eval_every": steps} if steps else {}
    unaided = {"diversity": 0.0, "diversity_ramp": 0, "min_evidence": 0.0, "term_prior": 0.0}
    return name, get_recipe(name).override(**switches, **length, **unaided)


def _on_equal_terms() -> dict[str, Any]:
    """The Transformers are trained as the RNNs are, and without what only the shipped self-attn has."""
    rnn = get_recipe("corr-rnn")
    regularisation = {"word_dropout": rnn.config["word_dropout"], "weight_decay": 0.01}
    return {name: getattr(rnn, name) for name in _TRAINING} | regularisation | _NO_REFINEMENTS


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
