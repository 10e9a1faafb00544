"""`load_documents`: files, a Hub id or a `Dataset` to one uniform `Dataset`."""

import itertools
import os
import uuid
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeAlias

import datasets
import regex
from datasets import Dataset, Features, List, Value
from datasets.exceptions import DatasetGenerationError

from .. import __version__
from ..files import file_digest
from .columns import Columns, choose_columns, missing_columns, read_document
from .formats import SUFFIXES, suffix_of
from .inputs import ReadingOptions, Row, find_inputs, numbered_rows

Source: TypeAlias = str | os.PathLike[str] | Dataset | Sequence[str | os.PathLike[str] | Dataset]
FEATURES = Features(
    {"id": Value("string"), "title": Value("string"), "abstract": Value("string"), "keyphrases": List(Value("string"))}
)


def load_documents(
    source: Source,
    *,
    split: str = "train",
    columns: Columns | None = None,
    encoding: str = "utf-8",
    separator: str = ";",
    labelled: bool = False,
) -> Dataset:
    """A memory-mapped dataset with the columns `id`, `title`, `abstract` and `keyphrases`.

    Args:
        source: a file, a folder, a Hub id or a `Dataset`, or a list of them.
        split: of a Hub dataset; "owner/name:split" also names one.
        columns: the column for a role whose name is not a usual one, as in {"abstract": "Description"}.
        separator: what stands between the keyphrases in one cell.
        labelled: refuse a source without keyphrases.
    """
    options = ReadingOptions(columns or {}, encoding, separator, labelled=labelled)
    sources = [source] if isinstance(source, str | os.PathLike | Dataset | Mapping) else list(source)
    documents = _Documents([_open(part, split) for part in sources], options)
    if not any(True for _ in documents()):
        raise ValueError(f"There are no documents in {documents.name}.")
    try:
        dataset = Dataset.from_generator(documents, FEATURES, fingerprint=documents.fingerprint())
    except DatasetGenerationError as error:
        raise error.__cause__ or error from None
    if labelled:
        _check_labels(dataset, documents.name, separator)
    return dataset


def _open(source: Any, split: str) -> Dataset | Path:
    if isinstance(source, datasets.DatasetDict):
        return source[split]
    if isinstance(source, Dataset):
        return source
    if not isinstance(source, str | os.PathLike):
        raise TypeError(f"source must be a path, a Hub id or a Dataset, not {type(source).__name__}.")
    path = Path(source)
    hub_id = regex.fullmatch(r"(\w[\w.-]*/[\w.-]+)(?::(\w+))?", str(source))
    if not hub_id or path.parent.exists() or suffix_of(path) in SUFFIXES:
        return path
    return datasets.load_dataset(hub_id[1], split=hub_id[2] or split)


class _Documents:
    """The generator for `Dataset.from_generator`."""

    def __init__(self, sources: list[Dataset | Path], options: ReadingOptions) -> None:
        self.options = options
        self.name = ", ".join("a Dataset" if isinstance(source, Dataset) else str(source) for source in sources)
        self.parts = [
            part
            for source in sources
            for part in ([source] if isinstance(source, Dataset) else find_inputs([source], options))
        ]

    def fingerprint(self) -> str:
        """Names the cached copy, so it must change whenever the documents might."""
        marks = [
            part._fingerprint if isinstance(part, Dataset) else file_digest(part.path) + part.name
            for part in self.parts
        ]
        return uuid.uuid5(uuid.NAMESPACE_OID, repr((__version__, self.options, marks))).hex

    def __call__(self) -> Iterator[dict[str, Any]]:
        rows = (self._rows(part) if isinstance(part, Dataset) else part for part in self.parts)
        for identifier, row in numbered_rows(rows):
            if row.document is None:
                raise ValueError(row.error)
            yield {name: row.document[name] for name in FEATURES} | {"id": str(identifier)}

    def _rows(self, dataset: Dataset) -> Iterable[Row]:
        if problem := missing_columns(dataset.column_names, self.options.columns, self.options.labelled):
            raise ValueError(f"In the dataset, {problem}")
        columns = choose_columns(dataset.column_names, self.options.columns)
        return (
            Row(None, read_document(values, columns, self.options.separator)) for values in dataset.with_format(None)
        )


def _check_labels(dataset: Dataset, name: str, separator: str) -> None:
    labels = (phrases for batch in dataset.select_columns("keyphrases").iter(1000) for phrases in batch["keyphrases"])
    sample = list(itertools.islice(filter(None, labels), 1000))
    if not sample:
        raise ValueError(f"No document in {name} has keyphrases. Name their column with --keyphrases-column.")
    for other in ",|\n":
        unsplit = [phrases[0] for phrases in sample if len(phrases) == 1 and other in phrases[0]]
        if other != separator and len(unsplit) > len(sample) / 2:
            raise ValueError(
                f"The keyphrases in {name} are not divided by {separator!r}, as in {unsplit[0]!r}. "
                f"Say so with --separator {other!r}."
            )
