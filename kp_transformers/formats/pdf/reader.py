"""A PDF as an article."""

import contextlib
import threading
from collections.abc import Iterator

import regex

from ...modeling.errors import UsageError
from ..article import Article, Content
from ..file import File
from ..headings import is_heading
from .blocks import find_blocks, unwrapped, without_running_heads
from .glyphs import Page, read_page
from .lines import Line, page_lines
from .title import find_title, without_cover

MOST_PAGES = 1000
_FEWEST_LETTERS = 100  # on a page with a picture; a scan may have a library's stamp as text
_PDFIUM = threading.Lock()  # it may be used by one thread at a time


class Pdf(Article):
    """One with a text layer."""

    format = "pdf"
    extra = "files"
    suffixes = (".pdf",)

    @classmethod
    def recognises(cls, file: File, sample: str) -> bool:
        return file.start.startswith(b"%PDF")

    def read(self) -> Content:
        with _PDFIUM:
            lines = self._lines()
        hyphenated = {word for line in lines for word in regex.findall(r"\p{L}+-\p{L}+", line.text.lower())}
        blocks = find_blocks(without_running_heads(lines))
        title = find_title(blocks)
        paragraphs = [unwrapped(block, hyphenated) for block in without_cover(blocks) if block not in title]
        words = unwrapped([line for block in title for line in block], hyphenated).split() if title else []
        return Content(list(filter(_has_words, paragraphs)), {"title": " ".join(words)})

    def _lines(self) -> list[Line]:
        lines: list[Line] = []
        has_picture = []
        unnamed = ""
        for number, page in enumerate(self._pages()):
            lines += page_lines(page, number)
            has_picture.append(page.has_picture)
            unnamed += page.unnamed
        text = "".join(line.text for line in lines)
        # A font that numbers its glyphs as ASCII does is guessed rightly, and then most guesses are small letters.
        if len(unnamed) > len(text) / 3 and len(regex.findall("[a-z]", unnamed)) < len(unnamed) / 2:
            raise UsageError(
                f"{self.name} has fonts that do not say which letters they show. Run it through OCR first."
            )
        pictures = sum(has_picture)
        stamps = _FEWEST_LETTERS * pictures if pictures >= len(has_picture) / 2 else 0
        if len(regex.findall(r"\p{L}", text)) <= stamps:
            raise UsageError(f"{self.name} has no text, and may be a scan. Run it through OCR first.")
        return lines

    def _pages(self) -> Iterator[Page]:
        import pypdfium2

        with self.file.parsing("a PDF"):
            try:
                document = pypdfium2.PdfDocument(self.file.read_bytes())
            except pypdfium2.PdfiumError as error:
                if error.err_code == pypdfium2.raw.FPDF_ERR_PASSWORD:
                    raise UsageError(f"{self.name} has a password. Save a copy without it.") from error
                raise
            with contextlib.closing(document):
                if len(document) > MOST_PAGES:
                    raise UsageError(f"{self.name} has more than {MOST_PAGES:,} pages. Split it into parts.")
                for page in document:
                    with contextlib.closing(page):
                        yield read_page(page)


def _has_words(paragraph: str) -> bool:
    """Tables leave rules, figures and spaced letters."""
    letters = sum(map(len, regex.findall(r"[\p{L}\p{M}]{2,}", paragraph)))
    is_sentence = len(regex.findall(r"\b\p{Ll}{2,} \p{Ll}{2,}\b", paragraph)) > 1
    is_dense = 2 * letters > len("".join(paragraph.split()))
    return is_dense or is_sentence or is_heading(paragraph) or "doi" in paragraph.lower()
