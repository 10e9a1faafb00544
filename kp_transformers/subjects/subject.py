"""A vocabulary's subjects, and the ways in which a text may write their labels."""

from collections.abc import Iterator
from typing import NamedTuple

import regex

_QUALIFIER = regex.compile(r"\s+(?:\([^()]*\)|<[^<>]*>|\[[^\[\]]*\])$")


class Subject(NamedTuple):
    id: str
    label: str
    synonyms: tuple[str, ...] = ()
    broader: tuple[str, ...] = ()  # ids


def is_qualified(label: str) -> bool:
    return bool(_QUALIFIER.search(label))


def wordings(label: str) -> Iterator[str]:
    """ "Bank (Geography)" is written "bank", and "Diabetes Mellitus, Type 2" also "type 2 diabetes mellitus"."""
    yield (bare := _QUALIFIER.sub("", label))
    if ", " in bare:
        yield " ".join(reversed(bare.split(", ")))
