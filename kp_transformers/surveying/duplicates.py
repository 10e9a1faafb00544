"""Which records of overlapping exports are one paper. A wrong merge loses a paper, so doubt keeps two apart."""

import dataclasses
import functools
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import regex

from ..modeling.text.spelling import fold_spelling
from .exports import Export
from .papers import Paper, without_tags

_TELLING_TITLE = 30  # letters; many papers are called "Editorial" or "Reply to the comments"
_SHINGLE = 12  # letters; unrelated texts share few runs so long
_SAME_ABSTRACT = 0.5  # the share of the shorter one that the other has
_SAME_EDITION = 0.8  # a yearly report keeps much of its abstract
_WORD = regex.compile(r"[\p{L}\p{N}\p{M}]+|[+#]|(?<=\b\p{L})\*")  # C, C++ and C# are three things
_JOURNAL_ASIDE = regex.compile(r"\(.*?\)|\s[:=]\s.*")  # PubMed's "Lancet (London, England)"
_JOURNAL_FILLERS = frozenset("a and d de del der des du et fur in l la of on the und y for".split())


class Duplicate(NamedTuple):
    """A record, the paper that it was merged into, and why."""

    record: Paper
    paper: Paper
    reason: str


class FileCounts(NamedTuple):
    """What became of one file's records. A duplicate counts in the later file."""

    file: str
    records: int
    bad_rows: int
    duplicates: int
    papers: int


@dataclass(frozen=True)
class Collection:
    """The papers in the order of their first records, and how the records came down to them."""

    papers: list[Paper]
    duplicates: list[Duplicate]
    files: list[FileCounts]


def merge_duplicates(exports: Sequence[Export]) -> Collection:
    """A paper is its first record, completed by the later ones."""
    collection = Collection([], [], [])
    by_mark: dict[str, list[Paper]] = defaultdict(list)
    for export in exports:
        papers_before = len(collection.papers)
        for record in export.records:
            marks = _marks(record)
            duplicate = _best_match(record, [paper for mark in marks for paper in by_mark[mark]])
            if duplicate:
                paper = duplicate.paper
                paper.complete_with(record)
                collection.duplicates.append(duplicate)
            else:
                paper = dataclasses.replace(record)
                collection.papers.append(paper)
            for mark in marks:
                if not any(known is paper for known in by_mark[mark]):
                    by_mark[mark].append(paper)
        papers = len(collection.papers) - papers_before
        readable = len(export.records)
        counts = FileCounts(export.name, readable + export.bad_rows, export.bad_rows, readable - papers, papers)
        collection.files.append(counts)
    return collection


def _marks(record: Paper) -> list[str]:
    """Only records that share one of these are compared."""
    marks = [record.doi.lower()] if record.doi else []
    title = "".join(_words(record.title))
    if len(title) >= _TELLING_TITLE:
        marks.append(title)
    elif abstract := "".join(_words(record.abstract)):
        marks.append(title + abstract)
    return marks


def _best_match(record: Paper, candidates: Sequence[Paper]) -> Duplicate | None:
    """Of several editions, the one with its DOI, or else of its year."""
    matches = [Duplicate(record, paper, reason) for paper in candidates if (reason := _why_same(paper, record))]
    return min(
        matches,
        key=lambda match: (not (record.doi and match.paper.doi), match.paper.year != record.year),
        default=None,
    )


def _why_same(paper: Paper, record: Paper) -> str | None:
    """For two that share a DOI or a title. None if they are two papers all the same."""
    if paper.doi and record.doi:
        return _why_same_by_doi(paper, record) if paper.doi.lower() == record.doi.lower() else None
    years_apart = abs(paper.year - record.year) if paper.year and record.year else 0
    if years_apart > 1:  # a paper may be online a year before it is in print
        return None

    overlap = _abstract_overlap(paper, record)
    if overlap is not None:
        is_new_edition = years_apart and (overlap < _SAME_EDITION or _have_other_figures(paper, record))
        return "same title and abstract" if overlap >= _SAME_ABSTRACT and not is_new_edition else None
    if years_apart and paper.file == record.file:  # one database gives a paper one year
        return None
    if paper.journal and record.journal:
        return "same title and journal" if _is_same_journal(paper.journal, record.journal) else None
    return "same title"


def _why_same_by_doi(paper: Paper, record: Paper) -> str | None:
    """The abstracts of a meeting may all have their supplement's DOI."""
    if "".join(_words(paper.title)) == "".join(_words(record.title)):
        return "same DOI and title"
    one = set(_words(paper.title))
    other = set(_words(record.title))
    if 2 * len(one & other) < min(len(one), len(other)):
        return None
    overlap = _abstract_overlap(paper, record)
    return "same DOI, similar title" if overlap is None or overlap >= _SAME_ABSTRACT else None


def _abstract_overlap(paper: Paper, record: Paper) -> float | None:
    """The share of the shorter abstract that the other has. None unless both have one."""
    one = _shingles(paper.abstract)
    other = _shingles(record.abstract)
    return len(one & other) / min(len(one), len(other)) if one and other else None


def _have_other_figures(paper: Paper, record: Paper) -> bool:
    """Whether each abstract has a number that the other lacks. Their own years may be from copyright notices."""
    years = {str(paper.year), str(record.year)}
    one = set(filter(str.isdigit, _words(paper.abstract))) - years
    other = set(filter(str.isdigit, _words(record.abstract))) - years
    return bool(one - other and other - one)


def _shingles(text: str) -> set[str]:
    letters = "".join(_words(text))
    starts = range(max(len(letters) - _SHINGLE, 0) + 1)
    return {letters[start : start + _SHINGLE] for start in starts} if letters else set()


def _is_same_journal(one: str, other: str) -> bool:
    """Also "J Anim Ecol" and "Journal of Animal Ecology", or "BMJ" and "British Medical Journal"."""
    first = _journal_words(one)
    second = _journal_words(other)
    return _abbreviates(first, second) or _abbreviates(second, first)


def _journal_words(name: str) -> list[str]:
    return [word for word in _words(_JOURNAL_ASIDE.sub("", name)) if word not in _JOURNAL_FILLERS]


def _abbreviates(short: Sequence[str], long: Sequence[str]) -> bool:
    if "".join(short) in ("".join(long), "".join(word[0] for word in long)):
        return True
    return len(short) == len(long) and all(map(_is_short_for, short, long))


def _is_short_for(short: str, long: str) -> bool:
    """Its initial and some more of its letters, in order: "Natl"."""
    letters = iter(long)
    return short[0] == long[0] and all(letter in letters for letter in short)


@functools.lru_cache(maxsize=1024)  # a supplement's titles are each compared with all the others
def _words(text: str) -> tuple[str, ...]:
    return tuple(_WORD.findall(fold_spelling(without_tags(text))))
