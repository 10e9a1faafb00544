"""`kp-transformers vocabulary`."""

import argparse
import logging

from ..corpus.checks import refuse_file_as_folder
from ..corpus.documents import load_documents
from ..subjects.vocabulary import load_vocabulary
from .arguments import reading_options

logger = logging.getLogger(__name__)


def run(arguments: argparse.Namespace) -> None:
    refuse_file_as_folder(arguments.output)
    documents = arguments.train and load_documents(arguments.train, **reading_options(arguments))
    vocabulary = load_vocabulary(arguments.vocabulary, arguments.language, arguments.encoder, arguments.encoding)
    if arguments.train:
        vocabulary.fit(documents, arguments.model)
    vocabulary.save(arguments.output)
    logger.info("Saved %d subjects. Tag with --vocabulary %s.", len(vocabulary), arguments.output)
