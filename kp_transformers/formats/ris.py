"""RIS, as Zotero, EndNote, Scopus, Ovid, Embase and ProQuest write it."""

from collections.abc import Iterator, Mapping
from typing import Any

import regex

from .bibliography import Record, line_ending
from .labels import join_labels
from .tagged import Tagged, before_last_line

_FIELD = regex.compile(r"[\s\ufeff]*(?!ER)([A-Z][A-Z0-9])\s\s?[-–]")


class Ris(Tagged):
    """A record should open with its type, but some programs write that later, or not at all."""

    format = "ris"
    extra = "files"
    suffixes = (".ris",)
    write_back_suffixes = (".ris", ".txt", "")
    id_field = "N1"
    opening = r"(?:TY {1,2}- *\w|[A-Z][A-Z0-9] {1,2}- (?=(?s:.)*?[\r\n]ER {1,2}-))"
    first_line = regex.compile(r"\s*TY {1,2}-")
    last_line = regex.compile(r"\s*ER(?: {1,2}-|\s*$)")
    fields = {
        "id": "ID DO",
        "title": "TI T1 CT BT",
        "abstract": "AB N2",
        "keyphrases": "KW",
        "year": "PY Y1 DA",
        "journal": "JF T2 JO JA J2",
        "doi": "DO M3 UR",
        "language": "LA",
    }

    def parse(self, lines: list[str]) -> Mapping[str, Any]:
        import rispy

        gap = r"\s\s" if _gap("\n".join(lines)) == "  " else r"\s\s?"
        lines = [regex.sub(rf"^\s*([A-Z][A-Z0-9]){gap}[-–]\s*", r"\1  - ", line) for line in lines[:-1]]
        lines = ["TY  - GEN", *(line for line in lines if not self._opens(line))]  # rispy reads from the type on
        tags = [line[:2] for line in lines]
        parser = rispy.RisParser(mapping={tag: tag for tag in tags}, list_tags=tags, delimiter_tags_mapping={})
        return dict(parser.parse("\n".join([*lines, "ER  - "]))[0])

    def with_keywords(self, record: Record, field: str, phrases: list[str]) -> str:
        text = record.text
        if not (record.fields or {}).get(field):
            text = regex.sub(rf"(?<![^\r\n]){field} +- +NA *(?:\r\n?|\n)", "", text)  # R's way to say none
        lines = [f"{field}{_gap(text)}- {join_labels([one], self.separator)}{line_ending(text)}" for one in phrases]
        return before_last_line(text, "".join(lines))

    def _starts_anew(self, line: str, above: list[str]) -> bool:
        return self._closes(above[-1]) or (self._opens(line) and any(map(self._opens, above)))

    def _records_in(self, lines: list[str], start: int) -> Iterator[Record]:
        first = self._first_field(lines)
        if first:
            yield Record("".join(lines[:first]), start)
        if lines[first:]:
            yield self._parsed(lines[first:], start + first)

    def _first_field(self, lines: list[str]) -> int:
        """Where the record starts, after an export's notes and after fields that Ovid puts below the last record."""
        tags = {place: found[1] for place, line in enumerate(lines) if (found := _FIELD.match(line))}
        own = {"TY", *self.fields["title"].split(), *self.fields["abstract"].split()}
        sure = next((place for place, tag in tags.items() if tag in own), None)
        if sure is None:
            return min(tags, default=len(lines)) if self._closes(lines[-1]) else len(lines)
        gap = next((place for place, line in enumerate(lines[:sure]) if not line.strip()), 0)
        return min(place for place in tags if place >= gap or tags[sure] != "TY")


def _gap(record: str) -> str:
    """What stands between a tag and its hyphen. Some exports have one space."""
    return "  " if regex.match(r"[\s\ufeff]*\w\w\s\s", record) else " "
