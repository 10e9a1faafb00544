"""The explanation as HTML. Every piece of a user's text passes through `escape`."""

from collections.abc import Iterable, Sequence
from html import escape
from typing import NamedTuple

from ..modeling.base.modeling import Attention
from ..modeling.ranking.selection import Keyphrase
from ..modeling.text.passage import Passage
from . import shading
from .influence import Influence
from .shading import Shade, shaded_by_attention, shaded_by_influence, tinted

_STYLE = """
.kp { font: 15px/1.6 system-ui, sans-serif; color: #1c2128; background: #fff; }
.kp { max-width: 54em; margin: auto; padding: 1em 1.5em; }
.kp h2 { font-size: .8em; letter-spacing: .06em; text-transform: uppercase; color: #57606a; margin: 1.6em 0 .4em; }
.kp h3 { font-size: .8em; color: #57606a; margin: .8em 0 0; }
.kp p { margin: .2em 0 .6em; white-space: pre-wrap; overflow-wrap: anywhere; }
.kp .title { font-size: 1.25em; font-weight: 600; }
.kp mark { background: #dbe9ff; color: inherit; border-bottom: 2px solid #4285f4; }
.kp .legend { font-size: .85em; color: #57606a; white-space: normal; }
.kp .legend span { padding: 0 .3em; color: #1c2128; }
.kp .chip { display: inline-block; border: 1px solid #d0d7de; border-radius: 1em; padding: 0 .7em; margin: .15em; }
.kp .phrase { border-top: 1px solid #d0d7de; padding: .35em 0; }
.kp details p { font-size: .9em; }
.kp summary { display: flow-root list-item; cursor: pointer; font-weight: 600; overflow-wrap: anywhere; }
.kp summary small { float: right; margin: .2em 0 0 1em; font-weight: 400; color: #57606a; }
.kp .attention summary { font-size: .85em; font-weight: 400; color: #57606a; }
@media (max-width: 600px) {
  .kp { padding: .5em; }
  .kp summary small { float: none; display: block; margin: 0 0 0 1.3em; }
}
"""


class Reason(NamedTuple):
    """What is known of why the model gave one phrase."""

    window: Passage
    influence: Influence
    attention: Attention
    earlier: list[str]  # the phrases that `attention.review` ranges over


def wrap_page(body: str, title: str) -> str:
    """A whole page around what `render` gives."""
    head = '<meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">'
    head += f"<title>{escape(title)}</title>"
    return f'<!DOCTYPE html>\n<html lang="en"><head>{head}</head><body>{body}</body></html>\n'


def render(text: str, title_end: int, phrases: Sequence[Keyphrase], reasons: Sequence[Reason]) -> str:
    """The text with its phrases marked, and a row for each phrase that opens to its reasons."""
    spans = _merged(span for phrase in phrases for span in phrase["spans"])
    title = f'<p class="title" dir="auto">{_marked(text, 0, title_end, spans)}</p>' if title_end else ""
    body = _marked(text, title_end + 1 if title_end else 0, len(text), spans)
    absent = "".join(
        f'<span class="chip" dir="auto">{escape(phrase["keyphrase"])}</span>'
        for phrase in phrases
        if not phrase["present"]
    )
    rows = "".join(
        _row(phrase, reason, is_open=place == 0)
        for place, (phrase, reason) in enumerate(zip(phrases, reasons, strict=True))
    )
    why = _legend(phrases) + rows if rows else "<p>It found no keyphrases.</p>"
    return (
        f'<style>{_STYLE}</style><div class="kp">{title}<p dir="auto">{body}</p>'
        '<p class="legend">The keyphrases that the text has are underlined.</p>'
        f"<h2>Keyphrases that are not in the text</h2><p>{absent or 'None.'}</p>"
        f"<h2>What moves each score</h2>{why}</div>"
    )


def _legend(phrases: Sequence[Keyphrase]) -> str:
    if "id" in phrases[0]:
        lines = ["A subject's <b>score</b> and <b>confidence</b> are both the chance that an indexer would assign it."]
    else:
        lines = [
            "The <b>score</b> is the model's probability for the phrase among all that it could choose, capped by the "
            "score above it. Scores add up to at most about 1, so a good phrase may have only 0.05."
        ]
        if phrases[0]["confidence"] is not None:
            lines.append(
                "The <b>confidence</b> is the chance that a paper's authors would list the phrase as a keyword. "
                "Unlike the score, it can be compared from one text to another."
            )
    supports = tinted("falls", Shade(shading.SUPPORTS, 0.7))
    holds_back = tinted("rises", Shade(shading.HOLDS_BACK, 0.7))
    lines.append(
        "Each word was deleted in turn, wherever it occurs, and the text was scored again. Open a phrase to see the "
        f"words without which its score {supports} or {holds_back} by {shading.LEAST_CHANGE:.0%} or more. "
        "A score often rises when a rival phrase loses a word."
    )
    return "".join(f'<p class="legend">{line}</p>' for line in lines)


def _merged(spans: Iterable[list[int]]) -> list[list[int]]:
    merged: list[list[int]] = []
    for start, end in sorted(spans):
        if merged and start < merged[-1][1]:
            merged[-1][1] = max(merged[-1][1], end)
        else:
            merged.append([start, end])
    return merged


def _marked(text: str, start: int, end: int, spans: list[list[int]]) -> str:
    parts = []
    for first, last in spans:
        if start <= first < end:
            parts.append(escape(text[start:first]))
            parts.append(f"<mark>{escape(text[first:last])}</mark>")
            start = last
    return "".join(parts) + escape(text[start:end])


def _row(phrase: Keyphrase, reason: Reason, is_open: bool) -> str:
    facts = ["present" if phrase["present"] else "absent", f"score {phrase['score']:.3f}"]
    if (confidence := phrase["confidence"]) is not None:
        facts.append(f"confidence {confidence:.0%}")
    if "id" in phrase:
        facts.append(escape(phrase["id"]))  # type: ignore[typeddict-item]
    summary = f"<summary><bdi>{escape(phrase['keyphrase'])}</bdi><small>{' · '.join(facts)}</small></summary>"
    start = '<details class="phrase" open>' if is_open else '<details class="phrase">'
    return f"{start}{summary}{shaded_by_influence(reason.window, reason.influence)}{_attention(reason)}</details>"


def _attention(reason: Reason) -> str:
    attention = reason.attention
    parts = [
        '<p class="legend">Attention is not why the model chose the phrase. It may be much the same for every phrase, '
        "and miss the phrase's own words.</p>",
        "<h3>Attention</h3>",
        shaded_by_attention(reason.window, attention.text, shading.ATTENTION),
    ]
    if attention.coverage and any(attention.coverage):
        parts.append("<h3>Coverage: the attention already spent on earlier phrases</h3>")
        parts.append(shaded_by_attention(reason.window, attention.coverage, shading.COVERAGE))
    if attention.review and any(attention.review):
        shades = [Shade(shading.REVIEW, weight / max(attention.review), f"{weight:.3f}") for weight in attention.review]
        parts.append("<h3>Review: the attention paid to each earlier phrase</h3>")
        parts.append(f"<p>{' · '.join(map(tinted, reason.earlier, shades))}</p>")
    return f'<details class="attention"><summary>Where the model looked</summary>{"".join(parts)}</details>'
