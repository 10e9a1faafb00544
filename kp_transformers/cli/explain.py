"""`kp-transformers explain`."""

import argparse
import itertools

from ..corpus.checks import refuse_overwriting
from ..explanation.page import explain
from ..formats.base import numbered_rows
from ..modeling.errors import UsageError
from ..routing import load_pipeline
from .arguments import pipeline_options
from .sources import open_inputs


def run(arguments: argparse.Namespace) -> None:
    """Writes the page for one document."""
    if arguments.row < 1:
        raise UsageError(f"--row counts from 1, so it cannot be {arguments.row}.")
    with open_inputs([arguments.file], arguments) as inputs:
        refuse_overwriting(arguments.output, inputs)
        rows = [row for _, row in itertools.islice(numbered_rows(inputs), arguments.row - 1, arguments.row)]
    if not rows or not rows[0].document:
        raise UsageError(rows[0].error if rows else f"{arguments.file} has no row {arguments.row}.")
    tagger = load_pipeline(arguments.model, device=arguments.device)
    explain(rows[0].document, tagger, **pipeline_options(arguments)).save(arguments.output)
