"""The forms in which users give a document."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, NamedTuple

import regex

from .columns import usual_columns
from .errors import UsageError, UsageTypeError
from .text.languages import NO_WORDS, KnownWords, detect_language, language_code

LONGEST_DOCUMENT = 5_000_000  # characters; War and Peace has about 3,200,000
_MOST_COLUMNS = 1000  # a longer Series is a column, whatever its index
_PLACEHOLDER = regex.compile(r"\s*\[No (?:title|abstract) available\]\s*", regex.IGNORECASE)


class Document(NamedTuple):
    title: str
    body: str
    given: tuple[str, ...] = ()
    language: str | None = None

    def find_language(self, known: KnownWords = NO_WORDS) -> str:
        """`language` is a record's claim, which holds unless the text is clearly in another one."""
        return detect_language(self.title, self.body, self.language, known)


def as_document(value: Any) -> Document:
    """From a string, or a mapping with a title, a text or both under their usual names, `given` and `language`."""
    if isinstance(value, str) or is_missing(value):
        value = {"text": value}
    if not isinstance(value, Mapping):
        raise UsageTypeError(f"inputs: a document is a string or a dict, not {type(value).__name__}.")
    columns = usual_columns(tuple(value))
    if not columns["title"] and not columns["abstract"]:
        raise UsageError(f"inputs: a document needs `text`, or `title` and `abstract`; this one has {list(value)}.")
    title = first_text({name: value[name] for name in columns["title"]})
    body = first_text({name: value[name] for name in columns["abstract"]})
    if len(title) + len(body) > LONGEST_DOCUMENT:
        raise UsageError(
            f"inputs: a document may have {LONGEST_DOCUMENT:,} characters, and this one has "
            f"{len(title) + len(body):,}. Split it into parts."
        )
    if columns["title"] and body and not title:
        body = _room_for_title(value[columns["title"][0]]) + body
    language = next(filter(None, (language_code(value[name]) for name in columns["language"])), None)
    return Document(title, body, as_phrases("given", value.get("given")), language)


def _room_for_title(cell: Any) -> str:
    """Spans index `title + "\\n" + abstract`, even where the title is blank or a placeholder."""
    return " " * len(cell) + "\n" if isinstance(cell, str) else ""


def as_phrases(name: str, value: Any) -> tuple[str, ...]:
    if is_missing(value):
        return ()
    if isinstance(value, str | bytes) or not isinstance(value, Iterable):
        raise UsageTypeError(f"`{name}` must be a list of strings, not {type(value).__name__}.")
    phrases = tuple(value)
    if not all(isinstance(phrase, str) for phrase in phrases):
        raise UsageTypeError(f"`{name}` must hold only strings.")
    return phrases


def first_text(cells: Mapping[str, Any]) -> str:
    """The first cell that has any text. Scopus writes "[No title available]" for none."""
    for cell in cells.values():
        if isinstance(cell, str) and cell.strip() and not _PLACEHOLDER.fullmatch(cell):
            return cell
    for name, cell in cells.items():
        if not isinstance(cell, str) and not is_missing(cell):
            raise UsageTypeError(f"inputs: {name!r} holds a {type(cell).__name__}, not text.")
    return ""


def is_missing(cell: Any) -> bool:
    """pandas has NaN, NA and NaT for an empty cell."""
    return cell is None or (isinstance(cell, float) and cell != cell) or type(cell).__name__ in ("NAType", "NaTType")


def is_data_frame(value: Any) -> bool:
    """Told without importing pandas."""
    return hasattr(value, "iloc") and hasattr(value, "columns")


def from_pandas(inputs: Any) -> Any:
    """A DataFrame as its rows, and one row of it as a document. Iterating them would give headers, and cells."""
    if is_data_frame(inputs):
        return inputs.to_dict("records")
    if hasattr(inputs, "iloc") and len(inputs) <= _MOST_COLUMNS:
        columns = usual_columns(tuple(inputs.index))
        return inputs.to_dict() if columns["title"] or columns["abstract"] else inputs
    return inputs


def as_documents(inputs: Iterable[Any], convert: Callable[[Any], Document]) -> Iterator[Document]:
    """An error names the document's place."""
    for place, value in enumerate(inputs):
        try:
            yield convert(value)
        except UsageError as error:
            raise type(error)(str(error).replace("inputs:", f"inputs[{place}]:")) from None
