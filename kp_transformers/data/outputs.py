"""Writing results, one row a document."""

import csv
import itertools
import json
from collections.abc import Iterable, Iterator
from typing import IO, Any

import regex

Result = dict[str, Any]  # `id`, `keyphrases`, and for a bad row `error`
OUTPUT_SUFFIXES = (".jsonl", ".ndjson", ".csv", ".tsv", ".parquet")
_FORMULA_START = regex.compile(r"\s*[=+\-@＝＋－＠]|[\t\r]")


def as_text_cell(value: Any) -> str:
    """A spreadsheet runs a cell that starts like a formula, unless an apostrophe stands before it."""
    text = str(value)
    return f"'{text}" if _FORMULA_START.match(text) and not regex.fullmatch(r"-\d+(\.\d+)?", text) else text


def phrase_texts(result: Result) -> list[str]:
    return [phrase["keyphrase"] for phrase in result["keyphrases"]]


def json_line(value: Any) -> str:
    # JSON may hold half a surrogate pair, which UTF-8 cannot.
    return json.dumps(value, ensure_ascii=False, default=str).encode(errors="backslashreplace").decode() + "\n"


def write_json_lines(results: Iterable[Result], file: IO[str]) -> None:
    for result in results:
        file.write(json_line(result))


def write_csv(results: Iterable[Result], file: IO[str], delimiter: str, with_errors: bool) -> None:
    writer = csv.writer(file, delimiter=delimiter)
    width = 3 if with_errors else 2
    writer.writerow(["id", "keyphrases", "error"][:width])
    for result in results:
        writer.writerow(
            map(as_text_cell, [result["id"], "; ".join(phrase_texts(result)), result.get("error", "")][:width])
        )


def write_parquet(results: Iterable[Result], file: IO[bytes], integer_ids: bool, with_errors: bool) -> None:
    import pyarrow as pa
    import pyarrow.parquet

    phrase = {"keyphrase": pa.string(), "key": pa.string(), "score": pa.float64(), "present": pa.bool_()}
    columns = {
        "id": pa.int64() if integer_ids else pa.string(),
        "keyphrases": pa.list_(pa.struct(phrase | {"spans": pa.list_(pa.list_(pa.int64()))})),
    }
    schema = pa.schema(columns | ({"error": pa.string()} if with_errors else {}))
    with pyarrow.parquet.ParquetWriter(file, schema) as writer:
        for chunk in batched(results, 1024):
            rows = chunk if integer_ids else [result | {"id": str(result["id"])} for result in chunk]
            writer.write_table(pa.Table.from_pylist(rows, schema))


def write_for_terminal(results: Iterable[Result], file: IO[str]) -> None:
    for result in results:
        lines = [str(result["id"]), *([f"  {result['error']}"] if "error" in result else [])]
        for phrase in result["keyphrases"]:
            lines.append(
                f"  {phrase['score']:.3f}  {'present' if phrase['present'] else 'absent '}  {phrase['keyphrase']}"
            )
        print(*(regex.sub(r"\p{Cc}", " ", line) for line in lines), sep="\n", file=file, flush=True)


def batched(items: Iterable[Any], size: int) -> Iterator[list[Any]]:
    iterator = iter(items)
    while chunk := list(itertools.islice(iterator, size)):
        yield chunk
