"""A run's training and validation documents, and what is counted from them."""

import functools
import logging

from tqdm.auto import tqdm

from ..data.documents import Source, load_documents
from .corpus import Corpus
from .examples import Examples
from .tokenizer import train_tokenizer

logger = logging.getLogger(__name__)
_TOKENIZER_WORDS = 20_000


class TrainingData:
    """Counting takes minutes, so runs on the same documents can share one of these."""

    def __init__(self, train: Source, valid: Source, test: Source | None, max_phrases: int) -> None:
        held_out = [load_documents(valid, split="validation", labelled=True)]
        if test is not None:
            held_out.append(load_documents(test, split="test"))
        self.training = Examples(load_documents(train, labelled=True), max_phrases, held_out)
        self.validation = Examples(held_out[0], max_phrases)
        self._corpora: dict[int, Corpus] = {}
        logger.info(
            "Training on %d documents. Dropped %d that are also in the validation or test data, "
            "and %d without text or keyphrases.",
            self.training.num_documents,
            self.training.overlapping,
            self.training.unlabelled,
        )
        if not len(self.training):
            raise ValueError(
                "No training document is left: each lacks text or keyphrases, or is in the validation or test data."
            )
        if not len(self.validation):
            raise ValueError("No validation document has both text and keyphrases.")

    @functools.cached_property
    def tokenizer_json(self) -> str:
        texts = (f"{document['title']} {document['abstract']}" for document in self.training.documents())
        return train_tokenizer(texts, _TOKENIZER_WORDS).to_str()

    def corpus(self, window_size: int) -> Corpus:
        if window_size not in self._corpora:
            documents, total = self.training.documents(), self.training.num_documents
            progress = tqdm(documents, desc="Counting phrases", total=total, unit="doc", disable=None)
            self._corpora[window_size] = Corpus(progress, window_size)
        return self._corpora[window_size]
