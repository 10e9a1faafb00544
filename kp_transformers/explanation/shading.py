"""A window's text with some of its words shaded. Every piece of a user's text passes through `escape`."""

from collections.abc import Mapping, Sequence
from html import escape
from typing import NamedTuple

from ..modeling.text.passage import Passage
from ..modeling.text.words import Trait
from .influence import Influence

# As red, green and blue.
SUPPORTS = "66,133,244"
HOLDS_BACK = "232,113,10"
ATTENTION = "132,85,184"
COVERAGE = "244,180,0"
REVIEW = "15,157,88"

LEAST_CHANGE = 0.1  # of a score
_MOST_SHADED = 12  # words
_MOST_NAMED = 5
_LEAST_WEIGHT = 1.5  # times an even share of the attention
_LONGEST_GAP = 300  # characters


class Shade(NamedTuple):
    """`strength` is from 0 to 1, and `remark` shows under the pointer."""

    colour: str
    strength: float
    remark: str = ""


def tinted(text: str, shade: Shade) -> str:
    """The text on its shade."""
    style = f"background:rgba({shade.colour},{0.1 + 0.5 * shade.strength:.2f})"
    return f'<span style="{style}" title="{escape(shade.remark)}">{escape(text)}</span>'


def shaded_by_influence(window: Passage, influence: Influence) -> str:
    """The words whose deletion changes the score most, in the text and by name, since a finger cannot hover."""
    if not influence.score:
        return _remark("The model gives it no score on this part of the text alone, so no word is shaded.")
    changes = {word: score / influence.score - 1 for word, score in influence.without.items()}
    strong = [word for word, change in changes.items() if abs(change) >= LEAST_CHANGE]
    # Halving a score is as large a change as doubling it.
    strengths = {word: -changes[word] if changes[word] < 0 else changes[word] / (1 + changes[word]) for word in strong}
    strong = sorted(strong, key=lambda word: -strengths[word])[:_MOST_SHADED]
    shades = {
        word: Shade(SUPPORTS if changes[word] < 0 else HOLDS_BACK, strengths[word], f"{changes[word]:+.0%} without it")
        for word in strong
    }
    text = _shaded(window, {place: shades[word.hash] for place, word in enumerate(window.words) if word.hash in shades})
    if not strong:
        return text + _remark(f"No single word changes the score by {LEAST_CHANGE:.0%}.")

    spellings = {word.hash: word.text for word in window.words}
    sentences = []
    for colour, verb in ((SUPPORTS, "falls"), (HOLDS_BACK, "rises")):
        words = [word for word in strong if shades[word].colour == colour][:_MOST_NAMED]
        named = [f"<bdi>{escape(spellings[word])}</bdi> ({changes[word]:+.0%})" for word in words]
        if named:
            sentences.append(f"The score {verb} without {', '.join(named)}.")
    return text + _remark(" ".join(sentences))


def shaded_by_attention(window: Passage, weights: Sequence[float], colour: str) -> str:
    """Attention is often spread thinly over the whole text, so only the words that stand out are shaded."""
    least = _LEAST_WEIGHT * sum(weights) / len(weights)
    strong = [place for place, word in enumerate(window.words) if weights[place] >= least and not word.has(Trait.BREAK)]
    strong = sorted(strong, key=lambda place: -weights[place])[:_MOST_SHADED]
    shades = {place: Shade(colour, weights[place] / weights[strong[0]], f"{weights[place]:.3f}") for place in strong}
    share = sum(weights[place] for place in strong) / (sum(weights) or 1)
    remark = f"The shaded words have {share:.0%} of it." if strong else "No word stands out."
    return _shaded(window, shades) + _remark(remark)


def _shaded(window: Passage, shades: Mapping[int, Shade]) -> str:
    parts = []
    position = window.offsets.item(0, 0)
    for place, (start, end) in enumerate(window.offsets.tolist()):
        gap = window.text[position:start]
        word = window.text[max(start, position) : end]
        parts.append(escape(gap) if len(gap) < _LONGEST_GAP else " […] ")
        parts.append(tinted(word, shades[place]) if place in shades else escape(word))
        position = end
    return f'<p dir="auto">{"".join(parts)}</p>'


def _remark(html: str) -> str:
    return f'<p class="legend">{html}</p>'
