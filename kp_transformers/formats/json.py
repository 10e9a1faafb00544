"""JSON Lines, and JSON that holds one record or a list of them."""

import json
import reprlib
from collections.abc import Iterable, Iterator
from typing import Any, ClassVar

import regex

from ..modeling.errors import UsageError
from . import openalex
from .base import Edits, Input, Output, Result, Row
from .file import File
from .labels import edited


def json_line(value: Any) -> bytes:
    """One line of JSON Lines."""
    # JSON may hold half a surrogate pair, which UTF-8 cannot.
    return json.dumps(value, ensure_ascii=False, default=str).encode(errors="backslashreplace") + b"\n"


def _cause(error: Exception) -> str:
    return "it is nested too deeply" if isinstance(error, RecursionError) else getattr(error, "msg", str(error))


class JsonLines(Input):
    """One record a line."""

    format = "jsonl"
    suffixes: ClassVar[tuple[str, ...]] = (".jsonl", ".ndjson")
    result_suffixes: ClassVar[tuple[str, ...]] = suffixes
    write_back_suffixes: ClassVar[tuple[str, ...]] = (*suffixes, ".json", "")

    @classmethod
    def recognises(cls, file: File, sample: str) -> bool:
        first, _, rest = sample.strip().partition("\n")
        try:
            record = json.loads(first)
        except (ValueError, RecursionError):
            return file.suffix in cls.suffixes and not first.startswith("[")
        return isinstance(record, dict) and (bool(rest) or not (file.suffix == ".json" or openalex.is_page(record)))

    def rows(self) -> Iterator[Row]:
        for number, line in enumerate(self.file.lines(newline=None), start=1):
            if line.strip():
                try:
                    row = self._value(json.loads(line), f"line {number}")
                except (ValueError, RecursionError) as error:
                    row = self._bad_row(line.rstrip("\n"), f"line {number}", f"not JSON ({_cause(error)}).")
                yield row

    def keyword_column(self, name: str) -> str | None:
        column = super().keyword_column(name)
        if not name and column == "keywords" and openalex.INVERTED_ABSTRACT in self.column_names():
            return "keyphrases"  # OpenAlex's own keywords are objects, among which phrases do not belong
        return column

    def _value(self, record: Any, place: str) -> Row:
        if isinstance(record, str | dict):
            return self._record(record, {"text": record} if isinstance(record, str) else record, place)
        return self._bad_row(record, place, f"a document is an object or a string, not {reprlib.repr(record)}.")

    @staticmethod
    def write_results(results: Iterable[Result], output: Output) -> None:
        for result in results:
            output.file.write(json_line(result))
            output.file.flush()

    def write_back(self, edits: Edits, output: Output) -> None:
        lines = map(json_line, self._edited_records(edits, output))
        if output.suffix == ".json" or (not output.suffix and self.format != "jsonl"):
            self._write_array(lines, output)
        else:
            output.file.writelines(lines)

    def _edited_records(self, edits: Edits, output: Output) -> Iterator[dict[str, Any]]:
        marks = [name for name, kind in output.columns.items() if kind is bool]
        for row, changes in edits:
            record = dict(row.raw if isinstance(row.raw, dict) else row.values or {"row": row.raw})
            record |= {name: False for name in marks if name not in record}
            for name, change in changes.items():
                record[name] = self._edited(name, record.get(name), change)
            yield record

    def _edited(self, name: str, cell: Any, change: Any) -> Any:
        return edited(cell, change, self.separator)

    def _write_array(self, lines: Iterable[bytes], output: Output) -> None:
        output.file.write(b"[\n")
        for place, line in enumerate(lines):
            output.file.write(b"," + line if place else line)
        output.file.write(b"]\n")


class Json(JsonLines):
    """One record, a list of them, or a page of OpenAlex's results."""

    format = "json"
    suffixes: ClassVar[tuple[str, ...]] = (".json",)
    result_suffixes = ()
    _beside_results: dict[str, Any] | None = None  # the rest of a page

    @classmethod
    def recognises(cls, file: File, sample: str) -> bool:
        return file.suffix in cls.suffixes or bool(regex.match(r'\s*(?:\[\s*)?\{\s*"', sample))

    def rows(self) -> Iterator[Row]:
        text = self.file.read_text(boundary=r'(?<!\\)"')
        try:
            value = json.loads(text)
        except (ValueError, RecursionError) as error:
            line = f", line {error.lineno}," if isinstance(error, json.JSONDecodeError) else ""
            raise UsageError(f"{self.name}{line} is not JSON ({_cause(error)}).") from error
        if openalex.is_page(value):
            self._beside_results = value
            value = value.pop("results")
        for number, record in enumerate(value if isinstance(value, list) else [value], start=1):
            yield self._value(record, f"row {number}")

    def _write_array(self, lines: Iterable[bytes], output: Output) -> None:
        if self._beside_results is None:
            super()._write_array(lines, output)
            return
        output.file.write(json_line(self._beside_results).removesuffix(b"}\n") + b', "results": ')
        super()._write_array(lines, output)
        output.file.write(b"}\n")
