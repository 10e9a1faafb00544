"""A user's file as bytes, as text or as an archive, whatever its format."""

import contextlib
import functools
import gzip
import io
import lzma
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path, PurePath
from typing import IO

import regex
from fsspec.compression import compr
from fsspec.utils import infer_compression

from ..files import is_private
from ..modeling.columns import USUAL_NAMES
from ..modeling.documents import LONGEST_DOCUMENT
from ..modeling.errors import UsageError
from .columns import Columns

LARGEST_UNPACKED = 10**9  # bytes in an archive, or in a file that is read whole
LONGEST_RECORD = 8 * LONGEST_DOCUMENT  # characters, with room for escapes and for other fields
MOST_MEMBERS = 100_000
SAMPLE = 2**17  # what decides a file's format


@dataclass(frozen=True)
class ReadingOptions:
    """What the user says about the files."""

    columns: Columns = field(default_factory=dict)
    encoding: str = "utf-8"
    separator: str | None = None  # None leaves it to the file
    format: str | None = None
    labelled: bool = False

    def __post_init__(self) -> None:
        if unknown := set(self.columns) - set(USUAL_NAMES):
            raise UsageError(f"`columns`: {', '.join(unknown)} is no role. The roles are: {', '.join(USUAL_NAMES)}.")
        if self.separator == "":
            raise UsageError("`separator` cannot be empty.")
        try:
            " ".encode(self.encoding)
        except LookupError as error:
            raise UsageError(f"`encoding`: {error}") from error


class File:
    """On disk or in an archive, and perhaps compressed.

    Args:
        name: what messages call it.
        place: its path within the folder or the zip that the user named, if it was found in one.
        container: the zip that holds it.
    """

    def __init__(
        self,
        path: Path | zipfile.Path,
        options: ReadingOptions | None = None,
        name: str | None = None,
        place: PurePath | None = None,
        container: "File | None" = None,
    ) -> None:
        self.path = path
        self.options = options or ReadingOptions()
        self.name = name or str(path)
        self.place = place
        self._container = container
        self.is_piped = isinstance(path, Path) and name is not None  # and so a temporary copy
        compression = infer_compression(path.name)
        self._compression = None if compression == "zip" else compression
        self.plain_name = PurePath(path.name).stem if self._compression else path.name
        self.suffix = PurePath(self.plain_name).suffix.lower()

    @contextlib.contextmanager
    def open_binary(self) -> Iterator[IO[bytes]]:
        """Its bytes, decompressed."""
        try:
            with self.path.open("rb") as raw, compr[self._compression](raw, mode="rb") as file:
                yield file
        except (EOFError, lzma.LZMAError, zlib.error, gzip.BadGzipFile, zipfile.BadZipFile) as error:
            raise UsageError(f"{self.name} cannot be decompressed: {error}") from error

    @contextlib.contextmanager
    def open_text(self, newline: str | None = None) -> Iterator[IO[str]]:
        """Its text, without a byte order mark."""
        try:
            with self.open_binary() as file:
                file.read(len(self.byte_order_mark))
                yield io.TextIOWrapper(file, self.encoding, newline=newline)
        except UnicodeError as error:
            raise UsageError(
                f"{self.name} is not {self.encoding} text ({error}). Name its encoding with `encoding`: Excel on "
                "Windows saves CSV as cp1252."
            ) from error

    @contextlib.contextmanager
    def parsing(self, what: str) -> Iterator[None]:
        """Around another library's parser, which may raise anything at a damaged file."""
        try:
            yield
        except (UsageError, ImportError, MemoryError):
            raise
        except Exception as error:
            raise UsageError(f"{self.name} is not {what}, or is damaged: {str(error) or repr(error):.200}") from error

    def read_bytes(self) -> bytes:
        """All of it. It is measured first, since a small file may unpack to fill the memory."""
        with self.open_binary() as file:
            size = 0
            while piece := file.read(SAMPLE):
                size += len(piece)
                self._check_size(size)
        with self.open_binary() as file:
            return file.read()

    def read_text(self, boundary: str) -> str:
        """All of it, with its own line ends. Every record has a match of the pattern `boundary`."""
        pieces = []
        with self.open_text(newline="") as file:
            while piece := file.read(LONGEST_RECORD):
                if len(piece) == LONGEST_RECORD and not regex.search(boundary, piece):
                    raise self.too_long("a record")
                pieces.append(piece)
        return "".join(pieces)

    def lines(self, newline: str | None = "") -> Iterator[str]:
        """With their ends. A line that is too long to be a record is not read to its end."""
        with self.open_text(newline) as file:
            for number, line in enumerate(iter(lambda: file.readline(LONGEST_RECORD + 1), ""), start=1):
                if len(line) > LONGEST_RECORD:
                    raise self.too_long(f"line {number}")
                yield line

    def too_long(self, part: str) -> UsageError:
        """The error for a part that is far past the limit."""
        return UsageError(
            f"{self.name}: {part} has more than {LONGEST_RECORD:,} characters, and a document may have "
            f"{LONGEST_DOCUMENT:,}. Split it into parts."
        )

    @property
    def copy_path(self) -> PurePath:
        """Where its uncompressed copy goes within an output folder."""
        return self.place.with_name(self.plain_name) if self.place else PurePath(self.plain_name)

    @property
    def is_private(self) -> bool:
        """Whether some users may not read it, or the zip that holds it."""
        if self._container:
            return self._container.is_private
        return isinstance(self.path, Path) and is_private(self.path)

    def sample(self) -> str:
        """Its first text, whatever its bytes are."""
        with self.open_binary() as file:
            return file.read(SAMPLE).decode(self.encoding, "replace").removeprefix("\ufeff")

    @functools.cached_property
    def start(self) -> bytes:
        """Its first bytes, which mark binary formats and encodings."""
        with self.open_binary() as file:
            return file.read(8)

    @functools.cached_property
    def encoding(self) -> str:
        """The one that a byte order mark names, or else the user's."""
        marked = (name for name in ("utf-8", "utf-16le", "utf-16be") if self.start.startswith("\ufeff".encode(name)))
        return next(marked, self.options.encoding)

    @property
    def byte_order_mark(self) -> bytes:
        """Empty if it has none."""
        mark = "\ufeff".encode(self.encoding, "ignore")
        return mark if self.start.startswith(mark) else b""

    @property
    def is_zip(self) -> bool:
        """Word's and Excel's files are zips too."""
        return self.start.startswith((b"PK\x03\x04", b"PK\x05\x06"))

    def archive(self) -> zipfile.ZipFile:
        """Its sizes are checked before anything is unpacked, and zipfile gives no more than a member's size."""
        on_disk = self.path if isinstance(self.path, Path) and not self._compression else None
        try:
            archive = zipfile.ZipFile(on_disk or io.BytesIO(self.read_bytes()))
        except zipfile.BadZipFile as error:
            raise UsageError(f"{self.name} is damaged or cut short ({error}).") from error
        members = archive.infolist()
        self._check_size(sum(member.file_size for member in members))
        if len(members) > MOST_MEMBERS:
            raise UsageError(f"{self.name} holds more than {MOST_MEMBERS:,} files. Unpack it, and name the folder.")
        if any(member.flag_bits & 1 or member.compress_type not in (0, 8, 12, 14) for member in members):
            raise UsageError(f"{self.name} has a password or an unusual compression. Unpack it, and name the folder.")
        return archive

    def _check_size(self, size: int) -> None:
        if size > LARGEST_UNPACKED:
            raise UsageError(f"{self.name} holds more than {LARGEST_UNPACKED:,} bytes. Unpack it, or split it.")
