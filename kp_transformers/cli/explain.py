"""`kp-transformers explain`."""

import argparse
import itertools

from ..data.inputs import numbered_rows
from ..explanation.page import explain
from ..loading import SHIPPED, load_pipeline
from .arguments import pipeline_options
from .sources import open_inputs


def run(arguments: argparse.Namespace) -> None:
    if arguments.row < 1:
        raise ValueError(f"--row counts from 1, so it cannot be {arguments.row}.")
    with open_inputs([arguments.file], arguments) as inputs:
        if arguments.output.exists() and any(arguments.output.samefile(source.path) for source in inputs):
            raise ValueError(f"--output would overwrite the input {arguments.output}.")
        rows = [row for _, row in itertools.islice(numbered_rows(inputs), arguments.row - 1, arguments.row)]
    if not rows or not rows[0].document:
        raise ValueError(rows[0].error if rows else f"{arguments.file} has no row {arguments.row}.")
    tagger = load_pipeline(arguments.model or SHIPPED[0], device=arguments.device)
    explain(rows[0].document, tagger, **pipeline_options(arguments)).save(arguments.output)
