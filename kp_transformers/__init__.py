"""Keyphrase generation for Hugging Face. Importing the package registers its models and its pipeline."""

import importlib
from pathlib import Path
from typing import TYPE_CHECKING, Any

from .cli.launch import is_command_line

if TYPE_CHECKING:
    from .corpus.documents import load_documents as load_documents
    from .evaluation.metric import KeyphraseMetric as KeyphraseMetric
    from .explanation.page import explain as explain
    from .integrations.sklearn import KeyphraseVectorizer as KeyphraseVectorizer
    from .loading import checkpoint as checkpoint
    from .modeling.corr_rnn.configuration import CorrRNNConfig as CorrRNNConfig
    from .modeling.corr_rnn.modeling import CorrRNNForKeyphraseGeneration as CorrRNNForKeyphraseGeneration
    from .modeling.errors import UsageError as UsageError
    from .modeling.pipeline import KeyphraseGenerationPipeline as KeyphraseGenerationPipeline
    from .modeling.self_attn.configuration import SelfAttnKPConfig as SelfAttnKPConfig
    from .modeling.self_attn.modeling import SelfAttnKPForGeneration as SelfAttnKPForGeneration
    from .subjects.vocabulary import load_vocabulary as load_vocabulary
    from .surveying.run import survey as survey
    from .training.collator import KeyphraseCollator as KeyphraseCollator
    from .training.run import train as train

__version__ = "0.1.0"

if (Path(__file__).parent / "modeling").is_file():  # a clone without symbolic links has a file in the link's place
    __path__.append(str(Path(__file__).parents[1]))

from .extras import is_installed, require  # noqa: E402 (it imports from the path above)

# Imported on first use: `datasets` and `evaluate` take seconds, and tagging needs neither.
_EXPORTS = {
    "CorrRNNConfig": ".modeling.corr_rnn.configuration",
    "CorrRNNForKeyphraseGeneration": ".modeling.corr_rnn.modeling",
    "KeyphraseCollator": ".training.collator",
    "KeyphraseGenerationPipeline": ".modeling.pipeline",
    "KeyphraseMetric": ".evaluation.metric",
    "KeyphraseVectorizer": ".integrations.sklearn",
    "SelfAttnKPConfig": ".modeling.self_attn.configuration",
    "SelfAttnKPForGeneration": ".modeling.self_attn.modeling",
    "UsageError": ".modeling.errors",
    "checkpoint": ".loading",
    "explain": ".explanation.page",
    "load_documents": ".corpus.documents",
    "load_vocabulary": ".subjects.vocabulary",
    "survey": ".surveying.run",
    "train": ".training.run",
}
_EXTRAS = {
    "KeyphraseMetric": "metric",
    "KeyphraseVectorizer": "sklearn",
    "load_vocabulary": "subjects",
    "survey": "survey",
}
__all__ = [name for name in _EXPORTS if name not in _EXTRAS or is_installed(_EXTRAS[name])]


def __getattr__(name: str) -> Any:
    if name not in _EXPORTS:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    if name in _EXTRAS:
        require(_EXTRAS[name], f"kp_transformers.{name}")
    return getattr(importlib.import_module(_EXPORTS[name], __name__), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]


# The command line registers once it has read its arguments, so that --help answers at once.
if not is_command_line():
    from .routing import register_pipeline

    register_pipeline()
