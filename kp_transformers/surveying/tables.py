"""The findings as tables."""

import csv
import io
import math
from collections.abc import Sequence
from typing import Any

from ..formats.labels import as_text_cell
from .findings import Findings
from .papers import Paper, without_tags
from .trends import Trends

Row = dict[str, Any]
_TREND_COLUMNS = "trend early_share late_share q_value".split()
TERM_COLUMNS = ["term", "documents", "as_keyphrase", "theme", *_TREND_COLUMNS, "variants", "as_authors_keyword"]
DOCUMENT_COLUMNS = "id title year journal doi theme keyphrases terms file".split()
DUPLICATE_COLUMNS = "id file title year journal doi merged_into kept_file kept_title reason".split()
_THEME_COLUMNS = ["theme", "documents", "name_share", "stability", *_TREND_COLUMNS, "terms"]
_DIRECTIONS = {1: "rising", 0: None, -1: "falling"}


def term_rows(findings: Findings) -> list[Row]:
    """One for each term, the commonest first."""
    terms = findings.terms
    as_keyphrase = terms.is_keyphrase.sum(axis=0).tolist()
    as_authors_keyword = terms.is_authors_keyword.sum(axis=0).tolist()
    has_keywords = any(paper.keywords for paper in findings.papers)
    trends = trend_cells(findings.trends, len(terms.names))
    return [
        {
            "term": name,
            "documents": terms.documents.item(term),
            "as_keyphrase": as_keyphrase[term],
            "theme": _theme_name(findings, findings.term_themes.get(term)),
            **trends[term],
            "variants": [form.text for form in terms.forms[term] if form.text.lower() != name.lower()],
            "as_authors_keyword": as_authors_keyword[term] if has_keywords else None,
        }
        for term, name in enumerate(terms.names)
    ]


def document_rows(findings: Findings) -> list[Row]:
    """One for each paper, in the order of the input."""
    terms = findings.terms
    own_terms = terms.has.tolil().rows
    return [
        {
            **_details(paper),
            "language": paper.language,
            "theme": _theme_name(findings, findings.paper_themes.get(place)),
            "keyphrases": terms.keyphrases[place],
            "terms": [terms.names[term] for term in own_terms[place]],
        }
        for place, paper in enumerate(findings.papers)
    ]


def duplicate_rows(findings: Findings) -> list[Row]:
    """One for each record that was merged into an earlier one."""
    return [
        {
            **_details(record),
            "merged_into": paper.id,
            "kept_file": paper.file,
            "kept_title": without_tags(paper.title),
            "reason": reason,
        }
        for record, paper, reason in findings.collection.duplicates
    ]


def theme_rows(findings: Findings) -> list[Row]:
    """One for each theme, the largest first. `shares` has its share of each year's papers."""
    trends = findings.theme_trends
    cells = trend_cells(trends, len(findings.themes))
    rows = []
    for place, theme in enumerate(findings.themes):
        shares = zip(trends.years, (trends.counts[:, place] / trends.papers).tolist(), strict=True) if trends else ()
        row = {
            "theme": theme.name,
            "terms": [findings.terms.names[term] for term in theme.terms],
            "documents": [findings.papers[paper].id for paper in theme.papers],
            "name_share": round(theme.name_share, 4),
            "stability": round(theme.stability, 4),
            **cells[place],
            "shares": {year: round(share, 4) for year, share in shares},
        }
        rows.append(row)
    return rows


def synonym_rows(findings: Findings) -> list[Row]:
    """One for each pair of terms that may be synonyms."""
    terms = findings.terms
    return [
        {
            "variant": terms.names[variant],
            "term": terms.names[term],
            "variant_documents": terms.documents.item(variant),
            "term_documents": terms.documents.item(term),
            "reason": reason,
        }
        for variant, term, reason in findings.likely_synonyms
    ]


def trend_cells(trends: Trends | None, count: int) -> list[Row]:
    """The columns on the trend of each of `count` terms or themes."""
    if trends is None:
        return [dict.fromkeys(_TREND_COLUMNS)] * count
    columns = [
        [_DIRECTIONS[direction] for direction in trends.directions.tolist()],
        trends.share(trends.early).round(4).tolist(),
        trends.share(trends.late).round(4).tolist(),
        [None if math.isnan(q) else float(f"{q:.3g}") for q in trends.q.tolist()],
    ]
    return [dict(zip(_TREND_COLUMNS, cells, strict=True)) for cells in zip(*columns, strict=True)]


def themes_as_csv(rows: Sequence[Row]) -> str:
    """With the number of papers in place of their ids, and a column for each year."""
    years = list(rows[0]["shares"]) if rows else []
    flat = [row | row["shares"] | {"documents": len(row["documents"])} for row in rows]
    return as_csv(flat, [*_THEME_COLUMNS, *years])


def as_csv(rows: Sequence[Row], columns: Sequence[str]) -> str:
    """With a byte order mark, without which Excel misreads accents."""
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(columns)
    writer.writerows([_cell(row[name]) for name in columns] for row in rows)
    return "\ufeff" + text.getvalue()


def _details(paper: Paper) -> Row:
    return {
        "id": paper.id,
        "title": without_tags(paper.title),
        "year": paper.year,
        "journal": paper.journal,
        "doi": paper.doi,
        "file": paper.file,
    }


def _theme_name(findings: Findings, number: int | None) -> str | None:
    return None if number is None else findings.themes[number].name


def _cell(value: Any) -> str:
    return "" if value is None else as_text_cell("; ".join(value) if isinstance(value, list) else value)
