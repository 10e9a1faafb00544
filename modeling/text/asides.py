"""What frames a text and is not its subject: headings of abstracts, notices, speakers' names and handles."""

from collections import Counter

import regex

from .boilerplate import notices
from .plain_text import OMISSION, PARAGRAPH_END, PlainText
from .word_lists import WordLists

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


def drop_notices(plain: PlainText) -> PlainText:
    lowered = plain.text.lower()
    if any(map(lowered.__contains__, _NOTICE_CUES)):
        found = (notice for notice in notices(plain.text) if not _MARKS_NAME.match(plain.text, notice.start()))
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
