"""SelfAttnKP (Yang et al. 2019): a Transformer whose decoder picks whole keyphrases."""

import functools
from collections.abc import Sequence
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn
from transformers import AutoConfig, AutoModel

from ..base.modeling import Attention, KeyphraseModel
from ..inputs.batch import Tensors
from ..inputs.builder import WORD_FEATURES
from ..inputs.lexicon import PAD, START, UNKNOWN, Lexicon
from ..ranking.search import Ranking, SearchSpace
from ..settings import DecodingSettings
from ..text.analyzer import Phrases
from .builder import WORD_ROLES, SelfAttnKPInputBuilder
from .configuration import SelfAttnKPConfig
from .layers import MASKED, AttendedWords, AttentionLayer, Context, ConvolutionLayer, Linear, sinusoids
from .losses import inventory_losses, option_losses, word_losses
from .options import InventoryOptions, Options, Reranker, SpanOptions
from .search import allowed_entries, search

Layers = Any  # an nn.ModuleList of AttentionLayer, which the type checker cannot express
_USUAL_POSITION = 100  # of a piece in an abstract
_MOST_WANTED = 512  # absent phrases beyond the shortlist that a constraint can have scored


class Encoded(NamedTuple):
    states: Tensor  # [batch, words, hidden_size]
    contexts: list[Context]  # one for each decoder layer
    options: Options
    in_softmax: int  # the options after these were asked for by a constraint, and do not change the others' probability
    target_scores: Tensor | None  # [batch, phrases]: the keyphrases' log-probabilities in the inventory
    start: Tensor | None = None  # [batch, hidden_size]: the decoder's output at the first step, if it was needed


