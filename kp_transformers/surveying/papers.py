"""A record of an export, and the paper that one or more records describe."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import Any

from ..formats.labels import tidy_label
from ..modeling.text.markup import FILLER, OMISSION, PlainText, strip_html


@dataclass
class Paper:
    """What a survey knows of a paper before it is tagged. `keywords` are its authors'."""

    id: str
    title: str
    abstract: str
    year: int | None = None
    journal: str | None = None
    doi: str | None = None
    language: str | None = None
    keywords: list[str] = field(default_factory=list)
    file: str = ""

    @classmethod
    def from_document(cls, document: Mapping[str, Any], identifier: str, file: str) -> "Paper":
        """From a row as the readers of files give it."""
        keywords = [tidy_label(without_tags(keyword)) for keyword in document.get("keyphrases") or ()]
        return cls(
            id=identifier,
            title=document["title"],
            abstract=document["abstract"],
            year=document.get("year"),
            journal=without_tags(document.get("journal") or "") or None,
            doi=document.get("doi"),
            language=document.get("language"),
            keywords=[keyword for keyword in keywords if keyword],
            file=file,
        )

    def complete_with(self, other: "Paper") -> None:
        """Takes the longer abstract, and whatever this record lacks."""
        self.abstract = max(self.abstract, other.abstract, key=len)
        for detail in fields(self):
            setattr(self, detail.name, getattr(self, detail.name) or getattr(other, detail.name))


def without_tags(text: str) -> str:
    """One line as a reader would see it, without the HTML that databases leave in titles."""
    plain = strip_html(PlainText(text)).text
    return " ".join(plain.replace(FILLER, "").replace(OMISSION, " ").split())
