"""An input file as a stream of rows, whatever its format."""

import csv
import functools
import json
import logging
import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import regex

from ..modeling.documents import LONGEST_DOCUMENT, as_document
from .columns import Columns, choose_columns, missing_columns, read_document
from .delimited import Header, find_header
from .formats import REFUSED_SUFFIXES, SUFFIXES, detect_format, open_binary, open_text, read_sample, suffix_of

logger = logging.getLogger(__name__)
_MARKUP = regex.compile(
    r"\A---\n.*?\n---\n|^(```|~~~).*?^\1|<!--.*?-->|</?[a-z][^<>\n]*>|(?<=\])\([^()\s]*\)", regex.S | regex.M
)


@dataclass(frozen=True)
class ReadingOptions:
    columns: Columns = field(default_factory=dict)
    encoding: str = "utf-8"
    separator: str = ";"
    format: str | None = None
    labelled: bool = False


class Row(NamedTuple):
    """A row as the file has it, and the document in it. A header, a note above it or an empty row has no document."""

    raw: Any  # a list of cells, a dict, or the text that could not be parsed
    document: dict[str, Any] | None = None
    error: str = ""  # why it is a bad row, and where

    @property
    def counts(self) -> bool:
        return self.document is not None or bool(self.error)


class Input:
    """One file. Each iteration reads it anew."""

    def __init__(self, path: Path, options: ReadingOptions, name: str | None = None) -> None:
        self.path, self.options, self.name = path, options, name or str(path)
        self.format = options.format or detect_format(path, self.name, options.encoding, options.columns)
        self._reported: set[str] = set()

    @functools.cached_property
    def header(self) -> Header:
        """Of a CSV or TSV file."""
        sample = read_sample(self.path, self.name, self.options.encoding)
        header = find_header(sample, self.options.columns)
        names = header.names if header else regex.split(r"[,;\t]", "".join(sample.splitlines()[:1]))
        if problem := missing_columns(names, self.options.columns, self.options.labelled) or not header:
            raise ValueError(f"{self.name}: {problem if sample.strip() else 'the file is empty.'}")
        return header

    def __iter__(self) -> Iterator[Row]:
        readers = {"jsonl": self._json_lines, "json": self._json, "csv": self._delimited, "parquet": self._parquet}
        return readers.get(self.format, self._prose)()

    def _prose(self) -> Iterator[Row]:
        if self.options.labelled:
            raise ValueError(f"{self.name} is plain text, and has no keyphrases. Give a table or JSON Lines.")
        with open_text(self.path, self.name, self.options.encoding) as file:
            text = file.read(LONGEST_DOCUMENT + 1)
        if self.format == "markdown":
            text = _MARKUP.sub(lambda markup: "#".ljust(len(markup[0])), text)  # as long as before, so spans hold
        values = {"id": self.name if self.name == str(self.path) else None, "text": text}
        yield self._row(values, values, {"id": "id", "abstract": "text"}, "its text")

    def _json_lines(self) -> Iterator[Row]:
        with open_text(self.path, self.name, self.options.encoding) as file:
            for number, line in enumerate(file, start=1):
                if line.strip():
                    try:
                        yield self._record(json.loads(line), f"line {number}")
                    except json.JSONDecodeError as error:
                        yield Row(line.rstrip("\n"), error=f"{self.name}, line {number}: not JSON ({error.msg}).")

    def _json(self) -> Iterator[Row]:
        with open_text(self.path, self.name, self.options.encoding) as file:
            try:
                value = json.load(file)
            except json.JSONDecodeError as error:
                raise ValueError(f"{self.name} is not JSON: {error}.") from error
        for number, record in enumerate(value if isinstance(value, list) else [value], start=1):
            yield self._record(record, f"row {number}")

    def _parquet(self) -> Iterator[Row]:
        import pyarrow.parquet

        with open_binary(self.path) as file:
            try:
                batches = pyarrow.parquet.ParquetFile(file).iter_batches(batch_size=1024)
            except pyarrow.ArrowInvalid as error:
                raise ValueError(f"{self.name} is not Parquet: {error}") from error
            for number, record in enumerate((record for batch in batches for record in batch.to_pylist()), start=1):
                yield self._record(record, f"row {number}")

    def _delimited(self) -> Iterator[Row]:
        header = self.header
        columns = self._columns(header.names)
        csv.field_size_limit(max(csv.field_size_limit(), 2 * LONGEST_DOCUMENT))
        with open_text(self.path, self.name, self.options.encoding, newline="") as file:
            lines: list[str] = []  # of the current row, in case it cannot be parsed
            reader = csv.reader(_remembering(file, lines), strict=True, **header.dialect)
            yield from (Row(next(reader)) for _ in range(header.place + 1))
            number = 0
            while True:
                place = f"row {number + 1} (line {reader.line_num + 1})"
                lines.clear()
                try:
                    cells = next(reader)
                except StopIteration:
                    return
                except csv.Error as error:
                    row = Row(
                        "".join(lines),
                        error=f"{self.name}, {place}: a quotation mark is unclosed or out of place ({error}).",
                    )
                else:
                    row = self._cells(cells, columns, place)
                number += row.counts
                yield row

    def _cells(self, cells: list[str], columns: Columns, place: str) -> Row:
        names = self.header.names
        is_empty = "".join(cells).strip() in ("", "```")  # a table copied from Markdown ends with its fence
        if is_empty or [cell.lstrip("\ufeff") for cell in cells] == names:
            return Row(cells)
        if "".join(cells[len(names) :]).strip():
            return Row(cells, error=f"{self.name}, {place}: {len(cells)} cells under a header of {len(names)}.")
        values = dict(reversed(list(zip(names, cells, strict=False))))
        return self._row(cells, values, columns, place)

    def _record(self, record: Any, place: str) -> Row:
        values = {"text": record} if isinstance(record, str) else record
        if not isinstance(values, dict):
            return Row(record, error=f"{self.name}, {place}: a document is an object or a string, not {record!r:.40}.")
        if problem := missing_columns(list(values), self.options.columns):
            return Row(record, error=f"{self.name}, {place}: {problem}")
        return self._row(record, values, self._columns(list(values)), place)

    def _row(self, raw: Any, values: dict[str, Any], columns: Columns, place: str) -> Row:
        try:
            document = read_document(values, columns, self.options.separator)
            as_document(document)
        except ValueError as error:
            return Row(raw, error=f"{self.name}, {place}: {str(error).removeprefix('inputs: ')}")
        return Row(raw, document)

    def _columns(self, header: list[str]) -> Columns:
        columns = choose_columns(header, self.options.columns)
        if not self._reported.issuperset(columns.values()):
            self._reported.update(columns.values())
            used = {role: name for role, name in columns.items() if role != "keyphrases" or self.options.labelled}
            logger.info("%s: %s", self.name, ", ".join(f"{role} from {name!r}" for role, name in used.items()))
        return columns


