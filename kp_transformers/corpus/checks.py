"""What is checked before any tagging, so that a mistake costs no work and no data."""

import filecmp
import logging
import os
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from ..formats.base import Input, numbered_rows
from ..formats.registry import FORMATS, RESULT_WRITERS, Unreadable
from ..modeling.errors import UsageError

logger = logging.getLogger(__name__)


class Target(NamedTuple):
    """An output, and the inputs that go into it."""

    path: Path | None  # None is standard output
    inputs: list[Input]

    @property
    def suffix(self) -> str:
        """It names the output's format."""
        return self.path.suffix.lower() if self.path else ""

    @property
    def is_private(self) -> bool:
        """Whether a new output is to be kept from other users, as one of its inputs is."""
        return any(source.file.is_private for source in self.inputs)


def check_rows(inputs: list[Input], skip_bad_rows: bool, whole_files: bool) -> tuple[int, dict[str, type]]:
    """How many rows there are, and the columns that their results need."""
    total = 0
    columns: dict[str, type] = {"id": int, "keyphrases": list}
    for identifier, row in numbered_rows(inputs, whole_files):
        total += 1
        if row.error and not skip_bad_rows:
            raise UsageError(f"{row.error} To pass over bad rows, add `skip_bad_rows`.")
        if row.error:
            logger.warning("Passing over %s", row.error)
            columns["error"] = str
        if type(identifier) is not int or abs(identifier) >= 2**63:
            columns["id"] = str
    return total, columns


def results_target(output: Path | None, inputs: list[Input]) -> Target:
    """One output for the results of all inputs."""
    if output:
        _check_folder(output)
        if output.is_dir() or output.suffix.lower() not in RESULT_WRITERS:
            raise UsageError(
                f"`output` must be a file that ends in one of {', '.join(RESULT_WRITERS)}, not {output}. "
                "To write the input back with its keywords, add `append`."
            )
        refuse_overwriting(output, inputs)
    return Target(output, inputs)


def write_back_targets(output: Path | None, inputs: list[Input]) -> list[Target]:
    """A folder takes a copy of each input. A file takes one input, or bibliographies of one kind."""
    inputs = _writable(inputs)
    if output:
        _check_folder(output)
    if output and (output.is_dir() or not output.suffix):
        return _targets_in(output, inputs)
    first = inputs[0]
    is_one_kind = all(one.format == first.format and one.file.encoding == first.file.encoding for one in inputs)
    if len(inputs) > 1 and not (first.can_be_joined and is_one_kind):
        raise UsageError(f"These {len(inputs)} inputs cannot be joined in one file. Name a folder with `output`.")
    target = Target(output, inputs)
    if target.suffix not in (*first.write_back_suffixes, first.file.suffix or None):
        raise UsageError(f"The same file is written back, so `output` must name a {first.format} file.")
    return [target]


def _writable(inputs: list[Input]) -> list[Input]:
    """A folder of notes also holds attachments, which are passed over. A file that the user has named is not."""
    writable = [source for source in inputs if source.write_back_suffixes]
    for source in inputs:
        if isinstance(source, Unreadable):
            raise source.error
        if source.write_back_suffixes:
            continue
        if not (writable and source.file.place):
            formats = ", ".join(kind.format for kind in FORMATS if kind.write_back_suffixes)
            raise UsageError(f"{source.name} cannot be written back with keywords. These formats can: {formats}.")
        logger.warning("Passing over a file: %s cannot be written back with keywords.", source.name)
    return writable


def _targets_in(folder: Path, inputs: list[Input]) -> list[Target]:
    """Each has the path that it has within its own folder. Links to one file are written once."""
    refuse_file_as_folder(folder)
    originals = {_real_path(source) for source in inputs}
    targets: dict[str, Target] = {}
    for source in inputs:
        path = folder / source.file.copy_path
        real = os.path.realpath(path)
        is_in_place = real == _real_path(source)
        if real in originals and not is_in_place:
            raise UsageError(f"The copy of {source.name} would overwrite the input {path}. Choose another `output`.")
        # Many file systems ignore case.
        name = real if is_in_place else real.casefold()
        if name in targets and not is_in_place:
            raise UsageError(f"Two inputs are called {source.file.copy_path}, so {folder} cannot hold both.")
        targets.setdefault(name, Target(path, [source]))
    return list(targets.values())


def _real_path(source: Input) -> str | None:
    return os.path.realpath(source.file.path) if isinstance(source.file.path, Path) else None


def refuse_overwriting(output: Path, inputs: Iterable[Input | str]) -> None:
    """A pipe's copy is known by its content, since the file behind a pipe has no name."""
    for source in inputs if output.is_file() else ():
        path = source if isinstance(source, str) else source.file.path
        if not isinstance(path, str | Path) or not os.path.isfile(path):
            continue
        is_piped = isinstance(source, Input) and source.file.is_piped
        if filecmp.cmp(output, path, shallow=False) if is_piped else output.samefile(path):
            raise UsageError(f"`output` would overwrite the input {output}. Choose another name.")


def refuse_file_as_folder(output: Path) -> None:
    """The folder need not exist yet."""
    if not (existing := next(path for path in (output, *output.absolute().parents) if path.exists())).is_dir():
        raise UsageError(f"`output` must be a folder, but {existing} is a file.")


def _check_folder(output: Path) -> None:
    if not output.parent.is_dir():
        raise FileNotFoundError(f"`output`: the folder {output.parent} does not exist.")
