"""BibTeX and BibLaTeX."""

import functools
import logging
import unicodedata
from collections.abc import Iterator, Mapping
from typing import Any

import regex

from .bibliography import Bibliography, Record, line_ending
from .labels import split_labels

# Databases leave these bare, where LaTeX would take them for a comment, a table's column or mathematics.
_BARE = regex.compile(r"(?<!\\)(?:[%&#]|\$(?= ?\d[\d.,]*(?:[\s);-]|$))|(?<=^|\s)~)")
_SPECIAL = regex.compile(r"[%&#$_]")


class BibTex(Bibliography):
    format = "bibtex"
    suffixes = (".bib", ".bibtex")
    write_back_suffixes = (*suffixes, ".txt", "")
    is_stream = False
    opening = r"@[A-Za-z]+\s*[{(](?:[^,{}\r\n]*,)?\s*[\w-]+\s*="
    fields = {
        "id": "key",
        "title": "title",
        "abstract": "abstract abstractnote",
        "keyphrases": "keywords author_keywords keyword",
        "year": "year date",
        "journal": "journal journaltitle booktitle",
        "doi": "doi url",
        "language": "language langid",
    }

    def records(self) -> Iterator[Record]:
        import bibtexparser
        from bibtexparser import model

        with self.file.open_text(newline="") as file:
            text = file.read()
        logging.getLogger("bibtexparser").addHandler(_QUIET)  # a block that fails is reported as a bad row
        library = bibtexparser.parse_string(text, parse_stack=[])
        strings = {string.key.lower(): _unquoted(string.value, {}) for string in library.strings}
        end = 0
        for block in library.blocks:
            raw, line = block.raw or "", (block.start_line or 0) + 1
            entry = getattr(block, "ignore_error_block", None) or block  # Scopus repeats keys, and others fields
            if not isinstance(entry, model.Entry | model.ParsingFailedBlock):
                continue
            start = text.index(raw, end)
            yield Record(text[end:start], line)
            end = start + len(raw)
            if isinstance(entry, model.Entry):
                yield Record(raw, line, self._fields(entry, strings))
            else:
                yield Record(raw, line, problem="a brace, a quotation mark or a comma is missing.")
        yield Record(text[end:], 0)

    def _fields(self, entry: Any, strings: Mapping[str, str]) -> dict[str, Any]:
        wanted = {*" ".join(self.fields.values()).split(), *map(str.lower, self.options.columns.values())}
        fields: dict[str, Any] = {"key": entry.key}
        for field in entry.fields:
            name, text = field.key.lower(), _unquoted(field.value, strings)
            text = _decoded(text) if name in wanted else text
            if name in self.fields["keyphrases"].split():
                fields.setdefault(name, []).extend(
                    split_labels(text, self.separator if self.separator in text else ",")
                )
            else:
                fields.setdefault(name, text)
        return fields

    def with_keywords(self, record: Record, field: str, phrases: list[str]) -> str:
        import bibtexparser

        text = record.text
        [block] = bibtexparser.parse_string(text, parse_stack=[]).blocks
        entry: Any = getattr(block, "ignore_error_block", None) or block
        values = [one.value for one in entry.fields if one.key.lower() == field]
        # Zotero divides keywords by commas, and Scopus and Web of Science by semicolons.
        lists = values or [one.value for one in entry.fields if "keyword" in one.key.lower()]
        from_database = regex.search(r"source\s*=\s*\{Scopus|unique-id\s*=", text, regex.IGNORECASE)
        separator = "; " if ";" in "".join(lists) or (from_database and "," not in "".join(values)) else ", "
        new = separator.join(_SPECIAL.sub(r"\\\g<0>", regex.sub(r'[{}\\"]', "", phrase)) for phrase in phrases)
        if not values:
            body, ending = text[:-1].rstrip(), line_ending(text)
            indent = regex.search(r"[\r\n]([ \t]*)\w|$", text)[1] or ""  # type: ignore[index]
            comma = "," * body.endswith(",")
            return f"{body.removesuffix(',')},{ending}{indent}{field} = {{{new}}}{comma}{text[len(body) :]}"
        old = regex.search(rf"(?ri)(?<![\w-]){field}\s*=\s*({regex.escape(values[-1])})", text)
        assert old
        if not old[1].endswith(("}", '"')):
            return f"{text[: old.end()]} # {{{separator}{new}}}{text[old.end() :]}"
        kept = old[1][:-1].rstrip(" ,;")
        return f"{text[: old.start(1)]}{kept}{separator * bool(kept[1:].strip())}{new}{text[old.end() - 1 :]}"


_QUIET = logging.NullHandler()


def _unquoted(value: str, strings: Mapping[str, str]) -> str:
    """A value is texts in braces or quotes, numbers and the names of strings, joined by #."""
    parts = regex.finditer(r'(\{(?:\\.|[^{}\\]++|(?1))*+\})|"(?:\\.|(?1)|[^"])*+"|[^\s#]+', value, regex.DOTALL)
    return "".join(part[0][1:-1] if part[0][0] in '{"' else strings.get(part[0].lower(), part[0]) for part in parts)


def _decoded(text: str) -> str:
    if regex.search(r"[\\{]|``|\w~\w", text):
        escaped = _BARE.sub(lambda mark: r"\textasciitilde{}" if mark[0] == "~" else f"\\{mark[0]}", text)
        text = unicodedata.normalize("NFC", _latex().latex_to_text(escaped))
    return " ".join(text.split())


@functools.cache
def _latex() -> Any:
    from pylatexenc.latex2text import LatexNodes2Text

    return LatexNodes2Text()
