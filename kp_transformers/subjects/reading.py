"""Vocabularies as they are published: SKOS, Annif's TSV, a table, or a list of labels."""

import logging
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

from ..formats.file import File, ReadingOptions
from ..modeling.errors import UsageError
from .skos import rdf_syntax, read_skos
from .subject import Listing, Subject
from .tables import read_rows, read_table

logger = logging.getLogger(__name__)
_SHOWN = 5


def read_subjects(path: Path, language: str | None = None, encoding: str = "utf-8") -> Listing:
    """The subjects in a file.

    Args:
        language: of the labels to read, where the file has several.
        encoding: of a text file.
    """
    file = File(path, ReadingOptions(encoding=encoding))
    syntax = rdf_syntax(file)
    listing = read_skos(file, syntax, language) if syntax else read_table(file, language)
    return listing._replace(subjects=_checked(listing.subjects, file.name))


def given_subjects(items: Iterable[object]) -> list[Subject]:
    """The subjects in a list of labels, or of dicts with a table's columns."""
    return _checked(read_rows(items), "the vocabulary")


def _checked(subjects: Iterable[Subject], name: str) -> list[Subject]:
    """Those without a label are left out, and later labels of one id become its synonyms. Both are reported."""
    by_id: dict[str, Subject] = {}
    empty = []
    again = []
    for subject in subjects:
        if not any(map(str.isalnum, subject.label)):
            empty.append(subject.id or subject.label)
        elif first := by_id.get(subject.id):
            again.append(subject.id)
            synonyms = (*first.synonyms, subject.label, *subject.synonyms)
            by_id[first.id] = first._replace(synonyms=synonyms, description=first.description or subject.description)
        else:
            by_id[subject.id] = subject
    if not by_id:
        raise UsageError(f"There is no subject with a label in {name}.")
    shared = [label for label, count in Counter(one.label.casefold() for one in by_id.values()).items() if count > 1]
    _report(name, "subjects have an empty label, and are left out", empty)
    _report(name, "entries are repeated, and count as one subject", again)
    _report(name, "labels are repeated under several ids, which only descriptions or examples can tell apart", shared)
    return list(by_id.values())


def _report(name: str, problem: str, cases: Sequence[str]) -> None:
    if cases:
        shown = ", ".join(map(repr, cases[:_SHOWN])) + (", ..." if len(cases) > _SHOWN else "")
        logger.warning("In %s, %d %s: %s", name, len(cases), problem, shown)
