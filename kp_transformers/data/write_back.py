"""Writing an input table back with its keyphrases in a column."""

import codecs
import csv
import io
from collections.abc import Iterator
from typing import IO, Any

from .columns import normalize
from .formats import SUFFIXES, open_binary
from .inputs import Input, Row
from .labels import split_labels
from .outputs import Result, as_text_cell, json_line, phrase_texts


class WriteBack:
    """Adds the column `column` to a table, or fills that column's empty cells. Every other cell stays as it is."""

    def __init__(self, source: Input, column: str, fill: bool, output_suffix: str | None) -> None:
        flag = "--fill" if fill else "--add"
        if source.format in ("text", "markdown"):
            raise ValueError(f"{flag} needs a table, and {source.name} is plain text.")
        written = SUFFIXES.get(output_suffix or "", source.format)
        if output_suffix == ".txt" and source.format == "csv":
            written = "csv"
        if (written != source.format and {written, source.format} != {"json", "jsonl"}) or (
            output_suffix is None and written == "parquet"
        ):
            raise ValueError(f"{flag} writes the same table back, so --output must name a {source.format} file.")
        self.source, self.fill, self.format, self.suffix = source, fill, written, output_suffix
        names = source.header.names if source.format == "csv" else list({name for row in source for name in _keys(row)})
        existing = column if column in names else {normalize(name): name for name in set(names)}.get(normalize(column))
        if fill and existing is None:
            raise ValueError(f"{source.name} has no column {column!r} to fill. To make it, use --add.")
        if not fill and column in names:
            raise ValueError(f"{source.name} already has a column {column!r}. Choose another name, or use --fill.")
        self.column = existing if fill and existing else column
        self._mark, self._error = f"{self.column}_generated", f"{self.column}_error"

    def needs_phrases(self, row: Row) -> bool:
        if not self.fill:
            return True
        values = dict(zip(self.source.header.names, row.raw, strict=False)) if isinstance(row.raw, list) else row.raw
        return not (isinstance(values, dict) and split_labels(values.get(self.column)))

    def write(self, results: Iterator[Result], file: IO[bytes], with_errors: bool) -> None:
        new_columns = [self._mark if self.fill else self.column, *[self._error] * with_errors]
        {"csv": self._delimited, "parquet": self._parquet}.get(self.format, self._json)(results, file, new_columns)

    def _changes(self, result: Result) -> dict[str, Any]:
        if "error" in result:
            return {self._error: result["error"]}
        if not self.fill:
            return {self.column: phrase_texts(result)}
        return {self.column: phrase_texts(result), self._mark: True} if result["keyphrases"] else {}

    def _delimited(self, results: Iterator[Result], file: IO[bytes], new_columns: list[str]) -> None:
        header, encoding = self.source.header, self.source.options.encoding
        with open_binary(self.source.path) as original:
            if original.read(3) == codecs.BOM_UTF8:
                encoding = "utf-8-sig"
        text = io.TextIOWrapper(file, encoding, errors="replace", newline="")
        dialect = header.dialect.copy()
        if self.suffix == ".tsv" or (
            self.suffix == ".csv" and dialect["delimiter"] == "\t" and self.source.path.suffix != ".csv"
        ):
            dialect = {"delimiter": "\t" if self.suffix == ".tsv" else ",", "lineterminator": dialect["lineterminator"]}
        writer = csv.writer(text, **dialect)
        added = [name for name in new_columns if name not in header.names]
        names, width = header.names + added, len(header.names)
        for place, row in enumerate(self.source):
            changes = self._changes(next(results)) if row.counts else {}
            if isinstance(row.raw, str):  # lines that could not be parsed
                text.write(row.raw)
                continue
            cells = list(row.raw)
            if place == header.place:
                cells += map(as_text_cell, added)
            elif place > header.place and cells:
                surplus = cells[width:] if "".join(cells[width:]).strip() else []
                cells = (cells + [""] * width)[:width] + [""] * len(added) + surplus
                for name, value in changes.items():
                    cells[names.index(name)] = as_text_cell("true" if value is True else _joined(value))
            writer.writerow(cells)
        text.detach()

    def _json(self, results: Iterator[Result], file: IO[bytes], new_columns: list[str]) -> None:
        is_array = self.format == "json"
        file.write(b"[\n" * is_array)
        for place, (row, result) in enumerate(zip(self.source, results, strict=True)):
            record = row.raw if isinstance(row.raw, dict) else {"text" if row.document else "row": row.raw}
            changes = ({self._mark: record.get(self._mark, False)} if self.fill else {}) | self._changes(result)
            if isinstance(record.get(self.column), str) and self.column in changes:
                changes[self.column] = _joined(changes[self.column])
            file.write(b"," * (is_array and place > 0) + json_line(record | changes).encode())
        file.write(b"]\n" * is_array)

    def _parquet(self, results: Iterator[Result], file: IO[bytes], new_columns: list[str]) -> None:
        import pyarrow as pa
        import pyarrow.parquet

        with open_binary(self.source.path) as original:
            table = pyarrow.parquet.ParquetFile(original)
            kinds = {self.column: pa.list_(pa.string()), self._mark: pa.bool_(), self._error: pa.string()}
            fields = {field.name: field for field in table.schema_arrow}
            if self.fill and (pa.types.is_string(kind := fields[self.column].type) or pa.types.is_large_string(kind)):
                kinds[self.column] = kind
            changed = {name: pa.field(name, kinds[name]) for name in [self.column, *new_columns]}
            schema = pa.schema((fields | changed).values())
            with pyarrow.parquet.ParquetWriter(file, schema) as writer:
                for batch in table.iter_batches(batch_size=1024):
                    rows = [self._changes(next(results)) for _ in range(len(batch))]
                    columns = dict(zip(batch.column_names, batch.columns, strict=True))
                    for name, field in changed.items():
                        old = (
                            columns[name].to_pylist()
                            if name in columns
                            else [False if name == self._mark else None] * len(rows)
                        )
                        values = [row.get(name, value) for row, value in zip(rows, old, strict=True)]
                        columns[name] = pa.array(
                            values if pa.types.is_list(field.type) else map(_joined, values),
                            field.type,
                            from_pandas=True,
                        )
                    writer.write_batch(pa.record_batch(list(columns.values()), schema=schema))


def _joined(value: Any) -> Any:
    return "; ".join(value) if isinstance(value, list) else value


def _keys(row: Row) -> list[str]:
    return list(row.raw) if isinstance(row.raw, dict) else []
