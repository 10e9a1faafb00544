"""Rules that look at a word's neighbours in languages other than English, to tell where a term may start or end."""

import itertools

import regex

from .analyzer import Tokens
from .words import Role, Trait, Word

# A word that ends as no noun does, or one character that the segmenter has cut from its inflection: 壊 in 壊れた.
_JAPANESE_VERB = regex.compile(r"\p{Han}[\p{Han}\p{Hiragana}]*[うくぐすつぬぶむるっ]")
_JAPANESE_STEM = regex.compile(r"\p{Han}[いうえきくけげしすせちっつてびぶべみむめらりるれわん]")


def mark_terms(tokens: Tokens, text: str, language: str) -> None:
    """Changes the tokens of `text` in place."""
    if language == "ja":
        _mark_japanese_verbs(tokens, text)
    if language == "ar":
        _mark_arabic_adjectives(tokens.words)
    if "- " in text:
        _join_suspended_compounds(tokens)


def _mark_arabic_adjectives(words: list[Word]) -> None:
    """No phrase starts at the adjective in المنتخب المغربي. It ends in ي or ية, and repeats its noun's article."""
    for place, (noun, word) in enumerate(itertools.pairwise(words), start=1):
        agrees = noun.is_content and noun.text.startswith("ال") and word.text.startswith("ال")
        if agrees and word.key.endswith(("ي", "ية")) and len(word.key) > 3:
            words[place] = word._replace(traits=word.traits | 1 << Role.CONTINUES)


def _mark_japanese_verbs(tokens: Tokens, text: str) -> None:
    """No phrase ends in one."""
    for place, (word, start) in enumerate(zip(tokens.words, tokens.starts, strict=True)):
        is_stem = len(word.text) == 1 and _JAPANESE_STEM.match(text, start)
        if is_stem or _JAPANESE_VERB.fullmatch(word.text):
            tokens.words[place] = word._replace(traits=word.traits | 1 << Role.UNFINISHED)


def _join_suspended_compounds(tokens: Tokens) -> None:
    """ "Kinder- und Jugendhilfe" is one term, in which the hyphen belongs to the first word."""
    words, starts, ends, _ = tokens
    for place in reversed(range(1, len(words) - 2)):
        if words[place].text != "-" or starts[place] != ends[place - 1]:
            continue
        first, _, conjunction, last = words[place - 1 : place + 3]
        if first.is_content and conjunction.has(Trait.STOP) and last.is_content:
            words[place - 1] = first._replace(traits=first.traits | 1 << Role.UNFINISHED)
            words[place + 2] = last._replace(traits=last.traits | 1 << Role.CONTINUES)
            ends[place - 1] = ends[place]
            for column in tokens:
                del column[place]  # type: ignore[attr-defined]
