"""The text of a line's glyphs, as its author typed it."""

import unicodedata

import regex

from .glyphs import Glyph

UNSPACED = (
    r"[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{Thai}\p{Lao}\p{Khmer}\uff00-\uffef]"  # no spaces between words
)
_IS_UNSPACED = regex.compile(UNSPACED)
_ACCENTS = dict(
    zip(
        "`´ˆ^˜~¯ˉ˘˙¨˚˝ˇ¸˛",
        "\u0300\u0301\u0302\u0302\u0303\u0303\u0304\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327\u0328",
        strict=True,
    )
)
_DOTTED = {"ı": "i", "ȷ": "j"}
# Fonts name some glyphs by a look-alike: a radical, a ligature, or an Arabic letter's form.
_LOOK_ALIKE = regex.compile(r"[\u2e80-\u2fdf\ufb00-\ufdff\ufe70-\ufefc]")
_NO_TEXT = regex.compile(r"[\p{Cc}\ufffe\uffff\ufffd]")
# In font sizes.
_KERN = 0.15
_HALF_CHARACTER = 0.4


def line_text(glyphs: list[Glyph], size: float, base: float) -> str:
    """Without the small raised marks of notes."""
    kept = [glyph for glyph in _with_accents(glyphs) if not _is_raised(glyph, size, base)]
    text = "".join(glyph.text for place, glyph in enumerate(kept) if not _is_padding(kept, place))
    text = text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "ignore")  # PDFium gives halves of pairs
    text = _LOOK_ALIKE.sub(lambda found: unicodedata.normalize("NFKC", found[0]), _NO_TEXT.sub("", text))
    return unicodedata.normalize("NFC", text).strip()


def _is_raised(glyph: Glyph, size: float, base: float) -> bool:
    return 0 < glyph.size < 0.8 * size and glyph.base > base + size / 5


def _with_accents(glyphs: list[Glyph]) -> list[Glyph]:
    """TeX draws an accent as a glyph of its own, over its letter."""
    glyphs = list(glyphs)
    for place, accent in enumerate(glyphs):
        if accent.text not in _ACCENTS:
            continue
        middle = (accent.left + accent.right) / 2
        for other, letter in enumerate(glyphs):
            if letter.left < middle < letter.right and letter.text[:1].isalpha() and letter.text not in _ACCENTS:
                glyphs[other] = letter._replace(text=_DOTTED.get(letter.text, letter.text) + _ACCENTS[accent.text])
                glyphs[place] = accent._replace(text="")
                break
    return _without_accents_gaps(glyphs) if any(not glyph.text for glyph in glyphs) else glyphs


def _without_accents_gaps(glyphs: list[Glyph]) -> list[Glyph]:
    """The step back to draw an accent may be taken for a space."""
    kept: list[Glyph] = []
    for glyph in glyphs:
        after_space = len(kept) > 1 and kept[-1].text == " "
        if not glyph.text or (after_space and glyph.text == " "):
            continue
        if after_space and abs(glyph.left - kept[-2].right) < _KERN * glyph.size:
            kept.pop()
        kept.append(glyph)
    return kept


def _is_padding(glyphs: list[Glyph], place: int) -> bool:
    """Justified Chinese spreads its characters, and the gaps are no spaces."""
    if glyphs[place].text != " " or not 0 < place < len(glyphs) - 1:
        return False
    before = glyphs[place - 1]
    after = glyphs[place + 1]
    is_near = after.left - before.right < _HALF_CHARACTER * before.size
    return bool(is_near and _IS_UNSPACED.match(before.text) and _IS_UNSPACED.match(after.text))
