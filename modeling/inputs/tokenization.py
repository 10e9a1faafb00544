"""The tokenizer is lossless, so a model gets a document's exact text back from its ids."""

import torch
from tokenizers import Tokenizer
from transformers import PreTrainedTokenizerFast

from ..documents import Document, as_document
from ..errors import UsageError, UsageTypeError

PAD_TOKEN = "<pad>"
TITLE_END_TOKEN = "<sep>"
PAD_ID = 0
TITLE_END_ID = 1
IGNORED_LABEL = -100
PHRASE_SEPARATOR = "; "  # where one row holds several


def wrap_tokenizer(tokenizer_json: str) -> PreTrainedTokenizerFast:
    return PreTrainedTokenizerFast(
        tokenizer_object=Tokenizer.from_str(tokenizer_json),
        pad_token=PAD_TOKEN,
        sep_token=TITLE_END_TOKEN,
        split_special_tokens=True,
        clean_up_tokenization_spaces=False,
        model_input_names=["input_ids", "attention_mask"],
    )


def decode_documents(
    tokenizer: Tokenizer, input_ids: torch.Tensor, attention_mask: torch.Tensor | None
) -> list[Document]:
    if not isinstance(input_ids, torch.Tensor) or input_ids.ndim != 2:
        raise UsageTypeError('input_ids must be a [batch, length] tensor: call the tokenizer with return_tensors="pt".')
    if attention_mask is not None:
        input_ids = input_ids.masked_fill(attention_mask == 0, PAD_ID)
    documents = []
    for ids in input_ids.long().tolist():
        title_end = ids.index(TITLE_END_ID) if TITLE_END_ID in ids else 0
        title = tokenizer.decode(ids[:title_end])
        body = tokenizer.decode(ids[title_end:])
        documents.append(as_document({"title": title, "abstract": body}))
    return documents


def decode_labels(tokenizer: Tokenizer, labels: torch.Tensor) -> list[list[str]]:
    if labels.ndim != 3:
        raise UsageError(
            f"labels must be [batch, phrases, length], as KeyphraseCollator makes them, not {list(labels.shape)}."
        )
    return [tokenizer.decode_batch(rows) for rows in labels.masked_fill(labels == IGNORED_LABEL, PAD_ID).tolist()]
