"""Writing a file so that it is never seen half written, written twice at once, or read by the wrong people."""

import contextlib
import filecmp
import hashlib
import os
import stat
import zipfile
from collections.abc import Iterator
from pathlib import Path

from .modeling.errors import UsageError

OWNER_ONLY = stat.S_IRUSR | stat.S_IWUSR


@contextlib.contextmanager
def replacing(path: Path, private: bool = False) -> Iterator[Path]:
    """Yields a draft's path; once the block ends without an error, the draft takes the place of `path`.

    Only its owner can read the draft. An old file keeps its permissions, and a link to it stays a link. A new file gets
    the usual permissions, unless it is `private`.
    """
    path = Path(os.path.realpath(path))
    draft = path.with_name(f".{path.name}.draft")
    draft.unlink(missing_ok=True)  # a killed run's
    try:
        new_mode = OWNER_ONLY if private else _usual_mode(draft)
        draft.touch(OWNER_ONLY, exist_ok=False)
        yield draft
        with draft.open("rb+") as file:
            os.fsync(file.fileno())
        if not path.exists():
            draft.chmod(new_mode)
        elif _has_same_content(draft, path):
            return  # so that it keeps its date
        else:
            _copy_permissions(path, draft)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def _usual_mode(unused: Path) -> int:
    """That of a new file here. Asking for the umask would change it under other threads."""
    unused.touch(exist_ok=False)
    mode = stat.S_IMODE(unused.stat().st_mode)
    unused.unlink()
    return mode


def _has_same_content(first: Path, second: Path) -> bool:
    filecmp.clear_cache()  # it would trust an earlier answer for files of the same size and date
    return filecmp.cmp(first, second, shallow=False)


def _copy_permissions(old: Path, draft: Path) -> None:
    status = old.stat()
    mode = stat.S_IMODE(status.st_mode)
    if status.st_gid != draft.stat().st_gid:
        try:
            os.chown(draft, -1, status.st_gid)
        except PermissionError:  # the draft's own group gets only what everyone had
            mode &= ~stat.S_IRWXG | (mode & stat.S_IRWXO) << 3
    draft.chmod(mode)


@contextlib.contextmanager
def locked(path: Path, wait: bool = False) -> Iterator[None]:
    """Keeps other runs from a file, or from a folder that exists. A killed run leaves no lock in force.

    If another run has the lock, this one is refused, or with `wait` it goes on when that one ends.
    """
    import filelock

    lock = path / ".lock" if path.is_dir() else path.with_name(f".{path.name}.lock")
    try:
        holding = filelock.FileLock(lock).acquire(blocking=wait)
    except filelock.Timeout:
        raise UsageError(f"Another run is writing to {path}. Wait for it to end, or choose another `output`.") from None
    with holding:
        try:
            yield
        finally:
            with contextlib.suppress(OSError):  # Windows removes it only on release, and filelock does that
                lock.unlink()


def is_private(path: Path) -> bool:
    """Whether some users may not read this file."""
    return not path.stat().st_mode & stat.S_IROTH


def private_folder(parent: Path, name: str) -> Path:
    """A folder that only its owner can enter. Users who share `parent` get one each."""
    folder = parent / (f"{name}-{os.getuid()}" if hasattr(os, "getuid") else name)
    folder.mkdir(stat.S_IRWXU, parents=True, exist_ok=True)
    folder.chmod(stat.S_IRWXU)
    return folder


def file_digest(path: Path | zipfile.Path) -> str:
    """Changes whenever the file's content does."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()  # type: ignore[arg-type, call-overload]
