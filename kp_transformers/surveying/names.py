"""What a term is called, and in which case."""

import functools
from collections import Counter, defaultdict
from typing import NamedTuple

import numpy as np
import regex

from ..modeling.inputs.lexicon import UNKNOWN, Lexicon
from ..modeling.text.words import hash_words
from .mentions import Mentions

_WORD = regex.compile(r"[\p{L}\p{N}\p{M}]+")
_LONGEST_ACRONYM = 5  # letters; a longer word in capitals is taken to be from a title


class Form(NamedTuple):
    """A way to write a term, whatever its case, and how many papers count for writing it so."""

    text: str
    papers: int


class Names:
    """The forms of each group of phrases.

    Args:
        is_modifier: for each phrase, whether it needs a noun after it.
        lexicon: knows the case of words that the texts never show.
    """

    def __init__(self, mentions: Mentions, group_of: np.ndarray, is_modifier: np.ndarray, lexicon: Lexicon) -> None:
        self._mentions = mentions
        self._lexicon = lexicon
        self._is_english = mentions.texts.is_english.mean() > 0.5
        table = mentions.table
        uses = mentions.counted

        first_forms: dict[str, int] = {}
        caseless = np.array([first_forms.setdefault(text.lower(), form) for form, text in enumerate(table.forms)], int)
        phrase_papers = mentions.by_group(uses, np.arange(len(table))).sum(axis=0)
        # Sorting one number for each use is many times faster than sorting rows.
        spellings = uses.phrase.astype(np.int64) * len(table.forms) + caseless[uses.form]
        distinct = np.unique(spellings * mentions.paper_count + uses.paper) // mentions.paper_count
        spellings, papers = np.unique(distinct, return_counts=True)
        phrases, forms = np.divmod(spellings, max(len(table.forms), 1))

        # The commonest noun phrase comes first, and on a tie the one that is spelled out.
        lengths = np.array([len(words) for words in table.words], int)
        self._forms: dict[int, list[Form]] = defaultdict(list)
        order = np.lexsort((-papers, phrases, -lengths[phrases], -phrase_papers[phrases], is_modifier[phrases]))
        for row in order.tolist():
            self._forms[group_of.item(phrases[row])].append(Form(table.forms[forms[row]], papers.item(row)))

        running = mentions.occurrences.form[mentions.occurrences.shows_case]
        counts = np.bincount(running, minlength=len(table.forms)).tolist()
        self._running_phrases = _by_lower_case(dict(zip(table.forms, counts, strict=True)))
        self._running_words = _by_lower_case(mentions.texts.running_words)
        self._in_own_case = functools.cache(self._find_case)

    def name(self, group: int) -> str:
        """The commonest form of its commonest phrase that can stand by itself."""
        return self._in_own_case(self._forms[group][0].text)

    def forms(self, group: int) -> list[Form]:
        """Every form that was counted, the commonest first."""
        forms = sorted(self._forms[group], key=lambda form: -form.papers)
        return [Form(self._in_own_case(form.text), form.papers) for form in forms]

    def _find_case(self, text: str) -> str:
        """As it is written inside sentences, since titles and lists of keywords capitalise at will."""
        if self._mentions.is_controlled:
            return text
        if seen := self._running_phrases.get(text.lower()):
            return _plainest(seen)
        return self._known_case(text) or _WORD.sub(lambda word: self._word_case(word[0], text), text)

    def _word_case(self, word: str, phrase: str) -> str:
        if len(word) == 1:
            return word
        if seen := self._running_words.get(word.lower()):
            return _plainest(seen)
        is_shouted = phrase.isupper() and word.isalpha() and len(word) > _LONGEST_ACRONYM
        return self._known_case(word) or (word.capitalize() if is_shouted else word)

    def _known_case(self, text: str) -> str | None:
        """As the model's English training data wrote it, which may be in the other number."""
        if not self._is_english:
            return None
        words = self._lexicon.analyzer.phrase_words(text)
        row = self._lexicon.word_id(words[0].hash) if len(words) == 1 else UNKNOWN
        known = self._lexicon.spell_phrase(hash_words(words)) if row == UNKNOWN else self._lexicon.word_spellings[row]
        if known.lower() == text.lower():
            return known
        return text.lower() if known.islower() else None


def _by_lower_case(counts: dict[str, int]) -> dict[str, Counter[str]]:
    spellings: dict[str, Counter[str]] = defaultdict(Counter)
    for text, count in counts.items():
        if count:
            spellings[text.lower()][text] = count
    return spellings


def _plainest(spellings: Counter[str]) -> str:
    """Authors capitalise a term where they define it, so a spelling with fewer capitals wins unless it is rare."""
    ranked = spellings.most_common()
    if ranked[0][0].isalpha():  # one word, whose capital makes it a name or a German noun
        return ranked[0][0]
    usual = [text for text, count in ranked if 4 * count >= ranked[0][1]]
    return min(usual, key=lambda text: sum(map(str.istitle, _WORD.findall(text))))
