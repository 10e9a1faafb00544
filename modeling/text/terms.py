"""Rules that look at a word's neighbours, to keep terms such as "E. coli" and "poly(lactic acid)" whole."""

import functools
import itertools
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from typing import Any

import regex

from .analyzer import Tokens
from .word_lists import WordLists
from .words import DIGIT, Role, Trait, Word

HYPHENS = "-‐‑–"
_BREAK = 1 << Trait.BREAK
_STOP = 1 << Trait.STOP | 1 << Trait.CONNECTOR
_CONTINUES = 1 << Role.CONTINUES
_UNFINISHED = 1 << Role.UNFINISHED
_QUANTITY = 1 << Role.QUANTITY
_IN_NAME = rf"[\p{{L}}\p{{N}}]++(?:['′]?[{HYPHENS} ,][\p{{L}}\p{{N}}]++){{0,7}}+"
_BRACKETED = regex.compile(rf"\((?<inside>{_IN_NAME})\)|\[(?<inside>{_IN_NAME})\]")
_INDEX = regex.compile(r"\d{1,2}|[IVX]{1,4}|[ivx]{2,4}|\p{Lu}")
_MOST_OCCURRENCES = 50  # that a rule looks at, so that its time does not grow with the square of a text's length
_FIRST_FOREIGN = 3  # distinct foreign stop words, below which they are parts of names: "van der Waals"


_DOMAINS = (".js", ".JS", "NET", ".net", ".Net", ".com", ".org", ".io", ".py", ".ai")

WEEKDAYS = frozenset("monday tuesday wednesday thursday friday saturday sunday".split())
MONTHS = frozenset("january february april june july august september october november december".split())

_BEFORE_A_NOUN = frozenset("a an the of for with".split())
_AFTER_A_SUBJECT = frozenset("is are was were has have".split())
_GIVEN_NAMES = frozenset({"May", "Will"})
_MARKER = regex.compile(r"(?!NH4)(?:\p{Lu}{2,}|\p{Lu}\p{L}{2,})\d+\p{L}?[+⁺]")  # and no ion, such as Ca2+


class Row:
    """A text's tokens while rules change them. A mark stands at each end, so that every word has two neighbours."""

    def __init__(self, text: str, tokens: Tokens, edge: Word, lists: WordLists) -> None:
        self.text = text
        self.lists = lists
        self.words = [edge, *tokens.words, edge, edge]
        self.starts = [-1, *tokens.starts, -2, -2]
        self.ends = [-1, *tokens.ends, -2, -2]
        self.joined = [False, *tokens.joined, False, False]
        self.kept = [False, *[True] * len(tokens.words), False, False]

    def tokens(self) -> Tokens:
        columns: tuple[list[Any], ...] = self.words, self.starts, self.ends, self.joined
        if self.kept.count(False) == 3:
            return Tokens(*(column[1:-2] for column in columns))
        return Tokens(*(list(itertools.compress(column, self.kept)) for column in columns))

    def touches(self, place: int) -> bool:
        """Whether nothing stands between this token and the one before."""
        return self.starts[place] == self.ends[place - 1]

    def is_word(self, place: int) -> bool:
        return not self.words[place].traits & _BREAK

    def before(self, place: int) -> int:
        """The token before, passing over a mark that has become part of a term."""
        return place - 2 if place > 1 and not self.kept[place - 1] else place - 1

    def pair(self, first: int, second: int) -> str:
        return f"{self.words[first].text} {self.words[second].text}".lower()

    def mark(self, place: int, add: int = 0, remove: int = 0) -> None:
        word = self.words[place]
        self.words[place] = Word(word.text, word.key, word.hash, word.traits & ~remove | add)

    def bind(self, first: int, second: int) -> None:
        self.mark(first, _UNFINISHED)
        self.mark(second, _CONTINUES)

    def absorb(self, place: int) -> None:
        """The mark becomes the end of the word before it."""
        self.ends[place - 1] = self.ends[place]
        self.kept[place] = False

    def tie(self, place: int) -> None:
        """The mark becomes a joiner, as a hyphen is."""
        self.kept[place] = False
        self.joined[place + 1] = True

    def occurrences(self, start: int, end: int) -> list[int]:
        """Where the run of two or more words from `start` to `end` stands, in the first places that may have it."""
        keys = self._keys[start:end]
        starts = self._starts_of_pairs[keys[0], keys[1]][:_MOST_OCCURRENCES]
        return [one for one in starts if self._keys[one : one + len(keys)] == keys]

    @functools.cached_property
    def _keys(self) -> list[str]:
        return [word.key for word in self.words]

    @functools.cached_property
    def _starts_of_pairs(self) -> dict[tuple[str, str], list[int]]:
        starts = defaultdict(list)
        for place, pair in enumerate(itertools.pairwise(self._keys)):
            starts[pair].append(place)
        return starts

    @functools.cached_property
    def ampersands(self) -> Counter[str]:
        return Counter(self.pair(place - 1, place + 1) for place, word in enumerate(self.words) if word.text == "&")

    @functools.cached_property
    def foreign_sentences(self) -> list[bool]:
        """For each token, whether its sentence has more stop words of other languages than of English."""
        foreign = self.lists.foreign_stop_words
        if len(foreign.intersection(word.text for word in self.words)) < _FIRST_FOREIGN:
            return [False] * len(self.words)
        verdicts: list[bool] = []
        balance = 0
        for place, word in enumerate(self.words):
            text = word.text.lower()
            balance += 1 if text in foreign else -(len(text) > 1 and text in self.lists.stop_words)
            if word.has(Trait.SENTENCE_END):
                verdicts += [balance > 0] * (place + 1 - len(verdicts))
                balance = 0
        return verdicts


