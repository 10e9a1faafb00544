"""Subjects in a table, in Annif's TSV, in a plain list, or in rows that a program gives."""

import logging
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import regex

from ..formats.columns import find_column
from ..formats.file import File
from ..formats.labels import split_labels
from ..formats.phrase_lists import read_lines
from ..formats.registry import find_inputs
from ..modeling.errors import UsageError, UsageTypeError
from ..modeling.text.languages import ENGLISH
from .label_language import choose_language, tag_language
from .subject import Listing, Subject

logger = logging.getLogger(__name__)
# The names of each kind of column, the best first.
_IDS = ("id", "uri")
_LABELS = ("label", "preflabel", "preferred label")
# These may be a list's first label too, so they count only where the rest shows that they are a header.
_LOOSE_LABELS = """category subject topic tag term heading keyword descriptor concept theme name labels categories
    subjects topics tags headings keywords""".split()
_SYNONYMS = ("synonyms", "altlabel")
_DESCRIPTIONS = ("description", "definition", "scope note")
_LABEL_IN_LANGUAGE = regex.compile(r"(?i)label[_ ]([a-z]{2}(?:-\w+)?)")
_NOT_DELIMITED = (".xlsx", ".xls", ".parquet", ".jsonl", ".json")
_DELIMITED = (".csv", ".tsv", ".tab")
_HEADER_LINES = 12
_NO_SEPARATOR = "\x00"
_ADVICE = "A table needs a header with `label`, and perhaps `id`, `synonyms` and `description`."


def read_table(file: File, language: str | None) -> Listing:
    """The subjects in a file that is no RDF. `language` is the user's, and chooses among columns such as `label_de`."""
    if file.suffix in _NOT_DELIMITED:
        rows = _rows_under_any_label(file, language)
        header = list(rows[0]) if rows else []
    else:
        header = _header(file)
        if not header:
            return Listing(list(_without_header(file)), language)
        if len(header) == 1:  # in which a comma divides nothing
            rows = [{header[0]: label} for label in _below(header[0], file)]
        else:
            rows = _rows(file, _label_columns(header).popitem()[1])
    columns = _label_columns(header)
    language = choose_language(language, columns.keys(), file.name)
    column = columns.get(language) or columns.get(None, "")
    return Listing([_subject(row, column) for row in rows], language)


def read_rows(items: Iterable[object]) -> Iterator[Subject]:
    """The subjects in a list of labels, of dicts with a table's columns, or of subjects."""
    for item in items:
        if isinstance(item, Subject):
            yield item
        elif isinstance(item, str):
            yield _subject({"label": item}, "label")
        elif isinstance(item, Mapping) and (column := _label_columns(list(map(str, item))).get(None)):
            yield _subject(item, column)
        else:
            raise UsageTypeError(f"A vocabulary's entry is a label or a dict with `label`, not {item!r:.60}.")


def _header(file: File) -> list[str]:
    """Of a delimited file, or nothing. A table may have a title above its header, and a plain list may not."""
    lines = [line for line in file.sample().splitlines() if line.strip(" \t,;")][:_HEADER_LINES]
    for place, line in enumerate(lines):
        cells = [cell.strip('" ') for cell in regex.split(r"[\t,;]", line)]
        cells = list(filter(None, cells))
        if _first_column((*_IDS, *_SYNONYMS, *_DESCRIPTIONS), cells):
            is_header = True
        elif len(cells) == 1:
            is_below_title = file.suffix in _DELIMITED and cells[0].lower() in ("label", "category")
            is_header = _names_a_column(cells[0], file) if place == 0 else is_below_title
        else:
            is_header = place == 0 and bool(_first_column(_LABELS, cells) or any(map(_LABEL_IN_LANGUAGE.match, cells)))
        if is_header and _label_columns(cells):
            return cells
    return []


def _names_a_column(cell: str, file: File) -> bool:
    """Whether the first line of a list is its header, such as "Category", or in a table also "Ticket category"."""
    if _first_column(_LABELS, [cell]) or _LABEL_IN_LANGUAGE.fullmatch(cell):
        return True
    name = regex.split(r"[ _]", cell)[-1] if file.suffix in _DELIMITED else cell
    is_header = bool(_first_column((*_LABELS, *_LOOSE_LABELS), [name]))
    if is_header and (name != cell or file.suffix not in _DELIMITED):
        logger.warning("In %s, %r is taken for the header. If it is a subject, put `label` above it.", file.name, cell)
    return is_header


