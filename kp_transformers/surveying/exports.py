"""A survey's records, file by file."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path, PurePath
from typing import TYPE_CHECKING, Any

from ..formats.base import Input, Row, numbered_rows
from ..formats.file import ReadingOptions
from ..formats.registry import find_inputs
from ..modeling.errors import UsageError
from ..modeling.tagging import without_collecting
from .papers import Paper

if TYPE_CHECKING:
    from ..corpus.documents import Source


@dataclass
class Export:
    """One file's records. Its `name` is as short as tells it from the others, so that it gives away no folder."""

    name: str
    records: list[Paper] = field(default_factory=list)
    bad_rows: int = 0


@dataclass(frozen=True)
class LoadedTable:
    """A `Dataset`, a `DataFrame` or a Hub dataset, read as a file is."""

    name: str
    documents: Iterable[dict[str, Any]]

    def __iter__(self) -> Iterator[Row]:
        return (Row(None, document=document) for document in self.documents)


def open_source(source: "Source", split: str = "train", **reading: Any) -> list[Input | LoadedTable]:
    """The files and tables in what `load_documents` takes. That function would not say which row is from which."""
    is_single = isinstance(source, str | os.PathLike | Mapping) or hasattr(source, "shape")
    parts: list[Any] = [source] if is_single else list(source)  # type: ignore[arg-type]
    given = {name: value for name, value in reading.items() if value is not None}
    opened: list[Input | LoadedTable] = []
    for part in parts:
        is_named = isinstance(part, str | os.PathLike)
        if is_named and Path(part).exists():
            opened += find_inputs(Path(part), ReadingOptions(**given))
        else:
            from ..corpus.documents import load_documents  # `datasets` takes seconds to import

            opened.append(LoadedTable(str(part) if is_named else "table", load_documents(part, split=split, **given)))
    return opened


@without_collecting()
def read_exports(inputs: Sequence[Input | LoadedTable], skip_bad_rows: bool = False) -> list[Export]:
    """Every record, with an id that no other has."""
    exports = [Export(name) for name in _short_names([source.name for source in inputs])]
    current = 0

    def rows(place: int) -> Iterator[Row]:
        nonlocal current
        current = place
        source = inputs[place]
        if isinstance(source, Input):
            source.adopt_separator()
        yield from source

    for identifier, row in numbered_rows([rows(place) for place in range(len(inputs))]):
        export = exports[current]
        if row.document is not None:
            is_path = identifier == inputs[current].name and PurePath(identifier).is_absolute()
            own_id = export.name if is_path else str(identifier)
            export.records.append(Paper.from_document(row.document, own_id, export.name))
        elif skip_bad_rows:
            export.bad_rows += 1
        else:
            raise UsageError(row.error)

    records = [record for export in exports for record in export.records]
    for record, unique_id in zip(records, _told_apart([record.id for record in records]), strict=True):
        record.id = unique_id
    return exports


def _short_names(paths: Sequence[str]) -> list[str]:
    """Each file's name. Files of one name also get their folder's."""
    namesakes = Counter(PurePath(path).name for path in set(paths))
    names = []
    for path in map(PurePath, paths):
        needs_folder = namesakes[path.name] > 1 and path.parent.name
        names.append(f"{path.parent.name}/{path.name}" if needs_folder else path.name)
    return _told_apart(names)


def _told_apart(names: Sequence[str]) -> list[str]:
    """The second "17" becomes "17 (2)"."""
    taken = set(names)
    uses: Counter[str] = Counter()
    distinct = []
    for name in names:
        uses[name] += 1
        if uses[name] == 1:
            distinct.append(name)
            continue
        while f"{name} ({uses[name]})" in taken:
            uses[name] += 1
        distinct.append(f"{name} ({uses[name]})")
    return distinct
