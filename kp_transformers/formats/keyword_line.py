"""The line on which an article lists its keywords."""

from typing import NamedTuple

import regex

from .headings import KEYWORDS, is_heading
from .labels import split_labels

_SEPARATORS = ";；؛·•∙⋅|,，،、"
_OTHER_SEPARATORS = (
    regex.compile(r"(?<!\b\p{L}|\bspp?|\bSt|\bvs)[.。]\s+"),  # but not within "E. coli"
    regex.compile(r"\s[–—/-]\s"),
    regex.compile(r"\n|\t| {2,}|\u2003|\u3000|(?<=\p{Han}) (?=\p{Han})"),
)
_MOST_WORDS = 8  # in a keyword
_MOST_CHARACTERS = 100
_USUAL_WORDS = 4  # on average, at most
_WORDS_IN_PLAIN_LIST = 2.5  # on average, at most
_CLAUSE = regex.compile(
    r"^(?:and|but|or|which) |\b(?:[Ww]e|[Ii]t|[Tt]hey|[Tt]his|[Tt]hese|is|are|was|were|ha[sd]|have) "
)


class KeywordLine(NamedTuple):
    """An article's keywords, and its paragraphs without them."""

    keywords: list[str]
    paragraphs: list[str]


def take_keywords(paragraphs: list[str], within: int) -> KeywordLine:
    """From the first label among so many paragraphs that has a list after it. Prose after a label stays."""
    for place, paragraph in enumerate(paragraphs[:within]):
        if not (label := KEYWORDS.match(paragraph)):
            continue
        end = place + 1 if paragraph[label.end() :].strip() else place + 2
        text = "\n".join(paragraphs[place:end])[label.end() :]
        is_sure = end == place + 1 and not label["bare"] and ":" in label[0].replace("：", ":")
        lines = text.strip().split("\n")
        for count in range(_lines_of_list(lines), 0, -1):
            listed = "\n".join(lines[:count])
            keywords = _divided(listed)
            if _are_keywords(keywords) and (is_sure or not _may_be_sentence(listed, keywords)):
                rest = ["\n".join(lines[count:])] if lines[count:] else []
                return KeywordLine(keywords, paragraphs[:place] + rest + paragraphs[end:])
    return KeywordLine([], paragraphs)


def _lines_of_list(lines: list[str]) -> int:
    """It ends before a heading, and with a full stop unless those divide it."""
    for count, line in enumerate(lines, start=1):
        if count > 1 and is_heading(line):
            return count - 1
        if line.endswith((".", "。")) and not _OTHER_SEPARATORS[0].search(line):
            return count
    return len(lines)


def _divided(text: str) -> list[str]:
    text = text.strip().rstrip(".。")
    for mark in _SEPARATORS:
        if len(keywords := split_labels(text, mark)) > 1:
            return keywords
    for pattern in _OTHER_SEPARATORS:
        if len(keywords := split_labels(pattern.split(text))) > 1:
            return keywords
    return split_labels([text])


def _may_be_sentence(text: str, phrases: list[str]) -> bool:
    """Under a heading without a colon, a section on keywords may begin."""
    if len(phrases) < 2:
        return True
    if not text.rstrip().endswith((".", "。", "!", "?")) or regex.search("[;；·•|]", text):
        return False
    return len(phrases) < 3 or len(text.split()) > _WORDS_IN_PLAIN_LIST * len(phrases)


def _are_keywords(phrases: list[str]) -> bool:
    lengths = [len(phrase.split()) + len(regex.findall(r"[\p{Han}\p{Hiragana}]", phrase)) // 2 for phrase in phrases]
    if not phrases or max(lengths) > _MOST_WORDS or sum(lengths) > _USUAL_WORDS * len(phrases):
        return False
    return not any(len(phrase) > _MOST_CHARACTERS or _CLAUSE.search(phrase) for phrase in phrases)
