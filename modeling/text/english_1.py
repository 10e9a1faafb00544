"""The English rules of checkpoint formats 1 and 2. Those checkpoints store their keys, so nothing here may change."""

import functools
import threading
import unicodedata
from typing import Any

import regex
import snowballstemmer

from .analyzer import Analyzer, Tokens
from .boilerplate import blank_boilerplate
from .hashing import hash_key
from .stop_words import CONNECTORS, STOP_WORDS
from .words import DIGIT, Trait, Word, pack

LONGEST_WORD = 40  # characters; anything longer is a hash, a sequence or a clause in a script without spaces

_LETTER = r"[\p{L}\p{N}]"
_RUN = rf"{_LETTER}[\p{{L}}\p{{N}}\p{{M}}\u00ad]*"
ADDRESS = (
    r"(?:(?i:https?|ftp)://|(?i:www)\.|[\w.+-]{1,64}@(?=[\w-]+\.\w)|[\w.-]{1,64}\.(?:com|org|net|edu|gov|io)/|10\.\d{4,9}/)"
    r"[^\s<>\"]*[^\s<>\".,;:!?)\]]"
)
# A dot is inside a word in 802.11n, H.264, U.S and Node.js, but not in "...the end.Then".
INNER_DOT = (
    r"(?<=\d)\.(?=\d)|(?<=\b\p{L})\.(?=\d|\p{L}\b)|(?<=\bPh)\.(?=D)|\.(?=(?:js|JS|NET|[Nn]et|com|org|io|py|ai)\b)"
)
_SUFFIX = rf"(?:\+\+\d*|[+#]|(?<=\b\p{{Lu}})\*)(?!{_LETTER})"
_TERM = rf"(?:(?<![\w.])\.(?=(?i:net)\b))?{_RUN}(?:(?:['’&_]|(?<=\d),(?=\d{{3}}\b)|{INNER_DOT}){_RUN})*(?:{_SUFFIX})?"
WORD = rf"[A-Za-z]++(?= )|{DIGIT}|{ADDRESS}|{_TERM}"  # the first choice is only a short cut
JOINER = rf"(?<=[\p{{L}}\p{{N}}\p{{M}}+#*])[-‐‑–/](?={_LETTER}|\.NET)"

# A line break ends a sentence unless the next line carries on in lower case, as hard-wrapped text does.
_LINE_END = r"(?<=[^\s.!?][^\S\n]*)\n(?![^\S\n]*\p{Ll})"
_TOKEN = regex.compile(rf"(?=\S|\n)({JOINER})?({WORD}|{_LINE_END}|\S)")
_WORD_PATTERN = regex.compile(WORD)
_TIDY_PHRASE = regex.compile(rf"(?:{WORD})(?:[ /-](?:{WORD}))*")
_ADDRESS_PATTERN = regex.compile(ADDRESS)

_STOP_WORD_LOOKALIKES = frozenset({"IT", "US", "WHO", "CAN"})
# "ontology-based" is about ontologies, whereas "k-means" is not about k.
DETACHABLE = frozenset(
    """aided assisted augmented aware based centered centred centric dependent driven enabled enhanced guided inspired
    like mediated oriented powered related specific style supported""".split()
)
# Plurals that the Porter stemmer leaves apart from their singular.
SINGULARS = dict(
    pair.split(":")
    for pair in """analyses:analysis automata:automaton biases:bias buses:bus children:child corpora:corpus
    criteria:criterion diagnoses:diagnosis feet:foot hypotheses:hypothesis indices:index matrices:matrix men:man
    mice:mouse phenomena:phenomenon polyhedra:polyhedron prostheses:prosthesis schemata:schema spectra:spectrum
    stimuli:stimulus syntheses:synthesis teeth:tooth vertices:vertex viruses:virus women:woman""".split()
)
_UNSTEMMED = frozenset({"news", "ios"})


def fold(text: str) -> str:
    decomposed = unicodedata.normalize("NFKD", text.casefold())
    return unicodedata.normalize("NFC", regex.sub(r"(?<=\p{Latin})\p{M}+|\u00ad", "", decomposed)).replace("’", "'")


def stem(word: str) -> str:
    word = SINGULARS.get(word, word)
    if len(word) < 3 or word in _UNSTEMMED:
        return word
    return str(_stemmer(threading.get_ident()).stemWord(word))


@functools.lru_cache(maxsize=64)
def _stemmer(thread: int) -> Any:
    """A stemmer keeps state while it works, so threads cannot share one."""
    return snowballstemmer.stemmer("porter")


def form_traits(text: str) -> int:
    if text.isalpha() and text.isascii() and text.islower():
        return 0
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


class English1(Analyzer):
    name = "english-1"

    def tokens(self, text: str) -> Tokens:
        matches = list(_TOKEN.finditer(blank_boilerplate(text)))
        return Tokens(
            words=[self.describe(match[2]) for match in matches],
            starts=[match.start(2) for match in matches],
            ends=[match.end() for match in matches],
            joined=[match[1] is not None for match in matches],
        )

    def phrase_words(self, phrase: str) -> list[Word]:
        return [word for word in map(self.describe, _WORD_PATTERN.findall(phrase)) if not word.has(Trait.BREAK)]

    def is_tidy(self, phrase: str) -> bool:
        words = map(self.describe, _WORD_PATTERN.findall(phrase))
        return bool(_TIDY_PHRASE.fullmatch(phrase)) and not any(word.has(Trait.BREAK) for word in words)

    def _describe(self, text: str) -> Word:
        is_word = len(text) <= LONGEST_WORD and _WORD_PATTERN.fullmatch(text) and not _ADDRESS_PATTERN.fullmatch(text)
        if not is_word:
            mark = "." if text.isspace() else text if len(text) == 1 else "*"
            return Word(text, mark, hash_key(mark), 1 << Trait.BREAK | (mark in ".!?。") << Trait.SENTENCE_END)
        folded = text.lower() if text.isascii() else fold(text)
        bare = folded.removesuffix("'s")
        key = "".join(stem(bare).split()) or text
        facts: dict[int, bool] = {
            Trait.STOP: bare in STOP_WORDS and text not in _STOP_WORD_LOOKALIKES,
            Trait.CONNECTOR: bare in CONNECTORS,
            Trait.DETACHABLE: bare in DETACHABLE,
            Trait.POSSESSIVE: bare != folded,
        }
        return Word(text, key, hash_key(key), spelling_traits(text, bare) | pack(facts))
