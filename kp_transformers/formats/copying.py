"""Writing a text file's edited copy in the original's encoding."""

import codecs
import logging
import tempfile
from collections.abc import Iterable
from typing import IO

from .file import File

logger = logging.getLogger(__name__)


def can_encode(text: str, encoding: str) -> bool:
    """Whether the text would read back from a file in this encoding."""
    return text.encode(encoding, "replace").decode(encoding, "replace") == text


def write_copy(pieces: Iterable[str], original: File, output: IO[bytes]) -> None:
    """If the encoding lacks a character, the copy is UTF-8 with a byte order mark, by which Excel knows it too."""
    if codecs.lookup(original.encoding).name.startswith("utf"):
        _write(pieces, original, output)
        return
    with tempfile.TemporaryFile("w+", encoding="utf-8", errors="replace", newline="") as spool:
        fits = True
        for piece in pieces:
            fits = fits and can_encode(piece, original.encoding)
            spool.write(piece)
        spool.seek(0)
        if fits:
            _write(spool, original, output)
            return
        logger.warning("%s is written as UTF-8, since %s cannot hold its keywords.", original.name, original.encoding)
        output.write(codecs.BOM_UTF8)
        output.writelines(line.encode() for line in spool)


def _write(pieces: Iterable[str], original: File, output: IO[bytes]) -> None:
    output.write(original.byte_order_mark)
    writer = codecs.getwriter(original.encoding)(output, "replace")
    for piece in pieces:
        writer.write(piece)
