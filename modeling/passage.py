"""A document as a row of words, and its division into windows that a model can read at once."""

import functools
from dataclasses import dataclass

import numpy as np
import regex

from .boilerplate import blank_boilerplate
from .words import JOINER, WORD, Trait, Word, describe

# A line break ends a sentence unless the next line carries on in lower case, as hard-wrapped text does.
_LINE_END = r"(?<=[^\s.!?][^\S\n]*)\n(?![^\S\n]*\p{Ll})"
_TOKEN = regex.compile(rf"(?=\S|\n)({JOINER})?({WORD}|{_LINE_END}|\S)")


@dataclass(frozen=True, eq=False)
class Passage:
    """Words and punctuation marks with their places in `text`. The first `title_length` of them are the title."""

    text: str
    words: list[Word]
    offsets: np.ndarray  # [words, 2]
    joined: np.ndarray  # [words]: a hyphen or a slash ties the word to the one before
    title_length: int

    @classmethod
    def read(cls, body: str, title: str = "") -> "Passage":
        """Split a document. Offsets index `title + "\\n" + body`, or the body alone where there is no title."""
        text = f"{title}\n{body}" if title else body
        title_tokens = _tokens(title, 0)
        if title_tokens and not title_tokens[-1][0].has(Trait.SENTENCE_END):
            title_tokens.append((describe("."), len(title), len(title), False))
        tokens = title_tokens + _tokens(body, len(text) - len(body))
        # One mark stands in for an empty text, so that no tensor has an empty axis.
        words, starts, ends, joined = zip(*(tokens or [(describe("."), 0, 0, False)]), strict=True)
        return cls(text, list(words), np.array([starts, ends]).T, np.array(joined), len(title_tokens))

    def __len__(self) -> int:
        return len(self.words)

    @functools.cached_property
    def hashes(self) -> np.ndarray:
        return np.array([word.hash for word in self.words], dtype=np.int64)

    @functools.cached_property
    def traits(self) -> np.ndarray:
        """[len(Trait), words] booleans."""
        packed = np.array([word.traits for word in self.words])
        return (packed >> np.arange(len(Trait))[:, None] & 1).astype(bool)

    def span(self, start: int, length: int) -> list[int]:
        """The character offsets of `length` words from word `start`."""
        return [int(self.offsets[start, 0]), int(self.offsets[start + length - 1, 1])]

    def spelling(self, start: int, length: int) -> str:
        first, last = self.span(start, length)
        return " ".join(self.text[first:last].split())

    def windows(self, size: int) -> list["Passage"]:
        """Parts of at most `size` words, of about equal length, cut at sentence ends. Each repeats the title."""
        if len(self) <= size:
            return [self]
        heading = self.title_length if self.title_length <= size // 4 else 0
        room = size - heading
        parts, start = [], heading
        while start < len(self):
            left = len(self) - start
            end = len(self) if left <= room else self._cut(start, left // -(-left // room), room)
            parts.append(self._take(np.r_[:heading, start:end], heading))
            start = end
        return parts

    def _cut(self, start: int, wanted: int, room: int) -> int:
        """The best place to end a window: after a sentence, else after a mark, else between unjoined words."""
        ends = np.arange(start + (wanted + 1) // 2, start + room + 1)
        quality = 2 * self.traits[Trait.SENTENCE_END, ends - 1] + self.traits[Trait.BREAK, ends - 1]
        return int(ends[np.argmax((quality - self.joined[ends]) * room - abs(ends - start - wanted))])

    def _take(self, positions: np.ndarray, title_length: int) -> "Passage":
        words = [self.words[position] for position in positions.tolist()]
        return Passage(self.text, words, self.offsets[positions], self.joined[positions], title_length)


def _tokens(text: str, shift: int) -> list[tuple[Word, int, int, bool]]:
    return [
        (describe(match[2]), match.start(2) + shift, match.end() + shift, match[1] is not None)
        for match in _TOKEN.finditer(blank_boilerplate(text))
    ]
