"""Keyphrases as files hold them."""

import ast
import functools
import json
from collections.abc import Iterable
from typing import Any

import regex

_FORMULA_START = regex.compile(r"\s*[=+\-@＝＋－＠]|[\t\r]")
_ASIDE = regex.compile(r"\s+\([^()]*\)")
_ESCAPE = r"""\\(?:[\\'"nrt]|x\p{AHex}{2}|u\p{AHex}{4})"""
_QUOTED = rf"""'(?:[^'\\\n]|{_ESCAPE})*'|"(?:[^"\\\n]|{_ESCAPE})*\""""
_NOTHING = regex.compile(r"\s*(?:NA|#?N/A|n/a|NaN|nan|NULL|null|None|<NA>)\s*")
_LOCANT = r"(?:\d+[a-zRS]?|\p{L})['′]*"
# The comma of "2,3-butanediol", "N,N-dimethyl" or "10,000 steps".
INNER_COMMA = rf"(?<=\b{_LOCANT}),(?={_LOCANT}(?:,{_LOCANT})*[-‐)])|(?<=\b\d{{1,3}}),(?=\d{{3}}\b)"
IN_BRACKETS = r'\([^()"]*\)'  # as in "t(9;22) translocation"
_IN_QUOTES = r'"(?:[^"]|"")*+"'
_WRITTEN_LIST = regex.compile(rf"\[\s*(?:(?:{_QUOTED}),?\s*)*\]")


def tidy_label(label: str) -> str:
    """The label without an aside or closing punctuation: "query expansion (QE)." becomes "query expansion"."""
    return " ".join(_ASIDE.sub("", label).split()).rstrip(".,;:").strip("\"'“”")


def is_nothing(cell: Any) -> bool:
    """Whether this is how R, pandas, Excel or a database writes an empty cell."""
    return isinstance(cell, str) and bool(_NOTHING.fullmatch(cell))


def split_labels(cell: Any, separator: str = ";") -> list[str]:
    """The phrases in a list, in a `;`-joined string, or in a list that a table holds as text."""
    if isinstance(cell, str):
        cell = [] if is_nothing(cell) else _written_list(cell) or _items(cell, separator)
    labels = cell if isinstance(cell, Iterable) and not isinstance(cell, dict) else [cell]
    # A list may also be this package's own output, whose items are dicts. NaN is an empty cell.
    texts = (label.get("keyphrase") if isinstance(label, dict) else label for label in labels if label == label)
    return [tidy for text in texts if text is not None and (tidy := " ".join(str(text).split()))]


def join_labels(labels: Iterable[str], separator: str = ";") -> str:
    """The text that `split_labels` divides into these phrases. One that would come apart is put in quotation marks."""
    items = ['"' + one.replace('"', '""') + '"' if _needs_quotes(one, separator) else one for one in labels]
    text = f"{separator} ".join(items)
    return text + separator if regex.fullmatch(_IN_QUOTES, text) and separator in text else text


def semicolon_or_comma(cell: str) -> str:
    """What divides a list in a format that allows both."""
    return ";" if len(_divider(";").split(cell)) > 1 else ","


def _items(cell: str, separator: str) -> list[str]:
    return [_unquoted(item.strip(), separator) for item in _divider(separator).split(cell)]


def _unquoted(item: str, separator: str) -> str:
    """Quotation marks that a phrase does not need are the authors' own."""
    inner = item[1:-1].replace('""', '"')
    return (
        inner
        if item.startswith('"') and regex.fullmatch(_IN_QUOTES, item) and _needs_quotes(inner, separator)
        else item
    )


def _needs_quotes(label: str, separator: str) -> bool:
    if label.count('"') % 2 or not _is_balanced(label):
        return True
    if '"' in label:
        return separator in label or _unquoted(label, separator) != label
    return len(_divider(separator).split(label)) > 1


def _is_balanced(label: str) -> bool:
    return bool(regex.fullmatch(r"((?:[^()]++|\((?1)\))*+)", label))


@functools.cache
def _divider(separator: str) -> regex.Pattern[str]:
    """A whole cell in quotation marks is a list that a spreadsheet has quoted, and no single phrase."""
    mark = regex.escape(separator)
    quoted = rf"^\s*{_IN_QUOTES}(?=\s*{mark})|(?<={mark})\s*{_IN_QUOTES}(?=\s*(?:{mark}|$))"
    return regex.compile(rf"(?:{quoted}|{IN_BRACKETS}|{INNER_COMMA})(*SKIP)(*FAIL)|{mark}")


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
        return join_labels(change, separator)
    if listed := _written_list(cell):
        return json.dumps(listed + change, ensure_ascii=False) if '["' in cell else repr(listed + change)
    return f"{cell.rstrip().removesuffix(separator)}{separator} {join_labels(change, separator)}"


def edited_text(cell: str, change: Any, separator: str) -> str:
    """The same for a spreadsheet's text, of which only what we start can be a formula of ours."""
    text = "true" if change is True else edited(cell, change, separator)
    return text if isinstance(change, list) and split_labels(cell, separator) else as_text_cell(text)


def as_text_cell(value: Any) -> str:
    """A spreadsheet runs a cell that starts like a formula, unless an apostrophe stands before it."""
    text = str(value)
    return f"'{text}" if _FORMULA_START.match(text) and not regex.fullmatch(r"-\d+(\.\d+)?", text) else text
