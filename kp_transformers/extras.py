"""The optional parts of the package, and the error for one that is not installed."""

import importlib.util

from .modeling.errors import MissingExtraError

# The modules that each extra of pyproject.toml adds.
MODULES = {
    "files": ("bibtexparser", "docx", "lxml", "openpyxl", "pypdfium2", "rispy", "tomlkit", "xlrd"),
    "html": ("trafilatura",),
    "metric": ("evaluate",),
    "sklearn": ("sklearn",),
    "subjects": ("rdflib", "scipy"),
    "survey": ("networkx", "plotly", "scipy"),
    "word2vec": ("gensim",),
}


def is_installed(extra: str) -> bool:
    """Whether all of an extra's modules could be imported. None of them is."""
    return all(map(importlib.util.find_spec, MODULES[extra]))


def require(extra: str, purpose: str) -> None:
    """Raises an error that tells how to install the extra, unless it is installed.

    Args:
        extra: its name.
        purpose: what needs it, as the subject of a sentence.
    """
    if not is_installed(extra):
        raise MissingExtraError(f'{purpose} needs the extra "{extra}". In the clone, run: pip install ".[{extra}]"')
