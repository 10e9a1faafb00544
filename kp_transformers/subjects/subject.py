"""A vocabulary's subjects, and the ways in which a text may write their labels."""

from collections.abc import Iterator
from typing import NamedTuple

import regex

_QUALIFIER = regex.compile(r"\s+(?|\(([^()]*)\)|<([^<>]*)>|\[([^\[\]]*)\])$")


class Subject(NamedTuple):
    """One entry of a vocabulary."""

    id: str
    label: str
    synonyms: tuple[str, ...] = ()
    broader: tuple[str, ...] = ()  # ids
    description: str = ""


class Listing(NamedTuple):
    """The subjects in a file, and the language of their labels, if the file or the user names it."""

    subjects: list[Subject]
    language: str | None


def qualifier(label: str) -> str:
    """What tells a label from its homonyms: "Geography" for "Bank (Geography)", and nothing for "Bank"."""
    found = _QUALIFIER.search(label) if label.endswith((")", ">", "]")) else None
    return found[1] if found else ""


def wordings(label: str) -> Iterator[str]:
    """The label as a text has it: "Bank (Geography)" as "Bank", and "Diabetes, Type 2" also as "Type 2 Diabetes"."""
    bare = _QUALIFIER.sub("", label)
    yield bare
    if ", " in bare:
        yield " ".join(reversed(bare.split(", ")))
