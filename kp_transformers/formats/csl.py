"""CSL JSON, as Zotero and citation processors write it."""

from typing import Any

import regex

from .base import Row
from .file import File
from .json import Json
from .labels import edited, join_labels, semicolon_or_comma, split_labels


class CslJson(Json):
    """Its names are usual ones, and only its keywords differ."""

    format = "csl-json"
    suffixes = ()
    write_back_suffixes = (".json", "")

    @classmethod
    def recognises(cls, file: File, sample: str) -> bool:
        return bool(regex.match(r"\s*\[", sample) and regex.search(r'"(?:date-parts|container-title)"\s*:', sample))

    def keyword_column(self, name: str) -> str | None:
        return super().keyword_column(name) if name else "keyword"

    def _value(self, record: Any, place: str) -> Row:
        if not (isinstance(record, dict) and isinstance(cell := record.get("keyword"), str)):
            return super()._value(record, place)
        return self._record(record, record | {"keyword": split_labels(cell, semicolon_or_comma(cell))}, place)

    def _edited(self, name: str, cell: Any, change: Any) -> Any:
        """Keywords are one string. It is divided by commas, unless it has semicolons or a keyword has a comma."""
        if name != "keyword" or not isinstance(cell, str | None):
            return super()._edited(name, cell, change)
        cell = cell or ""
        if semicolon_or_comma(cell) == "," and not regex.search("[,;]", "".join(change)):
            return edited(cell, change, ",")
        text = join_labels(split_labels(cell, semicolon_or_comma(cell)) + change)
        return text if semicolon_or_comma(text) == ";" else f"{text};"
