"""A saved web page."""

import warnings
from typing import Any

import regex

from ..modeling.errors import UsageError
from .article import Article, Content
from .file import File
from .labels import semicolon_or_comma, split_labels
from .xml import root_name, text_of

_META = {  # Google Scholar's tags, which most publishers' pages have, and Dublin Core's
    "title": "citation_title dc.title",
    "keyphrases": "citation_keywords citation_keyword keywords",
    "year": "citation_publication_date citation_date dc.date article:published_time",
    "journal": "citation_journal_title citation_conference_title",
    "doi": "citation_doi dc.identifier",
    "language": "citation_language dc.language",
}


class Html(Article):
    """The page's main text, and what its tags state."""

    format = "html"
    extra = "html"
    suffixes = (".html", ".htm", ".xhtml")

    @classmethod
    def recognises(cls, file: File, sample: str) -> bool:
        is_page = (root_name(sample) or "").lower() == "html" or regex.match(r"(?i)\s*<!doctype html", sample)
        return file.suffix in cls.suffixes or (bool(is_page) and file.suffix != ".xls")

    def read(self) -> Content:
        with warnings.catch_warnings(action="ignore"):  # of a proxy library that only its downloads would need
            import trafilatura

        with self.file.parsing("HTML"):
            page = trafilatura.load_html(self.file.read_bytes())  # which reads the encoding that the page states
            parts = _stated(page) if page is not None else {}
            found: Any = parts and trafilatura.bare_extraction(page, include_comments=False, fast=True)
        text = text_of(found.body, blocks=("p", "head", "item", "cell", "quote", "lb")) if found else ""
        paragraphs = [one for one in text.split("\n\n") if one != parts.get("title")]
        if not any(paragraphs):
            raise UsageError(f"{self.name} has no article in it. Save the page once it has loaded, or save its text.")
        return Content(paragraphs, parts)


def _stated(page: Any) -> dict[str, Any]:
    tags: dict[str, list[str]] = {}
    for tag in page.iterfind(".//meta[@content]"):
        tags.setdefault((tag.get("name") or tag.get("property") or "").lower(), []).append(tag.get("content"))
    found = {role: next((tags[name] for name in names.split() if name in tags), []) for role, names in _META.items()}
    keywords = [label for one in found.pop("keyphrases") for label in split_labels(one, semicolon_or_comma(one))]
    headings = [text_of(one) for path in ("//article//h1", "//main//h1", "//h1", "//title") for one in page.xpath(path)]
    found["title"] += filter(None, headings)
    found["language"] += page.xpath("/html/@lang")
    return {role: str(values[0]) for role, values in found.items() if values} | {"keyphrases": keywords}
