"""`kp-transformers generate`."""

import argparse
import dataclasses
from pathlib import Path

from ..corpus.run import Run, RunOptions
from ..corpus.write_back import WriteBack
from ..formats.file import File
from ..formats.registry import KNOWN_SUFFIXES
from .arguments import pipeline_options
from .sources import open_inputs


def run(arguments: argparse.Namespace) -> None:
    """Tag the inputs, and write results or the inputs themselves."""
    arguments.write_back = None
    for mode in ("add", "fill", "append"):
        if (column := getattr(arguments, mode)) is not None:
            if mode != "add" and _is_input(column, has_other_inputs=bool(arguments.files)):
                arguments.files = [column, *arguments.files]  # as in `--append library.ris`
                column = ""
            arguments.write_back = WriteBack(mode, column)
    options = RunOptions(**{field.name: getattr(arguments, field.name) for field in dataclasses.fields(RunOptions)})
    settings = pipeline_options(arguments)
    with open_inputs(arguments.files, arguments) as inputs:
        Run(inputs, options, settings.pop("vocabulary", None)).tag(arguments.model, **settings)


def _is_input(word: str, has_other_inputs: bool) -> bool:
    """Whether the word after a flag is no column. A site may have a folder `tags`, as its posts have the field."""
    if word and Path(word).is_dir():
        return not has_other_inputs
    return Path(word).exists() and File(Path(word)).suffix in KNOWN_SUFFIXES
