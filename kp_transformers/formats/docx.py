"""Word's documents."""

import io

from .article import Article, Content
from .file import File
from .headings import is_heading

_LONGEST_TITLE = 300


class Docx(Article):
    """Its title is the paragraph in the style Title, or else a short first one."""

    format = "docx"
    extra = "files"
    suffixes = (".docx",)

    @classmethod
    def recognises(cls, file: File, sample: str) -> bool:
        return file.is_zip and any(name.startswith("word/document") for name in file.archive().namelist())

    def read(self) -> Content:
        import docx

        self.file.archive()  # which checks its size
        with self.file.parsing("a Word document"):
            document = docx.Document(io.BytesIO(self.file.read_bytes()))
            styles = {style.style_id: style.name for style in document.styles}
            # Not `document.paragraphs`, which lacks tables, content controls and tracked insertions.
            elements = document.element.body.xpath(".//w:p[not(ancestor::w:p)]")
            runs = ".//w:r[not(ancestor::w:del or ancestor::w:moveFrom or ancestor::w:txbxContent)]"
            texts = {element: "".join(run.text for run in element.xpath(runs)) for element in elements}
        filled = [element for element in elements if texts[element].strip()]
        place = next((place for place, element in enumerate(filled) if styles.get(element.style) == "Title"), 0)
        paragraphs = [texts[element] for element in filled]
        is_title = len(paragraphs) > 1 and len(paragraphs[place]) < _LONGEST_TITLE and not is_heading(paragraphs[place])
        title = paragraphs.pop(place) if is_title else ""
        return Content(paragraphs, {"title": " ".join(title.split())})
