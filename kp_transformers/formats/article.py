"""The text of an article that is laid out for reading, without its authors, affiliations and references."""

from collections.abc import Iterator
from typing import Any

import regex

from .base import Input, Row
from .labels import split_labels

_NUMBER = r"(?:[\dIVX]{1,4}\.? +)?"
_ABSTRACT = regex.compile(
    r"(?:a ?b ?s ?t ?r ?a ?c ?t|summary|résumé|resumen|resumo|zusammenfassung|аннотация|摘 ?要)"
    r"(?:\s*[:：.—–-]\s*|[ \t]*(?:\n|$)| +(?=(?-i:\p{Lu})))",
    regex.IGNORECASE,
)
_KEYWORDS = regex.compile(
    r"(?:key ?words?(?: and phrases)?|index terms)(?:\s*[:.—–-]\s*| *\n|$| +(?=(?-i:\p{Lu})))", regex.I
)
_REFERENCES = regex.compile(
    rf"{_NUMBER}(?:references?(?: and notes| cited| list)?|bibliography|(?:literature|works) cited|références"
    r"|bibliographie|referencias|referências|bibliografía|literatur(?:verzeichnis)?"
    r"|список литературы|参考文献)[:.]?\s*$",
    regex.IGNORECASE,
)
_CLOSING = regex.compile(
    rf"{_NUMBER}(?:acknowledge?ments?|funding|(?:conflicts?|declarations?) of (?:competing )?interests?"
    r"|competing interests|author(?:s’|s')? (?:contributions|details|information)|contributors)"
    r"(?:\s*$|[:.]|(?-i: \p{Lu}))",
    regex.IGNORECASE,
)
_INSTITUTION = regex.compile(
    r"\b(?:universi|department|dept\b|institut|faculty|school of|college|laborator|hospital|cent(?:re|er)\b|academy)",
    regex.I,
)
_NOTICE = regex.compile(
    r"\w@[\w-]+\.\w|\bcorrespond(?:ing author|ence(?: to\b|:))"
    r"|^\W*(?:received|accepted|revised|published|available online)\b.*\d{4}"
    r"|^©|^copyright\b|^to cite\b|creative ?commons|^(?:https?://|doi\b)\S*\s*\S*$",
    regex.IGNORECASE,
)
_FRONT = 8000  # characters within which the abstract, the keywords and the affiliations stand


def is_heading(line: str) -> bool:
    """Whether this line opens a part that is told apart here, and so must open a paragraph."""
    return not line[:1].islower() and any(form.match(line) for form in (_ABSTRACT, _KEYWORDS, _REFERENCES, _CLOSING))


class Article(Input):
    is_stream = is_table = False

    def read(self) -> tuple[list[str], dict[str, Any]]:
        """The paragraphs after the title, and by role the title and whatever else the file states."""
        raise NotImplementedError

    def rows(self) -> Iterator[Row]:
        paragraphs, parts = self.read()
        paragraphs = [text for paragraph in paragraphs if (text := paragraph.strip())]
        front = paragraphs[: _count_within(paragraphs, _FRONT)]
        doi = regex.search(r"\bdoi(?:\.org/|:? ?)(10\.\S+[^\s.,;)])", " ".join(_without_back(front)), regex.IGNORECASE)
        keywords, paragraphs = _take_keywords(paragraphs)
        body = _without_back(paragraphs)
        is_paper = len(body) < len(paragraphs) or any(map(_ABSTRACT.match, front))
        text = "\n\n".join(" ".join(one.split()) for one in (_without_front(body) if is_paper else body))
        found = {"abstract": text, "keyphrases": keywords, "doi": doi and doi[1]}
        yield self._whole_file(**found | {role: value for role, value in parts.items() if value})


def _take_keywords(paragraphs: list[str]) -> tuple[list[str], list[str]]:
    for place, paragraph in enumerate(paragraphs[: _count_within(paragraphs, _FRONT)]):
        if label := _KEYWORDS.match(paragraph):
            end = place + (1 if paragraph[label.end() :].strip() else 2)
            text = "\n".join(paragraphs[place:end])[label.end() :].strip().rstrip(".")
            separator = next((mark for mark in ";·•|," if mark in text), "\n")
            if max(map(len, keywords := split_labels(text, separator)), default=0) < 100:
                return keywords, paragraphs[:place] + paragraphs[end:]
    return [], paragraphs


def _without_back(paragraphs: list[str]) -> list[str]:
    """A table of contents names the references too, so the last such heading counts, unless it is near the start."""
    total = sum(map(len, paragraphs))
    headings = [place for place, one in enumerate(paragraphs) if _REFERENCES.match(one.partition("\n")[0])]
    if not headings or sum(map(len, paragraphs[: headings[-1]])) < total / 20:
        return paragraphs
    body = paragraphs[: headings[-1]]
    late = range(_count_within(body, sum(map(len, body)) - _FRONT // 2), len(body))
    return body[: next((place for place in late if place and _CLOSING.match(body[place].partition("\n")[0])), None)]


def _without_front(paragraphs: list[str]) -> list[str]:
    """From the abstract, or else from the first prose. Footnotes and margins put affiliations after it too."""
    count = _count_within(paragraphs, _FRONT)
    front = paragraphs[:count]
    prose = [place for place, one in enumerate(front) if len(one) > 150 and not _is_aside(one) and _capitals(one) < 0.4]
    abstracts = [place for place, one in enumerate(front) if _ABSTRACT.match(one)]
    # A licence or a list of highlights may stand above the abstract, but a summary after much prose is a section.
    start = next(iter([place for place in abstracts if sum(one < place for one in prose) < 3] + prose + [0]))
    front = [one[label.end() :] if (label := _ABSTRACT.match(one)) else one for one in front[start:]]
    return [one for one in front if one and not _is_aside(one)] + paragraphs[count:]


def _is_aside(paragraph: str) -> bool:
    is_address = _INSTITUTION.search(paragraph) and "," in paragraph and _capitals(paragraph) > 0.5
    return bool(
        is_address or (len(paragraph) < (1000 if "Commons" in paragraph else 400) and _NOTICE.search(paragraph))
    )


def _capitals(paragraph: str) -> float:
    """The share of words that start with a capital, which is high in names and addresses."""
    words = regex.findall(r"\p{L}+", paragraph)
    return sum(word.lower() != word for word in words) / max(len(words), 1)


def _count_within(paragraphs: list[str], characters: int) -> int:
    """How many paragraphs start within so many characters."""
    for place, paragraph in enumerate(paragraphs):
        if characters <= 0:
            return place
        characters -= len(paragraph)
    return len(paragraphs)
