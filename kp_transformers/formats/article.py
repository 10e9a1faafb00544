"""The text of an article that is laid out for reading. Only what is surely no part of its body is left out."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import regex

from .back_matter import without_acknowledgements, without_references
from .base import Input, Row
from .bylines import is_aside, is_names
from .headings import ABSTRACT, INTRODUCTION
from .keyword_line import take_keywords

_FRONT = 8000  # characters within which the abstract, the keywords and the affiliations stand
_ABOVE_ABSTRACT = 3  # paragraphs of prose, such as highlights; a summary below more is a section
_DOI = regex.compile(r"\bdoi(?:\.org/|:? ?)(10\.\S+[^\s.,;)])", regex.IGNORECASE)


class Content(NamedTuple):
    """What an article's file holds."""

    paragraphs: list[str]  # after the title
    stated: dict[str, Any]  # by role: the title, and whatever else the file states


class Article(Input):
    """A file whose parts are told apart by their headings and their wording."""

    is_stream = False
    is_table = False

    def read(self) -> Content:
        """All of its text, in the order of reading."""
        raise NotImplementedError

    def rows(self) -> Iterator[Row]:
        content = self.read()
        paragraphs = [text for paragraph in content.paragraphs if (text := paragraph.strip())]
        keywords, paragraphs = take_keywords(paragraphs, _front_length(paragraphs))
        body = without_references(paragraphs)
        doi = _DOI.search(" ".join(body[: _front_length(body)]))
        if len(body) < len(paragraphs) or _abstract_place(body) is not None:  # it is a paper
            body = _without_bylines(without_acknowledgements(body))
        text = "\n\n".join(" ".join(paragraph.split()) for paragraph in body)
        found = {"abstract": text, "keyphrases": keywords, "doi": doi and doi[1]}
        yield self._whole_file(**found | {role: value for role, value in content.stated.items() if value})


def _abstract_place(paragraphs: list[str]) -> int | None:
    prose = 0
    for place, paragraph in enumerate(paragraphs[: _front_length(paragraphs)]):
        if ABSTRACT.match(paragraph):
            return place
        if not is_aside(paragraph) and not is_names(paragraph) and (prose := prose + 1) > _ABOVE_ABSTRACT:
            break
    return None


def _without_bylines(paragraphs: list[str]) -> list[str]:
    """Names stand above the first prose. Addresses and notices may stand anywhere on the first page."""
    length = _front_length(paragraphs)
    abstract = _abstract_place(paragraphs)
    kept = []
    has_begun = False
    for place, paragraph in enumerate(paragraphs[:length]):
        if place == abstract:
            has_begun = True
            kept.append(ABSTRACT.sub("", paragraph, count=1))
        elif not is_aside(paragraph) and (has_begun or not is_names(paragraph)):
            has_begun = has_begun or paragraph.endswith((".", "?", "!"))
            kept.append(paragraph)
        elif INTRODUCTION.match(paragraph):
            has_begun = True
    return [*filter(None, kept), *paragraphs[length:]]


def _front_length(paragraphs: list[str]) -> int:
    """How many paragraphs start on about the first page."""
    characters = 0
    for place, paragraph in enumerate(paragraphs):
        if characters >= _FRONT:
            return place
        characters += len(paragraph)
    return len(paragraphs)
