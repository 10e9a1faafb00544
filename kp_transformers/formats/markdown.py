"""Notes and posts in Markdown, with their title and tags in the front matter."""

import logging
from collections.abc import Iterator
from typing import Any

import regex

from ..modeling.documents import LONGEST_DOCUMENT
from ..modeling.errors import UsageError
from ..modeling.text.markup import FILLER, INLINE_TAGS, OMISSION
from .base import Edits, Input, Output, Row
from .bibliography import line_ending
from .columns import find_column
from .copying import write_copy
from .file import File
from .front_matter import Fields, FrontMatter, tags_in
from .front_matter_toml import TomlFrontMatter
from .front_matter_yaml import YamlFrontMatter

_MARKUP = regex.compile(
    r"^(```|~~~).*?^\1|<!--.*?-->|</?(?<tag>[a-z]\w*)[^<>\n]*>|(?<=\])\([^()\s]+\)", regex.DOTALL | regex.MULTILINE
)
_SETTINGS = regex.compile(r":(?:\s|$)|=|\A(?:\s*#[^\r\n]*+)*+\s*\Z")  # a field, or only comments
_JSON_FRONT_MATTER = regex.compile(r'\s*\{\s*"')
_WORD_GAP = regex.compile(r"_|(?<=\p{Ll})(?=\p{Lu}\p{Ll})")
_FIELDS = {"title": ["title"], "keyphrases": ["tags", "keywords"], "year": ["date"], "language": ["lang", "language"]}


class Note:
    """A file's text, divided into its front matter and its body."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.front: FrontMatter = YamlFrontMatter("", line_ending(text))
        self._block: regex.Match[str] | None = None
        for kind in (YamlFrontMatter, TomlFrontMatter):
            # Two horizontal rules may also stand around prose.
            if (block := kind.pattern.match(text)) and _SETTINGS.search(block["inner"]):
                self.front = kind(block["inner"], line_ending(text))
                self._block = block

    def prose(self) -> str:
        """With markup blanked, and as long as the file with its line ends read as one character, so that spans hold."""
        start = self._block.end() if self._block else 0
        front = regex.sub(r"\r\n?", "\n", self.text[:start])
        body = regex.sub(r"\r\n?", "\n", self.text[start:])
        return " " * len(front) + str(_MARKUP.sub(_blank, body))

    def with_tags(self, field: str, tags: list[str]) -> "Note":
        """A note without front matter gets some."""
        inner = self.front.with_tags(field, tags)
        if self._block:
            return Note(self.text[: self._block.start("inner")] + inner + self.text[self._block.end("inner") :])
        if _JSON_FRONT_MATTER.match(self.text):
            raise UsageError("its front matter is JSON. Write it as YAML or TOML.")
        fence = self.front.fence + self.front.ending
        return Note(fence + inner + fence + self.text)


class Markdown(Input):
    """One document a file."""

    format = "markdown"
    suffixes = (".md", ".markdown")
    write_back_suffixes = (*suffixes, "")
    is_table = False

    @classmethod
    def recognises(cls, file: File, sample: str) -> bool:
        return file.suffix in cls.suffixes  # whatever it quotes

    def rows(self) -> Iterator[Row]:
        note = self._note()
        try:
            fields = note.front.fields()
            if self.edited_column:  # what would fail must do so before any tagging
                note.with_tags(self.edited_column, ["trial"])
        except UsageError as error:
            if self.edited_column:
                yield Row(None, error=f"{self.name}: {error}")
                return
            self._say(logging.WARNING, f"{error} Its title and tags are not read.")
            fields = {}
        row = self._whole_file(abstract=note.prose(), **self._parts(fields))
        yield row._replace(values={name: _tags(value) for name, value in fields.items()})

    def keyword_column(self, name: str) -> str | None:
        """Any field may take the tags, and is made where a note lacks it."""
        name = name or self.options.columns.get("keyphrases", "tags")
        try:
            return find_column(name, list(self._note().front.fields())) or name
        except UsageError:  # which `rows` reports
            return name

    def spellings(self, keyword: str) -> list[str]:
        """A tag may be nested, as "method/deep_learning" is, or join its words, as "DeepLearning" does."""
        names = [keyword, keyword.rpartition("/")[2]]
        return [*names, *(_WORD_GAP.sub(" ", name) for name in names)]

    def write_back(self, edits: Edits, output: Output) -> None:
        [(_, changes)] = edits
        if not changes:
            output.file.write(self.file.read_bytes())
            return
        note = self._note()
        for field, tags in changes.items():
            try:
                note = note.with_tags(field, tags)
            except UsageError as error:
                raise UsageError(f"{self.name}: {error}") from error
        write_copy([note.text], self.file, output.file)

    def _note(self) -> Note:
        with self.file.open_text(newline="") as file:
            text = file.read(2 * LONGEST_DOCUMENT + 1)  # enough to be refused, even if all of it is line ends
        if "\0" in text[:200]:
            raise UsageError(f"{self.name} is not text: it has zero bytes.")
        return Note(text)

    def _parts(self, fields: Fields) -> dict[str, Any]:
        parts: dict[str, Any] = {}
        for role, usual in _FIELDS.items():
            names = [self.options.columns[role]] if role in self.options.columns else usual
            values = [fields[found] for name in names if (found := find_column(name, list(fields)))]
            if role == "keyphrases":
                parts[role] = next(filter(None, map(_tags, values)), [])
            else:
                parts[role] = next((str(one) for one in values if one and not isinstance(one, dict | list)), None)
        return parts


def _tags(value: Any) -> list[str]:
    return [tag.removeprefix("#") or tag for tag in tags_in(value)]


def _blank(markup: regex.Match[str]) -> str:
    """An inline tag leaves its word whole, as in CO<sub>2</sub>. No phrase reaches across other markup."""
    return FILLER * len(markup[0]) if markup["tag"] in INLINE_TAGS else OMISSION.ljust(len(markup[0]))
