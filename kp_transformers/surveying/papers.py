"""A survey's papers, with the duplicates of overlapping exports merged."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields
from typing import Any

import regex

from ..modeling.text.markup import PlainText, strip_html
from ..modeling.text.spelling import fold_spelling

_TELLING_TITLE = 30  # letters; many papers are called "Editorial" or "Reply to the comments"
_WORD = regex.compile(r"[\p{L}\p{N}\p{M}]+")


@dataclass
class Paper:
    id: str
    title: str
    abstract: str
    year: int | None = None
    journal: str | None = None
    doi: str | None = None
    language: str | None = None

    def complete_with(self, other: "Paper") -> None:
        self.abstract = max(self.abstract, other.abstract, key=len)
        for field in fields(self):
            setattr(self, field.name, getattr(self, field.name) or getattr(other, field.name))


def distinct_papers(records: Iterable[Mapping[str, Any]]) -> tuple[list[Paper], int]:
    """The papers in the order of their first records, and how many records were duplicates."""
    papers: list[Paper] = []
    known: dict[str, Paper] = {}
    duplicates = 0
    for record in records:
        values: dict[str, Any] = {field.name: record.get(field.name) for field in fields(Paper)}
        values["id"] = str(values["id"])
        paper = Paper(**values)
        twin = next((known[mark] for mark in _marks(paper) if mark in known and _agree(known[mark], paper)), None)
        if twin:
            twin.complete_with(paper)
            duplicates += 1
        else:
            papers.append(paper)
        known |= dict.fromkeys(_marks(paper), twin or paper)
    return papers, duplicates


def _words(text: str) -> list[str]:
    return list(_WORD.findall(fold_spelling(strip_html(PlainText(text)).text)))


def _marks(paper: Paper) -> list[str]:
    name = "".join(_words(paper.title))
    if len(name) < _TELLING_TITLE:
        name = paper.abstract and name + "".join(_words(paper.abstract))
    return [mark for mark in (paper.doi and paper.doi.lower(), name) if mark]


def _agree(one: Paper, other: Paper) -> bool:
    """A supplement's abstracts share a DOI, and yearly reports a title. A paper may be online a year before print."""
    if one.doi and other.doi:
        shorter, longer = sorted((set(_words(paper.title)) for paper in (one, other)), key=len)
        return one.doi.lower() == other.doi.lower() and 2 * len(shorter & longer) >= len(shorter)
    return not (one.year and other.year) or abs(one.year - other.year) <= 1
