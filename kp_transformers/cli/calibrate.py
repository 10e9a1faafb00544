"""`kp-transformers calibrate`."""

import argparse
import json

import datasets

from ..calibration.run import calibrate
from ..corpus.documents import load_documents
from .arguments import reading_options


def run(arguments: argparse.Namespace) -> None:
    datasets.disable_progress_bars()
    options = reading_options(arguments)
    sets = [load_documents(file, split="validation", labelled=True, **options) for file in arguments.valid]
    print(json.dumps(calibrate(arguments.folder, sets, arguments.max_repeats), indent=2))
