"""index.html: the findings as data, and the scripts that show them."""

import json
import string
from html import escape
from importlib import resources
from typing import Any

import numpy as np
from plotly.offline import get_plotlyjs

from .findings import Findings
from .papers import Paper
from .trends import FALSE_DISCOVERY_RATE, FEWEST_PAPERS, LEAST_CHANGE, Trends

FORMAT_VERSION = 1


def render(findings: Findings, title: str) -> str:
    texts = {
        "title": title,
        "summary": summary(findings),
        "trend_note": _trend_note(findings),
        "theme_note": "Groups of terms that occur together. Each paper counts in one."
        if findings.themes
        else "Too few terms occur together to form themes.",
        "method": "Made by kp_transformers. A term is a keyphrase that a model chose, with its variants. It must be in "
        f"at least {findings.settings.min_documents} papers, and be a keyphrase of "
        f"{findings.settings.min_keyphrase_share:.0%} of those that have it. Themes are Louvain communities. "
        "The buttons at a chart's top right save it as SVG or PNG.",
    }
    return string.Template(_asset("page.html")).substitute(
        {name: escape(text) for name, text in texts.items()},
        format_version=FORMAT_VERSION,
        style=_asset("page.css"),
        # No text can then close the script element.
        data=json.dumps(_data(findings), separators=(",", ":"), allow_nan=False).replace("<", "\\u003c"),
        plotly=get_plotlyjs(),
        script=_asset("charts.js") + _asset("page.js"),
    )


def summary(findings: Findings) -> str:
    years = [paper.year for paper in findings.papers if paper.year]
    parts = [_count(len(findings.papers), "paper") + (f", {_period(years)}" if years else "")]
    parts += [f"{_count(findings.duplicates, 'duplicate record')} merged" if findings.duplicates else "no duplicates"]
    if bare := sum(not paper.abstract.strip() for paper in findings.papers):
        parts += [f"{bare:,} without an abstract"]
    return " · ".join([*parts, _count(len(findings.terms.names), "term"), _count(len(findings.themes), "theme")])


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def _period(years: list[int]) -> str:
    return f"{min(years)}–{max(years)}" if min(years) < max(years) else str(years[0])


def _asset(name: str) -> str:
    return (resources.files(__package__) / "assets" / name).read_text("utf-8")


def _trend_note(findings: Findings) -> str:
    if findings.trends is None:
        return f"Trends are left out, because {why_no_trends(findings)}."
    left_out = len(findings.papers) - len(findings.trends.rows)
    return (
        f"Shares of each year's papers. A term is listed if it is in at least {FEWEST_PAPERS} papers, its share "
        f"changed {LEAST_CHANGE}-fold or more, and a trend test passes at a false discovery rate (q) of "
        f"{FALSE_DISCOVERY_RATE}."
        + f" The trends omit {_count(left_out, 'paper')} without a year or an abstract." * bool(left_out)
        + " The charts omit years with few papers." * (not _charted(findings.trends).all())
    )


def why_no_trends(findings: Findings) -> str:
    return "the papers are of one year" if any(paper.year for paper in findings.papers) else "the records have no years"


def _charted(trends: Trends) -> np.ndarray:
    """One paper in three is no share worth drawing beside those of full years."""
    return trends.papers >= min(20, trends.papers.max() / 10)


def _data(findings: Findings) -> dict[str, Any]:
    terms, trends = findings.terms, findings.trends
    chosen, mentioned = terms.is_keyphrase.tolil().rows, (terms.has - terms.is_keyphrase).tolil().rows
    in_trends = set(trends.rows if trends else ())
    counts = zip(terms.documents.tolist(), terms.is_keyphrase.sum(axis=0).tolist(), strict=True)
    return {
        "terms": [
            {"name": terms.names[term], "variants": terms.variants[term][:20], "theme": findings.term_themes.get(term)}
            | {"documents": documents, "asKeyphrase": as_keyphrase}
            for term, (documents, as_keyphrase) in enumerate(counts)
        ],
        "papers": [
            {"title": _heading(paper), "year": paper.year, "journal": paper.journal, "doi": paper.doi}
            | {"chosen": chosen[place], "mentioned": mentioned[place], "keyphrases": terms.keyphrases[place]}
            | {"inTrends": place in in_trends}
            for place, paper in enumerate(findings.papers)
        ],
        "themes": [vars(theme) for theme in findings.themes],
        "map": vars(findings.map),
        "trends": trends and _trends(trends),
    }


def _heading(paper: Paper) -> str:
    return paper.title.strip()[:400] or f"{paper.id}: {paper.abstract[:120]}…"


def _trends(trends: Trends) -> dict[str, Any]:
    early, late, charted = trends.share(trends.early), trends.share(trends.late), _charted(trends)

    def rows(direction: int) -> list[dict[str, float]]:
        terms = sorted(np.flatnonzero(trends.directions == direction).tolist(), key=lambda term: -abs(trends.z[term]))
        return [{"term": term, "early": early[term], "late": late[term], "q": trends.q[term]} for term in terms]

    return {
        "years": np.array(trends.years)[charted].tolist(),
        "papers": trends.papers[charted].tolist(),
        "early": _period(trends.years[trends.early]),
        "late": _period(trends.years[trends.late]),
        "rising": rows(1),
        "falling": rows(-1),
    }
