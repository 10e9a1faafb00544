"""The findings as tables, and as a map for VOSviewer."""

import csv
import io
import math
from collections.abc import Sequence
from typing import Any

from ..formats.labels import as_text_cell
from .findings import Findings

Row = dict[str, Any]
TERM_COLUMNS = "term documents as_keyphrase theme trend early_share late_share q_value variants".split()
DOCUMENT_COLUMNS = "id title year journal doi theme keyphrases terms".split()
_DIRECTIONS = {1: "rising", 0: None, -1: "falling"}


def term_rows(findings: Findings) -> list[Row]:
    terms, trends = findings.terms, findings.trends
    columns: dict[str, Sequence[Any]] = {
        "term": terms.names,
        "documents": terms.documents.tolist(),
        "as_keyphrase": terms.is_keyphrase.sum(axis=0).tolist(),
        "theme": [_theme(findings, findings.term_themes.get(term)) for term in range(len(terms.names))],
        "variants": terms.variants,
    }
    if trends:
        columns |= {
            "trend": [_DIRECTIONS[direction] for direction in trends.directions.tolist()],
            "early_share": trends.share(trends.early).round(4).tolist(),
            "late_share": trends.share(trends.late).round(4).tolist(),
            "q_value": [None if math.isnan(q) else float(f"{q:.3g}") for q in trends.q.tolist()],
        }
    return [
        {name: columns[name][term] if name in columns else None for name in TERM_COLUMNS}
        for term in range(len(terms.names))
    ]


def document_rows(findings: Findings) -> list[Row]:
    terms = findings.terms
    return [
        {name: value for name, value in vars(paper).items() if name != "abstract"}
        | {"theme": _theme(findings, findings.paper_themes.get(place)), "keyphrases": terms.keyphrases[place]}
        | {"terms": [terms.names[term] for term in own]}
        for place, (paper, own) in enumerate(zip(findings.papers, terms.has.tolil().rows, strict=True))
    ]


def theme_rows(findings: Findings) -> list[Row]:
    return [
        {
            "theme": theme.name,
            "terms": [findings.terms.names[term] for term in theme.terms],
            "documents": [findings.papers[paper].id for paper in theme.papers],
        }
        for theme in findings.themes
    ]


def _theme(findings: Findings, number: int | None) -> str | None:
    return None if number is None else findings.themes[number].name


def as_csv(rows: Sequence[Row], columns: Sequence[str]) -> str:
    """With a byte order mark, without which Excel misreads accents."""
    text = io.StringIO()
    csv.writer(text).writerows([columns, *([_cell(row[name]) for name in columns] for row in rows)])
    return "\ufeff" + text.getvalue()


def _cell(value: Any) -> str:
    return "" if value is None else as_text_cell("; ".join(value) if isinstance(value, list) else value)


def vosviewer_map(findings: Findings) -> dict[str, Any]:
    """In the format of https://app.vosviewer.com/docs/file-types/json-file-type/, whose clusters count from 1."""
    terms, trends, documents = findings.terms, findings.trends, findings.terms.documents
    themes = {term: findings.term_themes.get(term, len(findings.themes)) for term in range(len(findings.map.positions))}
    items: list[Row] = [
        {"id": term + 1, "label": terms.names[term], "x": x, "y": y, "cluster": themes[term] + 1}
        | {"weights": {"Documents": int(documents[term])}}
        for term, (x, y) in enumerate(findings.map.positions)
    ]
    if trends:
        for item, counts in zip(items, trends.counts.T, strict=False):
            year = counts @ trends.years / counts.sum() if counts.any() else None
            item["scores"] = {"Avg. pub. year": round(float(year), 2)} if year else {}
    names = [*(theme.name for theme in findings.themes), "no theme"]
    links = [
        {"source_id": one + 1, "target_id": other + 1, "strength": both} for one, other, both in findings.map.links
    ]
    clusters = [{"cluster": theme + 1, "label": names[theme]} for theme in sorted(set(themes.values()))]
    return {"network": {"items": items, "links": links, "clusters": clusters}}
