"""Writing a file so that it is never seen half written or written twice at once, and telling whether one changed."""

import contextlib
import hashlib
import os
import shutil
import zipfile
from collections.abc import Iterator
from pathlib import Path

from .modeling.errors import UsageError


@contextlib.contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yields a draft's path; once the block ends without an error, the draft takes the place of `path`."""
    draft = path.with_name(f".{path.name}.draft")
    try:
        yield draft
        with draft.open("rb+") as file:
            os.fsync(file.fileno())
        if path.exists():
            shutil.copymode(path, draft)  # a private file stays private
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


@contextlib.contextmanager
def locked(path: Path) -> Iterator[None]:
    """Keeps other runs from a file, or from a folder that exists. A killed run leaves no lock in force."""
    import filelock

    lock = path / ".lock" if path.is_dir() else path.with_name(f".{path.name}.lock")
    try:
        holding = filelock.FileLock(lock).acquire(blocking=False)
    except filelock.Timeout:
        raise UsageError(f"Another run is writing to {path}. Wait for it to end, or choose another `output`.") from None
    with holding:
        try:
            yield
        finally:
            with contextlib.suppress(OSError):  # Windows removes it only on release, and filelock does that
                lock.unlink()


def file_digest(path: Path | zipfile.Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()  # type: ignore[arg-type, call-overload]
