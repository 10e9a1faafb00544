"""`kp-transformers train`."""

import argparse

import datasets

from ..corpus.documents import load_documents
from ..training.run import train
from .arguments import reading_options


def run(arguments: argparse.Namespace) -> None:
    datasets.disable_progress_bars()
    options = reading_options(arguments)
    valid = [load_documents(file, split="validation", labelled=True, **options) for file in arguments.valid or ()]
    train(
        arguments.recipe,
        load_documents(arguments.train, labelled=True, with_field=True, **options),
        valid or None,
        arguments.output,
        start_from=arguments.start_from,
        test=load_documents(arguments.test, split="test", **options) if arguments.test else None,
        credit=arguments.credit,
        license=arguments.license,
        **dict(arguments.set),
    )
