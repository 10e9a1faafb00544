"""Which columns of a table hold what, and the document in a row."""

import unicodedata
from collections.abc import Mapping, Sequence
from typing import Any

import regex

from ..modeling.columns import normalize, usual_columns
from ..modeling.documents import first_text, is_missing
from .labels import split_labels

Columns = Mapping[str, str]  # from a role, such as "title", to the column that the user names for it
Chosen = Mapping[str, Sequence[str]]  # from a role to its columns, the best first
DETAILS = ("year", "journal", "doi", "language")  # of a document; each is None where it is unknown
_YEAR = regex.compile(
    r"(?<!\d)(?:1[5-9]|20|^1[,. ][5-9](?=\d\d$)|^2[,. ]0(?=\d\d$))\d\d(?=\D|$|[01]\d[0-3]\d\b)"
)  # a spreadsheet writes 2,019
_URI = regex.compile(r"<([^<>\s]+)>")  # as Annif writes subjects
_DOI = regex.compile(r"\b10\.\d{4,9}/\S+")


def find_column(name: str, header: Sequence[str]) -> str | None:
    return name if name in header else next((one for one in header if normalize(one) == normalize(name)), None)


def choose_columns(header: Sequence[str], named: Columns) -> Chosen:
    """The header's columns for each role that it can fill. A name in `named` takes the place of the usual ones."""
    own = {role: find_column(name, header) for role, name in named.items()}
    chosen = {}
    for role, usual in usual_columns(tuple(header)).items():
        free = [name for name in usual if name not in own.values() or role in DETAILS]
        if role in ("id", "keyphrases"):
            free = free[:1]
        if free == ["extractive_keyphrases"]:  # the midas datasets keep absent phrases apart
            free.append("abstractive_keyphrases")
        if found := [name for name in ([own[role]] if role in own else free) if name is not None]:
            chosen[role] = found
    return chosen


def missing_columns(header: Sequence[str], named: Columns, labelled: bool = False) -> str:
    """What keeps this header from giving documents, as a sentence, or "" if nothing does."""
    chosen = choose_columns(header, named)
    if absent := [name for role, name in named.items() if role not in chosen]:
        return f"there is no column {absent[0]!r}; the columns are {_listed(header)}."
    if not {"title", "abstract"} & set(chosen):
        role, usual = "abstract", "title, abstract or text"
    elif labelled and "keyphrases" not in chosen:
        role, usual = "keyphrases", "keyphrases or keywords"
    else:
        return ""
    return f"no column is called {usual}; the columns are {_listed(header)}. Name one with `columns[{role!r}]`."


def read_document(values: Mapping[str, Any], columns: Chosen, separator: str) -> dict[str, Any]:
    """A row as `id`, `title`, `abstract`, `keyphrases`, `given`, `subjects` and details. Without an id, it is None."""

    def cells(role: str) -> dict[str, Any]:
        return {name: cell for name in columns.get(role, ()) if not is_missing(cell := values.get(name)) and cell != ""}

    def text(role: str) -> str:
        return first_text({name: _as_text(cell) for name, cell in cells(role).items()})

    def labels(role: str) -> list[str]:
        return [label for cell in cells(role).values() for label in split_labels(cell, separator)]

    def detail(role: str) -> str | None:
        texts = (cell.strip() for cell in map(_as_text, cells(role).values()) if isinstance(cell, str))
        return next(filter(None, texts), None)

    year = _YEAR.search(unicodedata.normalize("NFKC", "|".join(map(str, cells("year").values()))))
    doi = _DOI.search(" ".join(map(str, cells("doi").values())))
    return {
        "id": next(iter(cells("id").values()), None),
        "title": text("title"),
        "abstract": text("abstract"),
        "keyphrases": labels("keyphrases"),
        "given": labels("given"),
        "year": int(regex.sub(r"\D", "", year[0])) if year else None,
        "journal": detail("journal"),
        "doi": doi[0] if doi else None,
        "language": detail("language"),
        "subjects": [one for cell in labels("subjects") for one in _URI.findall(cell) or [cell]] or None,
    }


def _as_text(cell: Any) -> Any:
    """Tokens, numbers and dates become text."""
    if isinstance(cell, list) and all(isinstance(token, str) for token in cell):
        return " ".join(cell)
    return cell if isinstance(cell, dict | list | bytes | bool) else str(cell)


def _listed(header: Sequence[str]) -> str:
    return ", ".join(f"{name!r:.60}" for name in header[:25]) + (", ..." if len(header) > 25 else "")
