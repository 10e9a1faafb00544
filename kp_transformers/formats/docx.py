"""Word's documents."""

import io
from typing import Any

from .article import Article, is_heading
from .file import File

_LONGEST_TITLE = 300


class Docx(Article):
    format = "docx"
    suffixes = (".docx",)

    @classmethod
    def recognises(cls, file: File, sample: str) -> bool:
        return file.is_zip and any(name.startswith("word/document") for name in file.archive().namelist())

    def read(self) -> tuple[list[str], dict[str, Any]]:
        import docx

        self.file.archive()  # which checks its size
        with self.file.parsing("a Word document"):
            document = docx.Document(io.BytesIO(self.file.read_bytes()))
            styles = {style.style_id: style.name for style in document.styles}
            # Not `document.paragraphs`, which lacks tables, content controls and tracked insertions.
            elements = document.element.body.xpath(".//w:p[not(ancestor::w:p)]")
            runs = ".//w:r[not(ancestor::w:del or ancestor::w:moveFrom or ancestor::w:txbxContent)]"
            styled = [(styles.get(one.style), "".join(run.text for run in one.xpath(runs))) for one in elements]
        styled = [(style, text) for style, text in styled if text.strip()]
        place = next((place for place, (style, _) in enumerate(styled) if style == "Title"), 0)
        paragraphs = [text for _, text in styled]
        is_title = paragraphs and len(text := paragraphs[place]) < _LONGEST_TITLE and not is_heading(text)
        title = paragraphs.pop(place) if is_title and (len(paragraphs) > 1) else ""
        return paragraphs, {"title": " ".join(title.split())}
