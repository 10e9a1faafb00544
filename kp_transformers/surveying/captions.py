"""What the page says of its figures, so that a reader could report them."""

import numpy as np

from .findings import Findings
from .themes import SEARCHES, fewest_papers
from .trends import FALSE_DISCOVERY_RATE, FEWEST_PAPERS, LEAST_CHANGE, Trends

_SOURCES = {
    "generated": "a keyphrase that a model chose",
    "authors": "a keyword that authors listed",
    "both": "a keyphrase that authors listed or a model chose",
}


def summary(findings: Findings) -> str:
    """The collection in one line."""
    years = [paper.year for paper in findings.papers if paper.year]
    duplicates = len(findings.collection.duplicates)
    parts = [_count(len(findings.papers), "paper") + (f", {period(years)}" if years else "")]
    parts.append(f"{_count(duplicates, 'duplicate record')} merged" if duplicates else "no duplicates")
    if incomplete := sum(not findings.is_complete(paper) for paper in findings.papers):
        parts.append(f"{incomplete:,} without {_needed(findings)}")
    parts.append(_count(len(findings.terms.names), "term"))
    parts.append(_count(len(findings.themes), "theme"))
    return " · ".join(parts)


def term_note(findings: Findings) -> str:
    """What the bars count."""
    if findings.settings.keywords == "authors":
        return "Papers whose authors list the term, or a variant of it, as a keyword."
    return "Papers whose title or abstract has the term or a variant of it. In the darker part, it is a keyphrase."


def trend_note(findings: Findings) -> str:
    """Which terms are listed, and which papers count."""
    if findings.trends is None:
        return f"Trends are left out, because {why_no_trends(findings)}."
    sentences = [
        f"Shares of each year's papers. A term is listed if it is in at least {FEWEST_PAPERS} papers, its share "
        f"changed {LEAST_CHANGE}-fold or more, and a trend test passes at a false discovery rate (q) of "
        f"{FALSE_DISCOVERY_RATE}."
    ]
    if left_out := len(findings.papers) - len(findings.trends.rows):
        sentences.append(f"The trends omit {_count(left_out, 'paper')} without a year or {_needed(findings)}.")
    if not charted_years(findings.trends).all():
        sentences.append("The charts omit years with few papers.")
    return " ".join(sentences)


def theme_note(findings: Findings) -> str:
    """What a theme is, and how far the themes can be trusted."""
    fewest = fewest_papers(len(findings.papers), findings.settings.resolution)
    if not findings.themes:
        return f"No group of terms occurs together in {fewest} papers, so there are no themes."
    sizes = [len(theme.papers) for theme in findings.themes]
    stability = np.average([theme.stability for theme in findings.themes], weights=sizes)
    sentences = [f"Groups of terms that occur together, each with at least {fewest} papers. A paper counts in one."]
    if homeless := len(findings.papers) - sum(sizes):
        sentences.append(f"In no theme: {_count(homeless, 'paper')}.")
    sentences.append(
        f"Themes are the consensus of {SEARCHES} Louvain searches. "
        f"With only half of the searches, {stability:.0%} of the papers stay in their theme."
    )
    return " ".join(sentences)


def method(findings: Findings) -> str:
    """What a term is."""
    settings = findings.settings
    conditions = f"It must be in at least {_count(settings.min_documents, 'paper')}"
    if settings.keywords != "authors":
        conditions += f", and be a keyphrase of {settings.min_keyphrase_share:.0%} of those that have it"
    return f"Made by kp_transformers. A term is {_SOURCES[settings.keywords]}, with its variants. {conditions}."


def why_no_trends(findings: Findings) -> str:
    """For a survey that has none."""
    return "the papers are of one year" if any(paper.year for paper in findings.papers) else "the records have no years"


def charted_years(trends: Trends) -> np.ndarray:
    """One paper in three is no share worth drawing beside those of full years."""
    return trends.papers >= min(20, trends.papers.max() / 10)


def period(years: list[int]) -> str:
    """Such as "2009–2019"."""
    return f"{min(years)}–{max(years)}" if min(years) < max(years) else str(years[0])


def _needed(findings: Findings) -> str:
    return "keywords" if findings.settings.keywords == "authors" else "an abstract"


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}" if number == 1 else f"{number:,} {noun}s"
