"""From what a user gives to its prose.

It undoes what copying and typesetting did to a text, and drops what frames it: notices, headings and speakers' names.
"""

import functools
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterator

import regex

from .markup import OMISSION, PARAGRAPH_END, Edit, PlainText, strip_html, strip_markdown, strip_tex
from .word_lists import WordLists

_CHARGE = regex.compile(r"\((?<=[\p{L}\d]\()(?<kept>\d?\+)\)")  # Ca(2+), as some indexes write superscripts

_COMBINING = dict(zip("¨´`˜ˆˇ¸˘˚˝", "\u0308\u0301\u0300\u0303\u0302\u030c\u0327\u0306\u030a\u030b", strict=True))
# The acute and the grave also stand in for apostrophes and quotes: "it´s", "l´analyse", `else`.
_SPACING_ACCENT = regex.compile(
    r"(?:(?<accent>[¨˜ˆˇ¸˘˚˝])(?<letter>[A-Za-zı])(?<=\p{L}..|..(?=\p{Ll}))"
    r"|(?<!\b(?:[cdjlmnst]|qu))(?<accent>´)(?<letter>[aeiouyıAEIOU])"
    r"|(?<=\p{L}{2})(?<accent>`)(?<letter>[aeiouı]))"
)
_RADICAL = regex.compile(r"[\u2e80-\u2fdf]")
# Unicode's compatibility mapping covers the Kangxi radicals, and not these.
_SUPPLEMENTARY_RADICALS = str.maketrans(
    "⺠⻁⻄⻅⻆⻉⻋⻑⻓⻔⻘⻙⻚⻛⻜⻝⻢⻣⻤⻥⻦⻧⻨⻩⻫⻬⻭⻮⻯⻰⻲",
    "民虎西见角贝车長长门青韦页风飞食马骨鬼鱼鸟卤麦黄斉齐歯齿竜龙亀",
)
_UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}ー]"
_UNSPACED_LINE = regex.compile(rf"(?m)^(?<line>[^\n]*?{_UNSPACED})(?<break> ?\r?\n)(?={_UNSPACED})")
_UNSPACED_PUNCTUATION = regex.compile("[。，、；]")

_MISSING_VALUE = regex.compile(r"\A\s*+(?:NA|N/A|n/a|#N/A|<NA>|NaN|nan|NULL|null|None)\s*+\Z")
_DATABASE_CUES = ("ABSTRACT", "is the property of", "(Contains", "source document", "by permission")
_DATABASE_NOTICE = regex.compile(
    r"\[ABSTRACT FROM [A-Z ]++\]|\(ABSTRACT TRUNCATED[A-Z\d ]*+\)|\(Contains \d[^()]{0,80}+\)"
    r"|Copyright of [^\n]{1,200}? is the property of [^\n]*+"
    r"|Adapted from the source document\.|Reprinted by permission of[^\n]{0,200}+$"
)
_FRONT_MATTER = regex.compile(
    r"\A[\s\ufeff]*+(---|\+\+\+)[ \t]*+\r?\n(?=[\w#\[\"']).*?\n\1[ \t]*+\r?$", regex.S | regex.M
)
_FRONT_MATTER_KEY = regex.compile(r"(?m)^[\w-]++ ?[:=]")
_FRONT_MATTER_PROSE = regex.compile(
    r"""(?mi)^(?:title|subtitle|description|summary) ?[:=] *+["']?+(?<prose>[^\r\n]+?)["']?[ \t]*+\r?$"""
)
_FILLER = regex.compile(r"(?i)\b(?:m+-?h+m+|u+h+-h?u+h+|uh-oh|mmm+)\b")

_CAPITALS_CUE = regex.compile(r"\p{Lu}{2},? \p{Lu}++,? \p{Lu}{2}")
_IN_CAPITALS = regex.compile(r"(?<=^|[.!?\n\u2029])[^\p{Ll}.!?\n\u2029]++(?!\p{Ll})")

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

