"""What is checked before any tagging, so that a mistake costs no work and no data."""

import filecmp
import logging
import os
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from ..formats.base import Input, numbered_rows
from ..formats.registry import FORMATS, RESULT_WRITERS
from ..modeling.errors import UsageError

logger = logging.getLogger(__name__)


class Target(NamedTuple):
    path: Path | None  # None is standard output
    inputs: list[Input]

    @property
    def suffix(self) -> str:
        return self.path.suffix.lower() if self.path else ""


def check_rows(inputs: list[Input], skip_bad_rows: bool, whole_files: bool) -> tuple[int, dict[str, type]]:
    """How many rows there are, and the columns that their results need."""
    total, columns = 0, dict[str, type](id=int, keyphrases=list)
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
    """A folder takes each input under its own name. A file takes one table, or bibliographies of one kind."""
    if other := next((source for source in inputs if not source.write_back_suffixes), None):
        next(iter(other), None)  # if it cannot even be read, that is the cause
        writable = ", ".join(kind.format for kind in FORMATS if kind.write_back_suffixes)
        raise UsageError(f"{other.name} cannot be written back with keywords. These formats can: {writable}.")
    if output:
        _check_folder(output)
    if output and (output.is_dir() or not output.suffix):
        names = [source.file.plain_name.casefold() for source in inputs]
        if len(set(names)) < len(names):
            raise UsageError(f"Two inputs are called {max(names, key=names.count)}, so {output} cannot hold both.")
        targets = [Target(output / source.file.plain_name, [source]) for source in inputs]
    else:
        first, targets = inputs[0], [Target(output, inputs)]
        if len(inputs) > 1 and (first.is_table or len({(one.format, one.file.encoding) for one in inputs}) > 1):
            raise UsageError(f"These {len(inputs)} inputs cannot be joined in one file. Name a folder with `output`.")
        if targets[0].suffix not in (*first.write_back_suffixes, first.file.suffix or None):
            raise UsageError(f"The same file is written back, so `output` must name a {first.format} file.")
    return targets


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
    if not (existing := next(path for path in (output, *output.absolute().parents) if path.exists())).is_dir():
        raise UsageError(f"`output` must be a folder, but {existing} is a file.")


def _check_folder(output: Path) -> None:
    if not output.parent.is_dir():
        raise FileNotFoundError(f"`output`: the folder {output.parent} does not exist.")
