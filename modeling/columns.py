"""The names under which tables and exports hold the parts of a document."""

import functools
from collections.abc import Hashable

import regex

# In order of preference, without case, spaces or punctuation.
USUAL_NAMES = {
    "id": "ut utuniquewosid id eid docid documentid paperid name doi".split(),
    "title": "title articletitle documenttitle papertitle ti titles itemtitle primarytitle".split(),
    "abstract": "abstract ab abstractnote text body content document fulltext summary abstracts texts".split(),
    "keyphrases": "keyphrases authorkeywords keywords de keyphrase keyword manualtags extractivekeyphrases".split(),
    "given": ["given"],
    "subjects": ["subjects", "subjectids"],
    "year": "year publicationyear pubyear py issued publicationdate datepublished date".split(),
    "journal": "journal sourcetitle so containertitle publicationtitle journalbook journaltitle venue".split(),
    "doi": "doi di itemdoi".split(),
    "language": "language la languageoforiginaldocument lang".split(),
}


def normalize(name: str) -> str:
    return str(regex.sub(r"[\W_]", "", name.casefold())) or name


@functools.lru_cache(maxsize=256)
def usual_columns(header: tuple[Hashable, ...]) -> dict[str, list[str]]:
    """For each role, the header's columns that can fill it, the best first."""
    by_name: dict[str, list[str]] = {}
    for name in header:
        if isinstance(name, str):
            by_name.setdefault(normalize(name), []).append(name)
    if {"ti", "ab"} & set(by_name):
        by_name.pop("id", None)  # in Web of Science's export, ID holds Keywords Plus
    return {role: [name for one in usual for name in by_name.get(one, [])] for role, usual in USUAL_NAMES.items()}
