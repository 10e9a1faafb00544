"""Learning the lists that an analyzer reads by, from labelled documents."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any

import stopwordsiso
from pylatexenc.latex2text import LatexNodes2Text, get_default_latex_context_db

from ..modeling.text.stems import stem
from ..modeling.text.word_lists import DETACHABLE, STOP_WORDS, WordLists
from .singulars import learn_singulars

_SAMPLE_SIZE = 24_000  # documents whose text is read, or up to twice as many
_LANGUAGES = ("de", "es", "fr", "it", "nl", "pt", "id", "tr", "pl")
_TEX_ACCENTS = r"""' ` " c ^ ~ H k = b . d r u v vec dot hat check breve acute grave tilde bar ddot not""".split()
_WORD = re.compile(r"[^\W\d_]+")
_LABEL_WORD = re.compile(r"[^\W_]+(?:'s)?")

# Closed classes of words that papers hardly use, and so cannot teach.
_SPOKEN = """ah alright anybody anyway aw btw bye dear dunno eh erm everybody everyone everything gonna goodbye gotta
    haha hello hey hi hmm huh kinda lol maybe mhm nah nobody nope oh ok okay omg oops please pretty really somebody
    someone sorry sorta thank thanks uh uhh uhm um umm wanna wow ya yeah yep yes yup bring brings brought came come
    comes gave get gets getting goes gone got gotten knew knows say told took want wanted wants went""".split()
_LIGHT = """give gives going keep know like look looks lot made make makes need needed needs put regards see seems take
    takes tell thing things think today tomorrow tried try well yesterday""".split()
_TITLES = "Capt Col Dr Ft Gen Gov Lt Mr Mrs Ms Mt Prof Rep Rev Sen Sgt St Ste vs".split()
_HEADINGS = "abstract background conclusion conclusions keywords methods objective results resumen resumo".split()


def learn_word_lists(documents: Iterable[Mapping[str, Any]]) -> dict[str, Any]:
    """The lists of the English analyzers, from all labels and a sample of the texts."""
    evidence = _Evidence(documents)
    stop_words = STOP_WORDS | frozenset(_SPOKEN)
    opening_pairs, closing_pairs = _stop_word_pairs(evidence, stop_words)
    macros = get_default_latex_context_db().iter_macro_specs()
    symbols = {macro.macroname: macro.simplify_repl for macro in macros if isinstance(macro.simplify_repl, str)}
    return WordLists(
        stop_words=stop_words,
        foreign_stop_words=_foreign_stop_words(evidence) - stop_words,
        light_words=frozenset(_LIGHT),
        common_words=_common_words(evidence),
        detachable=DETACHABLE | _detachable(evidence),
        units=_units(evidence) - stop_words,
        abbreviations=_abbreviations(evidence, stop_words) | frozenset(_TITLES),
        headings=_headings(evidence, stop_words) | frozenset(_HEADINGS),
        bracket_prefixes=_bracket_prefixes(evidence) | {"poly"},
        bound_pairs=_bound_pairs(evidence, stop_words),
        opening_pairs=opening_pairs,
        closing_pairs=closing_pairs,
        tex_symbols={name: text for name, text in symbols.items() if len(text) == 1},
        tex_accents=_tex_accents(),
        singulars=learn_singulars(evidence.words, _last_words(evidence)),
    ).to_json()


def _tex_accents() -> dict[str, str]:
    """The combining mark that each macro puts on a letter."""
    decoder = LatexNodes2Text()
    accented = {name: decoder.latex_to_text(f"\\{name}{{x}}") for name in _TEX_ACCENTS}
    return {name: unicodedata.normalize("NFD", text).removeprefix("x") for name, text in accented.items()}


class _Evidence:
    def __init__(self, documents: Iterable[Mapping[str, Any]]) -> None:
        self.labels: Counter[str] = Counter()
        sample: list[str] = []
        self.stride = 1
        for number, document in enumerate(documents):
            self.labels.update(label.lower() for label in document["keyphrases"])
            if number % self.stride == 0:
                sample.append(document["abstract"])
            if len(sample) == 2 * _SAMPLE_SIZE:
                sample = sample[::2]
                self.stride = 2 * self.stride
        self.text = "\n".join(["", *sample])
        self.words = Counter(_WORD.findall(self.text))
        self.label_words = [(_LABEL_WORD.findall(label), count) for label, count in self.labels.items()]

    def count(self, pattern: str) -> Counter[Any]:
        return Counter(re.findall(pattern, self.text))


def _last_words(evidence: _Evidence) -> Counter[str]:
    counts: Counter[str] = Counter()
    for words, count in evidence.label_words:
        if words:
            counts[words[-1]] += count
    return counts


def _common_words(evidence: _Evidence) -> frozenset[str]:
    after_initial = evidence.count(r" [A-Z]\. ([a-z]+)")
    return frozenset(
        word for word, count in evidence.words.items() if word.islower() and count >= max(3, 5 * after_initial[word])
    )


def _foreign_stop_words(evidence: _Evidence) -> frozenset[str]:
    """Short ones, without those that are also English, such as "die" and "con"."""
    too_common = evidence.words.total() / 50_000
    words = (word for word in stopwordsiso.stopwords(_LANGUAGES) if len(word) <= 5 and word.isalpha())
    return frozenset(word for word in words if len(word) <= 2 or evidence.words[word] <= too_common)


