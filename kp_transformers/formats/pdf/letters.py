"""The text of a line's glyphs, as its author typed it."""

import itertools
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
# The radicals that are whole characters, and that Unicode's normal forms leave as they are.
_RADICALS = str.maketrans(
    "⺠⻁⻄⻅⻆⻉⻋⻑⻓⻔⻘⻙⻚⻛⻜⻝⻢⻣⻤⻥⻦⻧⻨⻩⻫⻬⻭⻮⻯⻰⻲⻳",
    "民虎西见角贝车長长门青韦页风飞食马骨鬼鱼鸟卤麦黄斉齐歯齿竜龙亀龟",
)
_RIGHT_TO_LEFT = regex.compile(r"[[\p{bc=R}\p{bc=AL}]&&\p{L}]|[\p{M}&&[\p{scx=Arabic}\p{scx=Hebrew}]]", regex.V1)
_MARK = regex.compile(r"\p{M}")
_INDIC_MARK = regex.compile(r"(?=\p{M})[\u0900-\u0dff]")
_NO_TEXT = regex.compile(r"[\p{Cc}\ufffe\uffff\ufffd]")
# In font sizes.
_KERN = 0.15
_HALF_CHARACTER = 0.4


def line_text(glyphs: list[Glyph], size: float, base: float) -> str:
    """Without the small raised marks of notes."""
    kept = [glyph for glyph in _with_accents(glyphs) if not _is_raised(glyph, size, base)]
    kept = _in_reading_order(_without_echoes(kept))
    text = "".join(glyph.text for place, glyph in enumerate(kept) if not _is_padding(kept, place))
    text = text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "ignore")  # PDFium gives halves of pairs
    text = _LOOK_ALIKE.sub(lambda found: unicodedata.normalize("NFKC", found[0]), _NO_TEXT.sub("", text))
    return unicodedata.normalize("NFC", text.translate(_RADICALS)).strip()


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
    """Justified Chinese spreads its characters, and an Indic syllable is drawn in parts. Those gaps are no spaces."""
    if not glyphs[place].is_guessed or not 1 <= place < len(glyphs) - 1:
        return False
    before = glyphs[place - 1]
    after = glyphs[place + 1]
    gap = after.left - before.right
    is_near = gap < _HALF_CHARACTER * before.size
    ends_syllable = _INDIC_MARK.match(before.text) and place > 1 and glyphs[place - 2].start == before.start
    if ends_syllable or _MARK.match(after.text):
        return is_near
    return bool(is_near and _IS_UNSPACED.match(before.text) and _IS_UNSPACED.match(after.text))


def _without_echoes(glyphs: list[Glyph]) -> list[Glyph]:
    """PDFium repeats a Thai syllable for a mark that is drawn on its own. The copy lies before its starting point."""
    echoes = {glyph.start for glyph in glyphs if "ก" <= glyph.text <= "ฮ" and glyph.right < glyph.start}
    if not echoes:
        return glyphs
    return [glyph for glyph in glyphs if not (glyph.start in echoes and glyph.right < glyph.start)]


def _in_reading_order(glyphs: list[Glyph]) -> list[Glyph]:
    """PDFium orders the words of Arabic and Hebrew rightly, but not always a word's letters. Their places tell."""
    if not _RIGHT_TO_LEFT.search("".join(glyph.text for glyph in glyphs)):
        return glyphs
    ordered: list[Glyph] = []
    for is_right_to_left, group in itertools.groupby(glyphs, lambda glyph: bool(_RIGHT_TO_LEFT.match(glyph.text))):
        run = list(group)
        if not is_right_to_left:
            ordered += _with_latin_in_order(run)
            continue
        letters = [glyph for glyph in run if not _MARK.match(glyph.text)]
        is_backwards = letters and letters[0].left < letters[-1].left
        ordered += reversed(run) if is_backwards else run
    return ordered


def _with_latin_in_order(glyphs: list[Glyph]) -> list[Glyph]:
    """As in "PM2.5", whose letters and digits PDFium takes for two words."""
    text = "".join(glyph.text[:1] or "?" for glyph in glyphs)
    for word in regex.finditer(r"[\p{Latin}0-9](?:[\p{Latin}0-9.-]*[\p{Latin}0-9])", text):
        glyphs[word.start() : word.end()] = sorted(glyphs[word.start() : word.end()], key=lambda glyph: glyph.left)
    return glyphs
