"""The analyzers of stored checkpoints. Those store their keys, so nothing here may change."""

import regex

from .analyzer import Analyzer, Tokens
from .cleaning import NOTICE
from .english import English
from .multilingual import Multilingual
from .other_language import OtherLanguage
from .patterns import ADDRESS, INNER_DOT, LONGEST_WORD
from .spelling import american, fold, spelling_traits, with_ize, without_dots
from .stems import SINGULARS, stem
from .word_lists import CONNECTORS, DETACHABLE, STOP_WORDS
from .words import DIGIT, Trait, Word, hash_key, mark_word, pack

_LETTER = r"[\p{L}\p{N}]"
_RUN = rf"{_LETTER}[\p{{L}}\p{{N}}\p{{M}}\u00ad]*"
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

_CUES = (
    "©",
    "ⓒ",
    "(c)",
    "( c )",
    "copyright",
    "reserved",
    "publish",
    "licens",
    "access article",
    "under",
    "no abstract",
)


class English1(Analyzer):
    """The English of formats 1 and 2. It reads markup as text, and ends a phrase at every punctuation mark."""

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
            return mark_word(text, mark)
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


def blank_boilerplate(text: str) -> str:
    """The text with each notice replaced by a full stop and spaces, so that offsets stay valid."""
    lowered = text.lower()
    if not any(cue in lowered for cue in _CUES):
        return text
    return str(NOTICE.sub(lambda notice: ".".ljust(len(notice[0])), text))


class English2(English):
    """The English of format 3, whose keys are stems."""

    name = "english-2"

    def _word_key(self, text: str, folded: str) -> str:
        folded = without_dots(folded)
        if folded not in SINGULARS:
            folded = with_ize(american(folded), self.lists.common_words)
        return "".join(stem(folded).split())


class Multilingual1(Multilingual, English2):
    """The other languages of format 3, whose keys are stems too."""

    name = OtherLanguage.name
    other_language = OtherLanguage
