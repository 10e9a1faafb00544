"""What typesetting did to a text: broken words, ligatures, lists and cut-off lines."""

import functools
import unicodedata

import regex

from .plain_text import OMISSION, PARAGRAPH_END, Edit, PlainText
from .word_lists import WordLists

_TYPOGRAPHY = regex.compile(r"[ﬀ-ﬆ]|\u00ad\s*+|[\u200b\u200e\u200f\u2060\ufeff]")
_HYPHENATION = regex.compile(
    r"[-‐](?<=(?<!\p{L})(?<head>\p{L}{2,30})[-‐])(?<gap>[ \t]*+\r?\n[ \t]*+| )(?=(?<tail>\p{L}{2,30}+))"
)
_LETTERS = regex.compile(r"\p{L}++")
_HYPHENATED = regex.compile(r"(?<!\p{L})(?=(\p{L}++-\p{L}++))")
_CUT_OFF = regex.compile(r"(?m)(?<![^\s\p{Ps}])(\p{L}++)(?=(?:\.\.\.|…)[^\S\n]*+(?:$|\p{Lu}))")
_BROKEN_NUMBER = regex.compile(r"(?<=\p{L}-)[ \t]*+\r?\n[ \t]*+(?=\d)")
_LINE = regex.compile(r"[^\n]*+\n?")
_LONGEST_ITEM = 40  # characters, in a text that has sentences; prose is seldom wrapped as narrowly


def mend_words(plain: PlainText, lists: WordLists) -> PlainText:
    if not plain.text.isascii():
        plain = plain.replace(_TYPOGRAPHY, lambda found: unicodedata.normalize("NFKC", found[0]) * found[0].isalpha())
    if plain.holds("- ", "-\n", "-\r", "‐"):
        plain = plain.replace(_HYPHENATION, _Hyphenation(plain.text, lists)).replace(_BROKEN_NUMBER, "")
    if plain.holds("...", "…"):
        plain = plain.replace(_CUT_OFF, lambda end: OMISSION if _is_cut(end[0], lists) else None)
    return plain


def _is_cut(word: str, lists: WordLists) -> bool:
    if len(word) <= 3:
        return len(word) == 1 or not word.isupper()
    return word.lower() not in lists.common_words and lists.starts_common_word(word.lower())


class _Hyphenation:
    """Tells "recog- nition" from "low- carbon" and "micro- and macro-level", by this text's words and common ones."""

    def __init__(self, text: str, lists: WordLists) -> None:
        self.text, self.lists = text, lists

    @functools.cached_property
    def own_words(self) -> set[str]:
        return {*_LETTERS.findall(self.text.lower()), *_HYPHENATED.findall(self.text.lower())}

    def __call__(self, hyphen: regex.Match) -> str | None:
        head, tail, common = hyphen["head"].lower(), hyphen["tail"].lower(), self.lists.common_words
        is_one_case = hyphen["tail"].islower() or (hyphen["head"] + hyphen["tail"]).isupper()
        ends_line = hyphen["gap"] != " "
        if tail in self.lists.stop_words and not ends_line:
            return "" if is_one_case and head + tail in common else None
        if not is_one_case:
            return "-" if ends_line else None
        if f"{head}-{tail}" in self.own_words:
            return "-"
        if head + tail in common or head + tail in self.own_words:
            return ""
        if tail in ("and", "or"):
            return None
        return "-" if tail in common and (head in common or hyphen["head"][1:].isupper()) else ""


def end_list_items(plain: PlainText, lists: WordLists) -> PlainText:
    """A run of short lines without sentence punctuation is a list, and no phrase goes on from one to the next."""
    if not plain.holds("\n"):
        return plain
    edits: list[Edit] = []
    items: list[regex.Match] = []
    lines = list(_LINE.finditer(plain.text))  # the last is empty
    longest = _LONGEST_ITEM if plain.holds(".", "?", "!") else 2 * _LONGEST_ITEM
    for line in lines:
        if len(line[0].strip()) <= longest and _is_item(line[0].strip(), lists):
            items.append(line)
            continue
        if len(items) >= 3:
            edits += [(item.end() - 1, item.end(), PARAGRAPH_END + "\n") for item in items if item[0].endswith("\n")]
        items = []
    return plain.edit(edits)


def _is_item(line: str, lists: WordLists) -> bool:
    if not line or line.endswith((".", ",", "?", "!")):
        return False
    words = line.split()
    return words[-1] not in lists.stop_words and words[0] not in lists.stop_words
