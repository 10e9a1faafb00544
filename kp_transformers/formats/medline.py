"""PubMed's own text format, which it saves as .nbib or .txt."""

from collections.abc import Mapping
from typing import Any

import regex

from .bibliography import Record, line_ending
from .tagged import Tagged


class Medline(Tagged):
    format = "nbib"
    suffixes = (".nbib",)
    write_back_suffixes = (".nbib", ".txt", "")
    id_field = "GN"
    opening = r"PMID- ?\d"
    first_line = regex.compile(opening)
    fields = {
        "id": "PMID",
        "title": "TI BTI TT",
        "abstract": "AB OAB",
        "keyphrases": "OT",
        "year": "DP",
        "journal": "JT TA",
        "doi": "LID AID",
        "language": "LA",
    }

    def parse(self, lines: list[str]) -> Mapping[str, Any]:
        import Bio.Medline

        unwrapped = regex.sub(r"\n\s+", " ", "\n".join(lines))  # Biopython makes two keywords of a wrapped one
        return dict(Bio.Medline.read(unwrapped.split("\n")))

    def with_keywords(self, record: Record, field: str, phrases: list[str]) -> str:
        body, ending = record.text.rstrip("\r\n"), line_ending(record.text)
        return body + "".join(f"{ending}{field:4}- {phrase}" for phrase in phrases) + (record.text[len(body) :])