_YEAR = r"(?:(?:19|20)\d\d\b|<digit>)"
_OPENING = "|".join(
    [
        r"(?:(?:Crown )?Copyright:? ?)?[©Ⓒⓒ]",
        rf"(?:(?:Crown )?Copyright:? ?)?\( ?c ?\) ?{_YEAR}",
        rf"(?:Crown )?Copyright:? (?:\( ?c ?\)|{_YEAR})",
        r"All rights (?:are )?reserved",
        r"(?<=(?:^|\.|\n) {0,3})(?:Published by|Licensee|Publishing services by) ",
        r"This (?:is an open[ -]access article|(?:article|work) is (?:licensed|distributed|protected) (?:under|by))",
    ]
)
# The notice runs to the end of its sentence. The dot of an initial, or the one in "Co. Ltd.", does not end it.
_REST = r"[^\n]{0,250}?(?:(?<!\s\w)\.(?=\s|$)(?!\s+(?:Ltd|Inc|KG|KGaA|and|on behalf)\b)|(?=\n)|$)"
NOTICE = regex.compile(rf"(?:{_OPENING}){_REST}|\[?No abstract (?:is )?available\.?\]?", regex.IGNORECASE)

_NOTICE_CUES = (
    *("©", "ⓒ", "(c)", "( c )", "copyright", "reserved", "published by", "publishing services", "licensee"),
    *("access article", "is licensed", "is distributed", "is protected", "no abstract"),
)
_TAIL_CUES = ("registration", "funding", "communicated by", "article is", "psycinfo", "clinicaltrials", "prospero")
_MARKS_NAME = regex.compile(r"(?<=\p{L})[©(](?! ?\d|[cC]\) ?\d)")  # "TOPICOP© scale"
_TAIL = regex.compile(
    r"(?i)(?<=(?:^|[.\n\u2029(]) {0,3})(?:(?:(?:clinical |systematic )?(?:trials?|review|study) )?registration"
    r"(?: numbers?)? ?:|funding ?:|communicated by |this article is part of |psycinfo database record"
    r"|clinicaltrials\.gov(?: identifier| number|:)|prospero:? (?:registration|crd))"
    r"[^\n\u2029]{0,200}?(?:\.(?=\s|$)|(?=[\n\u2029])|$)"
)
_SENTENCE_START = regex.compile(r"[.?!\n\u2029]\s{0,3}+(?=\p{Lu})")
_AFTER_HEADING = r"(?:(?<mark> ?:| ?[-–—] |\.(?= )| *+(?=[\r\n\u2029]))|(?= \p{Lu})|(?<=\p{Ll})(?=\p{Lu}))"
_CAPITAL_HEADING = regex.compile(r"\p{Lu}{3}[\p{Lu} ,/&()]{0,50}+:")

_TIME = r"[\[(]?\d{1,2}:\d\d(?::\d\d)?(?:[.,]\d{1,3})?(?: ?[AaPp][Mm]\b)?[\])]?"
_NAME = r"(?:(?:Dr|Mrs?|Ms|Prof)\. )?\p{Lu}[\w'’-]{0,20}+(?: [\p{Lu}\d][\w'’-]{0,20}+){0,3}+"
_SPEAKER = regex.compile(
    rf"(?m)^[ >]{{0,4}}+(?:(?<time>{_TIME})[ -]{{1,3}})?(?<name>{_NAME})(?: {{1,3}}(?<time>{_TIME})(?::|\r?$)|:(?=\s))"
)
_SPEAKER_IN_LINE = regex.compile(rf"(?<=^|[.?!] ){_NAME}:(?= )")
_STAGE_NOTE = regex.compile(
    r"(?i)[\[(](?:inaudible|unintelligible|indistinct|crosstalk|laugh(?:s|ter|ing)|chuckles|applause|sighs|coughs|"
    rf"(?:long )?pause)(?: {_TIME})?[\])]|\[(?:music|silence|noise|sic)\]"
)
_NOTE_IN_TRANSCRIPT = regex.compile(r"\[[^\[\]\n]{1,40}+\]")
_HANDLE = regex.compile(r"(?:\b(?:RT|MT|cc|h/t):? )?(?<![\w@)\]])@[A-Za-z_]\w*+(?:[@.'’]\w++)*+")


