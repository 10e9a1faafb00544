"""Keyphrases as files hold them."""

import ast
import json
from collections.abc import Iterable
from typing import Any

import regex

_FORMULA_START = regex.compile(r"\s*[=+\-@＝＋－＠]|[\t\r]")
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


def edited(cell: Any, change: Any, separator: str) -> Any:
    """A cell with a list of phrases added in its own form, which is text or a list. Any other change replaces it."""
    if not isinstance(change, list):
        return change
    if not isinstance(cell, str):
        return [*(cell if isinstance(cell, list) else split_labels(cell)), *change]
    if not split_labels(cell, separator):
        return f"{separator} ".join(change)
    if listed := _written_list(cell):
        return json.dumps(listed + change, ensure_ascii=False) if '["' in cell else repr(listed + change)
    return f"{separator} ".join([cell.rstrip().removesuffix(separator), *change])


def edited_text(cell: str, change: Any, separator: str) -> str:
    """The same for a spreadsheet's text, of which only what we start can be a formula of ours."""
    text = "true" if change is True else edited(cell, change, separator)
    return text if isinstance(change, list) and split_labels(cell, separator) else as_text_cell(text)


def as_text_cell(value: Any) -> str:
    """A spreadsheet runs a cell that starts like a formula, unless an apostrophe stands before it."""
    text = str(value)
    return f"'{text}" if _FORMULA_START.match(text) and not regex.fullmatch(r"-\d+(\.\d+)?", text) else text
