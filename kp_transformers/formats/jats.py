"""JATS, the XML of PubMed Central and of many publishers."""

from typing import Any

from .file import File
from .xml import Xml, root_name, text_of

_LEFT_OUT = {"xref", "fn", "table-wrap", "fig", "disp-formula", "tex-math", "label", "object-id", "ref-list", "ack"}
_LEFT_OUT |= {"supplementary-material", "permissions"}


class Jats(Xml):
    """The abstract and the body. Affiliations and references stand outside both."""

    format = "jats"
    suffixes = (".nxml",)
    roots = ("article", "pmc-articleset")
    records = ("{*}article",)

    @classmethod
    def recognises(cls, file: File, sample: str) -> bool:
        return root_name(sample) in cls.roots and "<front" in sample  # HTML and DocBook have articles too

    def parts(self, record: Any) -> dict[str, Any]:
        def texts(path: str) -> list[str]:
            found = record.iterfind("/".join(f"{{*}}{step}" if step else "" for step in path.split("/")))
            return [text_of(element, _LEFT_OUT, ("p", "title")) for element in found]

        def first(path: str) -> str:
            return next(filter(None, texts(path)), "")

        meta = "front/article-meta"
        doi = first(f"{meta}/article-id[@pub-id-type='doi']")
        return {
            "id": doi or first(f"{meta}/article-id"),
            "title": first(f"{meta}/title-group/article-title"),
            "abstract": "\n\n".join(filter(None, texts(f"{meta}/abstract") + texts("body"))),
            "keyphrases": texts(f"{meta}/kwd-group/kwd"),
            "year": first(f"{meta}/pub-date/year"),
            "journal": first("front/journal-meta//journal-title"),
            "doi": doi,
            "language": record.get("{http://www.w3.org/XML/1998/namespace}lang"),
        }
