"""The Cochrane Library's plain text, for which there is no library."""

from collections.abc import Mapping
from typing import Any

import regex

from .tagged import Tagged


class Cochrane(Tagged):
    """Numbered records, whose tags end in a colon."""

    format = "cochrane"
    opening = r"Record #\d+ of \d+\s+[A-Z]{2,3}:"  # its RIS has the same first line
    first_line = regex.compile(r"Record #\d+ of \d+\s")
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
