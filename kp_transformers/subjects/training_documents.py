"""The documents that `fit` learns from, in the forms in which users have them."""

import logging
import os
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

import regex

from ..formats.columns import choose_columns, read_document
from ..formats.file import File, ReadingOptions
from ..modeling.documents import as_document
from ..modeling.errors import UsageError
from .clues import heading
from .finder import SubjectFinder
from .fitting import Labelled

logger = logging.getLogger(__name__)
Row = Mapping[str, Any]
FEWEST_DOCUMENTS = 10
_BRACKETED_IDS = regex.compile(r'"?(?:\s*<[^<>\s]+>)+\s*"?')


def training_rows(documents: Any, **reading: Any) -> Iterator[Row]:
    """The rows of dicts, of Annif's training TSV, or of anything that `load_documents` takes with `reading`."""
    is_one_source = isinstance(documents, str | os.PathLike) or hasattr(documents, "shape")
    for item in [documents] if is_one_source else documents:
        if isinstance(item, Mapping) and not hasattr(item, "shape"):
            yield item
        elif file := _annif_file(item, reading):
            yield from _annif_rows(file)
        else:
            from ..corpus.documents import load_documents  # `datasets` takes seconds to import

            yield from load_documents(item, **reading)


def labelled_documents(rows: Iterable[Row], finder: SubjectFinder) -> list[Labelled]:
    """The rows that have a text and one of the finder's subjects, which is named by its id or its preferred label."""
    numbers = {subject.label: number for number, subject in enumerate(finder.subjects)} | finder.numbers
    labelled = []
    unknown = Counter[str]()
    for row in rows:
        names = read_document(row, choose_columns(list(row), {}), ";")["subjects"] or ()
        unknown.update(name for name in names if name not in numbers)
        subjects = sorted({numbers[name] for name in names if name in numbers})
        document = as_document(row)
        if subjects and heading(document):
            labelled.append(Labelled(document, subjects))
    strangers = ", ".join(repr(name) for name, _ in unknown.most_common(3))
    if len(labelled) < FEWEST_DOCUMENTS:
        hint = f" It lacks the subjects {strangers}." if unknown else ""
        raise UsageError(
            f"Fitting needs {FEWEST_DOCUMENTS} documents with a text and `subjects` of the vocabulary, and there are "
            f"{len(labelled)}.{hint}"
        )
    if unknown:
        logger.warning("%d subjects of the documents are not in the vocabulary, such as %s.", len(unknown), strangers)
    return labelled


def _annif_file(source: Any, reading: Mapping[str, Any]) -> File | None:
    """Annif's has no header: a line is a text, a tab, and ids in angle brackets."""
    if not isinstance(source, str | os.PathLike) or not Path(source).is_file() or reading.get("format"):
        return None
    file = File(Path(source), ReadingOptions(encoding=reading.get("encoding", "utf-8")))
    first_line = next((line for line in file.sample().splitlines() if line.strip()), "")
    cells = first_line.rstrip().split("\t")
    return file if len(cells) == 2 and _BRACKETED_IDS.fullmatch(cells[1]) else None


def _annif_rows(file: File) -> Iterator[Row]:
    for number, line in enumerate(file.lines(newline=None), start=1):
        if not line.strip():
            continue
        text, tab, subjects = line.partition("\t")
        if not tab:
            raise UsageError(f"{file.name}: line {number} has no tab between its text and its subjects.")
        yield {"text": text, "subjects": regex.findall(r"<([^<>\s]+)>", subjects) or subjects.split()}
