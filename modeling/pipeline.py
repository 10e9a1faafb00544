"""`pipeline("keyphrase-generation")`."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sized
from typing import Any

import torch
from transformers import Pipeline

from .keyphrase.modeling import KeyphraseModel
from .keyphrase.saving import CardUploader
from .keyphrase.tagging import tag
from .keyphrase.tokenization import wrap_tokenizer
from .ranking.selection import Keyphrase
from .ranking.settings import DecodingSettings, check_settings
from .text.documents import Document, as_document, as_documents, from_pandas
from .text.errors import UsageError, UsageTypeError

CHUNK_SIZE = 256  # documents that are sorted by length together
_CHUNK_CHARACTERS = 2_000_000  # so that a shelf of books is not held at once


class KeyphraseGenerationPipeline(CardUploader, Pipeline):
    """Gives documents their keyphrases. Arguments may be given when it is built, and again with each call.

    A document is a string, or a dict with `text`, or with `title` and `abstract`; a dict may carry its own `given`.
    One document gives a list of dicts with `keyphrase`, `key`, `score`, `present`, `spans` and `confidence`. A list, a
    `Dataset` or any other collection gives one such list for each document, and a generator an iterator of them.

    The arguments are the fields of `DecodingSettings`, such as `top_k`, `kind`, `diversity`, `given` and `exclude`.
    """

    model: KeyphraseModel
    # The model holds its own tokenizer, so a checkpoint or a model object is all that is needed.
    _load_tokenizer = _load_processor = _load_image_processor = False  # type: ignore[assignment]
    _load_video_processor = _load_feature_extractor = False  # type: ignore[assignment]

    def __init__(self, model: Any, tokenizer: Any = None, **kwargs: Any) -> None:
        tokenizer = tokenizer or wrap_tokenizer(model.lexicon.tokenizer_json)
        if kwargs.get("device") is None and not torch.cuda.is_available() and not hasattr(model, "hf_device_map"):
            kwargs["device"] = model.device  # and not Apple's GPU, on which the search is untested
        elif kwargs.get("device") is not None and not hasattr(model, "hf_device_map"):
            _move(model, kwargs["device"])
        kwargs.pop("local_files_only", None)  # `pipeline` has used it, and passes it on
        super().__init__(model, tokenizer, **kwargs)
        self._arguments = check_settings(self._forward_params | {"batch_size": self._batch_size})
        self.settings()

    def settings(self, **arguments: Any) -> DecodingSettings:
        """Those of a call with these arguments."""
        return self.model.decoding_settings(**self._arguments | check_settings(arguments))

    def __call__(self, inputs: Any, **arguments: Any) -> Any:  # type: ignore[override]
        arguments.pop("num_workers", None)  # every pipeline takes it
        settings = self.settings(**arguments)
        inputs = from_pandas(inputs)
        if isinstance(inputs, str | Mapping):
            return self.forward([self.preprocess(inputs)], settings=settings)[0]
        if isinstance(inputs, bytes | set | frozenset) or not (
            isinstance(inputs, Iterable) or hasattr(inputs, "__getitem__")
        ):
            raise UsageTypeError(f"inputs must be a string, a dict or a sequence of them, not {type(inputs).__name__}.")
        results = self._stream(iter(inputs), settings)
        return list(results) if isinstance(inputs, Sized) else results

    def _stream(self, inputs: Iterator[Any], settings: DecodingSettings) -> Iterator[list[Keyphrase]]:
        chunk: list[Document] = []
        characters = 0
        for document in as_documents(inputs, self.preprocess):
            chunk.append(document)
            characters += len(document.body)
            if len(chunk) >= max(CHUNK_SIZE, settings.batch_size or 0) or characters > _CHUNK_CHARACTERS:
                yield from self.forward(chunk, settings=settings)
                chunk, characters = [], 0
        yield from self.forward(chunk, settings=settings)

    def _sanitize_parameters(self, **arguments: Any) -> tuple[dict[str, Any], dict[str, Any], dict[str, Any]]:
        return {}, arguments, {}

    def preprocess(self, input_: Any, **_: Any) -> Document:  # type: ignore[override]
        return as_document(input_)

    def forward(self, model_inputs: Any, **parameters: Any) -> Any:
        return self._forward(model_inputs, **parameters)

    def _forward(self, input_tensors: Any, **parameters: Any) -> Any:
        return tag(self.model, input_tensors, parameters["settings"])

    def postprocess(self, model_outputs: Any, **_: Any) -> Any:
        return model_outputs

    def save_pretrained(self, save_directory: str | os.PathLike[str], **kwargs: Any) -> None:
        """The model saves all that a pipeline needs. The stock method would add the default checkpoint's local path."""
        self.model.save_pretrained(save_directory, **kwargs)


def _move(model: KeyphraseModel, device: int | str | torch.device) -> None:
    """Under a distributed launch, transformers leaves a model where it is."""
    if isinstance(device, int) and (device < 0 or not torch.cuda.is_available()):
        return  # which transformers reads as "where it is", or as another kind of accelerator
    try:
        torch.empty(0, device=device)
    except (AssertionError, ImportError, RuntimeError) as error:
        raise UsageError(f"`device` is {device}, which cannot be used here: {str(error).splitlines()[0]}") from error
    model.to(device)  # type: ignore[arg-type]