def _below(header: str, file: File) -> list[str]:
    """The labels in a single column."""
    lines = list(filter(None, read_lines("vocabulary", file, _ADVICE)))
    place = next(place for place, line in enumerate(lines) if line.strip('" \t,;') == header)
    if place:
        logger.warning("In %s, %d lines above the header %r are left out.", file.name, place, header)
    return lines[place + 1 :]


def _label_columns(header: Sequence[str]) -> dict[str | None, str]:
    """By their language, which a plain `label` does not name."""
    columns: dict[str | None, str] = {}
    for name in header:
        if found := _LABEL_IN_LANGUAGE.fullmatch(name):
            columns.setdefault(tag_language(found[1]), name)
    if plain := _first_column(_LABELS if columns else (*_LABELS, *_LOOSE_LABELS), header):
        columns[None] = plain
    if not columns and len(header) == 1 and not _first_column((*_IDS, *_SYNONYMS, *_DESCRIPTIONS), header):
        columns[None] = header[0]
    return columns


def _first_column(names: Iterable[str], header: Sequence[str]) -> str | None:
    return next(filter(None, (find_column(name, header) for name in names)), None)


def _rows_under_any_label(file: File, language: str | None) -> list[Mapping[str, Any]]:
    """The reader of a workbook finds the header by the name of a column, so each name is tried."""
    errors = []
    for name in (*_LABELS, f"label {language or ENGLISH}", *_LOOSE_LABELS):
        try:
            return _rows(file, name)
        except UsageError as error:
            errors.append(error)
    raise errors[0]


def _rows(file: File, label_column: str) -> list[Mapping[str, Any]]:
    assert isinstance(file.path, Path)
    format = "csv" if file.suffix in (".txt", "") else None
    rows = []
    for source in find_inputs(file.path, replace(file.options, columns={"abstract": label_column}, format=format)):
        source.is_quiet = True
        for row in source:
            if row.error:
                raise UsageError(row.error)
            if row.document:
                rows.append(row.values)
    return rows


def _subject(row: Mapping[str, Any], label_column: str) -> Subject:
    header = list(map(str, row))

    def items(names: Iterable[str], separator: str = "|") -> list[str]:
        return split_labels(row.get(_first_column(names, header) or ""), separator)

    label = "".join(items([label_column], _NO_SEPARATOR))
    identifier = "".join(items(_IDS, _NO_SEPARATOR))
    return Subject(
        id=_without_brackets(identifier) or label,
        label=label,
        synonyms=tuple(items(_SYNONYMS)),
        broader=tuple(map(_without_brackets, items(["broader"]))),
        description=" ".join(text for name in _DESCRIPTIONS for text in items([name], _NO_SEPARATOR)),
    )


def _without_header(file: File) -> Iterator[Subject]:
    """A label on each line, or an id, a tab and a label."""
    with file.open_text() as text:
        rows = [[_unquoted(cell) for cell in line.split("\t")] for line in text if line.strip()]
    if not any(any(cells[1:]) for cells in rows):
        yield from (Subject(label, label) for label in read_lines("vocabulary", file, _ADVICE))
        return
    # Ids are URIs or codes. Words alone in the first cell are a label, or a header that names no `label`.
    first_cell = rows[0][0]
    if len(first_cell) > 1 and regex.fullmatch(r"[\p{L} ]+", first_cell):
        raise UsageError(f"{file.name} starts with {first_cell!r}, and not with an id and its label. {_ADVICE}")
    for identifier, *others in rows:
        yield Subject(_without_brackets(identifier), "".join(others[:1]))


def _unquoted(cell: str) -> str:
    text = " ".join(cell.split())
    return text[1:-1].replace('""', '"') if regex.fullmatch(r'"(?:[^"]|"")*"', text) else text


def _without_brackets(identifier: str) -> str:
    return identifier[1:-1] if identifier.startswith("<") and identifier.endswith(">") else identifier
