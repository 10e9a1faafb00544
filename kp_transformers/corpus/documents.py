"""`load_documents`: files, a Hub id or a `Dataset` to one uniform `Dataset`."""

import itertools
import os
import uuid
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias, Union

import datasets
import regex
from datasets import Dataset, Features, List, Value
from datasets.exceptions import DatasetGenerationError, DatasetsError
from datasets.fingerprint import Hasher

from .. import __version__
from ..files import OWNER_ONLY, file_digest, private_folder
from ..formats.base import Row, numbered_rows
from ..formats.columns import DETAILS, Columns, choose_columns, missing_columns, read_document
from ..formats.file import File, ReadingOptions
from ..formats.registry import KNOWN_SUFFIXES, find_inputs
from ..formats.separators import USUAL_SEPARATOR, find_separator
from ..modeling.documents import is_data_frame
from ..modeling.errors import UsageError, UsageTypeError

if TYPE_CHECKING:
    from pandas import DataFrame

OneSource: TypeAlias = Union[str, os.PathLike[str], Dataset, "DataFrame"]
Source: TypeAlias = OneSource | Sequence[OneSource]
FEATURES = Features(
    {name: Value("string") for name in ("id", "title", "abstract")}
    | {name: List(Value("string")) for name in ("keyphrases", "subjects")}
    | {name: Value("int32" if name == "year" else "string") for name in DETAILS}
)


def load_documents(
    source: Source,
    *,
    split: str = "train",
    columns: Columns | None = None,
    encoding: str = "utf-8",
    separator: str | None = None,
    labelled: bool = False,
    format: str | None = None,
    with_field: bool = False,
) -> Dataset:
    """A memory-mapped dataset with the columns `id`, `title`, `abstract` and `keyphrases`.

    It also has each of `year`, `journal`, `doi`, `language` and `subjects` that any document has, else None.

    Args:
        source: a file, a folder, a Hub id, a `Dataset` or a `DataFrame`, or a list of them.
        split: of a Hub dataset; "owner/name:split" also names one.
        columns: the column for a role whose name is not a usual one, as in {"abstract": "Description"}.
        encoding: of text files that do not mark their own.
        separator: what stands between the keyphrases in one cell. By default it is ";", or "," in a table whose
            lists all have commas.
        labelled: refuse a source without keyphrases.
        format: of the files, such as "text" or "ris", where it is not to be detected.
        with_field: add the column `field`, by which training balances: a row's own `field`, or its source's number.
    """
    options = ReadingOptions(columns or {}, encoding, separator, format, labelled)
    opened = [_open(part, split) for part in as_sources(source)]
    name = ", ".join("a Dataset" if isinstance(one, Dataset) else str(one) for one in opened)
    parts = [part for one in opened for part in ([one] if isinstance(one, Dataset) else find_inputs(one, options))]
    for part in parts:
        if not isinstance(part, Dataset):
            part.adopt_separator()

    features = Features(FEATURES | ({"field": Value("string")} if with_field else {}))

    def rows(number: int) -> Iterator[Row]:
        part = parts[number]
        for row in _rows(part, options) if isinstance(part, Dataset) else part:
            yield row._replace(document=row.document and row.document | {"field": str(row.values.get("field", number))})

    def documents() -> Iterator[dict[str, Any]]:
        for identifier, row in numbered_rows([rows(number) for number in range(len(parts))]):
            if row.document is None:
                raise UsageError(row.error)
            yield {column: row.document[column] for column in features} | {"id": str(identifier)}

    if next(documents(), None) is None:
        raise UsageError(f"There are no documents in {name}.")
    # The fingerprint names the cached copy, so it must change whenever the documents might.
    marks = [Hasher.hash(one) if isinstance(one, Dataset) else file_digest(one.file.path) + one.name for one in parts]
    fingerprint = uuid.uuid5(uuid.NAMESPACE_OID, repr((__version__, list(features), options, marks))).hex
    cache = private_folder(Path(datasets.config.HF_DATASETS_CACHE), "kp_transformers")
    try:
        dataset = Dataset.from_generator(documents, features, cache_dir=str(cache), fingerprint=fingerprint)
    except DatasetGenerationError as error:
        raise error.__cause__ or error from None
    for cached in dataset.cache_files:
        os.chmod(cached["filename"], OWNER_ONLY)
    if labelled:
        _check_labels(dataset, name, separator or USUAL_SEPARATOR)
    return dataset.remove_columns(
        [one for one in (*DETAILS, "subjects") if dataset.data[one].null_count == len(dataset)]
    )


def as_sources(source: Source) -> list[OneSource]:
    """A list, even of one."""
    is_one = isinstance(source, str | os.PathLike | Dataset | Mapping) or is_data_frame(source)
    return [source] if is_one else list(source)  # type: ignore[arg-type, list-item]


def _open(source: Any, split: str) -> Dataset | Path:
    if isinstance(source, Dataset | datasets.DatasetDict):
        return source if isinstance(source, Dataset) else source[split]
    if is_data_frame(source):
        # Arrow refuses a column that has both numbers and text, as the titles 1984 and "Emma" make one.
        mixed = {name: "string" for name, cells in source.items() if {int, str} <= set(map(type, cells))}
        return Dataset.from_pandas(source.astype(mixed))
    if not isinstance(source, str | os.PathLike):
        raise UsageTypeError(f"`source` must be a path, a Hub id or a Dataset, not {type(source).__name__}.")
    path = Path(source)
    hub_id = regex.fullmatch(r"(\w[\w.-]*/[\w.-]+)(?::(\w+))?", str(source))
    if not hub_id or path.parent.exists() or File(path).suffix in KNOWN_SUFFIXES:
        return path
    try:
        return datasets.load_dataset(hub_id[1], split=hub_id[2] or split)
    except (RuntimeError, ValueError, DatasetsError) as error:  # a loading script, or an unknown split or configuration
        raise UsageError(
            f"The dataset {source} cannot be loaded: {str(error).rstrip('.')}. Download its data files and name them, "
            "or load it yourself and pass the Dataset."
        ) from error


def _rows(dataset: Dataset, options: ReadingOptions) -> Iterator[Row]:
    if problem := missing_columns(dataset.column_names, options.columns, options.labelled):
        raise UsageError(f"In the dataset, {problem}")
    columns = choose_columns(dataset.column_names, options.columns)
    rows = dataset.with_format(None)
    separator = options.separator or find_separator(rows, options.columns)
    return (Row(None, row, read_document(row, columns, separator)) for row in rows)


def _check_labels(dataset: Dataset, name: str, separator: str) -> None:
    labels = (phrases for batch in dataset.select_columns("keyphrases").iter(1000) for phrases in batch["keyphrases"])
    sample = list(itertools.islice(filter(None, labels), 1000))
    if not sample:
        raise UsageError(f"No document in {name} has keyphrases. Name their column with `columns['keyphrases']`.")
    for other in ",|\n":
        unsplit = [phrases[0] for phrases in sample if len(phrases) == 1 and other in phrases[0]]
        if other != separator and len(unsplit) > len(sample) / 2:
            raise UsageError(
                f"The keyphrases in {name} are not divided by {separator!r}, as in {unsplit[0]!r}. "
                f"Say so with `separator` {other!r}."
            )
