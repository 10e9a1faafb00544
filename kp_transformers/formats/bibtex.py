"""BibTeX and BibLaTeX."""

import logging
from collections.abc import Iterator, Mapping
from typing import Any

import regex

from .bibliography import Bibliography, Record, line_ending
from .columns import Chosen
from .labels import IN_BRACKETS, INNER_COMMA, is_nothing
from .latex import from_latex, to_latex

_DEFINE_BRACED = r"(?(DEFINE)(?<braced>\{(?:\\.|[^{}\\]++|(?&braced))*+\}))"
_TEXT = r'(?:(?&braced)|"(?:\\.|(?&braced)|[^"])*+")'
_PART = regex.compile(rf"{_DEFINE_BRACED}{_TEXT}|[^\s#]+", regex.DOTALL)
_BRACED = regex.compile(rf"{_DEFINE_BRACED}(?&braced)", regex.DOTALL)
# A % in a value or in a key opens no comment.
_COMMENT = regex.compile(
    rf"{_DEFINE_BRACED}%[^\r\n]*|@comment\s*(?&braced)"
    rf"|(?:(?:[=#]|@preamble)\s*{_TEXT}|@\w+\s*[{{(][^\s,={{}}]*)(*SKIP)(*FAIL)",
    regex.DOTALL | regex.IGNORECASE,
)
_FROM_DATABASE = regex.compile(r"source\s*=\s*\{Scopus|unique-id\s*=", regex.IGNORECASE)
_QUIET = logging.NullHandler()


class BibTex(Bibliography):
    """Entries are parsed with their comments blanked, so that places in the text still hold."""

    format = "bibtex"
    extra = "files"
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
        from bibtexparser import model

        text = self.file.read_text(boundary=r"@\w+\s*[{(]")
        bare = _without_comments(text)
        library = _parsed(bare)
        strings = {string.key.lower(): _unquoted(string.value, {}) for string in library.strings}
        given = 0
        searched = 0  # how far the text has been yielded, and matched with blocks
        for block in library.blocks:
            start = bare.index(block.raw, searched)
            searched = start + len(block.raw)
            entry = _entry(block)
            if not isinstance(entry, model.Entry | model.ParsingFailedBlock):
                continue
            line = block.start_line + 1
            yield Record(text[given:start], line)
            given = searched
            if isinstance(entry, model.Entry):
                yield Record(text[start:given], line, self._fields(entry, strings))
            else:
                yield Record(text[start:given], line, problem="a brace, a quotation mark or a comma is missing.")
        yield Record(text[given:], 0)

    def fields_to_read(self, record: Record, usual: Chosen) -> Chosen:
        """Scopus has the authors' keywords in `author_keywords`, and its indexers' terms in `keywords`."""
        fields = record.fields or {}
        is_from_scopus = "author_keywords" in fields or fields.get("source") == "Scopus"
        if is_from_scopus and "keyphrases" not in self.options.columns:
            return {**usual, "keyphrases": ["author_keywords"]}
        return usual

    def _fields(self, entry: Any, strings: Mapping[str, str]) -> dict[str, Any]:
        wanted = {*" ".join(self.fields.values()).split(), *map(str.lower, self.options.columns.values())}
        fields: dict[str, Any] = {"key": entry.key}
        for field in entry.fields:
            name = field.key.lower()
            text = _unquoted(field.value, strings)
            text = "" if is_nothing(text) else text
            if name in self.fields["keyphrases"].split():
                fields.setdefault(name, []).extend(self._keywords(text))
            else:
                fields.setdefault(name, from_latex(text) if name in wanted else text)
        return fields

    def _keywords(self, text: str) -> list[str]:
        if _BRACED.fullmatch(text.strip()):  # Web of Science doubles every field's braces
            text = text.strip()[1:-1]
        items = _divided(text, self.separator)
        return list(filter(None, map(from_latex, items if len(items) > 1 else _divided(text, ","))))

    def with_keywords(self, record: Record, field: str, phrases: list[str]) -> str:
        bare = _without_comments(record.text)
        entry = _entry(_parsed(bare).blocks[0])
        values = [one.value for one in entry.fields if one.key.lower() == field]
        others = [one.value for one in entry.fields if "keyword" in one.key.lower()]
        separator = self._separator_for(values, others, is_from_database=bool(_FROM_DATABASE.search(bare)))
        new = separator.join(map(self._encoded, phrases))
        if not values:
            return _with_field(record.text, bare, f"{field} = {{{new}}}")
        old = regex.search(rf"(?ri)(?<![\w-]){field}\s*=\s*({regex.escape(values[-1])})", bare)
        assert old
        value = _extended(record.text[old.start(1) : old.end(1)], separator, new)
        return record.text[: old.start(1)] + value + record.text[old.end(1) :]

    def _separator_for(self, values: list[str], others: list[str], is_from_database: bool) -> str:
        """That of the field, or else of the entry's other lists. Zotero writes commas, and databases semicolons."""
        for value in values or others:
            text = _unquoted(value, {})
            text = text[1:-1] if _BRACED.fullmatch(text) else text
            for mark in (self.separator, ","):
                if len(_divided(text, mark)) > 1:
                    return f"{mark} "
        return f"{self.separator} " if is_from_database else ", "

    def _encoded(self, phrase: str) -> str:
        """Braces keep a comma within its keyword, and a bracket that closes none from joining two."""
        if regex.search("[,;]", phrase):
            advice = "Zotero divides a keyword at a comma or a semicolon even so. To keep it whole there, use RIS."
            self._say(logging.WARNING, f"commas within keywords are written as {{,}}. {advice}")
        marks = rf"[,;]|{regex.escape(self.separator)}|\([^(),;]*\)(*SKIP)(*FAIL)|[()]"
        parts = regex.split(f"({marks})", phrase)
        texts = [to_latex(part, self.file.encoding) for part in parts]
        texts[1::2] = [f"{{{mark}}}" for mark in texts[1::2]]
        latex = "".join(texts)
        return f"{latex}{{}}" if _BRACED.fullmatch(latex) or is_nothing(latex) else latex


