"""Labelled documents to a batch."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from transformers import PreTrainedTokenizerBase

from ..formats.labels import split_labels
from ..modeling.documents import as_document
from ..modeling.errors import UsageError
from ..modeling.inputs.batch import pad
from ..modeling.inputs.tokenization import IGNORED_LABEL, PAD_ID, PHRASE_SEPARATOR

# Trainer joins the batches' labels, and pads only their second dimension. Six words fit, even spelled out as bytes.
LABEL_LENGTH = 256


class KeyphraseCollator:
    """Collates dicts with `keyphrases`, and `text` or `title` and `abstract`, for either model's `forward`.

    `labels` is [batch, phrases, length], padded with -100. `transformers.Trainer` must be given
    `remove_unused_columns=False`, or it drops the text before the collator sees it.

    Args:
        tokenizer: the checkpoint's own, from `AutoTokenizer.from_pretrained`.
    """

    def __init__(self, tokenizer: PreTrainedTokenizerBase) -> None:
        self.tokenizer = tokenizer

    def __call__(self, rows: Sequence[Mapping[str, Any]]) -> dict[str, Any]:
        if not all("keyphrases" in row for row in rows):
            raise UsageError("Each row needs `keyphrases`. With transformers.Trainer, set remove_unused_columns=False.")
        documents = [as_document(row) for row in rows]
        texts = [(document.title, document.body) if document.title else document.body for document in documents]
        labels = [self._labels(split_labels(row["keyphrases"])) for row in rows]
        return {**self.tokenizer(texts, padding=True, return_tensors="pt"), "labels": pad(labels, IGNORED_LABEL)}

    def decode(self, ids: Any) -> list[list[str]]:
        """Each document's phrases, from `ids`: the `label_ids` or the `predictions` that `Seq2SeqTrainer` gives."""
        ids = np.where(np.asarray(ids) == IGNORED_LABEL, PAD_ID, ids)
        texts = [self.tokenizer.batch_decode(np.atleast_2d(rows).tolist(), skip_special_tokens=True) for rows in ids]
        if ids.ndim == 2:
            texts = [text.split(PHRASE_SEPARATOR) for [text] in texts]
        return [[phrase for phrase in phrases if phrase] for phrases in texts]

    def _labels(self, phrases: list[str]) -> np.ndarray:
        rows = [ids for ids in self.tokenizer(phrases or [""])["input_ids"] if len(ids) <= LABEL_LENGTH]
        labels = np.full((max(len(rows), 1), LABEL_LENGTH), IGNORED_LABEL, dtype=np.int64)
        for label, ids in zip(labels, rows, strict=False):
            label[: len(ids)] = ids
        return labels
