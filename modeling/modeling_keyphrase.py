"""What both models offer the pipeline, the trainer and the evaluator."""

import os
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar, NamedTuple

import numpy as np
import torch
from safetensors import SafetensorError
from torch import Tensor, nn
from transformers import GenerationConfig, GenerationMixin, PreTrainedModel
from transformers.utils import ModelOutput

from .configuration_keyphrase import KeyphraseConfig
from .constraints import Request
from .features import pad
from .lexicon import PAD, UNKNOWN, Lexicon
from .passage import Passage
from .reader import Phrases, Reader, Tensors
from .saving import CardUploader, save_companions
from .scope import Ranking, Scope
from .similarity import Similarity
from .tagging import tag
from .tokenization import PAD_ID, decode_documents, decode_labels

_GENERATION_DEFAULTS = {"sequence_length": 10, "diversity_ramp": 0, "min_evidence": 0.0, "term_prior": 0.0}


@dataclass
class KeyphraseModelOutput(ModelOutput):
    """`loss` is the mean of `document_losses`, which is [batch]."""

    loss: Tensor | None = None
    document_losses: Tensor | None = None


@dataclass
class KeyphraseGenerationOutput(ModelOutput):
    """`sequences_scores` holds the logarithm of each row's score, and minus infinity for a row of padding."""

    sequences: Tensor | None = None
    sequences_scores: Tensor | None = None


class Attention(NamedTuple):
    """Where a model looked while it chose one phrase."""

    text: list[float]  # over the window's words
    coverage: list[float] | None = None  # of those words, before the phrase
    review: list[float] | None = None  # over the earlier phrases


