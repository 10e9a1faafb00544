"""CSL JSON, as Zotero and citation processors write it."""

import regex

from .file import File
from .json import Json


class CslJson(Json):
    """Its names are usual ones, and only its keywords differ."""

    format = "csl-json"
    suffixes = ()
    write_back_suffixes = (".json", "")

    def __init__(self, file: File) -> None:
        super().__init__(file)
        self.separator = ";" if regex.search(r'"keyword"\s*:\s*"[^"]*;', file.sample()) else ","

    @classmethod
    def recognises(cls, file: File, sample: str) -> bool:
        return bool(regex.match(r"\s*\[", sample) and regex.search(r'"(?:date-parts|container-title)"\s*:', sample))

    def keyword_column(self, name: str) -> str | None:
        return super().keyword_column(name) if name else "keyword"

    def _blank(self, name: str) -> str | None:
        return "" if name == "keyword" else None