Rule = Callable[[Row, int], None]


class Rules:
    """Finds, once for each spelling, the rules that could concern it. Most words have none."""

    def __init__(self, lists: WordLists) -> None:
        self.lists = lists
        self._opened = {pair.split()[1] for pair in lists.opening_pairs}
        self._closed = {pair.split()[0] for pair in lists.closing_pairs}

    def of(self, word: Word) -> Iterator[Rule]:
        text = word.text
        lowered = word.text.lower()
        lists = self.lists
        if text in _MARKS:
            yield _MARKS[text]
        if word.has(Trait.BREAK):
            return
        applies = {
            _foreign_stop_word: lowered in lists.foreign_stop_words,
            _capital_stop_word: word.has(Trait.STOP) and word.has(Trait.CAPITALIZED),
            _initial: len(text) == 1 and text.isalpha(),
            _abbreviation: text in lists.abbreviations or ("." in text and text.replace(".", "").isalpha()),
            _bound_pair: lowered in lists.bound_words,
            _opening_pair: lowered in self._opened,
            _closing_pair: lowered in self._closed,
            _unit: text in lists.units,
            _rate: len(text) == 1 and text.islower(),
            _ion_pair: text.endswith(("+", "⁺")) and not text.endswith("++"),
        }
        yield from (rule for rule, holds in applies.items() if holds)


def _initial(row: Row, place: int) -> None:
    """ "E. coli" and "J. M. Coetzee", but not "vitamin D. Patients" or "hepatitis B. We"."""
    if row.words[place + 1].text != "." or row.joined[place] or not row.is_word(place + 2):
        return
    letter = row.words[place]
    name = row.words[place + 2]
    lists = row.lists
    is_known = row.pair(place, place + 2) in lists.bound_pairs
    is_rare = name.text.lower() not in lists.common_words and name.text.isalpha()
    if not is_known:
        if not (letter.has(Trait.CAPITALIZED) and row.touches(place + 1)):
            return
        if name.has(Trait.CAPITALIZED):
            is_initial = len(name.text) == 1 and row.words[place + 3].text == "."
            is_name = is_rare and name.is_content and not name.has(Trait.INNER_CAPITAL)
            is_label = row.words[place - 1].is_content and row.words[place - 1].text.islower()
            if not (is_initial or (is_name and not is_label) or row.before(place) < place - 1):
                return
        if name.has(Trait.NUMBER) or (name.has(Trait.STOP) and len(name.text) > 1):
            return
    row.absorb(place + 1)
    row.mark(place, 1 << Role.LIGHT, remove=_STOP)
    if is_known or is_rare or len(name.text) == 1 or name.text in lists.bound_words:
        row.bind(place, place + 2)


