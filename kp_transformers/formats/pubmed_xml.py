"""PubMed's XML."""

from typing import Any

from .xml import Xml, text_of

_ABSTRACT = (["CopyrightInformation"], ["AbstractText"])  # what to leave out, and its paragraphs


class PubMedXml(Xml):
    format = "pubmed-xml"
    roots = ("PubmedArticleSet", "PubmedArticle")
    records = ("PubmedArticle", "PubmedBookArticle")

    def parts(self, record: Any) -> dict[str, Any]:
        def first(*paths: str) -> str:
            return next(filter(None, (text_of(record.find(path), *_ABSTRACT) for path in paths)), "")

        return {
            "id": first("*/PMID"),
            "title": first(".//ArticleTitle", ".//BookTitle", ".//VernacularTitle"),
            "abstract": first(".//Abstract", ".//OtherAbstract"),
            "keyphrases": [text_of(keyword) for keyword in record.iterfind(".//Keyword")],
            "year": first(".//PubDate/Year", ".//PubDate/MedlineDate"),
            "journal": first(".//Journal/Title"),
            "doi": first("*/ArticleIdList/ArticleId[@IdType='doi']", ".//ELocationID[@EIdType='doi']"),
            "language": first(".//Language"),
        }
