"""PubMed's XML."""

from typing import Any

from .xml import Xml, text_of

AUTHORS = "NOTNLM"  # the owner of the authors' keywords. Others, such as NASA and KIE, are indexers


class PubMedXml(Xml):
    """Articles and books."""

    format = "pubmed-xml"
    extra = "files"
    roots = ("PubmedArticleSet", "PubmedArticle")
    records = ("PubmedArticle", "PubmedBookArticle")

    def parts(self, record: Any) -> dict[str, Any]:
        def first(*paths: str) -> str:
            texts = (text_of(record.find(path), ["CopyrightInformation"], blocks=["AbstractText"]) for path in paths)
            return next(filter(None, texts), "")

        lists = [one for one in record.iterfind(".//KeywordList") if one.get("Owner", AUTHORS) == AUTHORS]
        return {
            "id": first("*/PMID"),
            "title": first(".//ArticleTitle", ".//BookTitle", ".//VernacularTitle"),
            "abstract": first(".//Abstract", ".//OtherAbstract"),
            "keyphrases": [text_of(keyword) for one in lists for keyword in one.iterfind("Keyword")],
            "year": first(".//PubDate/Year", ".//PubDate/MedlineDate"),
            "journal": first(".//Journal/Title"),
            "doi": first("*/ArticleIdList/ArticleId[@IdType='doi']", ".//ELocationID[@EIdType='doi']"),
            "language": first(".//Language"),
        }
