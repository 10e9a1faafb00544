"""The list of formats, and finding each file's."""

import logging
import zipfile
from collections.abc import Iterator
from pathlib import Path, PurePath

from ..modeling.errors import MissingExtraError, UsageError
from .base import Input, Row
from .bibtex import BibTex
from .cochrane import Cochrane
from .csl import CslJson
from .delimited import Delimited
from .docx import Docx
from .file import File, ReadingOptions
from .html import Html
from .jats import Jats
from .json import Json, JsonLines
from .markdown import Markdown
from .medline import Medline
from .parquet import Parquet
from .pdf.reader import Pdf
from .pubmed_xml import PubMedXml
from .refusals import UnknownFormat, refuse_by_content, refuse_by_suffix
from .ris import Ris
from .text import Text
from .web_of_science import WebOfScience
from .xls import Xls
from .xlsx import Xlsx

logger = logging.getLogger(__name__)
FORMATS: tuple[type[Input], ...] = (  # in the order in which they get to recognise a file
    Parquet,
    Pdf,
    Xlsx,
    Xls,
    Docx,
    Markdown,
    Jats,
    PubMedXml,
    Html,
    JsonLines,
    CslJson,
    Json,
    Ris,
    WebOfScience,
    Medline,
    Cochrane,
    BibTex,
    Delimited,
    Text,
)
BY_NAME = {kind.format: kind for kind in FORMATS}
BY_SUFFIX = {suffix: kind for kind in FORMATS for suffix in kind.suffixes}
KNOWN_SUFFIXES = {*BY_SUFFIX, ".xml", ".zip"}  # those two say nothing of the format
RESULT_WRITERS = {suffix: kind.write_results for kind in FORMATS for suffix in kind.result_suffixes}


def find_inputs(path: Path, options: ReadingOptions, name: str | None = None) -> list[Input]:
    """The file, or the readable files in a folder or a zip, in order of name."""
    if not path.exists():
        raise FileNotFoundError(f"{path} does not exist.")
    if not path.is_dir():
        return _inputs_in(File(path, options, name))
    visible = [one for one in sorted(path.rglob("*")) if one.is_file() and _is_visible(one.relative_to(path))]
    return _readable([File(one, options, place=one.relative_to(path)) for one in visible], str(path))


def open_input(file: File) -> Input:
    """The file in its format, which its content tells, or else its suffix."""
    if file.options.format:
        if file.options.format not in BY_NAME:
            raise UsageError(f"`format` must be one of {', '.join(sorted(BY_NAME))}, not {file.options.format!r}.")
        return BY_NAME[file.options.format](file)
    refuse_by_suffix(file)
    sample = file.sample()
    if found := next((kind for kind in FORMATS if kind.recognises(file, sample)), None):
        return found(file)
    if sample[:200].count("\0") > len(sample[:200]) / 4 and not file.is_zip:
        raise UsageError(f"{file.name} is full of zero bytes. If it is text, name its `encoding`, such as utf-16-le.")
    if (claimed := BY_SUFFIX.get(file.suffix, Text)) is Text:
        refuse_by_content(file, sample)
    return claimed(file)


def _inputs_in(file: File) -> list[Input]:
    refuse_by_suffix(file)
    if not (file.is_zip or file.suffix == ".zip"):
        return [open_input(file)]
    archive = file.archive()
    if {"[Content_Types].xml", "mimetype"} & set(archive.namelist()):  # an office document is a zip too
        return [open_input(file)]
    if isinstance(file.path, zipfile.Path):
        raise UnknownFormat(f"{file.name} is a zip inside a zip. Unpack the outer one.")
    names = [name for name in sorted(archive.namelist()) if not name.endswith("/") and _is_visible(PurePath(name))]
    members = [_member(file, archive, name) for name in names]
    return _inputs_in(members[0]) if len(members) == 1 else _readable(members, file.name)


def _member(container: File, archive: zipfile.ZipFile, name: str) -> File:
    """Its place stays below the zip's own, even if its name starts at the root."""
    inner = PurePath(name)
    place = container.copy_path.parent / inner.relative_to(inner.anchor)
    return File(zipfile.Path(archive, name), container.options, f"{container.name}/{name}", place, container)


def _readable(files: list[File], container: str) -> list[Input]:
    inputs = []
    for file in files:
        try:
            refuse_by_suffix(file)
            if file.suffix not in KNOWN_SUFFIXES:
                raise UnknownFormat(f"{file.name} is of no known type.")
            inputs += _inputs_in(file)
        except UnknownFormat as error:
            logger.warning("Passing over a file: %s", error)
        except MissingExtraError:
            raise  # which is no fault of one file
        except UsageError as error:
            inputs.append(Unreadable(file, error))
    if not inputs:
        raise UsageError(f"{container} has no file of a type that can be read: {', '.join(BY_SUFFIX)}.")
    return inputs


def _is_visible(path: PurePath) -> bool:
    """Hidden files, Office's locks and what macOS adds to a zip are not the user's."""
    return not any(part.startswith((".", "~$", "__MACOSX")) for part in path.parts)


class Unreadable(Input):
    """Fails only when it is read, so that it can be passed over as a bad row."""

    def __init__(self, file: File, error: UsageError) -> None:
        super().__init__(file)
        self.error = error

    def rows(self) -> Iterator[Row]:
        raise self.error
