"""Formats in which each line starts with a field's tag."""

from collections.abc import Iterator, Mapping
from typing import Any, ClassVar

import regex

from .bibliography import Bibliography, Record
from .file import LONGEST_RECORD
from .labels import is_nothing, split_labels


class Tagged(Bibliography):
    """Records are told apart here, since the formats' libraries pass over a broken one in silence."""

    first_line: ClassVar[regex.Pattern[str]]
    last_line: ClassVar[regex.Pattern[str] | None] = None  # without one, a record runs until the next

    def parse(self, lines: list[str]) -> Mapping[str, Any]:
        """A record's lines, none of them empty, as a text or a list of lines for each tag."""
        raise NotImplementedError

    def records(self) -> Iterator[Record]:
        start = 1
        for lines in self._stretches():
            yield from self._records_in(lines, start)
            start += len(lines)

    def _stretches(self) -> Iterator[list[str]]:
        """Each holds one record at most."""
        lines: list[str] = []
        size = 0
        for number, line in enumerate(self.file.lines(), start=1):
            if lines and self._starts_anew(line, lines):
                yield lines
                lines = []
                size = 0
            lines.append(line)
            size += len(line)
            if size > LONGEST_RECORD:
                raise self.file.too_long(f"the record at line {number - len(lines) + 1}")
        if lines:
            yield lines

    def _starts_anew(self, line: str, above: list[str]) -> bool:
        return self._opens(line) or self._closes(above[-1])

    def _opens(self, line: str) -> bool:
        return bool(self.first_line.match(line.lstrip("\ufeff")))

    def _closes(self, line: str) -> bool:
        return bool(self.last_line and self.last_line.match(line))

    def _records_in(self, lines: list[str], start: int) -> Iterator[Record]:
        if self._opens(lines[0]):
            yield self._parsed(lines, start)
        elif self._closes(lines[-1]):
            yield Record("".join(lines), start, problem="its first line, the type, is missing.")
        else:
            yield Record("".join(lines), start)

    def _parsed(self, lines: list[str], start: int) -> Record:
        text = "".join(lines)
        if self.last_line and not self._closes(lines[-1]):
            return Record(text, start, problem="it has no ER line, so it may be cut short.")
        try:
            parsed = self.parse([line.lstrip("\ufeff").rstrip() for line in lines if line.strip()])
        except (KeyError, IndexError):  # rispy has no field to which the line could belong
            return Record(text, start, problem="its second line starts with no tag.")
        return Record(text, start, {tag: self._value(tag, value) for tag, value in parsed.items()})

    def _value(self, tag: str, value: str | list[str]) -> str | list[str]:
        lines = [value] if isinstance(value, str) else value
        if len(lines) == 1 and is_nothing(lines[0]):
            lines = []
        if tag not in self.fields["keyphrases"].split():
            return " ".join(dict.fromkeys(filter(None, lines)))
        # Among other keywords, "NA" is one too.
        labels = [label for line in lines for label in split_labels(line, self.separator) or filter(is_nothing, [line])]
        return [label.lstrip("*") for label in labels]  # Ovid and Cochrane put a star before a major heading


def before_last_line(text: str, new_lines: str) -> str:
    """The record with more lines before the one that closes it."""
    start = max(text.rstrip().rfind("\n"), text.rstrip().rfind("\r")) + 1
    return text[:start] + new_lines + text[start:]
