"""`pipeline("keyphrase-generation")`."""

import dataclasses
import functools
import itertools
import math
import os
import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Sized
from typing import Any, Protocol, runtime_checkable

import torch
from transformers import Pipeline

from .base.modeling import KeyphraseModel
from .checkpoint.uploading import CardUploader
from .documents import Document, as_document, as_documents, from_pandas, is_missing
from .errors import UsageError, UsageTypeError
from .inputs.tokenization import wrap_tokenizer
from .ranking.selection import Keyphrase
from .settings import DecodingSettings, check_settings
from .tagging import one_thread, tag
from .text.analyzer import Analyzer
from .text.languages import ENGLISH, LANGUAGES
from .text.patterns import LONGEST_PHRASE
from .workers import in_workers, usual_workers

CHUNK_SIZE = 256  # documents that are sorted by length together
_CHUNK_CHARACTERS = 2_000_000  # so that a shelf of books is not held at once
_ENGLISH_ONLY = (
    "A document is in the language {!r}, and this checkpoint reads only English. Name no model, and each document "
    "goes to one that reads its language."
)
_UNSUPPORTED = (
    "A document seems to be in the language {!r}, which is not supported. Its phrases are chosen without knowledge of "
    "its words. If it is in another language, give `language`."
)
_OF_THE_LIST = """top_k kind threshold min_confidence min_absent_confidence given exclude stop_words candidates
    min_words max_words""".split()
_CLUES = 30  # phrases by which a vocabulary finds a document's subjects
Tag = Callable[[list[Document]], list[list[Keyphrase]]]

_SHOWN = 3  # candidates that a warning names


@runtime_checkable
class Vocabulary(Protocol):
    """What `kp_transformers.load_vocabulary` gives."""

    def assign(
        self, documents: Sequence[Document], keyphrases: Sequence[list[Keyphrase]], settings: DecodingSettings
    ) -> list[Any]: ...
    def digest(self) -> str: ...


