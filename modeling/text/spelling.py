"""What a word's spelling says: its traits, and the key that joins its cases, numbers and spellings in English."""

import functools
import re
import unicodedata
from collections.abc import Container

import regex

from .word_lists import WordLists
from .words import DIGIT, Trait, pack

_GREEK_LETTER = regex.compile(r"(?<!\p{Greek})[α-ω](?!\p{Greek})")
_DOTTED = regex.compile(r"(?:\p{L}\.)+\p{L}|ph\.d")
_AMERICAN = {
    r"(?<=arb|ard|arm|behavi|cand|clam|col|endeav|fav|ferv|flav|hon|hum|lab|neighb|od|parl|rig|rum|sav|splend|tum|vap"
    r"|val|vig)our": "or",
    r"(?<=cent|fib|lit|met|theat|calib|meag|somb|sab|lust)re(?=s?$)": "er",
    r"(?<=cent)red$": "ered",
    r"(?<=anal|catal|dial|drol|paral|ctrol)ys(?=e[dr]?$|ers$|ing$)": "yz",
    r"(?<=h|[^o]\w)ae(?=m[aio])|(?<=p)ae(?=d)|(?<=pal|arch)ae(?=o)|(?<=^|an)ae(?=sth|tiol)|(?<=^f|gyn)ae(?=c)"
    r"|(?<=^c)ae(?=s[ai]|c)": "e",
    r"^oe(?=dem|soph|str)|(?<=^f)oe(?=t)|(?<=rrh|pn)oe(?=a|ic)|(?<=^c)oe(?=liac)|(?<=hom)oe(?=o)": "e",
    r"(?<=sul)ph": "f",
    r"(?<=def|off|lic|pret)ence(?=s?$)": "ense",
    r"(?<=anal|catal|dial|homol)ogue(?=s?$)": "og",
    r"(?<=progra)mme(?=s?$)": "m",
    r"(?<=^alumin)ium": "um",
    r"^grey": "gray",
    r"^artefact": "artifact",
    r"^ageing": "aging",
    r"^judgement": "judgment",
    r"^manoeuvre?": "maneuver",
    r"^mould": "mold",
    r"^plough": "plow",
    r"^sceptic": "skeptic",
    r"^tyre(?=s?$)": "tire",
}
_BRITISH = regex.compile("|".join(f"({pattern})" for pattern in _AMERICAN))
_BRITISH_CUE = re.compile("our|re[sd]?$|lys|[ao]e|lph|ence|ogue|mme|nium|^(?:grey|arte|agei|judg|mou|plo|sce|tyr)")
_REPLACEMENTS = list(_AMERICAN.values())
_ISE = regex.compile(r"(\w{3,})is(e[dsr]?|ers|ing|ab\w+|ation\w*)")

_SHORTEST_PLURAL = 4  # letters; the table lists shorter ones, such as "ads"
# Names of species after a disease or a place. They are no plurals: "pneumoniae" is not "pneumonia".
_EPITHETS = frozenset(
    f"{name}e"
    for name in """cholera diphtheria gonorrhoea influenza malaria pneumonia africa alaska america antarctica argentina
    arizona asia australia bolivia california canada carolina china colombia corsica cuba florida georgia guatemala
    india indonesia jamaica java kenya korea malaysia montana namibia nevada nigeria panama patagonia sardinia siberia
    sumatra tanzania tasmania uganda venezuela victoria virginia zambia""".split()
)
_PLURAL_OF_ACRONYM = regex.compile(r".*[\p{Lu}\d]{2}s")
_DOUBLED_L = regex.compile(r"(?<base>\w{2,}[aeio]l)l(?<ending>ing|ed|er|or)")


def fold_spelling(text: str) -> str:
    """Lower case without accents, in which β is beta."""
    if text.isascii():
        return text.lower()
    return str(_GREEK_LETTER.sub(_letter_name, fold(text).replace("′", "'")))


def american(folded: str) -> str:
    if not _BRITISH_CUE.search(folded):  # which spares most words the slow pattern
        return folded
    return str(_BRITISH.sub(lambda found: _REPLACEMENTS[found.lastindex - 1], folded))


