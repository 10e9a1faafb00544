"""Web of Science's plain text. Its tab-delimited files and workbooks are tables like any other."""

from collections.abc import Mapping
from typing import Any

import regex

from .base import Edit, Edits, Output
from .bibliography import Record, line_ending
from .labels import join_labels, split_labels
from .tagged import Tagged, before_last_line


class WebOfScience(Tagged):
    """Records from `PT` to `ER`, between a heading and the line `EF`."""

    format = "wos"
    extra = "files"
    suffixes = (".ciw", ".isi")
    write_back_suffixes = (*suffixes, ".txt", "")
    id_field = "SJ"
    opening = r"PT [A-Z]\w* *[\r\n]+[A-Z][A-Z0-9] "
    first_line = regex.compile(r"PT \w")
    last_line = regex.compile(r"ER\s*$")
    fields = {
        "id": "UT DI",
        "title": "TI",
        "abstract": "AB",
        "keyphrases": "DE",
        "year": "PY EA",
        "journal": "SO",
        "doi": "DI",
        "language": "LA",
    }

    def parse(self, lines: list[str]) -> Mapping[str, Any]:
        import rispy

        tags = [line[:2] for line in lines]
        [record] = rispy.WokParser(mapping={tag: tag for tag in tags}, list_tags=tags).parse("\n".join(lines))
        return {tag: " ".join(wrapped) for tag, wrapped in record.items()}

    def with_keywords(self, record: Record, field: str, phrases: list[str]) -> str:
        new = join_labels(phrases)
        old = regex.search(rf"(?<=[\r\n]){field}\b(.*?)[; ]*(?=[\r\n]+[^\s])", record.text, regex.DOTALL)
        if not old:
            return before_last_line(record.text, f"{field} {new}{line_ending(record.text)}")
        kept = f"{old[1]};" if split_labels(old[1]) else ""
        return f"{record.text[: old.start(1)]}{kept} {new}{record.text[old.end() :]}"

    def write_back(self, edits: Edits, output: Output) -> None:
        super().write_back(_as_one_file(edits), output)


def _as_one_file(edits: Edits) -> Edits:
    """Readers stop at the line EF, so where files are joined, only the first heading and the last end may stay."""
    held: list[Edit] = []
    for place, (row, changes) in enumerate(edits):
        if row.raw.opens_file and place:
            ending = line_ending(row.raw.text)
            held = [Edit(row._replace(raw=Record(ending, 0)), {})]
            if not row.counts:
                continue
        held.append(Edit(row, changes))
        if row.counts:
            yield from held
            held = []
    yield from held