def _abbreviation(row: Row, place: int) -> None:
    """ "U.S. Army" and "St. John's wort" go on after the full stop, unless what follows can only start a sentence."""
    word = row.words[place]
    following = row.words[place + 2]
    if row.words[place + 1].text != "." or not row.touches(place + 1) or word.text.endswith(_DOMAINS):
        return
    is_dotted = "." in word.text
    is_title = word.text.istitle() and "." not in word.text
    starts_sentence = following.has(Trait.CAPITALIZED) and not following.has(Trait.INNER_CAPITAL)
    if starts_sentence and not (is_dotted or is_title):
        starts_sentence = following.text.lower() in row.lists.common_words and word.is_content
    elif starts_sentence:
        starts_sentence = following.has(Trait.STOP)
    if starts_sentence or row.starts[place + 2] < 0:
        if is_dotted:
            row.ends[place] += 1  # the full stop serves both
        return
    row.absorb(place + 1)
    if is_title and following.has(Trait.CAPITALIZED):
        row.bind(place, place + 2)


def _capital_stop_word(row: Row, place: int) -> None:
    """A capital in the middle of a sentence makes a name: "vitamin A", "with Down syndrome", "NO synthase"."""
    word = row.words[place]
    before = row.words[place - 1]
    after = row.words[place + 1]
    if before.key == "." and (len(word.text) == 1 or not word.text.isupper()):
        return
    if word.text == "A":
        is_name = before.is_content and (not row.is_word(place + 1) or after.text.islower())
    elif word.text == "I":
        is_name = before.is_content and (not row.is_word(place + 1) or row.joined[place + 1])
    elif word.text.isupper():
        is_name = (before.text.islower() or after.text.islower()) and "." not in word.text
    else:
        is_name = before.has(Trait.STOP) and before.text.islower() and not after.has(Trait.CAPITALIZED)
        is_name &= word.text.isalpha()
    if is_name:
        row.mark(place, _CONTINUES if len(word.text) == 1 else 0, remove=_STOP)


def _bound_pair(row: Row, place: int) -> None:
    if row.pair(row.before(place), place) in row.lists.bound_pairs:
        row.mark(place, _CONTINUES)


def _opening_pair(row: Row, place: int) -> None:
    is_acronym = row.words[place - 1].has(Trait.INNER_CAPITAL) and row.words[place - 1].is_content
    if row.pair(place - 1, place) in row.lists.opening_pairs and not is_acronym:
        row.mark(place - 1, _UNFINISHED, remove=_STOP)


def _closing_pair(row: Row, place: int) -> None:
    if row.pair(place, place + 1) in row.lists.closing_pairs and row.words[place + 1].has(Trait.STOP):
        row.mark(place + 1, _CONTINUES, remove=_STOP)


def _foreign_stop_word(row: Row, place: int) -> None:
    if row.foreign_sentences[place]:
        row.mark(place, _STOP)


def _unit(row: Row, place: int) -> None:
    """ "500 mg/day" and "95% CI", but not "mg" by itself or "12-week trial"."""
    number = place - 2 if row.words[place - 1].text in ("%", "°") else place - 1
    is_amount = row.words[number].has(Trait.NUMBER) or row.words[number].traits & _QUANTITY
    is_rate = row.joined[place + 1] and row.text[row.ends[place]] == "/"
    if not (is_rate or (is_amount and not row.joined[place])):
        return
    if is_amount:
        row.mark(number, _QUANTITY)
    row.mark(place, _QUANTITY)
    while row.joined[place + 1] and not row.words[place + 1].traits & _QUANTITY:
        place += 1
        row.mark(place, _QUANTITY)


def _rate(row: Row, place: int) -> None:
    """ "5 g/L", whose first letter is no unit elsewhere."""
    if row.joined[place + 1] and row.text[row.ends[place]] == "/" and row.words[place - 1].has(Trait.NUMBER):
        _unit(row, place)