class SelfAttnKPForGeneration(KeyphraseModel):
    """Picks each keyphrase whole, given the one before it, from an inventory and optionally from the text's spans."""

    config: SelfAttnKPConfig
    config_class = SelfAttnKPConfig
    builder: SelfAttnKPInputBuilder
    piece_table: Tensor
    builder_class = SelfAttnKPInputBuilder
    default_settings = DecodingSettings(diversity=0.4)

    def __init__(self, config: SelfAttnKPConfig) -> None:
        super().__init__(config)
        size = config.hidden_size
        self.word_projection = Linear(config.embedding_size, size)
        if config.use_features:
            self.feature_projection = Linear(WORD_FEATURES, size, bias=False)
        if config.pretrained_encoder:
            encoder = AutoConfig.for_model(**config.pretrained_encoder)
            if getattr(encoder, "hidden_act", None) == "gelu":
                encoder.hidden_act = "gelu_python"  # for the reason of `PlainGelu`
            self.pretrained = AutoModel.from_config(encoder)
            self.pretrained.pooler = None
            self.pretrained_projection = Linear(self.pretrained.config.hidden_size, size, bias=False)
        self.input_norm = nn.LayerNorm(size)
        self.dropout = nn.Dropout(config.dropout)
        self.convolutions = nn.ModuleList(ConvolutionLayer(size) for _ in range(config.num_convolution_layers))
        self.encoder: Layers = nn.ModuleList(AttentionLayer(config) for _ in range(config.num_encoder_layers))
        self.decoder: Layers = nn.ModuleList(AttentionLayer(config) for _ in range(config.num_decoder_layers))
        self.phrase_vectors = nn.Embedding(config.num_phrase_vectors, config.embedding_size)
        if config.use_spans:
            self.span_options = SpanOptions(config)
            self.inventory_options = InventoryOptions(config)
            if config.num_rivals:
                self.rivals = Reranker(config)
        else:
            self.phrase_projection = Linear(config.embedding_size, size, bias=False)
        if config.word_loss_weight:
            self.word_roles = Linear(size, len(WORD_ROLES))
        if config.piece_size:
            self.register_buffer("piece_table", torch.zeros(config.num_pieces, config.piece_size))
            self.piece_projection = Linear(config.piece_size, size, bias=False)
        elif config.num_pieces:  # last, as `fold_encoder` adds it: a saved optimizer knows weights by their order
            self.piece_vectors = nn.Embedding(config.num_pieces, size)
        self.post_init()

    def _init_weights(self, module: nn.Module) -> None:
        super()._init_weights(module)
        if module is self.phrase_vectors:
            nn.init.zeros_(self.phrase_vectors.weight)

    @torch.no_grad()
    def set_word_vectors(self, vectors: Tensor) -> None:
        """Without spans, only a phrase's own vector ties it to a text, so that starts as the mean of its words'."""
        super().set_word_vectors(vectors)
        if not self.config.use_spans:
            tables = self.builder.inventory.tables(self.device)
            self.phrase_vectors.weight.copy_(
                nn.functional.embedding_bag(tables.common_words, vectors, tables.common_offsets, mode="mean")
            )
            self.phrase_projection.weight.copy_(self.word_projection.weight)

    def adopt_lexicon(self, lexicon: Lexicon, promoted: int) -> Tensor:
        """Phrases that have newly become common get a vector, which starts at zero."""
        added = len(lexicon.common_phrases) - self.config.num_phrase_vectors
        vectors = nn.functional.pad(self.phrase_vectors.weight.data, (0, 0, 0, added))
        self.phrase_vectors = nn.Embedding.from_pretrained(vectors, freeze=False)
        self.config.num_phrase_vectors += added
        return super().adopt_lexicon(lexicon, promoted)

    @torch.no_grad()
    def fold_encoder(self) -> None:
        """An encoder without layers is only a table, so keep its projection: a third of the size, and trainable."""
        if not self.config.pretrained_encoder or self.pretrained.config.num_hidden_layers:
            return
        ids = torch.arange(self.pretrained.config.vocab_size)[:, None]
        vectors = self.pretrained.eval()(
            input_ids=ids, position_ids=torch.full_like(ids, _USUAL_POSITION)
        ).last_hidden_state
        self.piece_vectors = nn.Embedding.from_pretrained(self.pretrained_projection(vectors[:, 0]), freeze=False)
        del self.pretrained, self.pretrained_projection
        self.config.pretrained_encoder = None
        self.config.num_pieces = len(ids)

    def encode_words(self, inputs: Tensors, words: Tensor) -> tuple[Tensor, list[Context]]:
        """Z of Section 3.3, as [batch, words, hidden_size] and as each decoder layer reads it."""
        states = self.word_projection(words).to(words.dtype)
        if self.config.use_features:
            states += self.feature_projection(inputs["word_features"].to(words.dtype))
        if "piece_ids" in inputs:
            states += self._read_pieces(inputs)
        states += sinusoids(states.shape[1], states.shape[2], like=states) / 4
        states = self.dropout(self.input_norm(states))
        for layer in self.convolutions:
            states = layer(states, inputs["word_mask"])
        attended = AttendedWords(inputs)
        read = attended.take(states)
        for layer in self.encoder:
            read = layer(read, layer.context(read, attended.mask))
        return attended.put(read, states), [layer.context(read, attended.mask) for layer in self.decoder]

    def _read_pieces(self, inputs: Tensors) -> Tensor:
        """[batch, words, hidden_size]: what the pretrained encoder, or its table, says of each word's pieces."""
        ids = inputs["piece_ids"]
        if self.config.pretrained_encoder:
            pieces = self.pretrained(input_ids=ids.clamp(min=0), attention_mask=ids >= 0).last_hidden_state
            places = torch.arange(ids.numel(), device=ids.device).view_as(ids)
            return self.pretrained_projection(_mean_by_word(pieces.flatten(0, 1), places, inputs))
        if self.config.piece_size:
            return self.piece_projection(_mean_by_word(self.piece_table, ids, inputs))
        return _mean_by_word(self.piece_vectors.weight, ids, inputs)

    def decode(self, contexts: list[Context], previous_ids: Tensor) -> Tensor:
        """[batch, queries, hidden_size] from the words of the previous phrases, [batch, queries, length]."""
        known_ids = previous_ids.masked_fill(previous_ids < 0, UNKNOWN)
        states = self.word_projection(self.word_vectors(known_ids)).flatten(1, 2)
        for layer, context in zip(self.decoder, contexts, strict=True):
            states = layer(states, context)
        mask = (previous_ids != PAD)[..., None]
        return (states.unflatten(1, previous_ids.shape[1:]) * mask).sum(2) / mask.sum(2).clamp(min=1)

    def encode(self, inputs: Tensors, wanted_entries: Tensor | None = None) -> Encoded:
        """`wanted_entries` marks inventory phrases that need scores even where the shortlist lacks them."""
        words = self.embed_source(inputs["word_ids"])
        states, contexts = self.encode_words(inputs, words)
        if not self.config.use_spans:
            options = self._whole_inventory(len(states))
            return Encoded(states, contexts, options, options.hashes.shape[1], None)

        query = self.decode(contexts, torch.full_like(inputs["word_ids"][:, :1, None], START))[:, 0]
        scorer = self.inventory_options.scorer(
            self.builder.inventory, inputs, query, states, words, self.word_vectors.weight, self.phrase_vectors.weight
        )
        pool = scorer.retrieve(self.config.num_retrieved) if self.config.num_retrieved else scorer.everything()
        logits = scorer.score(pool) if self.config.num_retrieved else scorer.score_all()
        normaliser = logits.logsumexp(-1, keepdim=True).clamp(min=MASKED / 4)  # so that what is masked stays so

        keys = inputs["key_entries"]
        with torch.no_grad():
            key_scores = scorer.score(keys) - normaliser
            absent_scores = (logits - normaliser).masked_fill(scorer.is_in_text.gather(1, pool.clamp(min=0)), MASKED)
            best, places = absent_scores.topk(min(self.config.shortlist_size, pool.shape[1]))
            entries = pool.gather(1, places).clamp(min=0)
            in_softmax = keys.shape[1] + entries.shape[1]
            if wanted_entries is not None:
                unwanted = scorer.is_in_text | ~wanted_entries.to(self.device) | scorer.marks(pool.gather(1, places))
                others = (scorer.score_all() - normaliser).masked_fill(unwanted, MASKED)
                more = others.topk(min(_MOST_WANTED, int(wanted_entries.sum())))
                best = torch.cat([best, more.values], dim=1)
                entries = torch.cat([entries, more.indices], dim=1)
        present = self.span_options(states, inputs, key_scores)
        absent = self.inventory_options(scorer, entries, best, states, self.word_vectors.weight)
        options = Options(*(torch.cat(pair, dim=1) for pair in zip(present, absent, strict=True)))
        if self.config.num_rivals:
            options = self.rivals(options, query, keys.shape[1], in_softmax)
        targets = scorer.score(inputs["target_entries"]) - normaliser if "target_entries" in inputs else None
        return Encoded(states, contexts, options, in_softmax, targets, query)

    def _whole_inventory(self, batch: int) -> Options:
        """The paper's output layer. A phrase's bias is the logarithm of its count, so that it starts at the prior."""
        inventory = self.builder.inventory
        tables = inventory.tables(self.device)
        vectors = self.phrase_projection(self.phrase_vectors.weight)[None]
        biases = tables.counts[tables.common].log().to(vectors.dtype).expand(batch, -1)
        hashes = tables.hashes[tables.common].expand(batch, -1)
        word_ids = inventory.as_word_ids(inventory.parts_of(tables.common).words)
        return Options(vectors, biases, hashes, word_ids.expand(batch, -1, -1))

    def logits(self, encoded: Encoded, previous_ids: Tensor) -> Tensor:
        """[batch, queries, options]: the linear layer of Section 3.3."""
        options = encoded.options
        if encoded.start is not None and previous_ids.shape[1] == 1 and (previous_ids == START).all():
            queries = encoded.start[:, None]
        else:
            queries = self.decode(encoded.contexts, previous_ids)
        logits = queries @ options.vectors.mT + options.biases[:, None]
        return logits.to(torch.promote_types(logits.dtype, torch.float32))

    def log_probabilities(self, encoded: Encoded, previous_ids: Tensor) -> Tensor:
        """[batch, queries, options]: the softmax of Section 3.3."""
        logits = self.logits(encoded, previous_ids)
        return logits - logits[..., : encoded.in_softmax].logsumexp(-1, keepdim=True)

    def document_losses(self, inputs: Tensors) -> Tensor:
        encoded = self.encode(inputs)
        logits = self.logits(encoded, inputs["previous_ids"])
        losses = option_losses(logits, encoded.options.hashes, inputs, self.config.binary_loss_share)
        if encoded.target_scores is not None:
            losses = losses + inventory_losses(encoded.target_scores) / 2
        if self.config.word_loss_weight:
            losses = losses + self.config.word_loss_weight * word_losses(self.word_roles(encoded.states), inputs)
        return losses

    def rank(self, spaces: Sequence[SearchSpace], inputs: Tensors) -> list[Ranking]:
        entries = allowed_entries(spaces, self.builder)
        encoded = self.encode(self.to_device(inputs), entries)
        score = functools.partial(self.log_probabilities, encoded)
        return search(spaces, self.builder, encoded.options, score, entries)

    def attention(self, space: SearchSpace, phrases: Phrases) -> list[Attention]:
        """A phrase is chosen whole, so this is the last decoder layer's attention with the phrase as its query."""
        inputs = self.to_device(self.builder.inputs([space.window]))
        encoded, contexts = self.encode_words(inputs, self.embed_source(inputs["word_ids"]))
        attended = AttendedWords(inputs)
        nothing = torch.zeros_like(encoded[..., :1])
        results = []
        for words in phrases:
            ids = torch.from_numpy(self.builder.phrase_word_ids(words)).to(self.device)
            states = self.word_projection(self.word_vectors(ids[None]))
            for layer, context in zip(self.decoder, contexts, strict=True):
                weights = layer.weights(states, context)
                states = layer(states, context)
            results.append(Attention(attended.put(weights.mean(1)[..., None], nothing).flatten().tolist()))
        return results


def _mean_by_word(table: Tensor, rows: Tensor, inputs: Tensors) -> Tensor:
    """[batch, words, size]: the mean of each word's pieces, whose `rows` in the table are [batch, pieces]."""
    counts = inputs["piece_counts"].flatten()
    of_words = rows[inputs["is_word_piece"]]
    means = nn.functional.embedding_bag(of_words, table, counts.cumsum(0) - counts, mode="mean")
    return means.unflatten(0, inputs["word_ids"].shape)
