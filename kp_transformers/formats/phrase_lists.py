"""A list of phrases in an argument, or in the file that the argument names."""

import csv
import logging
import os
from pathlib import Path

import regex

from ..modeling.errors import UsageError
from .file import File
from .registry import KNOWN_SUFFIXES

logger = logging.getLogger(__name__)
_LIST_SUFFIXES = (".txt", ".text", ".csv", ".tsv", ".tab", ".lst", ".list", ".dat")


def read_phrase_list(name: str, value: str) -> list[str]:
    """For the argument `name`: phrases divided by `;`, or a file with one phrase a line."""
    if os.path.exists(value) and not os.path.isdir(value):
        value = "\n".join(read_lines(name, File(Path(value))))
    elif ";" not in value:
        in_folder = regex.match(r"[.~]{0,2}[/\\]|\w:\\", value) or os.path.isdir(os.path.dirname(value))
        if in_folder or File(Path(value)).suffix in (*_LIST_SUFFIXES, *KNOWN_SUFFIXES):
            raise FileNotFoundError(f"`{name}`: there is no file {value}. If that is a phrase, put a ; after it.")
        if name == "candidates":
            logger.warning("There is no file %s, so that phrase is a candidate.", value)
    return [phrase.strip() for line in value.splitlines() for phrase in line.split(";") if phrase.strip()]


def read_lines(name: str, file: File, advice: str = "Give a text file with one phrase a line.") -> list[str]:
    if file.suffix in KNOWN_SUFFIXES and file.suffix not in (*_LIST_SUFFIXES, ".md"):
        raise UsageError(f"`{name}`: {file.name} is no list of phrases. {advice}")
    try:
        lines = [line.strip() for line in file.read_bytes().decode(file.encoding).lstrip("\ufeff").splitlines()]
    except UnicodeError as error:
        raise UsageError(f"`{name}`: {file.name} is not UTF-8 text. Save it as UTF-8.") from error
    lines = list(filter(None, lines))
    is_table = file.suffix in (".csv", ".tsv", ".tab")
    for delimiter in "\t,;" if is_table else "\t,":
        rows = [next(csv.reader([line[:1000]], delimiter=delimiter)) for line in lines[:1000]]
        share = 0.5 if is_table or delimiter == "\t" else 0.9  # a phrase may have a comma
        if sum(any(cells[1:]) for cells in rows) > share * len(rows):
            raise UsageError(f"`{name}`: {file.name} has several columns, divided by {delimiter!r}. {advice}")
    if not lines and name == "candidates":
        raise UsageError(f"`{name}`: {file.name} is empty. {advice}")
    return [regex.sub(r'^"(.*)",*$|,+$', r"\1", line) if is_table else line for line in lines]
