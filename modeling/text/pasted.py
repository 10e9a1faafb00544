"""What copying a text out of a PDF, a database or a site's source leaves in it."""

import unicodedata
from collections.abc import Callable, Iterator

import regex

from .plain_text import OMISSION, PARAGRAPH_END, Edit, PlainText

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
_LETTERS = regex.compile(r"\p{L}++")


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
