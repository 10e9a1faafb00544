"""The key of an English word: one for its cases, accents, inflections, and British and American spellings."""

import re
import unicodedata
from collections.abc import Container

import regex

from .english_1 import SINGULARS, fold, stem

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


def stem_key(folded: str, common_words: Container[str]) -> str:
    """The key of english-2."""
    folded = without_dots(folded)
    if folded not in SINGULARS:
        folded = with_ize(american(folded), common_words)
    return "".join(stem(folded).split())


def _letter_name(letter: regex.Match) -> str:
    return unicodedata.name(letter[0]).split()[-1].lower().replace("lamda", "lambda")
