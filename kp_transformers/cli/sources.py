"""The command line's inputs, standard input among them."""

import argparse
import contextlib
import shutil
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from ..corpus.checks import refuse_overwriting
from ..formats.base import Input
from ..formats.file import ReadingOptions
from ..formats.registry import find_inputs
from ..modeling.errors import UsageError
from .arguments import phrase_list_arguments, reading_options


@contextlib.contextmanager
def open_inputs(files: list[str], arguments: argparse.Namespace) -> Iterator[list[Input]]:
    """A pipe can be read only once, so it is copied to a temporary file."""
    options = ReadingOptions(**reading_options(arguments))
    if not files and sys.stdin.isatty():
        raise UsageError("Name a file or a folder, or pipe text in.")
    with tempfile.TemporaryDirectory() as scratch:
        inputs = []
        for place, name in enumerate(files or ["-"]):
            if name == "-" or Path(name).is_fifo():
                copy = Path(scratch) / str(place)
                with copy.open("wb") as file, sys.stdin.buffer if name == "-" else Path(name).open("rb") as pipe:
                    shutil.copyfileobj(pipe, file)
                inputs += find_inputs(copy, options, "standard input" if name == "-" else name)
            else:
                inputs += find_inputs(Path(name), options)
        if arguments.output:
            refuse_overwriting(arguments.output, phrase_list_arguments(arguments))
        yield inputs
