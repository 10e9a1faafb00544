"""A text as HTML, with its keyphrases marked."""

import html
import itertools
from collections.abc import Iterable, Mapping
from typing import Any

STYLE = """
#marked p { white-space: pre-wrap; overflow-wrap: anywhere; line-height: 1.8; font-size: var(--text-lg); }
#marked mark { background: #fde68a; color: black; padding: 0.1em 0; }
"""


def mark_phrases(text: str, phrases: Iterable[Mapping[str, Any]]) -> str:
    """Phrases may overlap, as "Web crawling" and "focused Web crawling" do. Those become one mark."""
    in_phrases = {place for phrase in phrases for start, end in phrase["spans"] for place in range(start, end)}
    pieces = []
    for is_marked, places in itertools.groupby(range(len(text)), key=lambda place: place in in_phrases):
        piece = html.escape("".join(text[place] for place in places))
        pieces.append(f"<mark>{piece}</mark>" if is_marked else piece)
    return f'<p dir="auto">{"".join(pieces)}</p>'  # Arabic and Hebrew run from right to left
