"""`kp-transformers train`."""

import argparse

import datasets

from ..data.documents import load_documents, load_with_parts, split_parts
from ..data.inputs import ReadingOptions
from ..training.run import train
from .arguments import reading_options


def run(arguments: argparse.Namespace) -> None:
    datasets.disable_progress_bars()
    options = reading_options(arguments)
    train(
        arguments.recipe,
        split_parts(load_with_parts(arguments.train, ReadingOptions(labelled=True, **options))),
        load_documents(arguments.valid, split="validation", labelled=True, **options),
        arguments.output,
        start_from=arguments.start_from,
        test=load_documents(arguments.test, split="test", **options) if arguments.test else None,
        credit=arguments.credit,
        **dict(arguments.set),
    )
