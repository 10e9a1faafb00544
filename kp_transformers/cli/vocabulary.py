"""`kp-transformers vocabulary`."""

import argparse
import logging

from ..corpus.checks import refuse_file_as_folder
from ..subjects.training_documents import training_rows
from ..subjects.vocabulary import load_vocabulary
from .arguments import reading_options

logger = logging.getLogger(__name__)


def run(arguments: argparse.Namespace) -> None:
    """Encode a vocabulary, fit it if there are training documents, and save it."""
    refuse_file_as_folder(arguments.output)
    # A mistake in the documents shows before the labels are encoded, which may take minutes.
    documents = list(training_rows(arguments.train or [], **reading_options(arguments)))
    vocabulary = load_vocabulary(arguments.vocabulary, arguments.language, arguments.encoder, arguments.encoding)
    if arguments.train:
        vocabulary.fit(documents, arguments.model)
    vocabulary.save(arguments.output)
    logger.info("Saved %d subjects. Tag with --vocabulary %s.", len(vocabulary), arguments.output)
