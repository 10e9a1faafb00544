"""`pipeline("keyphrase-generation")`."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sized
from typing import Any

import torch
from transformers import Pipeline

from .constraints import Request
from .documents import Document, as_document
from .modeling_keyphrase import KeyphraseModel
from .saving import CardUploader
from .selection import Keyphrase
from .tagging import tag
from .tokenization import wrap_tokenizer

CHUNK_SIZE = 256  # documents that are sorted by length together
_CHUNK_CHARACTERS = 2_000_000  # so that a shelf of books is not held at once


class KeyphraseGenerationPipeline(CardUploader, Pipeline):
    """Gives documents their keyphrases. Arguments may be given when it is built, and again with each call.

    A document is a string, or a dict with `text`, or with `title` and `abstract`; a dict may carry its own `given`.
    One document gives a list of dicts with `keyphrase`, `key`, `score`, `present` and `spans`. A list, a `Dataset`
    or any other collection gives one such list for each document, and a generator gives an iterator of them.

    Args:
        top_k: how many phrases at most (10).
        kind: "all", "present" (in the text) or "absent".
        threshold: the lowest score returned.
        diversity: from 0, the model's own ranking, to 1, strictest about phrases that mean the same.
        given: phrases that the document already has; the model reads them as its earlier output and adds to them.
        exclude: phrases never to return.
        candidates: the only phrases to rank.
        min_words, max_words: phrase length.
        num_beams: beam width.
        search: "sequential" (each phrase knows the earlier ones) or "single".
        batch_size: windows of text that the model reads at once.
    """

    model: KeyphraseModel
    # The model holds its own tokenizer, so a checkpoint or a model object is all that is needed.
    _load_tokenizer = _load_processor = _load_image_processor = False  # type: ignore[assignment]
    _load_video_processor = _load_feature_extractor = False  # type: ignore[assignment]

    def __init__(self, model: Any, tokenizer: Any = None, **kwargs: Any) -> None:
        if kwargs.get("device") is None and not torch.cuda.is_available() and not hasattr(model, "hf_device_map"):
            kwargs["device"] = model.device  # and not Apple's GPU, on which the search is untested
        tokenizer = tokenizer or wrap_tokenizer(model.lexicon.tokenizer_json)
        super().__init__(model, tokenizer, **kwargs)
        self.request = Request().update(**self._forward_params, batch_size=self._batch_size)

    def __call__(self, inputs: Any, **arguments: Any) -> Any:  # type: ignore[override]
        arguments.pop("num_workers", None)  # every pipeline takes it
        request = self.request.update(**arguments)
        if isinstance(inputs, str | Mapping):
            return self.forward([self.preprocess(inputs)], request=request)[0]
        if hasattr(inputs, "iloc") and hasattr(inputs, "columns"):  # iterating a DataFrame would give its headers
            inputs = inputs.to_dict("records")
        if isinstance(inputs, bytes | set | frozenset) or not (
            isinstance(inputs, Iterable) or hasattr(inputs, "__getitem__")
        ):
            raise TypeError(f"inputs must be a string, a dict or a sequence of them, not {type(inputs).__name__}.")
        results = self._stream(iter(inputs), request)
        return list(results) if isinstance(inputs, Sized) else results

    def _stream(self, inputs: Iterator[Any], request: Request) -> Iterator[list[Keyphrase]]:
        chunk: list[Document] = []
        characters = 0
        for document in map(self.preprocess, inputs):
            chunk.append(document)
            characters += len(document.body)
            if len(chunk) >= max(CHUNK_SIZE, request.batch_size or 0) or characters > _CHUNK_CHARACTERS:
                yield from self.forward(chunk, request=request)
                chunk, characters = [], 0
        yield from self.forward(chunk, request=request)

    def _sanitize_parameters(self, **arguments: Any) -> tuple[dict[str, Any], dict[str, Any], dict[str, Any]]:
        return {}, arguments, {}

    def preprocess(self, input_: Any, **_: Any) -> Document:  # type: ignore[override]
        return as_document(input_)

    def forward(self, model_inputs: Any, **parameters: Any) -> Any:
        return self._forward(model_inputs, **parameters)

    def _forward(self, input_tensors: Any, **parameters: Any) -> Any:
        return tag(self.model, input_tensors, parameters["request"])

    def postprocess(self, model_outputs: Any, **_: Any) -> Any:
        return model_outputs

    def save_pretrained(self, save_directory: str | os.PathLike[str], **kwargs: Any) -> None:
        """The model saves all that a pipeline needs. The stock method would add the default checkpoint's local path."""
        self.model.save_pretrained(save_directory, **kwargs)
