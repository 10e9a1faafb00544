"""Labelled documents to a batch."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from transformers import PreTrainedTokenizerBase

from ..data.labels import split_labels
from ..modeling.documents import as_document
from ..modeling.features import pad
from ..modeling.reader import IGNORED_LABEL


class KeyphraseCollator:
    """Collates dicts with `keyphrases`, and `text` or `title` and `abstract`, for either model's `forward`.

    `labels` is [batch, phrases, length], padded with -100. `transformers.Trainer` must be given
    `remove_unused_columns=False`, or it drops the text before the collator sees it.
    """

    def __init__(self, tokenizer: PreTrainedTokenizerBase) -> None:
        self.tokenizer = tokenizer

    def __call__(self, rows: Sequence[Mapping[str, Any]]) -> dict[str, Any]:
        if not all("keyphrases" in row for row in rows):
            raise ValueError("Each row needs `keyphrases`. With transformers.Trainer, set remove_unused_columns=False.")
        documents = [as_document(row) for row in rows]
        texts = [(document.title, document.body) if document.title else document.body for document in documents]
        labels = [self._labels(split_labels(row["keyphrases"])) for row in rows]
        return {**self.tokenizer(texts, padding=True, return_tensors="pt"), "labels": pad(labels, IGNORED_LABEL)}

    def _labels(self, phrases: list[str]) -> np.ndarray:
        rows = [np.array(ids, dtype=np.int64) for ids in self.tokenizer(phrases or [""])["input_ids"]]
        return pad(rows, IGNORED_LABEL).numpy()
