"""Plain text and Markdown: one document a file."""

from collections.abc import Iterable, Iterator

import regex

from ..modeling.documents import LONGEST_DOCUMENT
from ..modeling.errors import UsageError
from ..modeling.text.markup import FILLER, INLINE_TAGS, OMISSION
from .base import Input, Output, Result, Row
from .file import File

_MARKUP = regex.compile(
    r"\A---\n.*?\n---\n|^(```|~~~).*?^\1|<!--.*?-->|</?(?<tag>[a-z]\w*)[^<>\n]*>|(?<=\])\([^()\s]+\)",
    regex.S | regex.M,
)


class Text(Input):
    format = "text"
    suffixes = (".txt", ".text")

    def rows(self) -> Iterator[Row]:
        if self.options.labelled:
            raise UsageError(f"{self.name} is plain text, and has no keyphrases. Give a table or JSON Lines.")
        text = self._text()
        if "\0" in text[:200]:
            raise UsageError(f"{self.name} is not text: it has zero bytes.")
        yield self._whole_file(abstract=text)

    def _text(self) -> str:
        with self.file.open_text() as file:
            return file.read(LONGEST_DOCUMENT + 1)

    @staticmethod
    def write_results(results: Iterable[Result], output: Output) -> None:
        """For a person at a terminal."""
        for result in results:
            lines = [str(result["id"]), *([f"  {result['error']}"] if "error" in result else [])]
            for phrase in result["keyphrases"]:
                kind = "present" if phrase["present"] else "absent "
                confidence = "" if phrase.get("confidence") is None else f"  {phrase['confidence']:4.0%}"
                subject = f"  <{phrase['id']}>" if "id" in phrase else ""
                lines.append(f"  {phrase['score']:.3f}{confidence}  {kind}  {phrase['keyphrase']}{subject}")
            output.file.writelines(regex.sub(r"\p{Cc}", " ", line).encode(errors="replace") + b"\n" for line in lines)
            output.file.flush()


class Markdown(Text):
    format = "markdown"
    suffixes = (".md", ".markdown")

    @classmethod
    def recognises(cls, file: File, sample: str) -> bool:
        return file.suffix in cls.suffixes  # whatever it quotes

    def _text(self) -> str:
        """As long as the file, so that spans hold."""
        return _MARKUP.sub(_blank, super()._text())


def _blank(markup: regex.Match) -> str:
    """An inline tag leaves its word whole, as in CO<sub>2</sub>. No phrase reaches across other markup."""
    return FILLER * len(markup[0]) if markup["tag"] in INLINE_TAGS else OMISSION.ljust(len(markup[0]))
