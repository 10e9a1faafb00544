"""Formats in which each line starts with a field's tag."""

from collections.abc import Iterator, Mapping
from typing import Any, ClassVar

import regex

from .bibliography import Bibliography, Record
from .labels import split_labels


class Tagged(Bibliography):
    """Records are told apart here, since the formats' libraries pass over a broken one in silence."""

    first_line: ClassVar[regex.Pattern[str]]
    last_line: ClassVar[regex.Pattern[str] | None] = None  # without one, a record runs until the next

    def parse(self, lines: list[str]) -> Mapping[str, Any]:
        """A record's lines, none of them empty, as a text or a list of lines for each tag."""
        raise NotImplementedError

    def records(self) -> Iterator[Record]:
        lines: list[str] = []
        start = 1
        with self.file.open_text(newline="") as file:
            for number, line in enumerate(file, start=1):
                if self.first_line.match(line.lstrip("\ufeff")) and lines:
                    yield self._stretch(lines, start)
                    lines, start = [], number
                lines.append(line)
                if self.last_line and self.last_line.match(line):
                    yield self._stretch(lines, start)
                    lines, start = [], number + 1
        if lines:
            yield self._stretch(lines, start)

    def _stretch(self, lines: list[str], start: int) -> Record:
        text, opens = "".join(lines), bool(self.first_line.match(lines[0].lstrip("\ufeff")))
        if self.last_line and opens != bool(self.last_line.match(lines[-1])):
            problem = "it has no ER line, so it may be cut short." if opens else "its first line, the type, is missing."
            return Record(text, start, problem=problem)
        if not opens:
            return Record(text, start)
        try:
            parsed = self.parse([line.lstrip("\ufeff").rstrip() for line in lines if line.strip()])
        except (KeyError, IndexError):  # rispy has no field to which the line could belong
            return Record(text, start, problem="its second line starts with no tag.")
        return Record(text, start, {tag: self._value(tag, value) for tag, value in parsed.items()})

    def _value(self, tag: str, value: str | list[str]) -> str | list[str]:
        lines = [value] if isinstance(value, str) else value
        if tag in self.fields["keyphrases"].split():  # Ovid and Cochrane put a star before a major heading
            return [label.lstrip("*") for line in lines for label in split_labels(line, self.separator)]
        return " ".join(dict.fromkeys(filter(None, lines)))


def before_last_line(text: str, new_lines: str) -> str:
    start = max(text.rstrip().rfind("\n"), text.rstrip().rfind("\r")) + 1
    return text[:start] + new_lines + text[start:]
