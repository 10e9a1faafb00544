"""index.html: the findings as data, and the scripts that show them."""

import json
import string
from html import escape
from importlib import resources
from typing import Any

import numpy as np
from plotly.offline import get_plotlyjs

from . import captions
from .findings import Findings
from .papers import Paper, without_tags
from .tables import trend_cells
from .trends import Trends

FORMAT_VERSION = 2
_SCRIPTS = ("elements.js", "figures.js", "charts.js", "map.js", "panel.js", "search.js", "page.js")
_LONGEST_TITLE = 400  # characters
_OPENING = 120  # characters of a text that stand in for its missing title


def render(findings: Findings, title: str) -> str:
    """A page that needs no other file."""
    texts = {
        "title": title,
        "summary": captions.summary(findings),
        "term_note": captions.term_note(findings),
        "trend_note": captions.trend_note(findings),
        "theme_note": captions.theme_note(findings),
        "method": captions.method(findings),
    }
    data = json.dumps(_data(findings), separators=(",", ":"), allow_nan=False)
    return string.Template(_asset("page.html")).substitute(
        {name: escape(text) for name, text in texts.items()},
        format_version=FORMAT_VERSION,
        style=_asset("page.css"),
        data=data.replace("<", "\\u003c"),  # no text can then close the script element
        plotly=get_plotlyjs(),
        script="\n".join(map(_asset, _SCRIPTS)),
    )


def _asset(name: str) -> str:
    return (resources.files(__package__) / "assets" / name).read_text("utf-8")


def _data(findings: Findings) -> dict[str, Any]:
    theme_trends = trend_cells(findings.theme_trends, len(findings.themes))
    return {
        "keywords": findings.settings.keywords,
        "terms": _terms(findings),
        "papers": _papers(findings),
        "themes": [vars(theme) | trend for theme, trend in zip(findings.themes, theme_trends, strict=True)],
        "files": [counts._asdict() for counts in findings.collection.files],
        "map": vars(findings.map),
        "trends": findings.trends and _trends(findings.trends),
    }


def _terms(findings: Findings) -> list[dict[str, Any]]:
    terms = findings.terms
    as_keyphrase = terms.is_keyphrase.sum(axis=0).tolist()
    as_authors_keyword = terms.is_authors_keyword.sum(axis=0).tolist()
    return [
        {
            "name": name,
            "forms": terms.forms[term],
            "theme": findings.term_themes.get(term),
            "documents": terms.documents.item(term),
            "asKeyphrase": as_keyphrase[term],
            "asAuthorsKeyword": as_authors_keyword[term],
        }
        for term, name in enumerate(terms.names)
    ]


def _papers(findings: Findings) -> list[dict[str, Any]]:
    terms = findings.terms
    chosen = terms.is_keyphrase.tolil().rows
    mentioned = (terms.has - terms.is_keyphrase).tolil().rows
    in_trends = set(findings.trends.rows if findings.trends else ())
    return [
        {
            "title": _heading(paper),
            "year": paper.year,
            "journal": paper.journal,
            "doi": paper.doi,
            "chosen": chosen[place],
            "mentioned": mentioned[place],
            "keyphrases": terms.keyphrases[place],
            "inTrends": place in in_trends,
        }
        for place, paper in enumerate(findings.papers)
    ]


def _heading(paper: Paper) -> str:
    """A paper without a title goes by its first words. Its id is not shown, since it may be a path."""
    if title := without_tags(paper.title):
        return title[:_LONGEST_TITLE]
    text = without_tags(paper.abstract[: 10 * _OPENING])
    return f"{text[:_OPENING]}…" if len(text) > _OPENING else text or "(no title)"


def _trends(trends: Trends) -> dict[str, Any]:
    cells = trend_cells(trends, len(trends.z))
    strongest_first = np.argsort(-abs(trends.z), kind="stable").tolist()
    charted = captions.charted_years(trends)
    return {
        "years": np.array(trends.years)[charted].tolist(),
        "papers": trends.papers[charted].tolist(),
        "early": captions.period(trends.years[trends.early]),
        "late": captions.period(trends.years[trends.late]),
        "terms": [cells[term] | {"term": term} for term in strongest_first if cells[term]["trend"]],
    }
