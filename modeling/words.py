"""What a word is, and the key under which its spellings count as one.

Checkpoints store keys and their hashes, so a change to either is a change of checkpoint format.
"""

import enum
import functools
import hashlib
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

import regex
import snowballstemmer

DIGIT = "<digit>"  # how pre-tokenized KP20k writes every number
LONGEST_WORD = 40  # characters; anything longer is a hash, a sequence or a clause in a script without spaces

_LETTER = r"[\p{L}\p{N}]"
_RUN = rf"{_LETTER}[\p{{L}}\p{{N}}\p{{M}}\u00ad]*"
_ADDRESS = (
    r"(?:(?i:https?|ftp)://|(?i:www)\.|[\w.+-]{1,64}@(?=[\w-]+\.\w)|[\w.-]{1,64}\.(?:com|org|net|edu|gov|io)/|10\.\d{4,9}/)"
    r"[^\s<>\"]*[^\s<>\".,;:!?)\]]"
)
# A dot is inside a word in 802.11n, H.264, U.S and Node.js, but not in "...the end.Then".
_INNER_DOT = (
    r"(?<=\d)\.(?=\d)|(?<=\b\p{L})\.(?=\d|\p{L}\b)|(?<=\bPh)\.(?=D)|\.(?=(?:js|JS|NET|[Nn]et|com|org|io|py|ai)\b)"
)
_SUFFIX = rf"(?:\+\+\d*|[+#]|(?<=\b\p{{Lu}})\*)(?!{_LETTER})"
_TERM = rf"(?:(?<![\w.])\.(?=(?i:net)\b))?{_RUN}(?:(?:['’&_]|(?<=\d),(?=\d{{3}}\b)|{_INNER_DOT}){_RUN})*(?:{_SUFFIX})?"
WORD = rf"[A-Za-z]++(?= )|{DIGIT}|{_ADDRESS}|{_TERM}"  # the first choice is only a short cut
JOINER = rf"(?<=[\p{{L}}\p{{N}}\p{{M}}+#*])[-‐‑–/](?={_LETTER}|\.NET)"

_WORD_PATTERN = regex.compile(WORD)
_ADDRESS_PATTERN = regex.compile(_ADDRESS)

CONNECTORS = frozenset("a an and as at by for from in of on the to with".split())
STOP_WORDS = CONNECTORS | frozenset(
    """about above across after again against al all almost along already also although always am among another any
    anyone anything are aren't around be because been before being below besides between beyond both but can can't
    cannot could couldn't did didn't do does doesn't doing don't done down due during e.g each eg either else enough et
    etc even ever every few further furthermore had has hasn't have haven't having he hence her here hers herself him
    himself his how however i i'm i've i.e ie if indeed instead into is isn't it its itself just less let many may me
    might more moreover most much must my myself namely neither never nevertheless no nor not nothing now off often once
    only onto or other others otherwise our ours ourselves out over own per perhaps quite rather said same says several
    shall she should since so some something sometimes still such than that their theirs them themselves then there
    thereby therefore these they they're this those though through throughout thus too toward towards under unless
    unlike until up upon us using various versus very via vs was wasn't we we're we've were what whatever when whenever
    where whereas whether which while who whom whose why will within without won't would yet you you're your yours
    yourself""".split()
)
_STOP_WORD_LOOKALIKES = frozenset({"IT", "US", "WHO", "CAN"})
# "ontology-based" is about ontologies, whereas "k-means" is not about k.
_DETACHABLE = frozenset(
    """aided assisted augmented aware based centered centred centric dependent driven enabled enhanced guided inspired
    like mediated oriented powered related specific style supported""".split()
)
# Plurals that the Porter stemmer leaves apart from their singular.
_SINGULARS = dict(
    pair.split(":")
    for pair in """analyses:analysis automata:automaton biases:bias buses:bus children:child corpora:corpus
    criteria:criterion diagnoses:diagnosis feet:foot hypotheses:hypothesis indices:index matrices:matrix men:man
    mice:mouse phenomena:phenomenon polyhedra:polyhedron prostheses:prosthesis schemata:schema spectra:spectrum
    stimuli:stimulus syntheses:synthesis teeth:tooth vertices:vertex viruses:virus women:woman""".split()
)
_UNSTEMMED = frozenset({"news", "ios"})