def _statistic(row: Row, place: int) -> None:
    """ "p < 0.001" and "n = 240"."""
    if len(row.words[place - 1].text) <= 2 and row.is_word(place - 1) and row.words[place + 1].text != DIGIT:
        row.mark(place - 1, _QUANTITY)


def _ion_pair(row: Row, place: int) -> None:
    """ "Na+/K+-ATPase" and "Na+,K+-ATPase"."""
    if row.joined[place] and row.words[place - 1].text.endswith(("+", "⁺")):
        row.bind(place - 1, place)
    elif row.words[place - 1].text == "," and row.touches(place) and row.words[place - 2].text.endswith(("+", "⁺")):
        row.tie(place - 1)


def _ampersand(row: Row, place: int) -> None:
    """ "Procter & Gamble" is one name, whereas "Search & Retrieval" may be two topics."""
    sides = row.words[place - 1], row.words[place + 1]
    if all(side.is_content and side.has(Trait.CAPITALIZED) for side in sides):
        is_rare = any(side.text.lower() not in row.lists.common_words for side in sides)
        if is_rare or row.ampersands[row.pair(place - 1, place + 1)] > 1:
            row.bind(place - 1, place)
            row.bind(place, place + 1)


def _inner_mark(row: Row, place: int) -> None:
    """ "C:N ratio", "O157:H7" and "focus+context" are read as "TCP/IP" is."""
    before = row.words[place - 1]
    after = row.words[place + 1]
    if row.touches(place) and row.touches(place + 1) and row.is_word(place - 1) and row.is_word(place + 1):
        is_formula = after.text.upper() == after.text != "A" and before.text.upper() == before.text
        if is_formula or row.words[place].text == "+":
            row.tie(place)


def _bracket(row: Row, place: int) -> None:
    """ "poly(lactic acid)", "benzo[a]pyrene" and "copper(II)", but not "interface(BCI)" or "model(s)"."""
    if not row.is_word(row.before(place)) or not (bracket := _BRACKETED.match(row.text, row.starts[place])):
        return
    inside = bracket["inside"]
    after = row.text[bracket.end() : bracket.end() + 2]
    has_prefix = row.words[place - 1].text.lower() in row.lists.bracket_prefixes
    if not (has_prefix or row.touches(place)):
        return
    is_index = bool(_INDEX.fullmatch(inside))
    is_spelled_on = after[:1].isalnum() and (len(inside) < 3 or not inside.isupper() or after[0].isdigit())
    is_locant = inside[0].isdigit() and after.startswith(tuple(HYPHENS))
    if not (has_prefix or is_index or (" " not in inside and inside != "s" and (is_spelled_on or is_locant))):
        return
    close = place + 1
    while 0 <= row.ends[close] < bracket.end():
        close += 1
    if row.starts[close] != bracket.end() - 1:
        return
    row.kept[place] = False
    for inner in range(place + 1, close):
        if not row.is_word(inner):
            row.kept[inner] = False
            continue
        row.mark(inner, _CONTINUES | _UNFINISHED if inner < close - 1 else _CONTINUES, remove=_STOP)
        row.joined[inner] |= inner == place + 1 and row.touches(place) and not is_index
    row.absorb(close)
    if has_prefix:
        row.mark(place - 1, _UNFINISHED)
    if after[:1].isalnum():
        row.joined[close + 1] = True
    elif after[1:].isalnum() and after[0] in HYPHENS:
        row.tie(close + 1)


def _hashtag(row: Row, place: int) -> None:
    """A hashtag is a phrase by itself."""
    if row.touches(place + 1) and row.words[place + 1].is_content:
        row.mark(place + 1, 1 << Role.FINAL)


_MARKS: dict[str, Rule] = {
    **dict.fromkeys("([", _bracket),
    **dict.fromkeys(":+", _inner_mark),
    **dict.fromkeys("=<>≤≥", _statistic),
    "&": _ampersand,
    "#": _hashtag,
}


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
