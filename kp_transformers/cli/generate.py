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
    arguments.write_back = None
    for mode in ("add", "fill", "append"):
        if (column := getattr(arguments, mode)) is not None:
            if mode != "add" and Path(column).exists() and File(Path(column)).suffix in KNOWN_SUFFIXES:
                arguments.files, column = [column, *arguments.files], ""  # as in `--append library.ris`
            arguments.write_back = WriteBack(mode, column)
    options = RunOptions(**{field.name: getattr(arguments, field.name) for field in dataclasses.fields(RunOptions)})
    settings = pipeline_options(arguments)
    with open_inputs(arguments.files, arguments) as inputs:
        Run(inputs, options, settings.pop("vocabulary", None)).tag(arguments.model, **settings)
