"""JATS, the XML of PubMed Central and of many publishers."""

from typing import Any

import regex

from .file import File
from .xml import Xml, root_name, text_of

_LEFT_OUT = {"xref", "fn", "table-wrap", "fig", "disp-formula", "tex-math", "label", "object-id", "ref-list", "ack"}
_LEFT_OUT |= {"supplementary-material", "permissions"}
_LANGUAGE = "{http://www.w3.org/XML/1998/namespace}lang"
# In a group's type or title: abbreviations, classification codes and indexers' terms.
_OTHER_LIST = regex.compile(
    r"abbr|acronym|glossary|nomenclature|classif|categor|subject|discipline|organism|ontolog|taxonom"
    r"|(?<![a-z])(?:jel|pacs|msc|ams|ccs|ocis|mesh|ud[ck]|codes?)(?![a-z])",
    regex.IGNORECASE,
)


class Jats(Xml):
    """The abstract and the body. Affiliations and references stand outside both."""

    format = "jats"
    extra = "files"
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
        title = first(f"{meta}/title-group/article-title")
        if subtitle := first(f"{meta}/title-group/subtitle"):
            title += f": {subtitle}" if title[-1:].isalnum() or title.endswith(")") else f" {subtitle}"
        return {
            "id": doi or first(f"{meta}/article-id"),
            "title": title,
            "abstract": "\n\n".join(filter(None, texts(f"{meta}/abstract") + texts("body"))),
            "keyphrases": _authors_keywords(record),
            "year": first(f"{meta}/pub-date/year"),
            "journal": first("front/journal-meta//journal-title"),
            "doi": doi,
            "language": record.get(_LANGUAGE),
        }


def _authors_keywords(article: Any) -> list[str]:
    """Those in the article's language, or else in the first language that has any."""
    groups = article.findall("{*}front/{*}article-meta/{*}kwd-group")
    groups = [group for group in groups if not _OTHER_LIST.search(_description(group))]
    groups = [group for group in groups if "author" in _description(group).lower()] or groups
    own = _language(article, "en")
    languages = [_language(group, own) for group in groups]
    wanted = own if own in languages else next(iter(languages), own)
    keywords = (keyword for group in groups if _language(group, own) == wanted for keyword in group.iterfind("{*}kwd"))
    return [text_of(keyword, _LEFT_OUT) for keyword in keywords]


def _description(group: Any) -> str:
    names = [group.get(name, "") for name in ("kwd-group-type", "vocab")]
    return " ".join([*names, text_of(group.find("{*}title")), text_of(group.find("{*}label"))])


def _language(element: Any, usual: str) -> str:
    return str(element.get(_LANGUAGE, usual)).lower().partition("-")[0]
