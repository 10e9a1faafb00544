"""What to change in a file that is written back with its keyphrases. All else in it stays as it is."""

from collections.abc import Iterator
from typing import Any, Literal, NamedTuple

from ..formats.base import Edits, Input, Row
from ..formats.labels import split_labels
from ..modeling.errors import UsageError
from .journal import Phrases


class WriteBack(NamedTuple):
    """Put the phrases into a new column, into a column's empty cells, or after the phrases that a cell has."""

    mode: Literal["add", "fill", "append"]
    column: str = ""  # without a name, the file's keywords


class Editor:
    """Carries out a `WriteBack` on one file."""

    def __init__(self, source: Input, request: WriteBack, with_ids: bool = False) -> None:
        self.source, (self.mode, name) = source, request
        if self.mode == "add" and not (name and source.is_table):
            raise UsageError(f"`add` makes a named column in a table. For {source.name}, use `append`.")
        if self.mode == "add" and name in source.column_names():
            raise UsageError(f"{source.name} already has a column {name!r}. Choose another name, or use `fill`.")
        existing = name if self.mode == "add" else source.keyword_column(name)
        if name and existing is None:
            advice = "To make it, use `add`." if source.is_table else "Leave the name out."
            raise UsageError(f"{source.name} has no column {name!r} to {self.mode}. {advice}")
        self.column, self._is_named = existing or "Keywords", bool(name)
        self._mark = f"{self.column}_generated" if self.mode == "fill" and name and source.is_table else None
        self._ids = (f"{self.column}_ids" if source.is_table else source.id_field) if with_ids else None
        self._error = f"{self.column}_error" if source.is_table else None

    def existing(self, row: Row) -> list[str]:
        own = split_labels(row.values.get(self.column), self.source.separator)
        return own if self._is_named or not row.document else list(dict.fromkeys(own + row.document["keyphrases"]))

    def document(self, row: Row) -> dict[str, Any] | None:
        """What to tag, if anything. The model reads a row's phrases as given, and so repeats none."""
        existing = self.existing(row)
        if not row.document or (self.mode == "fill" and existing):
            return None
        return row.document | {"given": row.document["given"] + existing}

    def columns(self, with_errors: bool) -> dict[str, type]:
        columns = {self.column: list, self._ids: list, self._mark: bool, self._error if with_errors else None: str}
        return {name: kind for name, kind in columns.items() if name}

    def edits(self, phrases: Iterator[Phrases]) -> Edits:
        return ((row, self._changes(row, next(phrases)) if row.counts else {}) for row in self.source)

    def _changes(self, row: Row, phrases: Phrases) -> dict[str, Any]:
        if row.error:
            return {self._error: row.error} if self._error else {}
        if not phrases and self.mode != "add":
            return {}
        ids = {self._ids: [phrase["id"] for phrase in phrases]} if self._ids else {}
        return {self.column: split_labels(phrases), **ids} | ({self._mark: True} if self._mark else {})
