"""CSV and TSV."""

import codecs
import csv
import functools
import logging
from collections import deque
from collections.abc import Iterable, Iterator
from typing import IO, NamedTuple

import regex

from ..modeling.documents import LONGEST_DOCUMENT
from ..modeling.errors import UsageError
from .base import Edits, Input, Output, Result, Row
from .columns import Chosen, missing_columns
from .dialect import Dialect, Header, find_header
from .file import SAMPLE, File
from .header import by_name, is_header_again
from .labels import as_text_cell, edited_text, split_labels


class _Record(NamedTuple):
    text: str
    cells: list[str] | None  # None for a note, and for what cannot be parsed
    dialect: Dialect
    problem: str = ""


class Delimited(Input):
    format = "csv"
    suffixes = (".csv", ".tsv", ".tab")
    result_suffixes = (".csv", ".tsv")
    write_back_suffixes = (*suffixes, ".txt", "")

    @classmethod
    def recognises(cls, file: File, sample: str) -> bool:
        header = find_header(sample, file.options.columns)
        return header is not None and (header.is_unmistakable or file.suffix in cls.suffixes)

    @functools.cached_property
    def header(self) -> Header:
        with self.file.open_text(newline="") as file:
            sample = file.read(SAMPLE)
        header = find_header(sample, self.options.columns)
        names = header.names if header else regex.split(r"[,;\t]", "".join(sample.splitlines()[:1]))
        if problem := missing_columns(names, self.options.columns, self.options.labelled) or not header:
            raise UsageError(f"{self.name}: {problem if sample.strip() else 'the file is empty.'}")
        return header

    def column_names(self) -> list[str]:
        return self.header.names

    def rows(self) -> Iterator[Row]:
        columns, number = self._columns(self.header.names), 0
        with self.file.open_text(newline="") as file:
            yield from (Row(_Record(file.readline(), None, self.header.dialect)) for _ in range(self.header.line))
            for line, record in self._records(file):
                row = self._parsed(record, columns, f"row {number + 1} (line {line})")
                number += row.counts
                yield row

    def _records(self, file: IO[str]) -> Iterator[tuple[int, _Record]]:
        """With their line numbers. A stray quotation mark spoils only its own line: the rest are read again."""
        csv.field_size_limit(max(csv.field_size_limit(), 2 * LONGEST_DOCUMENT))
        dialect, number = self.header.dialect, self.header.line + 1
        again: deque[str] = deque()
        lines: list[str] = []

        def next_line() -> str:
            if line := again.popleft() if again else file.readline():
                lines.append(line)
            return line

        while True:
            lines.clear()
            try:
                cells = next(dialect.reader(iter(next_line, ""), strict=True), None)
                if cells is None:
                    return
                record = self._checked(lines, cells, number)
            except csv.Error as error:
                record = self._misquoted(lines[0], error)
            if record.text == lines[0]:
                again.extendleft(reversed(lines[1:]))
                del lines[1:]
            yield number, record
            number += len(lines)

    def _checked(self, lines: list[str], cells: list[str], number: int) -> _Record:
        """Two stray quotation marks make one valid cell of all the cells and rows between them."""
        dialect, gaps = self.header.dialect, len(self.header.names) - 1
        if dialect.delimiter == "\t" and len(lines) == 1 and len(cells) <= gaps == lines[0].count("\t"):
            return _Record(lines[0], lines[0].rstrip("\r\n").split("\t"), dialect._replace(quotes=False))
        counts = [line.count(dialect.delimiter) for line in lines if line.strip()] if len(lines) > 1 and gaps else []
        problem = (
            f"a quotation mark opens a cell that runs to line {number + len(lines) - 1}, over what look like rows."
        )
        if dialect.delimiter == "\t" and sum(count >= gaps for count in counts) > 1:
            return _Record(lines[0], None, dialect, f"{problem} Remove it, or save the table as CSV.")
        if len(counts) > 1 and set(counts) == {gaps} and not any("quotation" in said for said in self._said):
            self._say(logging.WARNING, f"in line {number}, {problem} They are read as one row.")
        return _Record("".join(lines), cells, dialect)

    def _misquoted(self, line: str, error: csv.Error) -> _Record:
        """Many programs write TSV without quoting, so that a cell may start with a quotation mark."""
        dialect, cells = self.header.dialect, line.rstrip("\r\n").split("\t")
        if dialect.delimiter == "\t" and len(cells) >= len(self.header.names):
            return _Record(line, cells, dialect._replace(quotes=False))
        return _Record(line, None, dialect, f"a quotation mark is unclosed or out of place ({error}).")

    def _parsed(self, record: _Record, columns: Chosen, place: str) -> Row:
        names, cells = self.header.names, record.cells
        if cells is None:
            return self._bad_row(record, place, record.problem)
        is_empty = "".join(cells).strip() in ("", "```")  # a table copied from Markdown ends with its fence
        if is_empty or is_header_again(cells, names):
            return Row(record)
        if "".join(cells[len(names) :]).strip():
            return self._bad_row(record, place, f"{len(cells)} cells under a header of {len(names)}.")
        return self._row(record, by_name(cells, names), columns, place)

    @staticmethod
    def write_results(results: Iterable[Result], output: Output) -> None:
        text = codecs.getwriter("utf-8")(output.file, "replace")
        writer = csv.writer(text, delimiter="\t" if output.suffix == ".tsv" else ",")
        writer.writerow(output.columns)
        for result in results:
            cells = result | {
                name: "; ".join(split_labels(cell)) for name, cell in result.items() if type(cell) is list
            }
            writer.writerow(as_text_cell(cells.get(name, "")) for name in output.columns)

    def write_back(self, edits: Edits, output: Output) -> None:
        """Every other cell is copied as it is written, quotes and all, unless the suffix asks for another delimiter."""
        names, dialect = self.header.names, self.header.dialect
        if output.suffix == ".tsv" or (output.suffix == ".csv" != self.file.suffix and dialect.delimiter == "\t"):
            dialect = Dialect.of(names, "\t" if output.suffix == ".tsv" else ",")
        added = [name for name in output.columns if name not in names]
        same_form = dialect == self.header.dialect
        output.file.write(self.file.byte_order_mark)
        text = codecs.getwriter(self.file.encoding)(output.file, "replace")
        for row, changes in edits:
            record: _Record = row.raw
            is_header = is_header_again(record.cells or [], names)
            is_row = row.counts or is_header or len(record.cells or []) > 1
            if not record.cells or not is_row or (same_form and not added and not changes):
                text.write(record.text)
                continue
            body = record.text.rstrip("\r\n")
            cells = record.dialect.split(body) if same_form else list(map(dialect.quote, record.cells))
            surplus = cells[len(names) :] if not added or "".join(record.cells[len(names) :]).strip() else []
            new = [dialect.quote(as_text_cell(name)) if is_header else "" for name in added]
            cells = (cells + [""] * len(names))[: len(names)] + new + surplus
            for name, change in changes.items():
                cell = edited_text(row.values.get(name, ""), change, self.separator)
                cells[[*names, *added].index(name)] = dialect.quote(cell)
            text.write(dialect.delimiter.join(cells) + record.text[len(body) :])
