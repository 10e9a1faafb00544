"""The languages that can be read, and telling which one a text is in."""

import functools
import importlib
from collections import defaultdict
from collections.abc import Set
from typing import Any, NamedTuple

import regex

from ..errors import MissingExtraError
from .word_lists import STOP_WORDS

ENGLISH = "en"
STEMMERS = dict(
    pair.split(":")
    for pair in """ar:arabic ca:catalan cs:czech da:danish de:german el:greek eo:esperanto es:spanish et:estonian
    eu:basque fa:persian fi:finnish fr:french ga:irish hi:hindi hu:hungarian hy:armenian id:indonesian it:italian
    lt:lithuanian ne:nepali nl:dutch no:norwegian pl:polish pt:portuguese ro:romanian ru:russian sr:serbian st:sesotho
    sv:swedish ta:tamil tr:turkish yi:yiddish""".split()
)
UNSPACED = ("ja", "ko", "th", "zh")  # a space does not show where their words end
LANGUAGES = tuple(sorted([ENGLISH, *STEMMERS, *UNSPACED, *"bg bn he hr lv sk sl uk ur vi".split()]))

_OPENING = 500  # characters that tell a text's language
_LONG_OPENING = 3000
_CODE = regex.compile(r"\s*([a-z]{2})(?:[-_]\w+)*\s*")
_ALIASES = {"nb": "no", "nn": "no", "bs": "hr", "yue": "zh", "wuu": "zh", "ary": "ar", "arz": "ar", "hbo": "he"}
_NO_LANGUAGE = "zxx"  # the detector's name for numbers and code
_WORD = regex.compile(r"\p{L}+")
_ENGLISH_SHARE = 0.22  # of a text's words. English prose has about 0.35 stop words, and no other language so many.
_DENSE_SHARES = 0.1, 0.15  # in the opening and the long opening of English that is thick with terms
_FEW_WORDS = 8
_KNOWN_SHARE = 0.7  # of a few words: if so many are common in English, the others are names or rare terms
_LEAST_CHANCE = 0.25  # below it, a few words in ASCII are names or jargon, and so English
# What a language's chance is multiplied by.
_ENGLISH_PRIOR = 100  # if all its words are common in English, and 1 if none is
_CLAIMED_PRIOR = 50
_UNSUPPORTED_PRIOR = 0.01


class KnownWords(NamedTuple):
    """What a checkpoint knows that tells the language of a few words."""

    english: Set[str] = frozenset()  # common ones. Without them, a few words in ASCII are taken for English.
    foreign: Set[str] = frozenset()  # stop words of other languages


NO_WORDS = KnownWords()


def library(name: str, advice: str = "") -> Any:
    """Imported by name, since remote code must load for those who tag only English and so lack the library."""
    try:
        return importlib.import_module(name)
    except ImportError as error:
        package = name.partition(".")[0]
        raise MissingExtraError(advice or f"Other languages need a package. Run: pip install {package}") from error


def language_code(value: Any) -> str | None:
    """From "pt" or "pt-BR". Exports write names such as "Spanish" for the article, whose abstract may be English."""
    found = _CODE.fullmatch(value.lower()) if isinstance(value, str) else None
    code = found and _ALIASES.get(found[1], found[1])
    return code if code in LANGUAGES else None


def detect_language(title: str, body: str, claimed: str | None = None, known: KnownWords = NO_WORDS) -> str:
    """A text's language, which may be one that is not among `LANGUAGES`.

    The detector takes a second to load, so plain English is known without it.

    Args:
        claimed: what a record says. It decides where the text leaves a doubt.
        known: the checkpoint's words.
    """
    opening = f"{title[: _OPENING // 4]} {body[:_OPENING]}".lower()  # the body outweighs a title in another language
    words = _words(opening)
    if not words:
        return claimed or ENGLISH
    if _has_english_grammar(words, body):
        return ENGLISH
    known_share = _known_share(opening, known.english)
    if claimed in (None, ENGLISH) and opening.isascii() and known_share >= _KNOWN_SHARE:
        return ENGLISH
    # As in "Pflege im Alter", and unlike names and jargon.
    has_foreign_grammar = not known.foreign.isdisjoint(f"{title} {body[:_OPENING]}".split()[1:-1])
    may_be_jargon = opening.isascii() and not claimed and not has_foreign_grammar
    return _likeliest(opening, claimed, known_share if known.english else 0.5, may_be_jargon)


def _has_english_grammar(words: list[str], body: str) -> bool:
    share = _stop_word_share(words)
    if share >= _ENGLISH_SHARE:
        return True
    return share >= _DENSE_SHARES[0] and _stop_word_share(_words(body[:_LONG_OPENING].lower())) >= _DENSE_SHARES[1]


def _known_share(opening: str, english_words: Set[str]) -> float:
    words = _WORD.findall(opening)
    if not english_words or not words:
        return 1.0 if len(words) < _FEW_WORDS and opening.isascii() else 0.5
    return sum(word in english_words for word in words) / len(words)


def _words(text: str) -> list[str]:
    return text.split() if text.isascii() else _WORD.findall(text)


def _stop_word_share(words: list[str]) -> float:
    """Another language may share one or two of them, so those count for nothing."""
    stop_words = [word for word in words if word in STOP_WORDS and len(word) > 1]
    return len(stop_words) / len(words) if len(set(stop_words)) > 2 else 0


@functools.lru_cache(maxsize=4096)
def _likeliest(text: str, claimed: str | None, known_share: float, may_be_jargon: bool) -> str:
    chances: defaultdict[str, float] = defaultdict(float)
    for code, chance in _detector().rank(text):
        chances[_ALIASES.get(code, code)] += chance
    del chances[_NO_LANGUAGE]
    if claimed and claimed not in chances:
        return claimed  # the detector does not know Yiddish
    if may_be_jargon and max(chances.values()) < _LEAST_CHANCE:
        return ENGLISH
    for code in chances.keys() - set(LANGUAGES):
        chances[code] *= _UNSUPPORTED_PRIOR
    chances[ENGLISH] *= _ENGLISH_PRIOR**known_share
    if claimed:
        chances[claimed] *= _CLAIMED_PRIOR
    return max(chances, key=chances.__getitem__)


@functools.cache
def _detector() -> Any:
    module = library("py3langid.langid")
    if not hasattr(module.LanguageIdentifier, "from_model_file"):
        raise MissingExtraError('Other languages need a newer detector. Run: pip install "py3langid>=0.4"')
    return module.LanguageIdentifier.from_model_file(module.MODEL_FILE, norm_probs=True)
