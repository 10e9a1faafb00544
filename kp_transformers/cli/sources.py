"""The command line's inputs, standard input among them."""

import argparse
import contextlib
import shutil
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from ..data.inputs import Input, ReadingOptions, find_inputs
from .arguments import reading_options


@contextlib.contextmanager
def open_inputs(files: list[str], arguments: argparse.Namespace) -> Iterator[list[Input]]:
    """A pipe can be read only once, so it is copied to a temporary file."""
    options = ReadingOptions(**reading_options(arguments), format=getattr(arguments, "format", None))
    if not files and sys.stdin.isatty():
        raise ValueError("Name a file or a folder, or pipe text in.")
    with tempfile.TemporaryDirectory() as scratch:
        inputs = []
        for place, name in enumerate(files or ["-"]):
            if name == "-" or Path(name).is_fifo():
                copy = Path(scratch) / str(place)
                with copy.open("wb") as file, sys.stdin.buffer if name == "-" else Path(name).open("rb") as pipe:
                    shutil.copyfileobj(pipe, file)
                inputs.append(Input(copy, options, "standard input" if name == "-" else name))
            else:
                inputs += find_inputs([name], options)
        yield inputs
