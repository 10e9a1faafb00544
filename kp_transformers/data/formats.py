"""Telling what kind of file an input is, and opening it."""

import codecs
import contextlib
import gzip
import io
import json
import lzma
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any

import fsspec
import regex
from fsspec.utils import infer_compression

from .columns import Columns
from .delimited import find_header

SUFFIXES = {
    ".txt": "text",
    ".text": "text",
    ".md": "markdown",
    ".markdown": "markdown",
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".json": "json",
    ".csv": "csv",
    ".tsv": "csv",
    ".tab": "csv",
    ".parquet": "parquet",
}
_EXPORT_INSTEAD = "Export the records as CSV instead."
_WORKBOOK = "is a workbook. Save the sheet as CSV UTF-8 instead."
_DOCUMENT = "is not plain text. Save its text as a .txt file instead."
REFUSED_SUFFIXES = {
    **dict.fromkeys([".xlsx", ".xlsm", ".xls", ".ods", ".numbers"], _WORKBOOK),
    **dict.fromkeys([".pdf", ".doc", ".docx", ".odt", ".rtf", ".epub", ".html", ".htm", ".xml"], _DOCUMENT),
    **dict.fromkeys([".bib", ".ris", ".nbib", ".enw", ".ciw"], f"is a bibliography. {_EXPORT_INSTEAD}"),
}
_REFUSED_TEXT = {
    r"\A\s*FN .*\s+(?:VR|PT) ": "is a tagged Web of Science file. Export as 'Tab delimited file' instead.",
    r"^\s*@[A-Za-z]+\s*\{[^\s,]*,\s*\w+\s*=": f"is BibTeX. {_EXPORT_INSTEAD}",
    r"^(?:TY {1,2}- [A-Z]+\s*$|PMID- \d|%0 [A-Z])": f"is RIS or a similar tagged format. {_EXPORT_INSTEAD}",
}
_REFUSED_BYTES = {b"PK\x03\x04": _WORKBOOK, b"\xd0\xcf\x11\xe0": _WORKBOOK, b"%PDF": _DOCUMENT, b"{\\rtf": _DOCUMENT}
_SAMPLE = 2**18  # characters that decide a file's format


def suffix_of(path: Path) -> str:
    """The suffix under that of any compression."""
    return (path.with_suffix("") if infer_compression(path.name) else path).suffix.lower()


@contextlib.contextmanager
def open_binary(path: Path) -> Iterator[IO[bytes]]:
    with fsspec.filesystem("file").open(str(path), "rb", compression=infer_compression(path.name)) as file:
        yield file


@contextlib.contextmanager
def open_text(path: Path, name: str, encoding: str, newline: str | None = None) -> Iterator[IO[str]]:
    codec = "utf-8-sig" if codecs.lookup(encoding).name == "utf-8" else encoding
    try:
        with open_binary(path) as file:
            yield io.TextIOWrapper(file, codec, newline=newline)
    except UnicodeError as error:
        raise ValueError(
            f"{name} is not {encoding} text ({error}). Name its encoding with --encoding: Excel on Windows saves "
            "CSV as cp1252, and Unicode Text as utf-16."
        ) from error
    except (EOFError, lzma.LZMAError, zlib.error, gzip.BadGzipFile) as error:
        raise ValueError(f"{name} cannot be decompressed: {error}") from error


def read_sample(path: Path, name: str, encoding: str) -> str:
    with open_binary(path) as raw, contextlib.suppress(EOFError, lzma.LZMAError, zlib.error, gzip.BadGzipFile):
        start = raw.read(8)
        if reasons := [reason for magic, reason in _REFUSED_BYTES.items() if start.startswith(magic)]:
            raise ValueError(f"{name} {reasons[0]}")
    with open_text(path, name, encoding, newline="") as file:
        sample = file.read(_SAMPLE)
    if "\0" in sample[:200]:
        raise ValueError(f"{name} is not {encoding} text: it has zero bytes. If it is UTF-16, say so with --encoding.")
    return sample


def detect_format(path: Path, name: str, encoding: str, named: Columns) -> str:
    """By the suffix, and by the content where people use the suffix for several things, as with .txt and .json."""
    suffix = suffix_of(path)
    if suffix in REFUSED_SUFFIXES:
        raise ValueError(f"{name} {REFUSED_SUFFIXES[suffix]}")
    claimed = SUFFIXES.get(suffix, "text")
    if claimed == "parquet":
        return claimed
    sample = read_sample(path, name, encoding)
    if claimed == "markdown":
        return claimed
    lines = sample.strip().split("\n", 1)
    if isinstance(_parsed(lines[0]), dict) and not (claimed == "json" and len(lines) == 1):
        return "jsonl"
    if claimed == "json" or regex.match(r'\s*(?:\[\s*)?\{\s*"', sample):
        return "jsonl" if claimed == "jsonl" and sample.lstrip()[0] != "[" else "json"
    if claimed == "jsonl" or (header := find_header(sample, named)) and (claimed == "csv" or header.is_unmistakable):
        return "jsonl" if claimed == "jsonl" else "csv"
    for pattern, reason in _REFUSED_TEXT.items():
        if regex.search(pattern, sample[:2000].replace("\r", ""), regex.MULTILINE):
            raise ValueError(f"{name} {reason}")
    return claimed


def _parsed(line: str) -> Any:
    try:
        return json.loads(line)
    except ValueError:
        return None
