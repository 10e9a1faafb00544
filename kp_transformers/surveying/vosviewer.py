"""The map in the format of https://app.vosviewer.com/docs/file-types/json-file-type/."""

from typing import Any

from .findings import Findings
from .trends import Trends

FEWEST_ITEMS = 3  # VOSviewer refuses a smaller map


def vosviewer_map(findings: Findings) -> dict[str, Any] | None:
    """None for a map that VOSviewer would refuse. Its items and clusters count from 1."""
    if len(findings.map.positions) < FEWEST_ITEMS:
        return None
    theme_names = [*(theme.name for theme in findings.themes), "no theme"]
    items = []
    for term, (x, y) in enumerate(findings.map.positions):
        item: dict[str, Any] = {
            "id": term + 1,
            "label": findings.terms.names[term],
            "x": x,
            "y": y,
            "cluster": findings.term_themes.get(term, len(findings.themes)) + 1,
            "weights": {"Documents": findings.terms.documents.item(term)},
        }
        if findings.trends:
            item["scores"] = {"Avg. pub. year": _mean_year(findings.trends, term)}
        items.append(item)
    links = [
        {"source_id": link.one + 1, "target_id": link.other + 1, "strength": link.documents}
        for link in findings.map.links
    ]
    used = sorted({item["cluster"] for item in items})
    clusters = [{"cluster": cluster, "label": theme_names[cluster - 1]} for cluster in used]
    return {"network": {"items": items, "links": links, "clusters": clusters}}


def _mean_year(trends: Trends, term: int) -> float | None:
    """VOSviewer takes a score of null, but refuses an item that lacks a score which others have."""
    counts = trends.counts[:, term]
    return round(float(counts @ trends.years / counts.sum()), 2) if counts.any() else None
