"""What reference managers' formats share: records of named fields, written back as they are but for keywords."""

import functools
from collections.abc import Iterator, Mapping
from typing import Any, ClassVar, NamedTuple

import regex

from ..modeling.columns import USUAL_NAMES, normalize
from ..modeling.errors import UsageError
from .base import Edits, Input, Output, Row
from .columns import Chosen, find_column
from .copying import write_copy
from .file import File

_LINES_ABOVE = 12  # such as an export's date, or a record's number


class Record(NamedTuple):
    """A stretch of the file. One between records has no fields."""

    text: str
    line: int
    fields: Mapping[str, Any] | None = None
    problem: str = ""
    opens_file: bool = False


class Bibliography(Input):
    """A file of records, each of which is kept as its text."""

    is_table = False
    can_be_joined = True
    opening: ClassVar[str]  # a pattern for the start of a record
    fields: ClassVar[Mapping[str, str]]  # for each role, the best first; the first for keyphrases takes ours

    @classmethod
    def recognises(cls, file: File, sample: str) -> bool:
        """Prose may quote a record, but not within its first lines."""
        above = rf"\s*+(?:[%#][^\r\n]*+\s++)*+(?:[^\r\n]{{1,200}}+[\r\n]\s*+){{0,{_LINES_ABOVE}}}?"
        return file.suffix not in (".csv", ".tsv") and bool(regex.match(above + cls.opening, sample))

    def records(self) -> Iterator[Record]:
        """All of the file, in order."""
        raise NotImplementedError

    def with_keywords(self, record: Record, field: str, phrases: list[str]) -> str:
        """The record's text, with the phrases after those that the field has."""
        raise NotImplementedError

    def fields_to_read(self, record: Record, usual: Chosen) -> Chosen:
        """A database may give a field another meaning in its own records."""
        return usual

    def rows(self) -> Iterator[Row]:
        number = 0
        has_text = False
        for index, record in enumerate(self.records()):
            record = record._replace(opens_file=index == 0)
            if record.fields is None and not record.problem:
                yield Row(record)
                continue
            number += 1
            has_text = has_text or bool(record.problem) or any(name in (record.fields or {}) for name in self._texts)
            place = f"record {number} (line {record.line})"
            if record.problem:
                yield self._bad_row(record, place, record.problem)
            else:
                yield self._row(record, record.fields or {}, self.fields_to_read(record, self._chosen), place)
        if not number:
            raise UsageError(f"{self.name} has no record in the format {self.format}.")
        if not has_text:
            raise UsageError(
                f"No record in {self.name} has a title or an abstract, when it is read as {self.format}. Name another "
                "`format`, or the field with `columns['abstract']`."
            )

    def column_names(self) -> list[str]:
        return list(dict.fromkeys(name for record in self.records() for name in record.fields or ()))

    def keyword_column(self, name: str) -> str | None:
        own = self.fields["keyphrases"].split()
        return find_column(name, own) or (own[0] if not name or normalize(name) in USUAL_NAMES["keyphrases"] else None)

    def write_back(self, edits: Edits, output: Output) -> None:
        write_copy(self._edited(edits), self.file, output.file)

    def _edited(self, edits: Edits) -> Iterator[str]:
        for place, (row, changes) in enumerate(edits):
            record: Record = row.raw
            if record.opens_file and place:  # files are joined, and the last may lack its line end and an empty line
                yield line_ending(record.text) * 2
            for field, values in changes.items():
                record = record._replace(text=self.with_keywords(record, field, values))
            yield record.text

    @property
    def _texts(self) -> list[str]:
        return [*self._chosen["title"], *self._chosen["abstract"]]

    @functools.cached_property
    def _chosen(self) -> Chosen:
        chosen = {role: names.split() for role, names in self.fields.items()}
        for role, name in self.options.columns.items():
            if not (found := find_column(name, names := self.column_names())):
                raise UsageError(f"{self.name}: there is no field {name!r}; the fields are {', '.join(names)}.")
            chosen[role] = [found]
        return chosen


def line_ending(text: str) -> str:
    """That of the text's first line."""
    found = regex.search(r"\r\n?|\n", text)
    return str(found[0]) if found else "\n"
