"""Keyphrases as files hold them."""

import ast
from collections.abc import Iterable
from typing import Any

import regex

_ASIDE = regex.compile(r"\s+\([^()]*\)")
_ESCAPE = r"""\\(?:[\\'"nrt]|x\p{AHex}{2}|u\p{AHex}{4})"""
_QUOTED = rf"""'(?:[^'\\\n]|{_ESCAPE})*'|"(?:[^"\\\n]|{_ESCAPE})*\""""
_WRITTEN_LIST = regex.compile(rf"\[\s*(?:(?:{_QUOTED}),?\s*)*\]")


def tidy_label(label: str) -> str:
    """The label without an aside or closing punctuation: "query expansion (QE)." becomes "query expansion"."""
    return " ".join(_ASIDE.sub("", label).split()).rstrip(".,;:").strip("\"'“”")


def split_labels(cell: Any, separator: str = ";") -> list[str]:
    """The phrases in a list, in a `;`-joined string, or in a list that a table holds as text."""
    if isinstance(cell, str):
        cell = _written_list(cell) or cell.split(separator)
    labels = cell if isinstance(cell, Iterable) and not isinstance(cell, dict) else [cell]
    # A list may also be this package's own output, whose items are dicts. NaN is an empty cell.
    texts = (label.get("keyphrase") if isinstance(label, dict) else label for label in labels if label == label)
    return [tidy for text in texts if text is not None and (tidy := " ".join(str(text).split()))]


def _written_list(cell: str) -> list[str] | None:
    """JSON and pandas write lists as `["a", "b"]` and `['a', 'b']`; NumPy leaves out the commas."""
    if not _WRITTEN_LIST.fullmatch(cell.strip()):
        return None
    return [ast.literal_eval(item) for item in regex.findall(_QUOTED, cell)] or [""]
