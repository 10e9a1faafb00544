"""An article's references and acknowledgements. A heading only says where to look: each paragraph must show it."""

import regex

from .headings import CLOSING, REFERENCES

_DATE = r"(?<![\d.,]\d*\d)\b(?:1[5-9]|20)\d\d[a-z]?\b|\bdoi\b|https?://|\bin press\b|\bn\.d\."
_IS_DATED = regex.compile(_DATE, regex.IGNORECASE)
_NAME = r"(?:(?:van|von|de[nrl]?|da|di|la|le) )*[\p{Lu}\p{Lo}][\p{L}'’-]+(?: \p{Lu}[\p{L}'’-]+)?"
_INITIALS = r"(?:[\p{Lu}\p{Lo}]\.[ -]?)++"
_MARKER = r"\[[\w+ ]{1,12}\] ?"
_AUTHORS = (
    rf"{_NAME},? {_INITIALS}(?!(?!and |et |y |e |und )\p{{Ll}})"  # Roe, R.
    rf"|{_NAME} \p{{Lu}}{{1,3}}(?:[,.:]\s| \(| et al)"  # Roe RA,
    rf"|{_INITIALS}{_NAME}(?:[,.:]| and {_INITIALS}| et al)"  # R. Roe,
    rf"|{_NAME}, {_NAME}(?:\.|:| \()"  # Roe, Ray.
    rf"|(?:{_NAME} ?){{1,4}}\.? ?\(\d{{4}}[a-z]?\)[.:]"  # Coastal Survey (1990).
)
_OPENS_CITATION = regex.compile(rf"{_MARKER}|(?:\d{{1,3}}[.)]?\s*)?(?:{_AUTHORS})")
_MARK = regex.compile(r"[,.:;()\[\]，．。：；]")
_WORD = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}]{1,2}|[\p{L}\p{N}]+")
_SMALL_WORD = regex.compile(r"\b\p{Ll}{2,}")
_FIELD_END = regex.compile(r"(?<!\bet al|\bpp?|\be\.g|\bi\.e)[.．。](?:\s|$)|[”\"]\s")
# A sentence shows by its pronouns and verbs, or by citing within itself.
_SENTENCE = regex.compile(
    r"\b(?:[Ww]e|[Ii]t|[Tt]hey|[Hh]e|[Ss]he|I|was|were|had)\s\p{Ll}"
    r"|\d{4}[a-z]?\),?\s\p{Ll}{2}|(?<=\p{L}{3},|al\.,?)\s\d{4}[a-z]?[);]"
)
# Marks for each word. Prose has about 0.15.
_SURE_MARKS = 0.2
_LIKELY_MARKS = 0.3
_MOST_SMALL_WORDS = 0.55  # the share without a capital, which is lower in citations than in prose
_LONGEST_PIECE = 200  # of a citation that a column's end has divided
_MOST_MISSES = 3  # paragraphs in a row, after which the list has ended
_STATEMENT = regex.compile(
    r"\b(?:we|I|authors?) (?:\w+ ){0,4}(?:thanks?|grateful|acknowledges?|indebted|declares?)\b"
    r"|\bthanks (?:are due|go) to\b|^(?:many|special) thanks\b|\bgratefully acknowledged\b"
    r"|\bno (?:\w+ ){0,3}(?:conflicts? of|competing)\b|^none(?: declared)?\.?$"
    r"|\bthis (?:work|study|research|paper) (?:was|is|has been) (?:\w+ ){0,2}(?:supported|funded|financed)\b"
    r"|\b(?:wrote|drafted|revised|approved) the (?:final |first )?(?:manuscript|draft)"
    r"|\b(?:supported|funded) by (?:\w+ ){0,3}grants? (?:from|no\b|number)",
    regex.IGNORECASE,
)
_LONGEST_STATEMENT = 1000


def without_references(paragraphs: list[str]) -> list[str]:
    """Each heading loses the citations below it, so a book keeps the chapters between its lists."""
    kept = []
    place = 0
    while place < len(paragraphs):
        heading = REFERENCES.match(paragraphs[place])
        below = [paragraphs[place][heading.end() :], *paragraphs[place + 1 :]] if heading else []
        citations = _citations(below)
        if not citations:
            kept.append(paragraphs[place])
            place += 1
            continue
        end = max(citations) + 1
        kept += [one for number, one in enumerate(below[:end]) if one and number not in citations]
        place += end
    return kept


def without_acknowledgements(paragraphs: list[str]) -> list[str]:
    """Without thanks, and statements of funding and interests, under their headings."""
    dropped: set[int] = set()
    for place, paragraph in enumerate(paragraphs):
        if not (heading := CLOSING.match(paragraph)):
            continue
        end = place + 1 if paragraph[heading.end() :] else place + 2
        text = " ".join(paragraphs[place:end])[heading.end() :].strip()
        if len(text) < _LONGEST_STATEMENT and _STATEMENT.search(text):
            dropped.update(range(place, end))
    return [paragraph for place, paragraph in enumerate(paragraphs) if place not in dropped]


def _citations(paragraphs: list[str]) -> set[int]:
    """The places of those in the list that these paragraphs start with."""
    found = set()
    misses = 0
    is_unfinished = False
    for place, paragraph in enumerate(paragraphs):
        if not paragraph:
            continue
        if REFERENCES.match(paragraph):
            break
        is_rest = is_unfinished and len(paragraph) < _LONGEST_PIECE and not paragraph[0].isupper()
        if _is_surely_citation(paragraph) or (not misses and (is_rest or _is_like_citation(paragraph))):
            found.add(place)
            misses = 0
        elif (misses := misses + 1) > _MOST_MISSES:
            break
        is_unfinished = not misses and not regex.search(r"[.。\d]\W*$", paragraph)
    return found


def _is_surely_citation(paragraph: str) -> bool:
    opens = _OPENS_CITATION.match(" ".join(paragraph[:_LONGEST_PIECE].split()))
    if not (opens and _IS_DATED.search(paragraph)):
        return False
    return _marks(paragraph) >= (_LIKELY_MARKS if _SENTENCE.search(paragraph) else _SURE_MARKS)


def _is_like_citation(paragraph: str) -> bool:
    """Which is enough right after the heading or another citation."""
    if _marks(paragraph) < _LIKELY_MARKS or len(_FIELD_END.findall(paragraph)) < 2:
        return False
    if len(_SMALL_WORD.findall(paragraph)) > _MOST_SMALL_WORDS * len(_WORD.findall(paragraph)):
        return False
    dates = len(_IS_DATED.findall(paragraph))
    return dates > len(_SENTENCE.findall(paragraph)) and len(paragraph) < 3 * _LONGEST_PIECE * dates


def _marks(paragraph: str) -> float:
    return len(_MARK.findall(paragraph)) / max(len(_WORD.findall(paragraph)), 1)