class KeyphraseModel(CardUploader, PreTrainedModel, GenerationMixin):
    """A model supplies `document_losses`, `rank` and `attention`, and a reader for its inputs."""

    config: KeyphraseConfig
    reader_class: ClassVar[type[Reader]]
    generation_defaults: ClassVar[dict[str, Any]]
    packed_lexicon: Tensor
    accepts_loss_kwargs = False  # so that transformers.Trainer itself averages over accumulated batches

    def __init__(self, config: KeyphraseConfig) -> None:
        super().__init__(config)
        # The stock one is marked as derived from the model's config, and so would lose our settings when it is loaded.
        self.generation_config = GenerationConfig()
        self.word_vectors = nn.Embedding(config.vocab_size, config.embedding_size)
        self.register_buffer("packed_lexicon", torch.zeros(config.lexicon_size, dtype=torch.uint8))
        self._reader: Reader | None = None

    def _init_weights(self, module: nn.Module) -> None:
        if isinstance(module, nn.Embedding):
            nn.init.uniform_(module.weight, -0.1, 0.1)
        elif isinstance(module, nn.Linear | nn.GRU | nn.LayerNorm | nn.Conv1d):
            module.reset_parameters()

    def document_losses(self, inputs: Tensors) -> Tensor:
        """[batch], from the reader's inputs and targets."""
        raise NotImplementedError

    def rank(self, scopes: Sequence[Scope], inputs: Tensors) -> list[Ranking]:
        """Search a batch of windows that share one request. `inputs` are the reader's, for the same windows."""
        raise NotImplementedError

    def attention(self, scope: Scope, phrases: Phrases) -> list[Attention]:
        """What the model attends to when it is made to give these phrases, in this order."""
        raise NotImplementedError

    def forward(
        self,
        input_ids: Tensor | None = None,
        attention_mask: Tensor | None = None,
        labels: Tensor | None = None,
        prepared: Tensors | None = None,
        return_dict: bool | None = None,
    ) -> KeyphraseModelOutput:
        """The loss for `labels`, which are [batch, phrases, length] and padded with -100.

        `prepared` takes the place of the other arguments where `reader.labelled` has already run.
        """
        if prepared is None:
            if input_ids is None or labels is None:
                raise ValueError(
                    "forward needs input_ids and labels, and returns the loss. For phrases, call generate."
                )
            documents = decode_documents(self.lexicon.tokenizer, input_ids, attention_mask)
            passages = [Passage.read(document.body, document.title) for document in documents]
            prepared = self.reader.labelled(passages, decode_labels(self.lexicon.tokenizer, labels), self.training)
        losses = self.document_losses(self.to_device(prepared))
        return KeyphraseModelOutput(loss=losses.mean(), document_losses=losses)

    def generate(  # type: ignore[override]
        self,
        input_ids: Tensor,
        attention_mask: Tensor | None = None,
        generation_config: GenerationConfig | None = None,
        **arguments: Any,
    ) -> Tensor | KeyphraseGenerationOutput:
        """[batch * num_return_sequences, length]: one phrase a row, best first, then rows of padding.

        It takes the pipeline's arguments, but `diversity` is 0 unless given.
        """
        for name in ("labels", "synced_gpus", "max_length"):  # which Seq2SeqTrainer passes to every model
            arguments.pop(name, None)
        for name in ("num_return_sequences", "return_dict_in_generate", "num_beams", "search"):
            arguments.setdefault(name, getattr(generation_config or self.generation_config, name, None))
        count, wants_scores = arguments.pop("num_return_sequences"), arguments.pop("return_dict_in_generate")
        count = 1 if count is None else count
        if type(count) is not int or count < 1:
            raise ValueError(f"num_return_sequences must be a positive integer, not {count!r}.")
        request = Request(diversity=0.0).update(**arguments).update(top_k=count)

        tokenizer = self.lexicon.tokenizer
        rows, scores = [], []
        for found in tag(self, decode_documents(tokenizer, input_ids, attention_mask), request):
            rows += [phrase["keyphrase"] for phrase in found] + [""] * (count - len(found))
            scores += [phrase["score"] for phrase in found] + [0.0] * (count - len(found))
        ids = [np.array(encoding.ids, dtype=np.int64) for encoding in tokenizer.encode_batch(rows)]
        sequences = pad(ids, PAD_ID).to(self.device)
        if wants_scores:
            return KeyphraseGenerationOutput(sequences, torch.tensor(scores, device=self.device).log())
        return sequences

    def generation_setting(self, name: str) -> Any:
        value = getattr(self.generation_config, name, None)
        return (_GENERATION_DEFAULTS | self.generation_defaults)[name] if value is None else value

    @property
    def reader(self) -> Reader:
        if self._reader is None:
            try:
                lexicon = Lexicon.unpack(self.packed_lexicon.cpu().numpy().tobytes())
            except zlib.error as error:
                cause = "is damaged" if self.config.lexicon_size else "has no lexicon; kp_transformers.train builds one"
                raise OSError(f"The model {cause} ({error}).") from error
            self._reader = self.reader_class(self.config, lexicon)
        return self._reader

    @property
    def lexicon(self) -> Lexicon:
        return self.reader.lexicon

    def set_lexicon(self, lexicon: Lexicon) -> None:
        self.packed_lexicon = torch.frombuffer(bytearray(lexicon.pack()), dtype=torch.uint8).to(self.device)
        self.config.lexicon_size = len(self.packed_lexicon)
        self._reader = self.reader_class(self.config, lexicon)

    def adopt_lexicon(self, lexicon: Lexicon, promoted: int) -> Tensor:
        """Take an extended lexicon, in which `promoted` more words are writable.

        Returns each word's former id; a new word's is out of range.
        """
        hashes = lexicon.word_hashes[: len(lexicon.word_spellings)]
        former = torch.from_numpy(self.lexicon.word_ids(hashes)).to(self.device)
        vectors = self.word_vectors.weight.data[former]
        is_new = (former == UNKNOWN) & (torch.arange(len(former), device=self.device) != UNKNOWN)
        vectors[is_new] += torch.randn_like(vectors[is_new]) * vectors.std() / 2
        self.word_vectors = nn.Embedding.from_pretrained(vectors, freeze=False)
        self.config.vocab_size = len(vectors)
        self.set_lexicon(lexicon)
        return former.masked_fill(is_new, len(former))

    def set_word_vectors(self, vectors: Tensor) -> None:
        self.word_vectors.weight.data.copy_(vectors)

    def similarity(self) -> Similarity:
        return Similarity(self.lexicon, self.word_vectors.weight.detach().float().cpu().numpy())

    def embed_source(self, word_ids: Tensor) -> Tensor:
        if self.training and self.config.word_dropout:
            dropped = torch.rand(word_ids.shape, device=word_ids.device) < self.config.word_dropout
            word_ids = word_ids.masked_fill(dropped & (word_ids != PAD), UNKNOWN)
        return self.word_vectors(word_ids)

    def to_device(self, inputs: Tensors) -> Tensors:
        return {
            name: tensor.to(self.device, non_blocking=self.device.type == "cuda") for name, tensor in inputs.items()
        }

    @classmethod
    def from_pretrained(cls, name: Any, *args: Any, **kwargs: Any) -> Any:  # type: ignore[override]
        """As for any model, but a checkpoint that lacks weights is refused and not filled in at random."""
        wants_report = kwargs.pop("output_loading_info", False)
        try:
            loaded: Any = super().from_pretrained(name, *args, output_loading_info=True, **kwargs)
        except SafetensorError as error:
            raise OSError(f"The checkpoint {name} is damaged: model.safetensors cannot be read ({error}).") from error
        model, report = loaded
        if report["missing_keys"]:
            raise OSError(f"The checkpoint {name} is damaged: it lacks {', '.join(sorted(report['missing_keys']))}.")
        return (model, report) if wants_report else model

    def save_pretrained(self, save_directory: str | os.PathLike[str], *args: Any, **kwargs: Any) -> None:
        """Also writes the tokenizer, the modeling code and a model card, so that the folder is a whole repository."""
        if kwargs.get("is_main_process", True):
            save_companions(self, self.lexicon, Path(save_directory))
        super().save_pretrained(save_directory, *args, **kwargs)
