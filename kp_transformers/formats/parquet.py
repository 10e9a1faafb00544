"""Parquet."""

import itertools
from collections.abc import Iterable, Iterator
from typing import Any, get_type_hints

from ..modeling.documents import is_missing
from ..modeling.errors import UsageError
from .base import Edits, Input, Output, Result, Row
from .file import LONGEST_RECORD, File
from .labels import edited

_BATCH = 1024
_BYTES_A_CHARACTER = 4  # at most


class Parquet(Input):
    """A table that is read in batches."""

    format = "parquet"
    suffixes = (".parquet",)
    result_suffixes = suffixes
    write_back_suffixes = suffixes

    @classmethod
    def recognises(cls, file: File, sample: str) -> bool:
        return file.suffix in cls.suffixes or file.start.startswith(b"PAR1\x15")

    def rows(self) -> Iterator[Row]:
        import pyarrow.parquet

        with self.file.open_binary() as file:
            try:
                table = pyarrow.parquet.ParquetFile(file)
                self._check_sizes(table.metadata)
                batches = table.iter_batches(_BATCH)
                for number, record in enumerate((one for batch in batches for one in batch.to_pylist()), start=1):
                    yield self._record(None, record, f"row {number}")
            except (pyarrow.ArrowException, OSError) as error:
                raise UsageError(f"{self.name} is not Parquet, or is damaged: {error}") from error

    def _check_sizes(self, metadata: Any) -> None:
        for group in map(metadata.row_group, range(metadata.num_row_groups)):
            if group.total_byte_size > _BYTES_A_CHARACTER * LONGEST_RECORD * max(group.num_rows, 1):
                raise self.file.too_long("a row")

    @staticmethod
    def write_results(results: Iterable[Result], output: Output) -> None:
        import pyarrow as pa
        import pyarrow.parquet

        from ..modeling.ranking.selection import Keyphrase

        kinds: dict[Any, Any] = {int: pa.int64(), str: pa.string(), float: pa.float64(), bool: pa.bool_()}
        kinds |= {kind | None: arrow for kind, arrow in kinds.items()} | {
            list[list[int]]: pa.list_(pa.list_(pa.int64()))
        }
        fields = get_type_hints(Keyphrase) | ({"id": str} if "subjects" in output.columns else {})
        kinds |= {list: pa.list_(pa.struct({name: kinds[hint] for name, hint in fields.items()}))}
        kinds |= {list[str]: pa.list_(pa.string())}
        schema = pa.schema({name: kinds[kind] for name, kind in output.columns.items()})
        rows = (result | {"id": output.columns["id"](result["id"])} for result in results)
        with pyarrow.parquet.ParquetWriter(output.file, schema) as writer:
            while batch := list(itertools.islice(rows, _BATCH)):
                writer.write_table(pa.Table.from_pylist(batch, schema))

    def write_back(self, edits: Edits, output: Output) -> None:
        import pyarrow as pa
        import pyarrow.parquet

        with self.file.open_binary() as original:
            table = pyarrow.parquet.ParquetFile(original)
            edits = iter(edits)
            old = table.schema_arrow
            schema = old
            for name, kind in output.columns.items():
                place = schema.get_field_index(name)
                field = pa.field(name, _column_type(old.field(place).type if name in old.names else None, kind))
                schema = schema.set(place, field) if name in old.names else schema.append(field)
            if any(was != now and pa.types.is_list(now) for was, now in zip(old.types, schema.types, strict=False)):
                schema = schema.remove_metadata()  # in which pandas has noted the old type
            with pyarrow.parquet.ParquetWriter(output.file, schema) as writer:
                for batch in table.iter_batches(_BATCH):
                    rows = list(itertools.islice(edits, len(batch)))
                    columns = [
                        self._column(field, rows) if field.name in output.columns else batch.column(place)
                        for place, field in enumerate(schema)
                    ]
                    writer.write_batch(pa.record_batch(columns, schema=schema))

    def _column(self, field: Any, edits: Edits) -> Any:
        import pyarrow as pa

        blank: Any = [] if hasattr(field.type, "value_field") else ""
        cells = []
        for row, changes in edits:
            cell = row.values.get(field.name, False if field.type == pa.bool_() else None)
            if field.name in changes:
                cell = edited(blank if is_missing(cell) else cell, changes[field.name], self.separator)
            cells.append(None if is_missing(cell) else cell)
        try:
            return pa.array(cells, field.type)
        except (pa.ArrowException, TypeError) as error:
            raise UsageError(f"{self.name}: the column {field.name!r} holds other things than phrases.") from error


def _column_type(old: Any, kind: type) -> Any:
    """A column of text or of lists of text keeps its type, and a categorical one gets room for more categories."""
    import pyarrow as pa

    texts = (pa.string(), pa.large_string(), pa.string_view())
    if kind is not bool and old is not None and getattr(old, "value_type", old) in texts:
        return pa.dictionary(pa.int32(), pa.string()) if pa.types.is_dictionary(old) else old
    return {list: pa.list_(pa.string()), bool: pa.bool_(), str: pa.string()}[kind]
