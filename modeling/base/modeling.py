"""What both models offer the pipeline, the trainer and the evaluator."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple

import torch
from torch import Tensor, nn
from transformers import GenerationConfig, GenerationMixin
from transformers.utils import ModelOutput

from ..checkpoint.card import forget_results
from ..checkpoint.migrations import FORMAT_VERSION
from ..checkpoint.saving import WholeCheckpoint
from ..errors import UsageError
from ..inputs.batch import Tensors
from ..inputs.builder import InputBuilder
from ..inputs.lexicon import PAD, UNKNOWN, Lexicon
from ..inputs.tokenization import decode_documents, decode_labels
from ..ranking.diversity import Similarity
from ..ranking.grammar import GrammarTagger
from ..ranking.other_grammar import OtherLanguagesTagger
from ..ranking.search import Ranking, SearchSpace
from ..settings import STORED_SETTINGS, DecodingSettings
from ..text.analyzer import Phrases
from ..text.passage import Passage
from .configuration import KeyphraseConfig
from .generation import KeyphraseGenerationOutput, generate


@dataclass
class KeyphraseModelOutput(ModelOutput):
    """`loss` is the mean of `document_losses`, which is [batch]."""

    loss: Tensor | None = None
    document_losses: Tensor | None = None


class Attention(NamedTuple):
    """Where a model looked while it chose one phrase."""

    text: list[float]  # over the window's words
    coverage: list[float] | None = None  # of those words, before the phrase
    review: list[float] | None = None  # over the earlier phrases


@dataclass
class _Unpacked:
    """DataParallel's replicas share this with their model, so the lexicon is not unpacked again at each step."""

    builder: InputBuilder | None = None


class KeyphraseModel(WholeCheckpoint, GenerationMixin):
    """A model supplies `document_losses`, `rank` and `attention`, and a builder for its inputs."""

    config: KeyphraseConfig
    builder_class: ClassVar[type[InputBuilder]]
    default_settings: ClassVar[DecodingSettings]
    packed_lexicon: Tensor
    accepts_loss_kwargs = False  # so that transformers.Trainer itself averages over accumulated batches

    def __init__(self, config: KeyphraseConfig) -> None:
        super().__init__(config)
        # The stock one is marked as derived from the model's config, and so would lose our settings when it is loaded.
        self.generation_config = GenerationConfig()
        self.word_vectors = nn.Embedding(config.vocab_size, config.embedding_size)
        self.register_buffer("packed_lexicon", torch.zeros(config.lexicon_size, dtype=torch.uint8))
        self.grammar: GrammarTagger | None = None
        if config.grammar_languages:
            self.grammar = OtherLanguagesTagger(config.grammar_rows, config.grammar_languages)
        elif config.grammar_rows:
            self.grammar = GrammarTagger(config.grammar_rows)
        self._unpacked = _Unpacked()

    def _init_weights(self, module: nn.Module) -> None:
        if isinstance(module, nn.Embedding):
            nn.init.uniform_(module.weight, -0.1, 0.1)
        elif isinstance(module, nn.Linear | nn.GRU | nn.LayerNorm | nn.Conv1d):
            module.reset_parameters()

    def document_losses(self, inputs: Tensors) -> Tensor:
        """[batch], from the builder's inputs and targets."""
        raise NotImplementedError

    def rank(self, spaces: Sequence[SearchSpace], inputs: Tensors) -> list[Ranking]:
        """Search a batch of windows that share their settings. `inputs` are the builder's, for the same windows."""
        raise NotImplementedError

    def attention(self, space: SearchSpace, phrases: Phrases) -> list[Attention]:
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

        `prepared` takes the place of the other arguments where `builder.labelled` has already run.
        """
        if prepared is None:
            if input_ids is None or labels is None:
                raise UsageError(
                    "forward needs input_ids and labels, and returns the loss. For phrases, call generate."
                )
            documents = decode_documents(self.lexicon.tokenizer, input_ids, attention_mask)
            passages = [Passage.read(self.lexicon.analyzer, document.body, document.title) for document in documents]
            prepared = self.builder.labelled(passages, decode_labels(self.lexicon.tokenizer, labels), self.training)
        losses = self.document_losses(self.to_device(prepared))
        if losses.requires_grad:
            losses.register_hook(lambda _: forget_results(self.config))
        return KeyphraseModelOutput(loss=losses.mean(), document_losses=losses)

    def generate(  # type: ignore[override]
        self,
        input_ids: Tensor,
        attention_mask: Tensor | None = None,
        generation_config: GenerationConfig | None = None,
        **arguments: Any,
    ) -> Tensor | KeyphraseGenerationOutput:
        """[batch * num_return_sequences, length]: one phrase a row, best first, then rows of padding.

        It takes the pipeline's arguments, but `diversity` is 0 unless given. For `Seq2SeqTrainer`, a row holds all
        of a document's phrases.
        """
        return generate(self, input_ids, attention_mask, generation_config, **arguments)

    def decoding_settings(self, **arguments: Any) -> DecodingSettings:
        """These arguments, over the generation config's settings, over the model's defaults."""
        stored = {name: getattr(self.generation_config, name, None) for name in STORED_SETTINGS}
        return self.default_settings.update(**stored).for_call(**arguments)

    @property
    def device(self) -> torch.device:
        return self.packed_lexicon.device  # a replica under DataParallel has no `parameters()`

    @property
    def builder(self) -> InputBuilder:
        if self._unpacked.builder is None:
            try:
                lexicon = Lexicon.unpack(self.packed_lexicon.cpu().numpy().tobytes(), self.config.analyzer)
            except zlib.error as error:
                cause = "is damaged" if self.config.lexicon_size else "has no lexicon; kp_transformers.train builds one"
                raise OSError(f"The model {cause} ({error}).") from error
            self._unpacked.builder = self.builder_class(self.config, lexicon)
        return self._unpacked.builder

    @property
    def lexicon(self) -> Lexicon:
        return self.builder.lexicon

    def set_lexicon(self, lexicon: Lexicon) -> None:
        self.packed_lexicon = torch.frombuffer(bytearray(lexicon.pack()), dtype=torch.uint8).to(self.device)
        self.config.lexicon_size = len(self.packed_lexicon)
        self.config.format_version = FORMAT_VERSION
        self._unpacked = _Unpacked(self.builder_class(self.config, lexicon))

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

    def set_grammar(self, tagger: GrammarTagger) -> None:
        self.grammar = tagger
        self.config.grammar_rows = len(tagger.table)
        self.config.grammar_languages = tagger.languages if isinstance(tagger, OtherLanguagesTagger) else None

    @property
    def english_grammar(self) -> GrammarTagger | None:
        """The tagger, unless it is that for other languages."""
        return None if self.config.grammar_languages else self.grammar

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
