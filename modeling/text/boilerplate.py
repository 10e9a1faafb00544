"""Publishers' notices, which say nothing about a document's subject."""

from collections.abc import Iterable

import regex

_YEAR = r"(?:(?:19|20)\d\d\b|<digit>)"
_OPENING = "|".join(
    [
        r"(?:(?:Crown )?Copyright:? ?)?[©Ⓒⓒ]",
        rf"(?:(?:Crown )?Copyright:? ?)?\( ?c ?\) ?{_YEAR}",
        rf"(?:Crown )?Copyright:? (?:\( ?c ?\)|{_YEAR})",
        r"All rights (?:are )?reserved",
        r"(?<=(?:^|\.|\n) {0,3})(?:Published by|Licensee|Publishing services by) ",
        r"This (?:is an open[ -]access article|(?:article|work) is (?:licensed|distributed|protected) (?:under|by))",
    ]
)
# The notice runs to the end of its sentence. The dot of an initial, or the one in "Co. Ltd.", does not end it.
_REST = r"[^\n]{0,250}?(?:(?<!\s\w)\.(?=\s|$)(?!\s+(?:Ltd|Inc|KG|KGaA|and|on behalf)\b)|(?=\n)|$)"
_NOTICE = regex.compile(rf"(?:{_OPENING}){_REST}|\[?No abstract (?:is )?available\.?\]?", regex.IGNORECASE)
_CUES = (
    "©",
    "ⓒ",
    "(c)",
    "( c )",
    "copyright",
    "reserved",
    "publish",
    "licens",
    "access article",
    "under",
    "no abstract",
)


def notices(text: str) -> Iterable[regex.Match]:
    return list(_NOTICE.finditer(text))


def blank_boilerplate(text: str) -> str:
    """The text with each notice replaced by a full stop and spaces, so that offsets stay valid."""
    lowered = text.lower()
    if not any(cue in lowered for cue in _CUES):
        return text
    return str(_NOTICE.sub(lambda notice: ".".ljust(len(notice[0])), text))
