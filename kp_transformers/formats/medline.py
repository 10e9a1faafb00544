"""PubMed's own text format, which it saves as .nbib or .txt."""

from collections.abc import Mapping
from typing import Any

import regex

from .bibliography import Record, line_ending
from .labels import join_labels
from .pubmed_xml import AUTHORS
from .tagged import Tagged


class Medline(Tagged):
    """A line `OTO` names the owner of the keywords below it."""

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
        unwrapped = regex.sub(r"\n\s+", " ", "\n".join(lines))
        values: dict[str, list[str]] = {}
        owner = AUTHORS
        for line in unwrapped.split("\n"):
            owner = _owner(line, owner)
            tag = line[:4].rstrip()
            if owner == AUTHORS or tag != "OT":
                values.setdefault(tag, []).append(line[4:].removeprefix("-").strip())
        return values

    def with_keywords(self, record: Record, field: str, phrases: list[str]) -> str:
        body = record.text.rstrip("\r\n")
        lines = [f"{field:4}- {join_labels([phrase], self.separator)}" for phrase in phrases]
        if field == "OT" and _owner(body, AUTHORS) != AUTHORS:
            lines.insert(0, f"OTO - {AUTHORS}")
        return line_ending(record.text).join([body, *lines]) + record.text[len(body) :]


def _owner(text: str, earlier: str) -> str:
    """That of keywords which follow this text."""
    owners = regex.findall(r"(?<![^\r\n])OTO *- *(\S+)", text)
    return str(owners[-1]) if owners else earlier
