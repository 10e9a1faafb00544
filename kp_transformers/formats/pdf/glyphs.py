"""A page's characters and their places, from PDFium, which also puts them into the order of reading."""

import ctypes
import math
from collections import Counter
from typing import Any, NamedTuple

LINE_END = "\n"
_HYPHEN = 2  # PDFium's code for one at a line's end, which it follows with no line end
# TeX's bitmap fonts do not name their glyphs. These are the codes of its two usual encodings.
_TEX_LIGATURES = {
    first + step: text for first in (11, 27) for step, text in enumerate(["ff", "fi", "fl", "ffi", "ffl"])
}
_SKEW = 10  # degrees, as in a scan with a layer of text


class Glyph(NamedTuple):
    """A character. Lengths are in points, on the page as it is turned for reading, from the lower left."""

    text: str
    size: float = 0
    left: float = 0
    right: float = 0
    start: float = 0  # the point on the baseline from which it is drawn
    base: float = 0
    is_guessed: bool = False


SPACE = Glyph(" ")
GAP = Glyph(" ", is_guessed=True)  # where the file has only a distance
_LINE_END = Glyph(LINE_END)


class Page(NamedTuple):
    """What is drawn on one."""

    glyphs: list[Glyph]
    bottom: float
    top: float
    unnamed: str  # PDFium's guesses for glyphs whose font does not say which letters they show
    has_picture: bool


class _Turn(NamedTuple):
    """By a multiple of a right angle."""

    cosine: int
    sine: int

    def along(self, x: float, y: float) -> float:
        return x * self.cosine + y * self.sine

    def across(self, x: float, y: float) -> float:
        return y * self.cosine - x * self.sine


def read_page(page: Any) -> Page:
    """Without text that runs in another direction than most, which stands in margins and figures."""
    from pypdfium2 import raw

    text_page = page.get_textpage()
    handle = text_page.raw
    turns = [_turn(handle, index) for index in range(text_page.count_chars())]
    usual = next((turn for turn, _ in Counter(filter(None, turns)).most_common(1)), _Turn(1, 0))
    glyphs = []
    unnamed = []
    for index, turn in enumerate(turns):
        code = raw.FPDFText_GetUnicode(handle, index)
        text = chr(code) if code <= 0x10FFFF else ""
        is_unnamed = raw.FPDFText_HasUnicodeMapError(handle, index)
        if is_unnamed and any(raw.FPDFText_HasUnicodeMapError(handle, index + step) for step in (-1, 1)):
            text = _TEX_LIGATURES.get(code, text)
        if text in ("\r", "\n"):
            glyphs.append(_LINE_END)
        elif text.isspace():
            glyphs.append(GAP if raw.FPDFText_IsGenerated(handle, index) else SPACE)
        elif code == _HYPHEN and raw.FPDFText_IsHyphen(handle, index) and turn == usual:
            glyphs += [_glyph(handle, index, "-", usual), _LINE_END]
        elif turn == usual:
            glyphs.append(_glyph(handle, index, text, usual))
            if is_unnamed:
                unnamed.append(text)
    left, bottom, right, top = page.get_bbox()
    heights = sorted([usual.across(left, bottom), usual.across(right, top)])
    has_picture = next(page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]), None) is not None
    return Page(glyphs, heights[0], heights[1], "".join(unnamed), has_picture)


def _turn(handle: Any, index: int) -> _Turn | None:
    """None for slanting text, such as a watermark, and for spaces that PDFium has added."""
    from pypdfium2 import raw

    if raw.FPDFText_IsGenerated(handle, index):
        return None
    matrix = raw.FS_MATRIX()
    raw.FPDFText_GetMatrix(handle, index, matrix)
    angle = math.atan2(matrix.b, matrix.a)
    if _SKEW < math.degrees(angle) % 90 < 90 - _SKEW:
        return None
    return _Turn(round(math.cos(angle)), round(math.sin(angle)))


def _glyph(handle: Any, index: int, text: str, turn: _Turn) -> Glyph:
    from pypdfium2 import raw

    matrix = raw.FS_MATRIX()
    raw.FPDFText_GetMatrix(handle, index, matrix)
    scale = abs(matrix.a * matrix.d - matrix.b * matrix.c) / (math.hypot(matrix.a, matrix.b) or 1)
    size = abs(raw.FPDFText_GetFontSize(handle, index)) * scale
    box = raw.FS_RECTF()
    raw.FPDFText_GetLooseCharBox(handle, index, box)
    left, right = sorted([turn.along(box.left, box.bottom), turn.along(box.right, box.top)])
    x = ctypes.c_double()
    y = ctypes.c_double()
    raw.FPDFText_GetCharOrigin(handle, index, x, y)
    return Glyph(text, size, left, right, turn.along(x.value, y.value), turn.across(x.value, y.value))