def _remembering(lines: Iterable[str], seen: list[str]) -> Iterator[str]:
    for line in lines:
        seen.append(line)
        yield line


def find_inputs(paths: Iterable[str | os.PathLike[str]], options: ReadingOptions) -> list[Input]:
    """Files as they are named, and the readable files below a folder in order of name."""
    files = []
    for path in map(Path, paths):
        if not path.exists():
            raise FileNotFoundError(f"{path} does not exist.")
        if not path.is_dir():
            files.append(path)
            continue
        visible = [
            file for file in sorted(path.rglob("[!.]*")) if file.is_file() and not _is_hidden(file.relative_to(path))
        ]
        for file in visible:
            if suffix_of(file) not in SUFFIXES:
                logger.warning(
                    "Passing over %s, which %s", file, REFUSED_SUFFIXES.get(suffix_of(file), "is of no known type.")
                )
        files += [file for file in visible if suffix_of(file) in SUFFIXES] or _no_files(path)
    return [Input(file, options) for file in files]


def _is_hidden(path: Path) -> bool:
    return any(part.startswith(".") for part in path.parts)


def _no_files(folder: Path) -> list[Path]:
    raise ValueError(f"{folder} has no file of a type that can be read: {', '.join(SUFFIXES)}.")


def numbered_rows(inputs: Iterable[Iterable[Row]]) -> Iterator[tuple[Any, Row]]:
    """Each document or bad row with its id, which is its number among them all where it has none."""
    rows = (row for source in inputs for row in source if row.counts)
    for number, row in enumerate(rows, start=1):
        own = row.document["id"] if row.document else None
        yield number if own is None else own, row
