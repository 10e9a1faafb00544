"""JSON Lines, and JSON that holds one record or a list of them."""

import json
import reprlib
from collections.abc import Iterable, Iterator
from typing import Any, ClassVar

import regex

from ..modeling.errors import UsageError
from .base import Edits, Input, Output, Result, Row
from .file import File
from .labels import edited


def json_line(value: Any) -> bytes:
    # JSON may hold half a surrogate pair, which UTF-8 cannot.
    return json.dumps(value, ensure_ascii=False, default=str).encode(errors="backslashreplace") + b"\n"


def _cause(error: Exception) -> str:
    return "it is nested too deeply" if isinstance(error, RecursionError) else getattr(error, "msg", str(error))


class JsonLines(Input):
    format = "jsonl"
    suffixes: ClassVar[tuple[str, ...]] = (".jsonl", ".ndjson")
    result_suffixes: ClassVar[tuple[str, ...]] = suffixes
    write_back_suffixes: ClassVar[tuple[str, ...]] = (*suffixes, ".json", "")

    @classmethod
    def recognises(cls, file: File, sample: str) -> bool:
        first, _, rest = sample.strip().partition("\n")
        try:
            return isinstance(json.loads(first), dict) and (file.suffix != ".json" or bool(rest))
        except (ValueError, RecursionError):
            return file.suffix in cls.suffixes and not first.startswith("[")

    def rows(self) -> Iterator[Row]:
        with self.file.open_text() as file:
            for number, line in enumerate(file, start=1):
                if line.strip():
                    try:
                        row = self._value(json.loads(line), f"line {number}")
                    except (ValueError, RecursionError) as error:
                        row = self._bad_row(line.rstrip("\n"), f"line {number}", f"not JSON ({_cause(error)}).")
                    yield row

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
        is_array = output.suffix == ".json" or (not output.suffix and self.format != "jsonl")
        marks = [name for name, kind in output.columns.items() if kind is bool]
        output.file.write(b"[\n" * is_array)
        for place, (row, changes) in enumerate(edits):
            record = dict(row.values) if row.values or row.raw == {} else {"row": row.raw}
            record |= {name: False for name in marks if name not in record}
            for name, value in changes.items():
                record[name] = edited(record.get(name, self._blank(name)), value, self.separator)
            output.file.write(b"," * (is_array and place > 0) + json_line(record))
        output.file.write(b"]\n" * is_array)

    def _blank(self, name: str) -> str | None:
        """A new field's value before it gets its phrases, which are a list unless this is a text."""
        return None


class Json(JsonLines):
    format = "json"
    suffixes: ClassVar[tuple[str, ...]] = (".json",)
    result_suffixes = ()

    @classmethod
    def recognises(cls, file: File, sample: str) -> bool:
        return file.suffix in cls.suffixes or bool(regex.match(r'\s*(?:\[\s*)?\{\s*"', sample))

    def rows(self) -> Iterator[Row]:
        with self.file.open_text() as file:
            text = file.read()
        try:
            value = json.loads(text)
        except (ValueError, RecursionError) as error:
            line = f", line {error.lineno}," if isinstance(error, json.JSONDecodeError) else ""
            raise UsageError(f"{self.name}{line} is not JSON ({_cause(error)}).") from error
        for number, record in enumerate(value if isinstance(value, list) else [value], start=1):
            yield self._value(record, f"row {number}")
