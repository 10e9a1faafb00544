"""Lines as paragraphs, without running heads."""

import itertools
from collections import Counter, defaultdict

import regex

from ..headings import ABSTRACT, INTRODUCTION, KEYWORDS, REFERENCES, is_heading
from .letters import UNSPACED
from .lines import Line

Block = list[Line]
# From one line of a paragraph to the next, in font sizes.
_USUAL_PITCH = 1.4
_WIDEST_PITCH = 2.6  # that of double spacing
_SENTENCE_END = regex.compile(r"[.!?。！？][\"”’)]?$")
_BROKEN_WORD = regex.compile(r"\b(\p{L}+)[-\u00ad‐]\n(\p{L}+)")
_BREAK_WITHOUT_SPACE = regex.compile(
    rf"(?<={UNSPACED})\n(?={UNSPACED})|(?<=\p{{L}}–)\n|(?<=\d-)\n|(?<=\p{{L}}-)\n(?=\d)"
)


def without_running_heads(lines: list[Line]) -> list[Line]:
    """They recur in the margins of several pages, apart from their numbers. A title may recur as one, but smaller."""

    def form(line: Line) -> str:
        letters = regex.sub(r"[\d\s]+", "", line.text)
        return letters and f"{letters} {line.size}"

    pages = defaultdict[str, set[int]](set)
    for line in lines:
        if line.in_margin:
            pages[form(line)].add(line.page)
    return [line for line in lines if not line.in_margin or (form(line) and len(pages[form(line)]) == 1)]


def find_blocks(lines: list[Line]) -> list[Block]:
    """Each is a paragraph, or the part of one that nothing interrupts."""
    pitches = _pitches(lines)
    blocks: list[Block] = []
    for line in lines:
        if blocks and _continues(blocks[-1], line, pitches.get(line.size, _USUAL_PITCH * line.size)):
            blocks[-1].append(line)
        else:
            blocks.append([line])
    return blocks


def unwrapped(block: Block, hyphenated: set[str]) -> str:
    """A word that is broken at a line's end keeps its hyphen only if it is among the `hyphenated` words."""

    def mended(parts: regex.Match[str]) -> str:
        whole = f"{parts[1]}-{parts[2]}"
        return whole if whole.lower() in hyphenated or not parts[2].islower() else parts[1] + parts[2]

    text = _BROKEN_WORD.sub(mended, "\n".join(line.text for line in block))
    heading = REFERENCES.match(text) or INTRODUCTION.match(text) or ABSTRACT.match(text) or KEYWORDS.match(text)
    start = heading.end() if heading else 0
    return str(text[:start] + _BREAK_WITHOUT_SPACE.sub("", text[start:]))


def _pitches(lines: list[Line]) -> dict[float, float]:
    """For each font size, the commonest step down to the next line."""
    steps = defaultdict[float, Counter[int]](Counter)
    for above, line in itertools.pairwise(lines):
        step = above.base - line.base
        is_within_paragraph = above.size == line.size and not _SENTENCE_END.search(above.text)
        if is_within_paragraph and 0.8 * line.size < step < _WIDEST_PITCH * line.size and not is_heading(above.text):
            steps[line.size][round(step)] += 1
    return {size: counts.most_common(1)[0][0] for size, counts in steps.items()}


def _continues(block: Block, line: Line, pitch: float) -> bool:
    last = block[-1]
    if abs(last.size - line.size) >= 0.5 or is_heading(line.text):
        return False
    has_ended = _SENTENCE_END.search(last.text)
    if not has_ended and line.text[0].islower():
        return True
    is_below = last.page == line.page and 0 < last.base - line.base < 1.25 * pitch
    if not (is_below and line.left < last.right and last.left < line.right):
        return False
    is_indented = line.left - last.left > 0.8 * line.size
    is_short = last.right < max(line.right, block[0].right) - line.size
    return not (has_ended and is_indented and is_short)
