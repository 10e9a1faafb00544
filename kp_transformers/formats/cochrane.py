"""The Cochrane Library's plain text, for which there is no library."""

from collections.abc import Mapping
from typing import Any

import regex

from .tagged import Tagged


class Cochrane(Tagged):
    format = "cochrane"
    opening = r"Record #\d+ of \d+\s"
    first_line = regex.compile(opening)
    fields = {
        "id": "ID",
        "title": "TI",
        "abstract": "AB",
        "keyphrases": "KY",
        "year": "YR",
        "journal": "SO",
        "doi": "DOI",
        "language": "LA",
    }

    def parse(self, lines: list[str]) -> Mapping[str, Any]:
        parts = regex.split(r"\n([A-Z]{2}|DOI):", "\n".join(lines))
        record: dict[str, list[str]] = {}
        for tag, text in zip(parts[1::2], parts[2::2], strict=True):
            record.setdefault(tag, []).append(text.strip())
        return record
