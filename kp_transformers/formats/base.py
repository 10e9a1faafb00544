"""What every format does: give a file's rows, and perhaps write results, or the same file with keyphrases."""

import contextlib
import functools
import logging
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import IO, Any, ClassVar, NamedTuple

from ..extras import require
from ..modeling.documents import as_document
from ..modeling.errors import UsageError
from .columns import DETAILS, Chosen, choose_columns, find_column, missing_columns, read_document
from .file import File
from .separators import USUAL_SEPARATOR, find_separator

logger = logging.getLogger(__name__)
Result = dict[str, Any]  # `id`, `keyphrases`, with a vocabulary `subjects`, and for a bad row `error`


class Row(NamedTuple):
    """A row as the file has it, and the document in it. A header, a note above it or an empty row has no document."""

    raw: Any  # whatever its format needs to write it back
    values: Mapping[str, Any] = {}  # by column
    document: dict[str, Any] | None = None
    error: str = ""  # why it is a bad row, and where

    @property
    def counts(self) -> bool:
        """Whether it gets a result."""
        return self.document is not None or bool(self.error)


class Edit(NamedTuple):
    """A row, and the changes to some of its columns: a list of phrases to add to a cell, or the cell's new value."""

    row: Row
    changes: dict[str, Any]


Edits = Iterable[Edit]  # one for every row


class Output(NamedTuple):
    """Where results or an edited copy go."""

    file: IO[bytes]
    suffix: str  # empty for standard output
    columns: dict[str, type]  # those that we write


class Input:
    """A file in some format. Iterating it gives its rows."""

    format: ClassVar[str]
    extra: ClassVar[str | None] = None  # of the package, which holds the libraries that read it
    suffixes: ClassVar[tuple[str, ...]] = ()
    result_suffixes: ClassVar[tuple[str, ...]] = ()  # for `write_results`
    write_back_suffixes: ClassVar[tuple[str, ...]] = ()  # for `write_back`
    is_stream: ClassVar[bool] = True  # and so read anew each time; other files are slow to parse, and are kept
    is_table: ClassVar[bool] = True  # and so can take a new column
    can_be_joined: ClassVar[bool] = False  # with others of its format, in one file
    id_field: ClassVar[str] = "subjects"  # takes subjects' ids in a format that is no table

    def __init__(self, file: File) -> None:
        if self.extra:
            require(self.extra, f"Reading {file.name}")
        self.file = file
        self.name = file.name
        self.options = file.options
        self.separator = file.options.separator or USUAL_SEPARATOR
        self.is_quiet = False  # about which columns it reads
        self.edited_column: str | None = None  # if it is to be written back
        self._said: set[str] = set()

    @classmethod
    def recognises(cls, file: File, sample: str) -> bool:
        """Whether the file is surely of this format. One that no format recognises goes by its suffix."""
        return False

    def rows(self) -> Iterator[Row]:
        """All of the file, in order."""
        raise NotImplementedError

    @staticmethod
    def write_results(results: Iterable[Result], output: Output) -> None:
        """One row for each document, with its id and its phrases."""
        raise NotImplementedError

    def write_back(self, edits: Edits, output: Output) -> None:
        """The file itself, with the changes and nothing else."""
        raise NotImplementedError

    def __iter__(self) -> Iterator[Row]:
        titles = False
        abstracts = False
        for row in self.rows() if self.is_stream else self._kept:
            if row.document:
                titles = titles or row.document["title"]
                abstracts = abstracts or row.document["abstract"]
            yield row
        if titles and not abstracts:
            self._say(logging.WARNING, "there are no abstracts, and titles alone give poor keyphrases.")

    def column_names(self) -> list[str]:
        """Those that any row has."""
        return list(dict.fromkeys(name for row in self for name in row.values))

    def keyword_column(self, name: str) -> str | None:
        """The column of this name, or without a name the one that holds keyphrases."""
        if name:
            return find_column(name, self.column_names())
        return next(iter(choose_columns(self.column_names(), self.options.columns).get("keyphrases", ())), None)

    def adopt_separator(self) -> None:
        """Unless the user has named a separator, a table is read and written with that of its keywords."""
        if self.options.separator or not self.is_table:
            return
        with contextlib.suppress(UsageError):  # which reading the rows will report in its place
            rows = (row.values for row in (self.rows() if self.is_stream else self._kept) if row.document)
            self.separator = find_separator(rows, self.options.columns, self.edited_column)
        if self.separator != USUAL_SEPARATOR:
            self._say(logging.INFO, "the keywords are divided by commas.")
            vars(self).pop("_kept", None)  # those rows were read with the other separator

    def spellings(self, keyword: str) -> list[str]:
        """How a text may spell one of the file's keywords."""
        return [keyword]

    @functools.cached_property
    def _kept(self) -> list[Row]:
        return list(self.rows())

    def _record(self, raw: Any, values: Mapping[str, Any], place: str) -> Row:
        """A row that names its own columns."""
        if problem := missing_columns(list(values), self.options.columns):
            return self._bad_row(raw, place, problem, values)
        return self._row(raw, values, self._columns(list(values)), place)

    def _row(self, raw: Any, values: Mapping[str, Any], columns: Chosen, place: str) -> Row:
        try:
            document = read_document(values, columns, self.separator)
            as_document(document)
        except UsageError as error:
            return self._bad_row(raw, place, str(error).removeprefix("inputs: "), values)
        return Row(raw, values, document)

    def _whole_file(self, **parts: Any) -> Row:
        """The row of a file that is one document. Its id is the file's name, which a pipe lacks."""
        values = {"id": None if self.file.is_piped else self.name} | parts
        return self._row(None, values, {role: [role] for role in values}, "its text")

    def _bad_row(self, raw: Any, place: str, problem: str, values: Mapping[str, Any] | None = None) -> Row:
        return Row(raw, values or {}, error=f"{self.name}, {place}: {problem}")

    def _columns(self, header: Sequence[str]) -> Chosen:
        columns = choose_columns(header, self.options.columns)
        hidden = (*DETAILS, "subjects", "" if self.options.labelled else "keyphrases")
        used = [f"{role} from {' or '.join(map(repr, names))}" for role, names in columns.items() if role not in hidden]
        if not self.is_quiet:
            self._say(logging.INFO, ", ".join(used))
        return columns

    def _say(self, level: int, message: str) -> None:
        """Once, however often the file is read."""
        if message not in self._said:
            self._said.add(message)
            logger.log(level, "%s: %s", self.name, message)


def numbered_rows(inputs: Sequence[Iterable[Row]], whole_files: bool = False) -> Iterator[tuple[Any, Row]]:
    """Each document or bad row with its id, which is its number among them all where it has none.

    One of several files that cannot be read to its end gives a bad row, unless `whole_files` are needed.
    """

    def rows(source: Iterable[Row]) -> Iterator[Row]:
        try:
            yield from (row for row in source if row.counts)
        except UsageError as error:
            if whole_files or len(inputs) == 1:
                raise
            yield Row(None, error=str(error))

    for number, row in enumerate((row for source in inputs for row in rows(source)), start=1):
        own = row.document["id"] if row.document else None
        yield number if own is None else own, row
