"""The languages that can be read, and telling which one a text is in."""

import functools
import importlib
from typing import Any

import regex

from .stop_words import STOP_WORDS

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
_ALIASES = {"nb": "no", "nn": "no"}
_WORD = regex.compile(r"\p{L}+")
_ENGLISH_SHARE = 0.22  # of a text's words. English prose has about 0.35 stop words, and no other language so many.
_DENSE_SHARES = 0.1, 0.15  # in the opening and the long opening of English that is thick with terms
_FEW_WORDS = 8
_ENGLISH_PRIOR = 10  # without it, two in five English keywords are taken for another language


def library(name: str) -> Any:
    """Imported by name, since remote code must load for those who tag only English and so lack the library."""
    try:
        return importlib.import_module(name)
    except ImportError as error:
        raise ImportError(f"Other languages need the package {name.partition('.')[0]}. Install it.") from error


def language_code(value: Any) -> str | None:
    """From "pt" or "pt-BR". Exports write names such as "Spanish" for the article, whose abstract may be English."""
    found = _CODE.fullmatch(value.lower()) if isinstance(value, str) else None
    code = found and _ALIASES.get(found[1], found[1])
    return code if code in LANGUAGES else None


def detect_language(title: str, body: str, even_if_short: bool = False) -> str:
    """The detector takes a second to load, so plain English is known without it, as are a few words in ASCII."""
    opening = f"{title[: _OPENING // 4]} {body[:_OPENING]}".lower()  # the body outweighs a title in another language
    words = _words(opening)
    if not words or (len(words) < _FEW_WORDS and opening.isascii() and not even_if_short):
        return ENGLISH
    if (share := _stop_word_share(words)) >= _ENGLISH_SHARE:
        return ENGLISH
    if share >= _DENSE_SHARES[0] and _stop_word_share(_words(body[:_LONG_OPENING].lower())) >= _DENSE_SHARES[1]:
        return ENGLISH
    return _likeliest(opening)


def _words(text: str) -> list[str]:
    return text.split() if text.isascii() else _WORD.findall(text)


def _stop_word_share(words: list[str]) -> float:
    """Another language may share one or two of them, so those count for nothing."""
    stop_words = [word for word in words if word in STOP_WORDS and len(word) > 1]
    return len(stop_words) / len(words) if len(set(stop_words)) > 2 else 0


@functools.lru_cache(maxsize=4096)
def _likeliest(text: str) -> str:
    chances = dict(_detector().rank(text))
    chances[ENGLISH] *= _ENGLISH_PRIOR
    return str(max(chances, key=chances.__getitem__))


@functools.cache
def _detector() -> Any:
    module = library("py3langid.langid")
    detector = module.LanguageIdentifier.from_model_file(module.MODEL_FILE, norm_probs=True)
    detector.set_languages(set(LANGUAGES) & set(detector.labels))
    return detector
