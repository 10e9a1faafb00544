"""`kp-transformers train`."""

import argparse

import datasets

from ..data.documents import load_documents
from ..training.run import train
from .arguments import reading_options


def run(arguments: argparse.Namespace) -> None:
    datasets.disable_progress_bars()
    options = reading_options(arguments)
    train(
        arguments.recipe,
        load_documents(arguments.train, labelled=True, **options),
        load_documents(arguments.valid, split="validation", labelled=True, **options),
        arguments.output,
        start_from=arguments.start_from,
        test=load_documents(arguments.test, split="test", **options) if arguments.test else None,
        credit=arguments.credit,
        **dict(arguments.set),
    )
