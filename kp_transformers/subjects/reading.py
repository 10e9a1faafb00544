"""Vocabularies as they are published: SKOS, Annif's TSV, a table, or a list of labels."""

import logging
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import regex

from ..formats.columns import find_column
from ..formats.file import File, ReadingOptions
from ..formats.labels import split_labels
from ..formats.phrase_lists import read_lines
from ..formats.registry import find_inputs
from ..modeling.errors import UsageError, UsageTypeError
from .skos import rdf_format, read_skos
from .subject import Subject

logger = logging.getLogger(__name__)
_IDS = ("id", "uri")
_LABELS = ("label", "preflabel", "preferred label")
_TABLES = (".xlsx", ".xls", ".parquet", ".jsonl", ".json")
_HEADER_LINES = 12
_SHOWN = 5


def read_subjects(path: Path, language: str, encoding: str = "utf-8") -> list[Subject]:
    file = File(path, ReadingOptions(encoding=encoding))
    if syntax := rdf_format(file):
        return checked(read_skos(file, syntax, language), file.name)
    column = _LABELS[0] if file.suffix in _TABLES else _label_column(file, language)
    return checked(_table(file, column) if column else _lines(file), file.name)


def given_subjects(items: Iterable[Any]) -> list[Subject]:
    """From labels, or from dicts with a table's columns."""
    subjects = []
    for item in items:
        if not isinstance(item, str | Subject) and not (isinstance(item, Mapping) and "label" in item):
            raise UsageTypeError(f"A vocabulary's entry is a label or a dict with `label`, not {item!r:.60}.")
        values = {"label": item} if isinstance(item, str) else item
        subjects.append(values if isinstance(values, Subject) else _subject(values, "label"))
    return checked(subjects, "the vocabulary")


def checked(subjects: Iterable[Subject], name: str) -> list[Subject]:
    """Those without a label are left out, and later labels of one id become its synonyms. Both are reported."""
    by_id: dict[str, Subject] = {}
    empty = []
    again = []
    for subject in subjects:
        if not any(map(str.isalnum, subject.label)):
            empty.append(subject.id or subject.label)
        elif first := by_id.get(subject.id):
            again.append(subject.id)
            by_id[first.id] = first._replace(synonyms=(*first.synonyms, subject.label, *subject.synonyms))
        else:
            by_id[subject.id] = subject
    if not by_id:
        raise UsageError(f"There is no subject with a label in {name}.")
    shared = [label for label, count in Counter(one.label.casefold() for one in by_id.values()).items() if count > 1]
    _report(name, "subjects have an empty label, and are left out", empty)
    _report(name, "entries are repeated, and count as one subject", again)
    _report(name, "labels are repeated under several ids, which only examples can tell apart", shared)
    return list(by_id.values())


def _report(name: str, problem: str, cases: Sequence[str]) -> None:
    if cases:
        shown = ", ".join(map(repr, cases[:_SHOWN])) + (", ..." if len(cases) > _SHOWN else "")
        logger.warning("In %s, %d %s: %s", name, len(cases), problem, shown)


def _label_column(file: File, language: str) -> str | None:
    """A header has several cells, so "Label" in a list is no header unless it stands first."""
    lines = [line for line in file.sample().splitlines() if line.strip()][:_HEADER_LINES]
    for place, line in enumerate(lines):
        cells = [cell.strip('" ') for cell in regex.split(r"[\t,;]", line)]
        is_header = place == 0 or any(find_column(name, cells) for name in (*_IDS, "synonyms"))
        if is_header and (found := _first_column((f"label {language}", *_LABELS), cells)):
            return found
        if others := is_header and [cell for cell in cells if regex.fullmatch(r"label_\w\w", cell)]:
            raise UsageError(f"{file.name} has {', '.join(others)}, but no labels in the `language` {language!r}.")
    return None


def _first_column(names: Iterable[str], header: Sequence[str]) -> str | None:
    return next(filter(None, (find_column(name, header) for name in names)), None)


def _table(file: File, column: str) -> Iterator[Subject]:
    assert isinstance(file.path, Path)
    format = "csv" if file.suffix in (".txt", "") else None
    for source in find_inputs(file.path, replace(file.options, columns={"abstract": column}, format=format)):
        source.is_quiet = True
        for row in source:
            if row.error:
                raise UsageError(row.error)
            if row.document:
                yield _subject(row.values, find_column(column, list(row.values)) or column)


def _subject(values: Mapping[str, Any], label_column: str) -> Subject:
    def cell(*names: str, separator: str = "|") -> tuple[str, ...]:
        return tuple(split_labels(values.get(_first_column(names, list(values)) or ""), separator))

    label = "".join(cell(*[label_column], separator="\x00"))
    identifier = "".join(cell(*_IDS, separator="\x00"))
    return Subject(_bare(identifier) or label, label, cell("synonyms", "altlabel"), tuple(map(_bare, cell("broader"))))


def _lines(file: File) -> Iterator[Subject]:
    advice = "A table needs a header with `label`, and perhaps `id` and `synonyms`."
    with file.open_text() as text:
        rows = [[_unquoted(cell) for cell in line.split("\t")] for line in text if line.strip()]
    if not any(any(cells[1:]) for cells in rows):
        yield from (Subject(label, label) for label in read_lines("vocabulary", file, advice))
        return
    # Ids are URIs or codes. Words alone in the first cell are a label, or a header that names no `label`.
    if len(rows[0][0]) > 1 and regex.fullmatch(r"[\p{L} ]+", rows[0][0]):
        raise UsageError(f"{file.name} starts with {rows[0][0]!r}, and not with an id and its label. {advice}")
    for identifier, *others in rows:
        yield Subject(_bare(identifier), "".join(others[:1]))


def _unquoted(cell: str) -> str:
    text = " ".join(cell.split())
    return text[1:-1].replace('""', '"') if regex.fullmatch(r'"(?:[^"]|"")*"', text) else text


def _bare(identifier: str) -> str:
    return identifier[1:-1] if identifier.startswith("<") and identifier.endswith(">") else identifier