class Trait(enum.IntEnum):
    """Yes-or-no facts about a word's spelling; each value is a bit position in `Word.traits`."""

    BREAK = 0  # punctuation, a symbol or an address: no phrase contains one
    STOP = 1
    CONNECTOR = 2
    NUMBER = 3
    DETACHABLE = 4
    CAPITALIZED = 5
    INNER_CAPITAL = 6
    HAS_DIGIT = 7
    ENDS_S = 8
    ENDS_ING = 9
    ENDS_ED = 10
    ENDS_LY = 11
    ADJECTIVAL = 12
    NOMINAL = 13
    POSSESSIVE = 14
    SENTENCE_END = 15


class Word(NamedTuple):
    text: str
    key: str
    hash: int
    traits: int

    def has(self, trait: Trait) -> bool:
        return bool(self.traits >> trait & 1)

    @property
    def is_content(self) -> bool:
        return not self.traits & (1 << Trait.BREAK | 1 << Trait.STOP | 1 << Trait.NUMBER)


def hash_key(key: str) -> int:
    """A signed 64-bit hash of one word's key that is the same in every process."""
    return int.from_bytes(hashlib.blake2b(key.encode(errors="replace"), digest_size=8).digest(), "little", signed=True)


def _fold(text: str) -> str:
    decomposed = unicodedata.normalize("NFKD", text.casefold())
    return unicodedata.normalize("NFC", regex.sub(r"(?<=\p{Latin})\p{M}+|\u00ad", "", decomposed)).replace("’", "'")


def _stem(word: str) -> str:
    word = _SINGULARS.get(word, word)
    if len(word) < 3 or word in _UNSTEMMED:
        return word
    # A stemmer keeps state while it works, so threads cannot share one.
    return str(snowballstemmer.stemmer("porter").stemWord(word))


@functools.lru_cache(maxsize=2**17)
def describe(text: str) -> Word:
    """The key and traits of one word or punctuation mark."""
    is_word = len(text) <= LONGEST_WORD and _WORD_PATTERN.fullmatch(text) and not _ADDRESS_PATTERN.fullmatch(text)
    if not is_word:
        mark = "." if text.isspace() else text if len(text) == 1 else "*"
        return Word(text, mark, hash_key(mark), 1 << Trait.BREAK | (mark in ".!?。") << Trait.SENTENCE_END)
    folded = text.lower() if text.isascii() else _fold(text)
    bare = folded.removesuffix("'s")
    key = "".join(_stem(bare).split()) or text
    facts = {
        Trait.STOP: bare in STOP_WORDS and text not in _STOP_WORD_LOOKALIKES,
        Trait.CONNECTOR: bare in CONNECTORS,
        Trait.NUMBER: text == DIGIT or not any(map(str.isalpha, text)),
        Trait.DETACHABLE: bare in _DETACHABLE,
        Trait.CAPITALIZED: text[0].isupper(),
        Trait.INNER_CAPITAL: any(map(str.isupper, text[1:])),
        Trait.HAS_DIGIT: any(map(str.isdigit, text)),
        Trait.ENDS_S: bare.endswith("s") and not bare.endswith(("ss", "is", "us")),
        Trait.ENDS_ING: bare.endswith("ing"),
        Trait.ENDS_ED: bare.endswith("ed"),
        Trait.ENDS_LY: bare.endswith("ly"),
        Trait.ADJECTIVAL: bare.endswith(("al", "ic", "ive", "ous", "ble", "ful", "ar", "ent", "less")),
        Trait.NOMINAL: bare.removesuffix("s").endswith(("ion", "ity", "ment", "nes", "nce", "er", "or", "ism", "ogy")),
        Trait.POSSESSIVE: bare != folded,
    }
    return Word(text, key, hash_key(key), sum(1 << trait for trait, holds in facts.items() if holds))


def phrase_words(phrase: str) -> list[Word]:
    """The words of a phrase, without its punctuation."""
    return [word for word in map(describe, _WORD_PATTERN.findall(phrase)) if not word.has(Trait.BREAK)]


def phrase_key(phrase: str) -> str:
    """A form that is equal across case, accents, hyphens and inflection. Symbols stay, so C++ is not C#."""
    return " ".join(word.key for word in phrase_words(phrase))


def identities(words: Sequence[Word]) -> set[str]:
    """Phrases that share one of these differ at most in case, inflection, hyphens or spaces.

    Keys alone leave "multi-agent" and "multiagent" apart, so the phrase is also stemmed as one closed word.
    """
    forms = {"".join(word.key for word in words)}
    if len(words) > 1:
        forms.add(_stem_closed("".join(word.text for word in words)))
    return forms


@functools.lru_cache(maxsize=2**15)
def _stem_closed(text: str) -> str:
    return _stem(text.lower() if text.isascii() else _fold(text))
