"""The explanation as HTML. Every piece of a user's text passes through `escape`."""

from collections.abc import Iterable, Sequence
from html import escape
from typing import NamedTuple

from ..modeling.base.modeling import Attention
from ..modeling.ranking.selection import Keyphrase
from ..modeling.text.passage import Passage
from ..modeling.text.words import Trait

_ATTENTION, _COVERAGE, _REVIEW = "66,133,244", "244,180,0", "15,157,88"  # red, green, blue
_MOST_SHADED = 12  # words
_LEAST_WEIGHT = 1.5  # times an even share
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
.kp details { border-top: 1px solid #d0d7de; padding: .35em 0; }
.kp details p { font-size: .9em; }
.kp summary { cursor: pointer; font-weight: 600; }
.kp summary small { float: right; margin-left: 1em; font-weight: 400; color: #57606a; }
"""


class Reason(NamedTuple):
    window: Passage
    attention: Attention
    earlier: list[str]  # the phrases that `attention.review` ranges over


def wrap_page(body: str, title: str) -> str:
    head = '<meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">'
    head += f"<title>{escape(title)}</title>"
    return f'<!DOCTYPE html>\n<html lang="en"><head>{head}</head><body>{body}</body></html>\n'


def render(text: str, title_end: int, phrases: Sequence[Keyphrase], reasons: Sequence[Reason]) -> str:
    spans = _merged(span for phrase in phrases for span in phrase["spans"])
    title = f'<p class="title" dir="auto">{_marked(text, 0, title_end, spans)}</p>' if title_end else ""
    body = _marked(text, title_end + bool(title_end), len(text), spans)
    absent = "".join(
        f'<span class="chip" dir="auto">{escape(phrase["keyphrase"])}</span>'
        for phrase in phrases
        if not phrase["present"]
    )
    details = "".join(
        _details(phrase, reason, is_open=place == min(1, len(phrases) - 1))
        for place, (phrase, reason) in enumerate(zip(phrases, reasons, strict=True))
    )
    looks = _legend(reasons) + details if details else "<p>It found no keyphrases.</p>"
    return (
        f'<style>{_STYLE}</style><div class="kp">{title}<p dir="auto">{body}</p>'
        '<p class="legend">The keyphrases that the text has are underlined.</p>'
        f"<h2>Keyphrases that are not in the text</h2><p>{absent or 'None.'}</p>"
        f"<h2>Where the model looked</h2>{looks}</div>"
    )


def _legend(reasons: Sequence[Reason]) -> str:
    def scale(colour: str) -> str:
        return "".join(
            _tinted(name, weight, 1, colour) for name, weight in (("less", 0.15), ("more", 0.5), ("most", 1))
        )

    lines = [
        f"Open a phrase to see up to {_MOST_SHADED} words that drew clearly more than an even share of the model's "
        "attention. Attention shows what the model read, and does not prove why it chose.",
        f"{scale(_ATTENTION)} attention for this phrase",
    ]
    if any(any(reason.attention.coverage or ()) for reason in reasons):
        lines.append(f"{scale(_COVERAGE)} coverage: the attention already spent on earlier phrases")
    if any(reason.attention.review for reason in reasons):
        lines.append(f"{scale(_REVIEW)} review: the attention paid to each earlier phrase")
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
            parts += [escape(text[start:first]), f"<mark>{escape(text[first:last])}</mark>"]
            start = last
    return "".join(parts) + escape(text[start:end])


def _details(phrase: Keyphrase, reason: Reason, is_open: bool) -> str:
    attention = reason.attention
    parts = [f"<h3>Attention</h3>{_shaded(reason.window, attention.text, _ATTENTION)}"]
    if attention.coverage and any(attention.coverage):
        parts.append(f"<h3>Coverage by the earlier phrases</h3>{_shaded(reason.window, attention.coverage, _COVERAGE)}")
    if attention.review:
        chips = (
            _tinted(name, weight, max(attention.review), _REVIEW)
            for name, weight in zip(reason.earlier, attention.review, strict=True)
        )
        parts.append(f"<h3>Review of the earlier phrases</h3><p>{' · '.join(chips)}</p>")
    facts = ["present" if phrase["present"] else "absent", f"score {phrase['score']:.3f}"]
    if (confidence := phrase["confidence"]) is not None:
        facts.append(f"confidence {confidence:.0%}")
    if "id" in phrase:
        facts.append(escape(phrase["id"]))  # type: ignore[typeddict-item]
    summary = f"<summary>{escape(phrase['keyphrase'])}<small dir=ltr>{' · '.join(facts)}</small></summary>"
    return f"<details{' open' * is_open}>{summary}{''.join(parts)}</details>"


def _shaded(window: Passage, weights: list[float], colour: str) -> str:
    """Attention is often spread thinly over the whole text, so only the words that stand out are shaded."""
    least = _LEAST_WEIGHT * sum(weights) / len(weights)
    strong = [place for place, word in enumerate(window.words) if weights[place] >= least and not word.has(Trait.BREAK)]
    shaded = set(sorted(strong, key=lambda place: -weights[place])[:_MOST_SHADED])
    parts, position, peak = [], int(window.offsets[0, 0]), max((weights[place] for place in shaded), default=0.0)
    for place, (start, end) in enumerate(window.offsets.tolist()):
        gap, text = window.text[position:start], window.text[max(start, position) : end]
        parts += [
            escape(gap) if len(gap) < 300 else " […] ",
            _tinted(text, weights[place] * (place in shaded), peak, colour),
        ]
        position = end
    share = sum(weights[place] for place in shaded) / (sum(weights) or 1)
    remark = f"The shaded words have {share:.0%} of it." if shaded else "No word stands out."
    return f'<p dir="auto">{"".join(parts)}</p><p class="legend">{remark}</p>'


def _tinted(text: str, weight: float, peak: float, colour: str) -> str:
    opacity = 0.6 * weight / peak if peak else 0.0
    if opacity < 0.03:
        return escape(text)
    return f'<span style="background:rgba({colour},{opacity:.2f})" title="{weight:.3f}">{escape(text)}</span>'