def with_ize(folded: str, common_words: Container[str]) -> str:
    """Only usage tells "optimise" from "precise"."""
    verb = "is" in folded and _ISE.fullmatch(folded)
    if verb and any(verb[1] + ending in common_words for ending in ("ize", "ized", "ization", "izer")):
        return f"{verb[1]}iz{verb[2]}"
    return folded


def without_dots(folded: str) -> str:
    """ "U.S" is "US"."""
    return folded.replace(".", "") if "." in folded and _DOTTED.fullmatch(folded) else folded


def _letter_name(letter: regex.Match) -> str:
    return unicodedata.name(letter[0]).split()[-1].lower().replace("lamda", "lambda")


def word_key(text: str, folded: str, lists: WordLists) -> str:
    """`folded` is `text` in lower case, without accents and without a possessive ending."""
    word = _singular(text, without_dots(folded), lists)
    word = with_ize(american(word), lists.common_words)
    return "".join(_with_single_l(word, lists).split())


def regular_singular(word: str) -> str:
    """What the endings alone say. A checkpoint's table lists the words for which that is wrong."""
    if len(word) < _SHORTEST_PLURAL:
        return word
    if word.endswith("ae") and word not in _EPITHETS:
        return word[:-1]
    if not word.endswith("s") or word.endswith(("ss", "us", "is", "ics")):
        return word
    if word.endswith("ies"):
        return word[:-3] + "y"
    if word.endswith("yses"):
        return word[:-2] + "is"
    if word.endswith(("sses", "xes", "ches", "shes")):
        return word[:-2]
    return word[:-1]


def _singular(text: str, folded: str, lists: WordLists) -> str:
    """Capitals tell "GPs" from "GPS", and "AIDS" from "hearing aids"."""
    if folded.endswith("s") and not text.islower():
        if text in lists.singulars:
            return lists.singulars[text]
        if _PLURAL_OF_ACRONYM.fullmatch(text):
            return folded[:-1]
    return lists.singulars.get(folded) or regular_singular(folded)


def _with_single_l(word: str, lists: WordLists) -> str:
    """ "Modelling" is "modeling", whereas "filling" comes from "fill" and is not "filing"."""
    doubled = "ll" in word and _DOUBLED_L.fullmatch(word)
    if not doubled or f"{doubled['base']}l" in lists.common_words:
        return word
    single = doubled["base"] + doubled["ending"]
    return single if single in lists.common_words else word


def fold(text: str) -> str:
    decomposed = unicodedata.normalize("NFKD", text.casefold())
    return unicodedata.normalize("NFC", regex.sub(r"(?<=\p{Latin})\p{M}+|\u00ad", "", decomposed)).replace("’", "'")


def form_traits(text: str) -> int:
    if text.isalpha() and text.isascii() and text[1:].islower():  # as most words are
        return 1 << Trait.CAPITALIZED if text[0].isupper() else 0
    return pack(
        {
            Trait.NUMBER: text == DIGIT or not any(map(str.isalpha, text)),
            Trait.CAPITALIZED: text[0].isupper(),
            Trait.INNER_CAPITAL: any(map(str.isupper, text[1:])),
            Trait.HAS_DIGIT: any(map(str.isdigit, text)),
        }
    )


def spelling_traits(text: str, bare: str) -> int:
    """`bare` is the word in lower case, without a possessive ending."""
    return form_traits(text) | _ending_traits(bare[-len("ments") :])


@functools.lru_cache(maxsize=2**14)
def _ending_traits(end: str) -> int:
    nominal = "ion", "ity", "ment", "nes", "nce", "er", "or", "ism", "ogy"
    return pack(
        {
            Trait.ENDS_S: end.endswith("s") and not end.endswith(("ss", "is", "us")),
            Trait.ENDS_ING: end.endswith("ing"),
            Trait.ENDS_ED: end.endswith("ed"),
            Trait.ENDS_LY: end.endswith("ly"),
            Trait.ADJECTIVAL: end.endswith(("al", "ic", "ive", "ous", "ble", "ful", "ar", "ent", "less")),
            Trait.NOMINAL: end.removesuffix("s").endswith(nominal),
        }
    )
