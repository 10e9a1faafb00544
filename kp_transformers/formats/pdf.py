"""PDF with a text layer."""

import io
import itertools
import logging
import statistics
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import regex

from ..modeling.errors import UsageError
from .article import Article, is_heading
from .file import File

MOST_PAGES = 1000
_MARGIN = 0.12  # of a page's height, in which running heads stand
_FEWEST_LETTERS = 100  # on a page with a picture; a scan may have a library's stamp as text
_LIGATURES = {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)}
_MASTHEAD = regex.compile(r"(?:\w+ ){0,3}(?:journal|proceedings|transactions)\b", regex.IGNORECASE)
_PHRASE = regex.compile(r"\S (?!and )\p{Ll}+ \S+ ")  # which a list of authors is not
_QUIET = logging.NullHandler()


class _Line(NamedTuple):
    text: str
    size: float
    page: int
    box: int
    in_margin: bool


class Pdf(Article):
    format = "pdf"
    suffixes = (".pdf",)

    @classmethod
    def recognises(cls, file: File, sample: str) -> bool:
        return file.start.startswith(b"%PDF")

    def read(self) -> tuple[list[str], dict[str, Any]]:
        lines, pages, pictures = self._lines()
        text = " ".join(line.text for line in lines)
        if len(regex.findall(r"\p{L}", text)) <= _FEWEST_LETTERS * pictures * (pictures >= pages / 2):
            raise UsageError(f"{self.name} has no text, and may be a scan. Run it through OCR first.")
        if text.count("(cid:") > len(text) / 30:
            raise UsageError(
                f"{self.name} has fonts that do not say which letters they show. Run it through OCR first."
            )
        blocks = _blocks(_without_running_heads(lines))
        title = _title(blocks)
        hyphenated = set(regex.findall(r"\p{L}+-\p{L}+", text.lower()))
        paragraphs = [_unwrapped(block, hyphenated) for block in blocks if block is not title]
        return list(filter(_has_words, paragraphs)), {"title": " ".join(_unwrapped(title, hyphenated).split())}

    def _lines(self) -> tuple[list[_Line], int, int]:
        """With the number of pages, and of those that have a picture."""
        from pdfminer import high_level, layout, pdfdocument, pdfpage

        logging.getLogger("pdfminer").addHandler(_QUIET)  # it warns of every odd font and colour
        content, lines, pictures = self.file.read_bytes(), list[_Line](), 0
        with self.file.parsing("a PDF"):
            try:
                pages = sum(1 for _ in itertools.islice(pdfpage.PDFPage.get_pages(io.BytesIO(content)), MOST_PAGES + 1))
            except pdfdocument.PDFEncryptionError as error:
                raise UsageError(f"{self.name} has a password. Save a copy without it.") from error
            if pages > MOST_PAGES:
                raise UsageError(f"{self.name} has more than {MOST_PAGES:,} pages. Split it into parts.")
            for page in high_level.extract_pages(io.BytesIO(content), laparams=layout.LAParams(all_texts=True)):
                pictures += bool(list(_below(page, layout.LTImage)))
                boxes = [one for one in page if isinstance(one, layout.LTTextBox)]
                if sum(len(box.get_text()) for box in boxes) < 3 * _FEWEST_LETTERS:  # the page may be one big figure
                    boxes = list(_below(page, layout.LTTextBox))
                lines += [line for place, box in enumerate(boxes) for line in _box_lines(box, place, page)]
        return lines, pages, pictures


def _below(item: Any, kind: type) -> Iterator[Any]:
    if isinstance(item, kind):
        yield item
    elif isinstance(item, Iterable):
        for child in item:
            yield from _below(child, kind)


def _box_lines(box: Any, place: int, page: Any) -> Iterator[_Line]:
    """Without rotated text, which stands in margins and figures, and without the small raised marks of notes."""
    for line in box:
        if letters := [one for one in line if getattr(one, "upright", False)]:
            size, base = (statistics.median(getattr(one, name) for one in letters) for name in ("size", "y0"))
            kept = (one for one in line if not (getattr(one, "size", size) < 0.8 * size and one.y0 > base + size / 5))
            text = "".join(one.get_text() for one in kept).translate(_LIGATURES).strip()
            in_margin = not _MARGIN < (line.y0 + size / 2) / page.height < 1 - _MARGIN
            if text:
                yield _Line(text, round(size, 1), page.pageid, place, in_margin)


def _without_running_heads(lines: list[_Line]) -> list[_Line]:
    """They recur in the margins of several pages, apart from their numbers. A title may recur as one, but smaller."""

    def form(line: _Line) -> tuple[str, float]:
        return regex.sub(r"[\d\s]+", "", line.text), line.size

    pages = Counter(one for one, _ in {(form(line), line.page) for line in lines if line.in_margin})
    return [line for line in lines if not (line.in_margin and (pages[form(line)] > 1 or not form(line)[0]))]


def _blocks(lines: list[_Line]) -> list[list[_Line]]:
    blocks: list[list[_Line]] = []
    for line in lines:
        last = blocks[-1][-1] if blocks else None
        same_box = last and (last.page, last.box) == (line.page, line.box)
        runs_on = last and last.page == line.page and last.text[-1] not in ".!?" and line.text[0].islower()
        if last and abs(last.size - line.size) < 0.5 and (same_box or runs_on) and not is_heading(line.text):
            blocks[-1].append(line)
        else:
            blocks.append([line])
    return blocks


def _title(blocks: list[list[_Line]]) -> list[_Line]:
    """The largest type on the first page. A journal's name may be larger, but has few words or says what it is."""
    sizes = Counter[float]()
    for block in blocks:
        sizes[block[0].size] += sum(len(line.text) for line in block)
    usual = max(sizes, key=sizes.__getitem__, default=0)

    def text(block: list[_Line]) -> str:
        return " ".join(line.text for line in block)

    large = [one for one in blocks if one[0].page == blocks[0][0].page and one[0].size > usual + 0.5 and len(one) < 8]
    large = [
        one for one in large if len(text(one)) > 3 and not is_heading(text(one)) and not _MASTHEAD.match(text(one))
    ]
    large.sort(key=lambda block: -block[0].size)
    title = large[0] if large else []
    if len(text(title).split()) < 4:
        title = next((one for one in large if one[0].size > 1.3 * usual and _PHRASE.search(text(one))), title)
    place = blocks.index(title) + 1 if title else len(blocks)
    while place < len(blocks) and title[0].size > 1.25 * usual and blocks[place][0].size == title[0].size:
        if is_heading(blocks[place][0].text) or blocks[place][0].text[0].isdigit():
            break
        title += blocks.pop(place)  # a centred or widely spaced title is several boxes
    return title


def _has_words(paragraph: str) -> bool:
    """Tables leave rules, figures and spaced letters."""
    letters = sum(map(len, regex.findall(r"\p{L}{2,}", paragraph)))
    return 2 * letters > len("".join(paragraph.split())) or is_heading(paragraph) or "doi" in paragraph.lower()


def _unwrapped(block: list[_Line], hyphenated: set[str]) -> str:
    """A word that is broken at a line's end keeps its hyphen only if the text has it so elsewhere."""

    def mended(parts: regex.Match[str]) -> str:
        whole = f"{parts[1]}-{parts[2]}"
        return whole if whole.lower() in hyphenated or not parts[2].islower() else parts[1] + parts[2]

    text = regex.sub(r"\(cid:\d+\)", "", "\n".join(line.text for line in block))
    return str(regex.sub(r"\b(\p{L}+)[-\u00ad‐]\n(\p{L}+)", mended, text))
