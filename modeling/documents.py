"""The forms in which users give a document."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from .constraints import as_phrases

LONGEST_DOCUMENT = 5_000_000  # characters; War and Peace has about 3,200,000


class Document(NamedTuple):
    title: str
    body: str
    given: tuple[str, ...] = ()


def as_document(value: Any) -> Document:
    """From a string, or a mapping with `text`, or with `title` and `abstract`, and perhaps `given`."""
    if isinstance(value, str):
        value = {"text": value}
    if not isinstance(value, Mapping):
        raise TypeError(f"inputs: a document is a string or a dict, not {type(value).__name__}.")
    if not {"text", "title", "abstract"} & set(value):
        raise ValueError(f"inputs: a document needs `text`, or `title` and `abstract`; this one has {list(value)}.")
    title, body = _field(value, "title"), _field(value, "abstract") or _field(value, "text")
    if len(title) + len(body) > LONGEST_DOCUMENT:
        raise ValueError(
            f"inputs: a document may have {LONGEST_DOCUMENT:,} characters, and this one has "
            f"{len(title) + len(body):,}. Split it into parts."
        )
    return Document(title, body, as_phrases("given", value.get("given")))


def _field(document: Mapping[str, Any], name: str) -> str:
    value = document.get(name)
    if value is None or (isinstance(value, float) and value != value):  # pandas has NaN for an empty cell
        return ""
    if not isinstance(value, str):
        raise TypeError(f"inputs: `{name}` must be a string, not {type(value).__name__}.")
    return value
