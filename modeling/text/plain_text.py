"""Text that is rewritten step by step, and remembers where each character came from."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np
import regex

PARAGRAPH_END = "\u2029"  # ends a sentence, unless a full stop just did
OMISSION = " \ufffc "  # stands for what is not prose, so that no phrase reaches across it
FILLER = "\u2060"  # a run of these invisible marks holds the place of a tag inside a word

Edit = tuple[int, int, str]  # a stretch of the text, and what takes its place


@dataclass(frozen=True, eq=False)
class PlainText:
    text: str
    sources: np.ndarray | None = None  # [characters, 2]: the stretch of the original behind each; None if unedited

    def edit(self, edits: Iterable[Edit]) -> "PlainText":
        """Edits come in order and do not overlap."""
        edits = list(edits)
        if not edits:
            return self
        old = np.arange(len(self.text), dtype=np.int32)[:, None] + [0, 1] if self.sources is None else self.sources
        pieces, sources, done = [], [], 0
        for start, end, new in edits:
            pieces += [self.text[done:start], new]
            sources.append(old[done:start])
            if new:
                sources.append(np.full((len(new), 2), (old[start, 0], old[end - 1, 1])))
            done = end
        return PlainText("".join([*pieces, self.text[done:]]), np.concatenate([*sources, old[done:]]))

    def replace(self, pattern: regex.Pattern, new: str | Callable[[regex.Match], str | None]) -> "PlainText":
        """A function may answer None, to leave a match as it is."""
        return self.put(new, pattern.finditer(self.text))

    def put(self, new: str | Callable[[regex.Match], str | None], matches: Iterable[regex.Match]) -> "PlainText":
        found = ((match, new if isinstance(new, str) else new(match)) for match in matches)
        return self.edit((match.start(), match.end(), text) for match, text in found if text is not None)

    def unwrap(self, pattern: regex.Pattern) -> "PlainText":
        """Of each match, only the group named `kept` stays."""
        return self.edit(
            edit
            for match in pattern.finditer(self.text)
            for edit in ((match.start(), match.start("kept"), ""), (match.end("kept"), match.end(), ""))
        )

    def holds(self, *cues: str) -> bool:
        """A quick test that spares most texts a pattern."""
        return any(map(self.text.__contains__, cues))

    def locate(self, offsets: np.ndarray) -> np.ndarray:
        """[stretches, 2] offsets into this text, none empty, as offsets into the original."""
        return offsets if self.sources is None else self.sources[offsets - [0, 1], [0, 1]]
