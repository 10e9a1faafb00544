"""A compact list of strings, for a lexicon's hundreds of thousands."""

import array
import itertools
from collections.abc import Iterator, Sequence
from typing import overload


class PackedStrings(Sequence[str]):
    """Read-only. It takes a quarter of a list's memory, since each string is made only when it is asked for."""

    def __init__(self, strings: Sequence[str]) -> None:
        encoded = [string.encode(errors="surrogatepass") for string in strings]
        self._bytes = b"".join(encoded)
        self._bounds = array.array("I", itertools.accumulate(map(len, encoded), initial=0))

    def __len__(self) -> int:
        return len(self._bounds) - 1

    @overload
    def __getitem__(self, index: int) -> str: ...
    @overload
    def __getitem__(self, index: slice) -> list[str]: ...
    def __getitem__(self, index: int | slice) -> str | list[str]:
        places = range(len(self))[index]
        if isinstance(places, range):
            return [self[place] for place in places]
        return self._between(self._bounds[places], self._bounds[places + 1])

    def __iter__(self) -> Iterator[str]:
        return itertools.starmap(self._between, itertools.pairwise(self._bounds))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, list | PackedStrings) and list(self) == list(other)

    def _between(self, start: int, end: int) -> str:
        return self._bytes[start:end].decode(errors="surrogatepass")
