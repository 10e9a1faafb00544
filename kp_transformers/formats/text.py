"""Plain text: one document a file."""

from collections.abc import Iterable, Iterator

import regex

from ..modeling.documents import LONGEST_DOCUMENT
from ..modeling.errors import UsageError
from .base import Input, Output, Result, Row


class Text(Input):
    """The file's whole text is its abstract."""

    format = "text"
    suffixes = (".txt", ".text")

    def rows(self) -> Iterator[Row]:
        if self.options.labelled:
            raise UsageError(f"{self.name} is plain text, and has no keyphrases. Give a table or JSON Lines.")
        with self.file.open_text() as file:
            text = file.read(LONGEST_DOCUMENT + 1)
        if "\0" in text[:200]:
            raise UsageError(f"{self.name} is not text: it has zero bytes.")
        yield self._whole_file(abstract=text)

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
