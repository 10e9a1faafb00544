"""A page's lines, without their numbers, and with a drop cap back in its word."""

import statistics
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import regex

from .glyphs import GAP, LINE_END, SPACE, Glyph, Page
from .letters import line_text

Run = list[Glyph]  # those of one line
_MARGIN = 0.12  # of a page's height, in which running heads stand
_NUMBER_STEPS = (1, 5)  # every line is numbered, or every fifth
_NUMBER_GAP = 0.7  # font sizes between a line and its number, which is more than a space
_NARROW_SPACE = 0.18  # font sizes
_DROP_CAP = 1.8  # times the size of the text beside it


class Line(NamedTuple):
    """Lengths are in points."""

    text: str
    size: float
    left: float
    right: float
    base: float
    page: int  # from 0
    in_margin: bool


def page_lines(page: Page, number: int) -> list[Line]:
    """In the order of reading."""
    runs = _without_numbers(list(_runs(page.glyphs)))
    lines = [_line(part, page, number) for run in runs for part in _apart_from_drop_cap(run)]
    return _with_drop_caps([line for line in lines if line.text])


def _runs(glyphs: list[Glyph]) -> Iterator[Run]:
    """PDFium also ends a line at some subscripts and accents, after which it goes on."""
    run: Run = []
    between: list[Glyph] = []
    for glyph in glyphs:
        if glyph.text.isspace():
            between.append(glyph)
            continue
        if run and _starts_line(run[-1], glyph, any(one.text == LINE_END for one in between)):
            yield run
            run = []
        if run and SPACE in between:
            run.append(SPACE)
        elif run and (GAP in between or _is_missed_space(run, glyph)):
            run.append(GAP)
        run.append(glyph)
        between = []
    if run:
        yield run


def _is_missed_space(run: Run, glyph: Glyph) -> bool:
    """PDFium misses a narrow space where the font changes. Letter-spaced words have such gaps everywhere."""
    last = run[-1]
    is_tight = len(run) > 1 and abs(last.left - run[-2].right) < last.size / 20
    return is_tight and glyph.text.isascii() and glyph.left - last.right > _NARROW_SPACE * glyph.size


def _starts_line(last: Glyph, glyph: Glyph, after_line_end: bool) -> bool:
    size = max(last.size, glyph.size)
    is_level = abs(glyph.base - last.base) < 0.7 * size
    is_next = abs(glyph.left - last.right) < size
    if after_line_end:
        return not (is_level and is_next)
    return not is_level and abs(glyph.left - last.left) > 2 * size  # vertical writing goes on below


def _line(run: Run, page: Page, number: int) -> Line:
    drawn = [glyph for glyph in run if glyph.text != " "]
    size = statistics.median_high(glyph.size for glyph in drawn)
    base = statistics.median_low(glyph.base for glyph in drawn)
    height = (base + size / 3 - page.bottom) / (page.top - page.bottom or 1)
    left = min(glyph.left for glyph in drawn)
    right = max(glyph.right for glyph in drawn)
    in_margin = not _MARGIN < height < 1 - _MARGIN
    return Line(line_text(run, size, base), round(size, 1), left, right, base, number, in_margin)


def _without_numbers(runs: list[Run]) -> list[Run]:
    """A manuscript's lines are counted in the left margin or the right."""
    for at_end in (False, True):
        digits = {place: found for place, run in enumerate(runs) if (found := _number_beside(run, at_end))}
        values = {place: int("".join(glyph.text for glyph in found)) for place, found in digits.items()}
        counted = set(values.values())
        for place, value in values.items():
            if any({value - step, value + step} & counted for step in _NUMBER_STEPS):
                length = len(digits[place]) + 1
                runs[place] = runs[place][:-length] if at_end else runs[place][length:]
    return [run for run in runs if run]


def _number_beside(run: Run, at_end: bool) -> Run:
    """The digits at one end of a line, if they stand apart from its text."""
    text = "".join(glyph.text[:1] or "?" for glyph in run)
    found = regex.search(r"(?<=^| )[0-9]{1,5}$" if at_end else r"^[0-9]{1,5}(?= |$)", text)
    if not found:
        return []
    digits = run[found.start() : found.end()]
    others = [glyph for glyph in run[: found.start()] + run[found.end() :] if glyph.text != " "]
    if not others:
        return digits
    gap_after = min(glyph.left for glyph in others) - digits[-1].right
    gap_before = digits[0].left - max(glyph.right for glyph in others)
    return digits if max(gap_after, gap_before) > _NUMBER_GAP * digits[0].size else []


def _apart_from_drop_cap(run: Run) -> list[Run]:
    rest = run[2:] if run[1:] and run[1].text == " " else run[1:]
    if rest and run[0].text.isupper() and run[0].size > _DROP_CAP * max(glyph.size for glyph in rest):
        return [run[:1], rest]
    return [run]


def _with_drop_caps(lines: list[Line]) -> list[Line]:
    for cap in [line for line in lines if regex.fullmatch(r"[“‘\"«]?\p{Lu}", line.text)]:
        beside = [line for line in lines if _is_beside(cap, line)]
        if not beside:
            continue
        first = max(beside, key=lambda line: line.base)
        gap = " " if _is_word(cap.text, first, lines) else ""
        lines[lines.index(first)] = first._replace(text=cap.text + gap + first.text, left=cap.left)
        lines.remove(cap)
    return lines


def _is_beside(cap: Line, line: Line) -> bool:
    is_level = -line.size / 2 < line.base - cap.base < 0.75 * cap.size
    return cap.size > _DROP_CAP * line.size and is_level and abs(line.left - cap.right) < 1.5 * line.size


def _is_word(letter: str, first: Line, lines: list[Line]) -> bool:
    """Of "A" and "study", rather than "A" and "fter": the page has the second part elsewhere, and not the whole."""
    words = Counter(word for line in lines for word in regex.findall(r"\p{L}+", line.text.lower()))
    rest = regex.split(r"\P{L}", first.text.lower())[0]
    return letter[-1] in "AI" and words[rest] > 1 and not words[letter[-1].lower() + rest]