def without_markup(plain: PlainText, lists: WordLists) -> PlainText:
    plain = strip_tex(strip_html(plain), lists.tex_symbols, lists.tex_accents)
    plain = mend_words(strip_markdown(plain), lists)
    return plain.unwrap(_CHARGE) if plain.holds("+)") else plain


def mend_pasted(text: str) -> PlainText:
    """The first step of cleaning, since other steps would take front matter for a list, and an accent for markup."""
    plain = PlainText(text).replace(_MISSING_VALUE, "")
    plain = plain.edit(_front_matter_edits(plain.text))
    if plain.holds(*_DATABASE_CUES):
        plain = plain.replace(_DATABASE_NOTICE, PARAGRAPH_END)
    if plain.holds("hm", "-h", "-uh", "-oh", "mmm", "Mmm"):
        plain = plain.replace(_FILLER, OMISSION)
    if plain.holds("`") or not text.isascii():
        plain = mend_characters(plain)
    return plain


def mend_characters(plain: PlainText) -> PlainText:
    """Accents beside their letters, radicals in place of characters, and line breaks inside Chinese words."""
    if plain.holds(*_COMBINING):
        plain = plain.replace(_SPACING_ACCENT, _accented)
    plain = plain.replace(_RADICAL, _character)
    return plain.edit(_wrapped_line_edits(plain.text)) if plain.holds("。", "，", "、") else plain


def lower_capitals(text: str, lower: Callable[[str], str]) -> str:
    """The text at the same length, with `lower` applied to each word of a sentence that is all in capitals."""
    if not _CAPITALS_CUE.search(text):
        return text

    def word(found: regex.Match) -> str:
        lowered = lower(found[0])
        return lowered if len(lowered) == len(found[0]) else found[0]

    def sentence(found: regex.Match) -> str:
        return _LETTERS.sub(word, found[0]) if _CAPITALS_CUE.search(found[0]) else found[0]

    return str(_IN_CAPITALS.sub(sentence, text))


def _accented(found: regex.Match) -> str:
    letter = found["letter"].replace("ı", "i")  # TeX puts an accent on an i without its dot
    return unicodedata.normalize("NFC", letter + _COMBINING[found["accent"]])


def _character(radical: regex.Match) -> str:
    return unicodedata.normalize("NFKC", radical[0]).translate(_SUPPLEMENTARY_RADICALS)


def _wrapped_line_edits(text: str) -> Iterator[Edit]:
    """A line of prose has punctuation, or goes on from one that has. A heading or a list's item keeps its break."""
    joined_up_to = -1
    for found in _UNSPACED_LINE.finditer(text):
        if found.start() == joined_up_to or _UNSPACED_PUNCTUATION.search(found["line"]):
            joined_up_to = found.end()
            yield found.start("break"), found.end(), ""


def _front_matter_edits(text: str) -> Iterator[Edit]:
    """Of YAML or TOML before a note, only the title and the description are prose."""
    matter = _FRONT_MATTER.match(text)
    if not matter or not _FRONT_MATTER_KEY.search(matter[0]):
        return
    done = 0
    for field in _FRONT_MATTER_PROSE.finditer(matter[0]):
        yield done, field.start("prose"), PARAGRAPH_END
        done = field.end("prose")
    yield done, matter.end(), PARAGRAPH_END