def _detachable(evidence: _Evidence) -> frozenset[str]:
    """Participles and adjectives that are hyphenated to many different words."""
    compounds = evidence.count(r"(?<!\w)(\w{3,})-([a-z]+(?:ed|ing|ent|ant|ive)|free|rich|bound|borne|wide)\b")
    partners = Counter(second for _, second in compounds)
    return frozenset(word for word, count in partners.items() if count >= 20 and 2 * evidence.labels[word] < count)


def _units(evidence: _Evidence) -> frozenset[str]:
    """Short words that mostly follow a number or a slash, and are no keyphrase."""
    after_number = evidence.count(r"\d(?:%? |%|(?=[a-zµμ]))(?:°|degrees )?([^\W\d_]{1,7})\b")
    after_slash = evidence.count(r"/([^\W\d_]{1,7})\b")
    return frozenset(
        word
        for word, count in after_number.items()
        if count >= 8
        and count + after_slash[word] >= 0.4 * evidence.words[word]
        and (word[0].islower() and len(word) < 3 or 10 * evidence.labels[word.lower()] < count)
    )


def _abbreviations(evidence: _Evidence, stop_words: frozenset[str]) -> frozenset[str]:
    """Words that mostly have a full stop, seldom followed by a word such as "The"."""
    dotted: Counter[str] = Counter()
    final: Counter[str] = Counter()
    for (word, following), count in evidence.count(r" ([A-Za-z][a-z]{1,4})\.(?=[ ,]+(\w+)|\n)").items():
        dotted[word] += count
        if not following or (following.istitle() and following.lower() in stop_words):
            final[word] += count
    return frozenset(
        word for word, count in dotted.items() if count >= max(6, evidence.words[word] / 2, 4 * final[word])
    )


def _headings(evidence: _Evidence, stop_words: frozenset[str]) -> frozenset[str]:
    counts: Counter[str] = Counter()
    for heading, count in evidence.count(r"[.\n] ?([A-Z][A-Za-z/&, ]{2,45}?) ?(?::| [-–—]) ?(?=[A-Z])").items():
        counts[heading.lower()] += count
    return frozenset(text for text, count in counts.items() if count >= 2 and text.split()[0] not in stop_words)


def _bracket_prefixes(evidence: _Evidence) -> frozenset[str]:
    """Words that, in labels, are often followed directly by a bracket with words in it."""
    bracketed = Counter(word for label in evidence.labels for word in re.findall(r"\b([a-z]{3,})\(\S{4}", label))
    everywhere = Counter(word for words, _ in evidence.label_words for word in words if word in bracketed)
    return frozenset(word for word, count in bracketed.items() if count >= max(3, everywhere[word] / 5))


def _bound_pairs(evidence: _Evidence, stop_words: frozenset[str]) -> frozenset[str]:
    """Pairs whose second word hardly ever starts a label, and owes much of its use to the first or to an initial."""
    pairs: Counter[tuple[str, str]] = Counter()
    uses: Counter[str] = Counter()
    first: Counter[str] = Counter()
    for words, count in evidence.label_words:
        for pair in zip(words, words[1:], strict=False):
            pairs[pair] += count
            uses[pair[1]] += count
        first[words[0] if words else ""] += count
    starts: Counter[str] = Counter()
    for word, count in first.items():
        starts[stem(word)] += count
    bound = {
        f"{one} {other}"
        for (one, other), count in pairs.items()
        if count >= max(4, uses[other] / 10) and other.isalpha() and len(other) > 1 and other not in stop_words
        if starts[stem(other)] <= uses[other] / 50
    }
    species = filter(None, (re.fullmatch(r"([a-z])\. ?([a-z]{3,})", label) for label in evidence.labels))
    bound |= {f"{name[1]} {name[2]}" for name in species if starts[stem(name[2])] <= uses[name[2]] / 10}
    return frozenset(bound)


def _stop_word_pairs(evidence: _Evidence, stop_words: frozenset[str]) -> tuple[frozenset[str], frozenset[str]]:
    """Pairs with a stop word that open labels, and that close them, often enough for their use in texts."""
    opening: Counter[str] = Counter()
    closing: Counter[str] = Counter()
    for label, count in evidence.labels.items():
        words = label.split()
        for counts, edge, inner in ((opening, words[:1], words[1:2]), (closing, words[-1:], words[-2:-1])):
            is_pair = inner and edge[0] in stop_words and inner[0] not in stop_words and inner[0].isalpha()
            if is_pair and edge[0] not in ("the", "and", "of", "or"):
                counts[" ".join(edge + inner if counts is opening else inner + edge)] += count
    wanted = {pair for counts in (opening, closing) for pair, count in counts.items() if count >= 2}
    words = evidence.text.lower().split()
    in_text = Counter(filter(wanted.__contains__, map(" ".join, zip(words, words[1:], strict=False))))

    def kept(counts: Counter[str]) -> frozenset[str]:
        return frozenset(
            pair for pair, count in counts.items() if count >= max(2, in_text[pair] * evidence.stride / 100)
        )

    return kept(opening), kept(closing)
