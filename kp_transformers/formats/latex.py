"""LaTeX in a bibliography's fields, as text and back."""

import contextlib
import functools
import unicodedata
from typing import Any

import regex

from .copying import can_encode

_MARKUP = regex.compile(r"[\\{]|``|\w~\w")
# Databases leave these bare, where LaTeX would take them for a comment, a table's column or mathematics.
_BARE = regex.compile(r"(?<!\\)(?:[%&#]|\$(?= ?\d[\d.,]*(?:[\s);-]|$))|(?<=^|\s)~)")
_DOLLAR = regex.compile(r"(?<!\\)\$")
_LIGATURE = regex.compile(r"(?<=-)(?=-)|(?<=')(?=')|(?<=[`!?])(?=`)")  # the place between its two marks
_NAMED = {
    "\\": "textbackslash",
    "{": "textbraceleft",
    "}": "textbraceright",
    '"': "textquotedbl",
    "~": "textasciitilde",
    "^": "textasciicircum",
}
_ESCAPES = {ord(sign): f"{{\\{name}}}" for sign, name in _NAMED.items()} | {ord(sign): f"\\{sign}" for sign in "%&#$_"}
# What pylatexenc would drop.
_SIGNS = {name: sign for sign, name in _NAMED.items()} | {
    "textless": "<",
    "textgreater": ">",
    "textbar": "|",
    "textunderscore": "_",
    "slash": "/",
    "hyphen": "-",
}
_LOGOS = ("TeX", "LaTeX", "LaTeXe", "BibTeX", "XeTeX", "LuaTeX", "ConTeXt")
_STYLES = ("mbox", "textmd", "textsf", "texttt", "textup", "keywords")
_MISSING_ARGUMENT = (LookupError, TypeError, AttributeError, ValueError, RecursionError)  # as pylatexenc fails
_GREEK = "αβγδεζηθικλμνξοπρστυφχψω"


def from_latex(text: str) -> str:
    """On one line. LaTeX that cannot be decoded stays as it is written."""
    if _MARKUP.search(text):
        escaped = _BARE.sub(lambda mark: mark[0].translate(_ESCAPES), text)
        if len(_DOLLAR.findall(escaped)) == 1:  # it closes no mathematics
            escaped = _DOLLAR.sub(r"\\$", escaped)
        with contextlib.suppress(*_MISSING_ARGUMENT):
            text = unicodedata.normalize("NFC", _decoder().latex_to_text(escaped, latex_context=_grammar()))
    return " ".join(text.split())


def to_latex(text: str, encoding: str) -> str:
    """A character that the file's encoding lacks becomes a macro, if one reads back as that character."""
    escaped = _LIGATURE.sub("{}", text.translate(_ESCAPES))
    return "".join(character if can_encode(character, encoding) else _macro(character) for character in escaped)


def _macro(character: str) -> str:
    from pylatexenc.latexencode import unicode_to_latex

    macro = unicode_to_latex(character, unknown_char_warning=False)
    macro = regex.sub(r"^\\ensuremath\{(.*)\}$", r"$\1$", macro)  # the form that Zotero knows
    return f"{{{macro}}}" if from_latex(f"{{{macro}}}") == character else character


@functools.cache
def _decoder() -> Any:
    from pylatexenc import latex2text

    spec = latex2text.MacroTextSpec
    macros = [spec(name, sign) for name, sign in (_SIGNS | _greek_letters()).items()]
    macros += [spec(name, name) for name in _LOGOS]
    macros += [spec(name, discard=False) for name in _STYLES]
    macros.append(spec("href", "%(2)s"))  # its words, without its address
    macros.append(spec("cite", ""))
    macros.append(spec("verb", lambda node: node.nodeargd.verbatim_text))
    context = latex2text.get_default_latex_context_db()
    context.add_context_category("bibliography", macros, prepend=True)
    return latex2text.LatexNodes2Text(context)


@functools.cache
def _grammar() -> Any:
    from pylatexenc import latexwalker, macrospec

    context = latexwalker.get_default_latex_context_db()
    macros = [macrospec.MacroSpec("href", "{{"), macrospec.MacroSpec("paragraph", "*[{")]
    context.add_context_category("bibliography", macros, prepend=True)
    return context


def _greek_letters() -> dict[str, str]:
    letters = {}
    for letter in _GREEK:
        name = unicodedata.name(letter).split()[-1].lower().replace("lamda", "lambda")
        letters[f"text{name}"] = letter
        letters[f"text{name.title()}"] = letter.upper()
    return letters