def _parsed(text: str) -> Any:
    import bibtexparser

    logging.getLogger("bibtexparser").addHandler(_QUIET)  # a block that fails is reported as a bad row
    return bibtexparser.parse_string(text, parse_stack=[])


def _entry(block: Any) -> Any:
    """Scopus repeats keys, and other programs fields, which the parser counts as errors."""
    while inner := getattr(block, "ignore_error_block", None):
        block = inner
    return block


def _without_comments(text: str) -> str:
    return str(_COMMENT.sub(lambda comment: regex.sub(r"[^\r\n]", " ", comment[0]), text))


def _unquoted(value: str, strings: Mapping[str, str]) -> str:
    """A value is texts in braces or quotes, numbers and the names of strings, joined by #."""
    parts = (part[0] for part in _PART.finditer(value))
    return "".join(part[1:-1] if part[0] in '{"' else strings.get(part.lower(), part) for part in parts)


def _divided(text: str, separator: str) -> list[str]:
    """At each separator that is no part of a macro, a group or a term."""
    whole = rf"\\.|(?&braced)|&(?:amp|lt|gt);|(?!\([^()]*[{{}}]){IN_BRACKETS}|{INNER_COMMA}"
    items = regex.split(rf"{_DEFINE_BRACED}(?:{whole})(*SKIP)(*FAIL)|{regex.escape(separator)}", text)
    return list(items[::2])  # between them stands the pattern's group


def _with_field(entry: str, bare: str, field: str) -> str:
    """The entry with one more field. A comment after the last one stays where it is."""
    fields_end = len(bare[:-1].rstrip())
    comments_end = len(entry[:-1].rstrip())
    indent = regex.search(r"(?<=[\r\n])[ \t]*(?=\w)|$", bare)
    assert indent
    line = f"{line_ending(entry)}{indent[0]}{field}"
    if bare[:fields_end].endswith(","):
        return f"{entry[:comments_end]}{line},{entry[comments_end:]}"
    return f"{entry[:fields_end]},{entry[fields_end:comments_end]}{line}{entry[comments_end:]}"


def _extended(value: str, separator: str, new: str) -> str:
    """A field's value with more keywords at its end."""
    if is_nothing(_unquoted(value, {})):
        return f"{{{new}}}"
    if not value.endswith(("}", '"')):
        return f"{value} # {{{separator}{new}}}"
    depth = 2 if _BRACED.fullmatch(value[1:-1]) else 1
    kept = regex.sub(r"(?<!\\)[\s,;]+$", "", value[:-depth])
    if not kept[depth:]:
        return f"{value[0]}{new}{value[-1]}"
    return f"{kept}{separator}{new}{value[-depth:]}"
