"""RIS, as Zotero, EndNote, Scopus, Ovid, Embase and ProQuest write it."""

from collections.abc import Mapping
from typing import Any

import regex

from .bibliography import Record, line_ending
from .tagged import Tagged, before_last_line


class Ris(Tagged):
    format = "ris"
    suffixes = (".ris",)
    write_back_suffixes = (".ris", ".txt", "")
    id_field = "N1"
    opening = r"TY {1,2}- ?\w"
    first_line, last_line = regex.compile(r"\s*TY {1,2}-"), regex.compile(r"\s*ER(?: {1,2}-|\s*$)")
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

        gap = r"\s\s" if "TY  -" in lines[0] else r"\s\s?"  # some exports have one space
        lines = [regex.sub(rf"^\s*([A-Z][A-Z0-9]){gap}[-–]\s?", r"\1  - ", line) for line in lines[:-1]]
        tags = [line[:2] for line in lines]
        parser = rispy.RisParser(mapping={tag: tag for tag in tags}, list_tags=tags, delimiter_tags_mapping={})
        return dict(parser.parse("\n".join([*lines, "ER  - "]))[0])

    def with_keywords(self, record: Record, field: str, phrases: list[str]) -> str:
        ending, gap = line_ending(record.text), "  " if "TY  -" in record.text else " "
        return before_last_line(record.text, "".join(f"{field}{gap}- {phrase}{ending}" for phrase in phrases))