class KeyphraseGenerationPipeline(CardUploader, Pipeline):
    """Gives documents their keyphrases. Arguments may be given when it is built, and again with each call.

    A document is a string, or a dict with `text`, or `title` and `abstract`, and perhaps `given` and `language`.
    One document gives a list of dicts with `keyphrase`, `key`, `score`, `present`, `spans` and `confidence`. A list, a
    `Dataset` or any other collection gives one such list for each document, and a generator an iterator of them.

    The arguments are the fields of `DecodingSettings`, such as `top_k`, `kind`, `diversity`, `given` and `exclude`.
    With a `vocabulary`, the results are its subjects, and also have an `id`.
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
        vocabulary = kwargs.pop("vocabulary", None)
        super().__init__(model, tokenizer, **kwargs)
        self.vocabulary = None if vocabulary is None else _checked(vocabulary)
        self._has_warned = False
        self._known_candidates: deque[tuple[str, ...]] = deque(maxlen=8)
        self._arguments |= check_settings({name: kwargs.get(name) for name in ("batch_size", "num_workers")})
        self.settings()

    def settings(self, **arguments: Any) -> DecodingSettings:
        """Those of a call with these arguments."""
        return self.model.decoding_settings(**self._arguments | check_settings(arguments))

    def language_of(self, document: Document, settings: DecodingSettings) -> str:
        """The call's `language`, or else the one that the document is found to be in."""
        return settings.language or document.find_language(self.model.lexicon.analyzer.known_words)

    def model_for(self, document: Document, settings: DecodingSettings) -> KeyphraseModel:
        """The model that tags a document."""
        return self.model_of_language(self.language_of(document, settings))

    def analyzer_for(self, document: Document, settings: DecodingSettings) -> Analyzer:
        """The rules by which a document is split into words."""
        language = self.language_of(document, settings)
        return self.model_of_language(language).lexicon.analyzer.for_language(language)

    def model_of_language(self, language: str) -> KeyphraseModel:
        """A subclass may have several."""
        return self.model

    def settings_for(self, model: KeyphraseModel, settings: DecodingSettings) -> DecodingSettings:
        """A call's settings, for one of the models."""
        return settings

    def __call__(self, inputs: Any, vocabulary: Vocabulary | None = None, **arguments: Any) -> Any:  # type: ignore[override]
        settings = self.settings(**arguments)
        vocabulary = self.vocabulary if vocabulary is None else _checked(vocabulary)
        if settings.candidates and settings.candidates not in self._known_candidates:
            self._known_candidates.append(settings.candidates)
            _warn_of_unscored(self.model, settings)
        tag_chunk = functools.partial(self.forward, settings=settings, vocabulary=vocabulary)
        inputs = from_pandas(inputs)
        if isinstance(inputs, str | Mapping) or is_missing(inputs):
            return tag_chunk([self._read(settings, inputs)])[0]
        if isinstance(inputs, bytes | set | frozenset) or not (
            isinstance(inputs, Iterable) or hasattr(inputs, "__getitem__")
        ):
            raise UsageTypeError(f"inputs must be a string, a dict or a sequence of them, not {type(inputs).__name__}.")
        documents = as_documents(iter(inputs), functools.partial(self._read, settings))
        if not isinstance(inputs, Sized):
            return self._stream(documents, tag_chunk, settings, settings.num_workers or 1, CHUNK_SIZE // 2)
        workers = settings.num_workers or usual_workers(len(inputs))
        rounds = max(math.ceil(len(inputs) / (workers * CHUNK_SIZE)), 1)  # so that the workers end together
        return list(self._stream(documents, tag_chunk, settings, workers, math.ceil(len(inputs) / (workers * rounds))))

    def _stream(
        self, documents: Iterator[Document], tag_chunk: Tag, settings: DecodingSettings, workers: int, share: int
    ) -> Iterator[list[Keyphrase]]:
        """A worker takes `share` documents at a time."""
        if workers == 1 or self.device.type != "cpu":
            chunks = _chunks(documents, max(CHUNK_SIZE, settings.batch_size or 0))
            yield from itertools.chain.from_iterable(map(tag_chunk, chunks))
            return
        # The first document builds the tables that the workers then share, and meets any error in the settings.
        yield from tag_chunk(list(itertools.islice(documents, 1)))
        chunks = _chunks(documents, max(share, settings.batch_size or 0))
        if first := next(chunks):
            results = in_workers(tag_chunk, itertools.chain([first], chunks), workers)
            yield from itertools.chain.from_iterable(results)

    def _read(self, settings: DecodingSettings, value: Any) -> Document:
        """The document, with the language that it is to be read in."""
        document = self.preprocess(value)
        try:
            language = self.language_of(document, settings)
        except ImportError:  # the remote code of an English checkpoint needs no detector
            if self.model.lexicon.analyzer.is_multilingual:
                raise
            language = ENGLISH
        self._warn_of(language)
        return document._replace(language=language)

    def _warn_of(self, language: str) -> None:
        if language == ENGLISH or self._has_warned:
            return
        is_multilingual = self.model_of_language(language).lexicon.analyzer.is_multilingual
        if not is_multilingual or language not in LANGUAGES:
            self._has_warned = True
            warnings.warn((_UNSUPPORTED if is_multilingual else _ENGLISH_ONLY).format(language), stacklevel=4)

    def _sanitize_parameters(self, **arguments: Any) -> tuple[dict[str, Any], dict[str, Any], dict[str, Any]]:
        """The base class calls this once, with the arguments that are not its own."""
        self._arguments = check_settings(arguments)
        return {}, {}, {}

    def preprocess(self, input_: Any, **_: Any) -> Document:  # type: ignore[override]
        return as_document(input_)

    def forward(self, model_inputs: Any, **parameters: Any) -> Any:
        return self._forward(model_inputs, **parameters)

    def _forward(self, input_tensors: Any, **parameters: Any) -> Any:
        settings = parameters["settings"]
        vocabulary = parameters.get("vocabulary")
        if vocabulary is None:
            return self.generate(input_tensors, settings)
        is_default = settings.min_confidence == self.model.decoding_settings().min_confidence
        if is_default and "min_confidence" not in self._arguments:
            settings = dataclasses.replace(settings, min_confidence=None)  # a vocabulary has a floor of its own
        with one_thread():
            return vocabulary.assign(input_tensors, self.clues_for_subjects(input_tensors, settings), settings)

    def clues_for_subjects(self, documents: Sequence[Document], settings: DecodingSettings) -> list[list[Keyphrase]]:
        """Each document's best phrases, whatever the call asks of its list: a vocabulary finds subjects by them."""
        unfiltered: dict[str, Any] = {name: getattr(DecodingSettings, name) for name in _OF_THE_LIST}
        unfiltered["top_k"] = _CLUES
        documents = [
            document._replace(given=(), language=self.language_of(document, settings)) for document in documents
        ]
        return self.generate(documents, dataclasses.replace(settings, **unfiltered))

    def generate(self, documents: Sequence[Document], settings: DecodingSettings) -> list[list[Keyphrase]]:
        """Each document's keyphrases, from the model for its `language`."""
        places: dict[KeyphraseModel, list[int]] = {}
        for place, document in enumerate(documents):
            places.setdefault(self.model_of_language(document.language or ENGLISH), []).append(place)
        found: dict[int, list[Keyphrase]] = {}
        for model, own in places.items():
            phrases = tag(model, [documents[place] for place in own], self.settings_for(model, settings))
            found.update(zip(own, phrases, strict=True))
        return [found[place] for place in range(len(documents))]

    def postprocess(self, model_outputs: Any, **_: Any) -> Any:
        return model_outputs

    def save_pretrained(self, save_directory: str | os.PathLike[str], **kwargs: Any) -> None:
        """The model saves all that a pipeline needs. The stock method would add the default checkpoint's local path."""
        self.model.save_pretrained(save_directory, **kwargs)


def _chunks(documents: Iterable[Document], size: int) -> Iterator[list[Document]]:
    chunk: list[Document] = []
    characters = 0
    for document in documents:
        chunk.append(document)
        characters += len(document.body)
        if len(chunk) >= size or characters > _CHUNK_CHARACTERS:
            yield chunk
            chunk = []
            characters = 0
    yield chunk


def _checked(vocabulary: Any) -> Vocabulary:
    if not isinstance(vocabulary, Vocabulary) or hasattr(vocabulary, "iloc"):
        raise UsageTypeError(f"`vocabulary` must come from `load_vocabulary`, and is a {type(vocabulary).__name__}.")
    return vocabulary


def _move(model: KeyphraseModel, device: int | str | torch.device) -> None:
    """Under a distributed launch, transformers leaves a model where it is."""
    if isinstance(device, int) and (device < 0 or not torch.cuda.is_available()):
        return  # which transformers reads as "where it is", or as another kind of accelerator
    try:
        torch.empty(0, device=device)
    except (AssertionError, ImportError, RuntimeError) as error:
        raise UsageError(f"`device` is {device}, which cannot be used here: {str(error).splitlines()[0]}") from error
    model.to(device)  # type: ignore[arg-type]


def _warn_of_unscored(model: KeyphraseModel, settings: DecodingSettings) -> None:
    analyzer = model.lexicon.analyzer.for_language(settings.language or ENGLISH)
    words = {phrase: analyzer.phrase_words(phrase) for phrase in settings.candidates or ()}
    fitting = {phrase: own for phrase, own in words.items() if 0 < len(own) <= LONGEST_PHRASE}
    nameable = dict(zip(fitting, model.builder.can_name(list(fitting.values())), strict=True))
    problems = {
        f"cannot be scored, having no word or more than {LONGEST_PHRASE}": [one for one in words if one not in fitting],
        "are unknown to the model, and are found only in a text that spells them out": [
            one for one in fitting if not nameable[one] and settings.kind != "present"
        ],
    }
    sentences = [
        f"{len(phrases)} of {len(words)} candidates {problem}: {', '.join(map(repr, phrases[:_SHOWN]))}."
        for problem, phrases in problems.items()
        if phrases
    ]
    if sentences:
        advice = "To tag with a thesaurus by meaning, use kp_transformers.load_vocabulary, or --vocabulary."
        warnings.warn(" ".join([*sentences, advice]), stacklevel=3)
