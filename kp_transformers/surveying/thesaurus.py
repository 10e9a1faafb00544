"""The file of synonyms: one `variant=term` a line, and comments after `# `."""

from collections.abc import Iterable, Sequence

import regex

from ..modeling.errors import UsageError
from .tables import Row

_COMMENT = regex.compile(r"(?:^|\s)#(?:\s.*)?$")  # with spaces around it, so that "C#" and "#metoo" are terms
_HEADING = """\
# Terms that may be synonyms. The survey has NOT joined them.
# Delete the lines that are wrong and add your own. Then give this file to --synonyms.
"""


def write_synonyms(rows: Sequence[Row]) -> str:
    """The likely synonyms, each with its evidence."""
    lines = []
    for row in rows:
        names = f"{row['variant']} {row['term']}"
        if not ("=" in names or ";" in names or _COMMENT.search(names)):  # or it would be read as another pair
            evidence = f"{row['reason']} ({row['variant_documents']} and {row['term_documents']} papers)"
            lines.append(f"{row['variant']} = {row['term']}  # {evidence}\n")
    return _HEADING + "".join(lines)


def read_synonyms(lines: Iterable[str]) -> dict[str, str]:
    """From each variant to the name of its term."""
    synonyms = {}
    for line in lines:
        pair = _COMMENT.sub("", line).strip()
        if not pair:
            continue
        variant, _, name = pair.partition("=")
        if not (variant.strip() and name.strip()):
            raise UsageError(f"`synonyms`: {pair!r} is not VARIANT=TERM.")
        synonyms[variant.strip()] = name.strip()
    return synonyms
