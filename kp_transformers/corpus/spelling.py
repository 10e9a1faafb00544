"""How phrases are spelled in an output."""

import json
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import regex

from ..formats.json import json_line
from ..modeling.text.words import term_of
from .journal import Phrases

# Without these, "C", "C++" and "C#" would be one tag.
_SPELLED_OUT = {ord("+"): " plus ", ord("#"): " sharp ", ord("&"): " and ", ord("%"): " percent "}
_NOT_IN_TAG = regex.compile(r"[^\p{L}\p{M}\p{N}\p{Extended_Pictographic}_/-]+")


class Keyword(NamedTuple):
    """One that a file already has."""

    key: str
    spelling: str


def spelled_one_way(results: Iterable[Phrases], existing: Iterable[Keyword]) -> Iterator[Phrases]:
    """Phrases of one term get its commonest spelling among the `existing` keywords, or else among the results."""
    theirs = defaultdict[str, Counter[str]](Counter)
    ours = defaultdict[str, Counter[str]](Counter)
    with tempfile.TemporaryFile() as spool:
        for phrases in results:
            spool.write(json_line(phrases))
            for phrase in phrases:
                ours[term_of(phrase["key"])][phrase["keyphrase"]] += 1
        for keyword in existing:
            theirs[term_of(keyword.key)][keyword.spelling] += 1
        spelling = {term: (theirs.get(term) or counts).most_common(1)[0][0] for term, counts in ours.items()}
        spool.seek(0)
        for line in spool:
            yield [phrase | {"keyphrase": spelling[term_of(phrase["key"])]} for phrase in json.loads(line)]


def with_absent_marked(phrases: Phrases) -> Phrases:
    """With a star after each phrase that the text lacks."""
    return [phrase if phrase["present"] else phrase | {"keyphrase": f"{phrase['keyphrase']}*"} for phrase in phrases]


def without_spaces(phrases: Phrases) -> Phrases:
    """With each phrase as a tag."""
    return [phrase | {"keyphrase": as_tag(phrase["keyphrase"])} for phrase in phrases]


def as_tag(phrase: str) -> str:
    """As Obsidian needs it: of letters, digits, `_`, `-` and `/`, and not of digits alone."""
    words = _NOT_IN_TAG.split(regex.sub("['’]", "", phrase).translate(_SPELLED_OUT))
    tag = "-".join(filter(None, (word.strip("-/") for word in words)))
    return f"_{tag}" if not tag or tag.isdigit() else tag
