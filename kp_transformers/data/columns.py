"""Which column of a table holds what."""

from collections.abc import Mapping, Sequence
from typing import Any

import regex

from .labels import split_labels

# In order of preference, without case, spaces or punctuation.
_USUAL_NAMES = {
    "id": ("ut", "utuniquewosid", "id", "eid", "docid", "documentid", "paperid", "name", "doi"),
    "title": ("title", "articletitle", "documenttitle", "papertitle", "ti"),
    "abstract": ("abstract", "ab", "abstractnote", "text", "body", "content", "document", "fulltext", "summary"),
    "keyphrases": ("keyphrases", "authorkeywords", "keywords", "de", "keyphrase", "keyword"),
    "given": ("given",),
}
Columns = Mapping[str, str]  # from a role, such as "title", to a column's name


def normalize(name: str) -> str:
    return str(regex.sub(r"[\W_]", "", name.casefold())) or name


def choose_columns(header: Sequence[str], named: Columns) -> dict[str, str]:
    """The header's column for each role that it can fill. A name in `named` takes the place of the usual ones."""
    if unknown := set(named) - set(_USUAL_NAMES):
        raise ValueError(f"columns: {', '.join(unknown)} is no role. The roles are: {', '.join(_USUAL_NAMES)}.")
    by_name = {normalize(name): name for name in reversed(header)}
    if "ti" in by_name or "ab" in by_name:
        by_name.pop("id", None)  # in Web of Science's export, ID holds Keywords Plus
    chosen = {}
    for role, usual in _USUAL_NAMES.items():
        if named.get(role) in header:
            chosen[role] = named[role]
            continue
        wanted = (
            [normalize(named[role])]
            if role in named
            else [name for name in usual if by_name.get(name) not in named.values()]
        )
        if found := [by_name[name] for name in wanted if name in by_name]:
            chosen[role] = found[0]
    return chosen


def missing_columns(header: Sequence[str], named: Columns, labelled: bool = False) -> str:
    """What keeps this header from giving documents, as a sentence, or "" if nothing does."""
    chosen = choose_columns(header, named)
    shown = ", ".join(map(repr, header[:25])) + (", ..." if len(header) > 25 else "")
    if absent := [name for role, name in named.items() if role not in chosen]:
        return f"there is no column {absent[0]!r}; the columns are {shown}."
    if not {"title", "abstract"} & set(chosen):
        return f"no column is called title, abstract or text; the columns are {shown}. Name one with --abstract-column."
    if labelled and "keyphrases" not in chosen:
        return (
            f"no column is called keyphrases or keywords; the columns are {shown}. Name one with --keyphrases-column."
        )
    return ""


def read_document(values: Mapping[str, Any], columns: Columns, separator: str) -> dict[str, Any]:
    """A row as `id`, `title`, `abstract`, `keyphrases` and `given`. The id is None where the row has none."""
    cells = {role: values.get(columns[role]) if role in columns else None for role in _USUAL_NAMES}
    return {
        "id": None if cells["id"] == "" else cells["id"],
        "title": _text(cells["title"], columns.get("title")),
        "abstract": _text(cells["abstract"], columns.get("abstract")),
        "keyphrases": split_labels(cells["keyphrases"], separator),
        "given": split_labels(cells["given"], separator),
    }


def _text(cell: Any, column: str | None) -> str:
    if isinstance(cell, list) and all(isinstance(token, str) for token in cell):
        cell = " ".join(cell)
    if isinstance(cell, dict | list | bytes | bool):
        raise ValueError(f"{column!r} holds a {type(cell).__name__}, not text.")
    return "" if cell is None or cell != cell else str(cell)  # noqa: PLR0124 (NaN is an empty cell)