def mend_words(plain: PlainText, lists: WordLists) -> PlainText:
    if not plain.text.isascii():
        plain = plain.replace(_TYPOGRAPHY, _opened_ligature)
    if plain.holds("- ", "-\n", "-\r", "‐"):
        plain = plain.replace(_HYPHENATION, _Hyphenation(plain.text, lists)).replace(_BROKEN_NUMBER, "")
    if plain.holds("...", "…"):
        plain = plain.replace(_CUT_OFF, lambda end: OMISSION if _is_cut(end[0], lists) else None)
    return plain


def _opened_ligature(found: regex.Match) -> str:
    """The other typographic marks are invisible, and go."""
    return unicodedata.normalize("NFKC", found[0]) if found[0].isalpha() else ""


def _is_cut(word: str, lists: WordLists) -> bool:
    if len(word) <= 3:
        return len(word) == 1 or not word.isupper()
    return word.lower() not in lists.common_words and lists.starts_common_word(word.lower())


class _Hyphenation:
    """Tells "recog- nition" from "low- carbon" and "micro- and macro-level", by this text's words and common ones."""

    def __init__(self, text: str, lists: WordLists) -> None:
        self.text = text
        self.lists = lists

    @functools.cached_property
    def own_words(self) -> set[str]:
        return {*_LETTERS.findall(self.text.lower()), *_HYPHENATED.findall(self.text.lower())}

    def __call__(self, hyphen: regex.Match) -> str | None:
        head = hyphen["head"].lower()
        tail = hyphen["tail"].lower()
        common = self.lists.common_words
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


def drop_notices(plain: PlainText) -> PlainText:
    lowered = plain.text.lower()
    if any(map(lowered.__contains__, _NOTICE_CUES)):
        found = (notice for notice in NOTICE.finditer(plain.text) if not _MARKS_NAME.match(plain.text, notice.start()))
        plain = plain.put(". ", found)
    if any(map(lowered.__contains__, _TAIL_CUES)):
        plain = plain.replace(_TAIL, PARAGRAPH_END)
    return plain


def heading_pattern(lists: WordLists) -> regex.Pattern:
    headings = sorted(lists.headings, key=lambda heading: (-len(heading), heading))
    return regex.compile(rf"(?i:{'|'.join(map(regex.escape, headings))})(?:\([sS]\))?{_AFTER_HEADING}")


def drop_headings(plain: PlainText, heading: regex.Pattern) -> PlainText:
    """ "Design" may also begin a sentence, so a heading needs its colon or dash, or others of its kind."""
    text = plain.text
    starts = [len(text) - len(text.lstrip()), *(end.end() for end in _SENTENCE_START.finditer(text))]
    found = {start: match for start in starts if (match := heading.match(text, start))}
    unmarked = {match[0].lower() for match in found.values() if match["mark"] is None}
    if len(unmarked) == 1 and unmarked != {"abstract"}:
        found = {start: match for start, match in found.items() if match["mark"] is not None}
    if len(found) > 1:
        found = {start: match for start in starts if (match := found.get(start) or _CAPITAL_HEADING.match(text, start))}
    return plain.put(PARAGRAPH_END, found.values())


def drop_speakers(plain: PlainText) -> PlainText:
    """The names before turns of a transcript, its stage notes, and handles in posts."""
    if plain.holds("\n") and plain.holds(":"):
        turns = list(_SPEAKER.finditer(plain.text))
        counts = Counter(turn["name"] for turn in turns)
        if len(turns) > 2 or any(turn["time"] or counts[turn["name"]] > 1 for turn in turns):
            plain = plain.put(PARAGRAPH_END, turns).replace(_NOTE_IN_TRANSCRIPT, OMISSION)
    if plain.text.count(":") > 2:
        turns = list(_SPEAKER_IN_LINE.finditer(plain.text))
        if len({turn[0] for turn in turns}) < len(turns):
            plain = plain.put(PARAGRAPH_END, turns)
    if plain.holds("[", "("):
        plain = plain.replace(_STAGE_NOTE, OMISSION)
    return plain.replace(_HANDLE, OMISSION) if plain.holds("@") else plain
