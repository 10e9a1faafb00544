"""What to change in a file that is written back with its keyphrases. All else in it stays as it is."""

import logging
from collections.abc import Iterator
from typing import Any, Literal, NamedTuple

import regex

from ..formats.base import Edit, Edits, Input, Row
from ..formats.labels import split_labels
from ..formats.separators import LIST_OF_THREE
from ..modeling.errors import UsageError
from .journal import Phrases

logger = logging.getLogger(__name__)


class WriteBack(NamedTuple):
    """Put the phrases into a new column, into a column's empty cells, or after the phrases that a cell has."""

    mode: Literal["add", "fill", "append"]
    column: str = ""  # without a name, the file's keywords


class Editor:
    """Carries out a `WriteBack` on one file."""

    def __init__(self, source: Input, request: WriteBack, with_ids: bool = False) -> None:
        self.source = source
        self.mode = request.mode
        name = request.column
        if self.mode == "add" and not (name and source.is_table):
            raise UsageError(f"`add` makes a named column in a table. For {source.name}, use `append`.")
        if self.mode == "add" and name in source.column_names():
            raise UsageError(f"{source.name} already has a column {name!r}. Choose another name, or use `fill`.")
        existing = name if self.mode == "add" else source.keyword_column(name)
        if name and existing is None:
            advice = "To make it, use `add`." if source.is_table else "Leave the name out."
            raise UsageError(f"{source.name} has no column {name!r} to {self.mode}. {advice}")
        self.column = existing or "Keywords"
        source.edited_column = self.column
        source.adopt_separator()
        self._is_named = bool(name)
        self._mark = f"{self.column}_generated" if self.mode == "fill" and name and source.is_table else None
        self._ids = (f"{self.column}_ids" if source.is_table else source.id_field) if with_ids else None
        self._error = f"{self.column}_error" if source.is_table else None
        self._has_warned = False

    def existing(self, row: Row) -> list[str]:
        """The keywords that the row has."""
        own = split_labels(row.values.get(self.column), self.source.separator)
        return own if self._is_named or not row.document else list(dict.fromkeys(own + row.document["keyphrases"]))

    def document(self, row: Row) -> dict[str, Any] | None:
        """What to tag, if anything. The model reads a row's phrases as given, and so repeats none."""
        if not row.document or (self.mode == "fill" and self.existing(row)):
            return None
        return row.document | {"given": row.document["given"] + self._taken(row)}

    def columns(self, with_errors: bool) -> dict[str, type]:
        """Those that are written, with the type of their cells."""
        columns = {self.column: list, self._ids: list, self._mark: bool, self._error if with_errors else None: str}
        return {name: kind for name, kind in columns.items() if name}

    def edits(self, phrases: Iterator[Phrases]) -> Edits:
        """It takes one list of phrases for each row that counts."""
        return (Edit(row, self._changes(row, next(phrases)) if row.counts else {}) for row in self.source)

    def _taken(self, row: Row) -> list[str]:
        """What a new phrase must not repeat. Some lists mix commas and semicolons, so a keyword's parts count too."""
        labels = [part for label in self.existing(row) for part in (label, *split_labels(label, ","))]
        return list(dict.fromkeys(spelling for label in labels for spelling in self.source.spellings(label)))

    def _new(self, row: Row, phrases: Phrases) -> Phrases:
        """Respelling may have made a phrase the same as a keyword, or as an earlier phrase."""
        seen = set(map(_plain, self._taken(row)))
        new = []
        for phrase in phrases:
            plain = _plain(phrase["keyphrase"])
            if plain not in seen or self._ids:  # subjects may share a label
                new.append(phrase)
            seen.add(plain)
        return new

    def _warn_of_commas(self, row: Row) -> None:
        cell = row.values.get(self.column)
        if self._has_warned or not isinstance(cell, str) or len(split_labels(cell, self.source.separator)) != 1:
            return
        if len(split_labels(cell, ",")) >= LIST_OF_THREE:
            self._has_warned = True
            advice = "To divide the new ones so too, add --separator ,"
            logger.warning("%s: the keywords %.60r seem to be divided by commas. %s", self.source.name, cell, advice)

    def _changes(self, row: Row, phrases: Phrases) -> dict[str, Any]:
        if row.error:
            return {self._error: row.error} if self._error else {}
        phrases = self._new(row, phrases)
        if not phrases and self.mode != "add":
            return {}
        self._warn_of_commas(row)
        ids = {self._ids: [phrase["id"] for phrase in phrases]} if self._ids else {}
        return {self.column: split_labels(phrases), **ids} | ({self._mark: True} if self._mark else {})


def _plain(phrase: str) -> str:
    return str(regex.sub(r"[\s_-]", "", phrase.casefold()))
