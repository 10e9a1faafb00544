"""A document as a row of words, and its division into windows that a model can read at once."""

import functools
import operator
from dataclasses import dataclass, replace

import numpy as np

from .analyzer import Analyzer
from .words import NO_CONTENT, Role, Trait, Word

_TEXT = operator.itemgetter(Word._fields.index("text"))
_KEY = operator.itemgetter(Word._fields.index("key"))
_HASH = operator.itemgetter(Word._fields.index("hash"))
_TRAITS = operator.itemgetter(Word._fields.index("traits"))
_BITS = 1 << np.arange(len(Trait) + len(Role), dtype=np.int32)[:, None]


@dataclass(frozen=True, eq=False)
class Passage:
    """Words and punctuation marks with their places in `text`. The first `title_length` of them are the title."""

    analyzer: Analyzer
    text: str
    words: list[Word]
    offsets: np.ndarray  # [words, 2]
    joined: np.ndarray  # [words]: a hyphen or a slash ties the word to the one before
    title_length: int
    plain: str  # the text without its markup
    plain_offsets: np.ndarray  # [words, 2]

    @classmethod
    def read(cls, analyzer: Analyzer, body: str, title: str = "", language: str | None = None) -> "Passage":
        """Split a document. Offsets index `title + "\\n" + body`, or the body alone where there is no title."""
        analyzer = analyzer.for_document(title, body, language)
        text = f"{title}\n{body}" if title else body
        head = analyzer.clean(title, is_title=True)
        rest = analyzer.clean(body)
        first = analyzer.tokens(head.text)
        second = analyzer.tokens(rest.text)
        in_head = np.array([first.starts, first.ends], dtype=np.int64).T
        in_rest = np.array([second.starts, second.ends], dtype=np.int64).T
        # A full stop closes the title. It also stands in for an empty text, so that no tensor has an empty axis.
        stops = int(not first.words[-1].has(Trait.SENTENCE_END) if first.words else not second.words)
        at_stop = np.full((stops, 2), len(title) if first.words else 0)
        return cls(
            analyzer,
            text,
            words=first.words + [analyzer.describe(".")] * stops + second.words,
            offsets=np.concatenate([head.locate(in_head), at_stop, rest.locate(in_rest) + len(text) - len(body)]),
            joined=np.array(first.joined + [False] * stops + second.joined),
            title_length=len(first.words) + stops if first.words else 0,
            plain=f"{head.text}\n{rest.text}",
            plain_offsets=np.concatenate([in_head, np.full((stops, 2), len(head.text)), in_rest + len(head.text) + 1]),
        )

    def __len__(self) -> int:
        return len(self.words)

    @functools.cached_property
    def texts(self) -> list[str]:
        return list(map(_TEXT, self.words))

    @property
    def keys(self) -> list[str]:
        return list(map(_KEY, self.words))

    @functools.cached_property
    def hashes(self) -> np.ndarray:
        return np.fromiter(map(_HASH, self.words), np.int64, len(self.words))

    @functools.cached_property
    def _packed_traits(self) -> np.ndarray:
        return np.fromiter(map(_TRAITS, self.words), np.int32, len(self.words))

    @functools.cached_property
    def traits(self) -> np.ndarray:
        """[len(Trait), words] booleans."""
        return self.flags[: len(Trait)]

    @functools.cached_property
    def flags(self) -> np.ndarray:
        """As `traits`, with a row for each `Role` after them."""
        return self._packed_traits & _BITS != 0

    @functools.cached_property
    def is_content(self) -> np.ndarray:
        return self._packed_traits & NO_CONTENT == 0

    @functools.cached_property
    def continues_term(self) -> np.ndarray:
        """Content words and numbers: "type" is no whole term where "2" follows it."""
        return ~(self.traits[Trait.BREAK] | self.traits[Trait.STOP])

    def span(self, start: int, length: int) -> list[int]:
        """The character offsets of `length` words from word `start`."""
        return [self.offsets.item(start, 0), self.offsets.item(start + length - 1, 1)]

    def spelling(self, start: int, length: int) -> str:
        first = self.plain_offsets.item(start, 0)
        last = self.plain_offsets.item(start + length - 1, 1)
        return " ".join(self.plain[first:last].split())

    def windows(self, size: int) -> list["Passage"]:
        """Parts of at most `size` words, of about equal length, cut at sentence ends. Each repeats the title."""
        if len(self) <= size:
            return [self]
        heading = self.title_length if self.title_length <= size // 4 else 0
        room = size - heading
        parts = []
        start = heading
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
        columns = {name: getattr(self, name)[positions] for name in ("offsets", "joined", "plain_offsets")}
        return replace(self, words=words, title_length=title_length, **columns)
