"""Keyphrase generation for Hugging Face. Importing the package registers its models and its pipeline."""

import importlib
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .data.documents import load_documents as load_documents
    from .evaluation.metric import KeyphraseMetric as KeyphraseMetric
    from .explanation.page import explain as explain
    from .loading import checkpoint as checkpoint
    from .modeling.configuration_corr_rnn import CorrRNNConfig as CorrRNNConfig
    from .modeling.configuration_self_attn import SelfAttnKPConfig as SelfAttnKPConfig
    from .modeling.modeling_corr_rnn import CorrRNNForKeyphraseGeneration as CorrRNNForKeyphraseGeneration
    from .modeling.modeling_self_attn import SelfAttnKPForGeneration as SelfAttnKPForGeneration
    from .modeling.pipeline import KeyphraseGenerationPipeline as KeyphraseGenerationPipeline
    from .training.collator import KeyphraseCollator as KeyphraseCollator
    from .training.run import train as train

__version__ = "0.1.0"

# Imported on first use: `datasets` and `evaluate` take seconds, and tagging needs neither.
_EXPORTS = {
    "CorrRNNConfig": ".modeling.configuration_corr_rnn",
    "CorrRNNForKeyphraseGeneration": ".modeling.modeling_corr_rnn",
    "KeyphraseCollator": ".training.collator",
    "KeyphraseGenerationPipeline": ".modeling.pipeline",
    "KeyphraseMetric": ".evaluation.metric",
    "SelfAttnKPConfig": ".modeling.configuration_self_attn",
    "SelfAttnKPForGeneration": ".modeling.modeling_self_attn",
    "checkpoint": ".loading",
    "explain": ".explanation.page",
    "load_documents": ".data.documents",
    "train": ".training.run",
}
__all__ = list(_EXPORTS)


def __getattr__(name: str) -> Any:
    if name not in _EXPORTS:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(_EXPORTS[name], __name__), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]


def _is_command_line() -> bool:
    """The command line registers for itself once it has read its arguments, so that --help answers at once."""
    if sys.argv[:1] == ["-m"]:
        return sys.orig_argv[-len(sys.argv)] == __name__
    return bool(sys.argv) and Path(sys.argv[0]).stem == "kp-transformers"


if not _is_command_line():
    from .loading import register

    register()
