"""The rules that english-3 adds to those of terms.py: negations, names with a stop word, markers and dates."""

from collections.abc import Iterator

import regex

from .terms import Row, Rule
from .words import Role, Trait, Word

WEEKDAYS = frozenset("monday tuesday wednesday thursday friday saturday sunday".split())
MONTHS = frozenset("january february april june july august september october november december".split())

_STOP = 1 << Trait.STOP | 1 << Trait.CONNECTOR
_BEFORE_A_NOUN = frozenset("a an the of for with".split())
_AFTER_A_SUBJECT = frozenset("is are was were has have".split())
_GIVEN_NAMES = frozenset({"May", "Will"})
_MARKER = regex.compile(r"(?!NH4)(?:\p{Lu}{2,}|\p{Lu}\p{L}{2,})\d+\p{L}?[+⁺]")  # and no ion, such as Ca2+


def whole_term_rules(word: Word) -> Iterator[Rule]:
    """The rules that could concern a spelling."""
    lowered = word.text.lower()
    if lowered == "not":
        yield _negation
    if lowered == "non":
        yield _open_prefix
    if lowered in WEEKDAYS:
        yield _weekday
    if word.text == "-":
        yield _suspended_hyphen
    if word.text.endswith(("+", "⁺")) and _MARKER.fullmatch(word.text):
        yield _marker
    is_plain_stop_word = word.has(Trait.STOP) and not word.has(Trait.CONNECTOR) and word.text.isalpha()
    if is_plain_stop_word and word.text.istitle() and len(word.text) > 1:
        yield _stop_word_in_name


def _negation(row: Row, place: int) -> None:
    """ "Resuscitate orders" says the opposite of "do not resuscitate orders", which is one term."""
    negated = place + 2 if row.words[place + 1].key == "for" else place + 1
    if row.joined[place + 1] or not row.words[negated].is_content:
        return
    if negated == place + 1:
        row.mark(negated, 1 << Role.CONTINUES)
    first = place - 1 if row.words[place - 1].key == "do" else place
    if row.words[negated + 1].is_content and _is_used_as_noun(row, first, negated + 2):
        for inner in range(first, negated + 1):
            row.mark(inner, remove=_STOP)
            row.bind(inner, inner + 1)


def _is_used_as_noun(row: Row, start: int, end: int) -> bool:
    """Whether some occurrence of the run follows an article or a preposition, or is a subject that recurs."""
    starts = row.occurrences(start, end)
    if any(row.words[one - 1].text.lower() in _BEFORE_A_NOUN for one in starts):
        return True
    return len(starts) > 1 and any(row.words[one + end - start].text in _AFTER_A_SUBJECT for one in starts)


def _open_prefix(row: Row, place: int) -> None:
    """ "Non Hodgkin lymphoma", without its hyphen."""
    if row.words[place + 1].is_content:
        row.bind(place, place + 1)


def _weekday(row: Row, place: int) -> None:
    """ "Fierce resistance Saturday" says when, whereas "Black Friday" is a name."""
    if row.words[place - 1].text.islower() and row.words[place].has(Trait.CAPITALIZED):
        row.mark(place - 1, 1 << Role.FINAL)


def _suspended_hyphen(row: Row, place: int) -> None:
    """ "Pre-" is no word in "pre- and post-test"."""
    if row.touches(place) and row.is_word(place - 1) and row.words[place + 1].text in ("and", "or"):
        row.absorb(place)
        row.mark(place - 1, 1 << Role.UNFINISHED)


def _marker(row: Row, place: int) -> None:
    """ "CD4+ T cells" are one kind of cell."""
    following = row.words[place + 1]
    if following.is_content and not following.has(Trait.ENDS_ED):
        row.bind(place, place + 1)


def _stop_word_in_name(row: Row, place: int) -> None:
    """ "Theresa May" and "Will Smith": a capital that neither a sentence's start nor a heading's style explains."""
    for first in (place - 1, place):
        other = row.words[first if first < place else place + 1]
        if not (other.is_content and other.text.istitle()) or row.words[place + 1].has(Trait.NUMBER):
            continue
        starts = row.occurrences(first, first + 2)
        is_likely = len(starts) > 1 or row.words[place].text in _GIVEN_NAMES
        if is_likely and any(_is_inside_sentence(row, start + place - first) for start in starts):
            row.mark(place, remove=_STOP)
            row.bind(first, first + 1)
            return


def _is_inside_sentence(row: Row, place: int) -> bool:
    """Whether a word stands before this one, and a content word in lower case near it."""
    nearby = row.words[max(place - 3, 0) : place + 4]
    is_capitalized = row.words[place].has(Trait.CAPITALIZED)
    return is_capitalized and row.is_word(place - 1) and any(one.is_content and one.text.islower() for one in nearby)
