"""SelfAttnKP (Yang et al. 2019): a Transformer whose decoder picks whole keyphrases."""

import functools
from collections.abc import Sequence
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn
from transformers import AutoConfig, AutoModel

from .configuration_self_attn import SelfAttnKPConfig
from .features import WORD_FEATURES
from .layers_self_attn import PLAIN_GELU, AttentionLayer, Context, ConvolutionLayer, sinusoids
from .lexicon import PAD, START, Lexicon
from .losses_self_attn import inventory_losses, option_losses, word_losses
from .modeling_keyphrase import Attention, KeyphraseModel
from .options_self_attn import MASKED, InventoryOptions, Options, SpanOptions
from .reader import Phrases, Tensors
from .reader_self_attn import WORD_ROLES, SelfAttnKPReader
from .rivals_self_attn import Rivals
from .scope import Ranking, Scope
from .search_self_attn import allowed_entries, search

Layers = Any  # an nn.ModuleList of AttentionLayer, which the type checker cannot express
_MOST_WANTED = 512  # absent phrases beyond the shortlist that a constraint can have scored


class Encoded(NamedTuple):
    states: Tensor  # [batch, words, hidden_size]
    contexts: list[Context]  # one for each decoder layer
    options: Options
    in_softmax: int  # the options after these were asked for by a constraint, and do not change the others' probability
    inventory_scores: Tensor | None  # [batch, phrases] log-probabilities, from which the shortlist was drawn


class SelfAttnKPForGeneration(KeyphraseModel):
    """Picks each keyphrase whole, given the one before it, from an inventory and optionally from the text's spans."""

    config: SelfAttnKPConfig
    config_class = SelfAttnKPConfig
    reader: SelfAttnKPReader
    reader_class = SelfAttnKPReader
    generation_defaults = {"search": "sequential", "num_beams": 4, "diversity": 0.4}

    def __init__(self, config: SelfAttnKPConfig) -> None:
        super().__init__(config)
        size = config.hidden_size
        self.word_projection = nn.Linear(config.embedding_size, size)
        if config.use_features:
            self.feature_projection = nn.Linear(WORD_FEATURES, size, bias=False)
        if config.pretrained_encoder:
            encoder = AutoConfig.for_model(**config.pretrained_encoder)
            if getattr(encoder, "hidden_act", None) == "gelu":
                encoder.hidden_act = PLAIN_GELU
            self.pretrained = AutoModel.from_config(encoder)
            self.pretrained.pooler = None
            self.pretrained_projection = nn.Linear(self.pretrained.config.hidden_size, size, bias=False)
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
                self.rivals = Rivals(config)
        else:
            self.phrase_projection = nn.Linear(config.embedding_size, size, bias=False)
        if config.word_loss_weight:
            self.word_roles = nn.Linear(size, len(WORD_ROLES))
        self.post_init()

    def _init_weights(self, module: nn.Module) -> None:
        super()._init_weights(module)
        if module is self.phrase_vectors:
            nn.init.zeros_(self.phrase_vectors.weight)

    def adopt_lexicon(self, lexicon: Lexicon, promoted: int) -> Tensor:
        """Phrases that have newly become common get a vector, which starts at zero."""
        added = len(lexicon.common_phrases) - self.config.num_phrase_vectors
        vectors = nn.functional.pad(self.phrase_vectors.weight.data, (0, 0, 0, added))
        self.phrase_vectors = nn.Embedding.from_pretrained(vectors, freeze=False)
        self.config.num_phrase_vectors += added
        return super().adopt_lexicon(lexicon, promoted)

    def encode_words(self, inputs: Tensors, words: Tensor) -> Tensor:
        """[batch, words, hidden_size]: Z of Section 3.3."""
        states = self.word_projection(words)
        if self.config.use_features:
            states = states + self.feature_projection(inputs["word_features"].to(words.dtype))
        if self.config.pretrained_encoder:
            states = states + self.pretrained_projection(self._read_pieces(inputs))
        states = self.dropout(self.input_norm(states + sinusoids(states.shape[1], states.shape[2], like=states) / 4))
        for layer in self.convolutions:
            states = layer(states, inputs["word_mask"])
        for layer in self.encoder:
            states = layer(states, layer.context(states, inputs["word_mask"]))
        return states

    def _read_pieces(self, inputs: Tensors) -> Tensor:
        """The pretrained encoder's output, averaged over each word's pieces."""
        ids, owners = inputs["piece_ids"], inputs["piece_owners"]
        pieces = self.pretrained(input_ids=ids.clamp(min=0), attention_mask=ids >= 0).last_hidden_state
        slots = inputs["word_ids"].shape[1] + 1
        groups = (owners + slots * torch.arange(len(ids), device=ids.device)[:, None]).flatten()
        sums = pieces.new_zeros(len(ids) * slots, pieces.shape[-1]).index_add_(0, groups, pieces.flatten(0, 1))
        counts = pieces.new_zeros(len(ids) * slots).index_add_(0, groups, pieces.new_ones(len(groups)))
        return (sums / counts.clamp(min=1)[:, None]).unflatten(0, (len(ids), slots))[:, 1:]

    def decode(self, contexts: list[Context], previous_ids: Tensor) -> Tensor:
        """[batch, queries, hidden_size] from the words of the previous phrases, [batch, queries, length]."""
        states = self.word_projection(self.word_vectors(previous_ids)).flatten(1, 2)
        for layer, context in zip(self.decoder, contexts, strict=True):
            states = layer(states, context)
        mask = (previous_ids != PAD)[..., None]
        return (states.unflatten(1, previous_ids.shape[1:]) * mask).sum(2) / mask.sum(2).clamp(min=1)

    def encode(self, inputs: Tensors, wanted_entries: Tensor | None = None) -> Encoded:
        """`wanted_entries` marks inventory phrases that need scores even where the shortlist lacks them."""
        words = self.embed_source(inputs["word_ids"])
        states = self.encode_words(inputs, words)
        contexts = [layer.context(states, inputs["word_mask"]) for layer in self.decoder]
        if not self.config.use_spans:
            options = self._whole_inventory(len(states))
            return Encoded(states, contexts, options, options.hashes.shape[1], None)

        query = self.decode(contexts, torch.full_like(inputs["word_ids"][:, :1, None], START))[:, 0]
        topic = self.inventory_options.topic_vector(query, states, words, inputs["word_mask"])
        affinities = topic @ self.word_vectors.weight.T / 2, topic @ self.phrase_vectors.weight.T / 2
        scores = self.inventory_options.score_all(self._inventory(), inputs, states, query, affinities).log_softmax(-1)

        keys, in_text = inputs["key_entries"], inputs["entries_in_text"]
        key_scores = scores.detach().gather(1, keys.clamp(min=0)).masked_fill(keys < 0, MASKED)
        absent_scores = scores.detach().scatter_add(1, in_text.clamp(min=0), (in_text >= 0).to(scores.dtype) * MASKED)
        best, entries = absent_scores.topk(min(self.config.shortlist_size, scores.shape[1]))
        in_softmax = keys.shape[1] + entries.shape[1]
        if wanted_entries is not None:
            others = absent_scores.masked_fill(~wanted_entries.to(self.device), MASKED).scatter(1, entries, MASKED)
            more = others.topk(min(_MOST_WANTED, int(wanted_entries.sum())))
            best, entries = torch.cat([best, more.values], dim=1), torch.cat([entries, more.indices], dim=1)
        present = self.span_options(states, inputs, key_scores)
        absent = self.inventory_options(self._inventory(), inputs, entries, best, states, topic, self.word_vectors)
        options = Options(*(torch.cat(pair, dim=1) for pair in zip(present, absent, strict=True)))
        if self.config.num_rivals:
            options = self.rivals(options, query, keys.shape[1], in_softmax)
        return Encoded(states, contexts, options, in_softmax, scores)

    def _inventory(self) -> Tensors:
        inventory = self.reader.inventory
        if inventory["hashes"].device != self.device:
            inventory.update(self.to_device(inventory))
        return inventory

    def _whole_inventory(self, batch: int) -> Options:
        """The paper's output layer. A phrase's bias is the logarithm of its count, so that it starts at the prior."""
        inventory = self._inventory()
        common = inventory["common"].expand(batch, -1)
        vectors = self.phrase_projection(self.phrase_vectors.weight)[None]
        biases = inventory["counts"][common].log().to(vectors.dtype)
        return Options(
            vectors, biases, inventory["hashes"][common], inventory["word_ids"][common[0]].expand(batch, -1, -1)
        )

    def logits(self, encoded: Encoded, previous_ids: Tensor) -> Tensor:
        """[batch, queries, options]: the linear layer of Section 3.3."""
        options = encoded.options
        logits = self.decode(encoded.contexts, previous_ids) @ options.vectors.mT + options.biases[:, None]
        return logits.to(torch.promote_types(logits.dtype, torch.float32))

    def log_probabilities(self, encoded: Encoded, previous_ids: Tensor) -> Tensor:
        """[batch, queries, options]: the softmax of Section 3.3."""
        logits = self.logits(encoded, previous_ids)
        return logits - logits[..., : encoded.in_softmax].logsumexp(-1, keepdim=True)

    def document_losses(self, inputs: Tensors) -> Tensor:
        encoded = self.encode(inputs)
        logits = self.logits(encoded, inputs["previous_ids"])
        losses = option_losses(logits, encoded.options.hashes, inputs, self.config.binary_loss_share)
        if encoded.inventory_scores is not None:
            losses = losses + inventory_losses(encoded.inventory_scores, inputs) / 2
        if self.config.word_loss_weight:
            losses = losses + self.config.word_loss_weight * word_losses(self.word_roles(encoded.states), inputs)
        return losses

    def rank(self, scopes: Sequence[Scope], inputs: Tensors) -> list[Ranking]:
        entries = allowed_entries(scopes, self.reader)
        encoded = self.encode(self.to_device(inputs), entries)
        score = functools.partial(self.log_probabilities, encoded)
        return search(scopes, self.reader, encoded.options, score, entries, self.generation_setting("sequence_length"))

    def attention(self, scope: Scope, phrases: Phrases) -> list[Attention]:
        """A phrase is chosen whole, so this is the last decoder layer's attention with the phrase as its query."""
        contexts = self.encode(self.to_device(self.reader.inputs([scope.reading]))).contexts
        results = []
        for words in phrases:
            ids = torch.from_numpy(self.reader.phrase_word_ids(words)).to(self.device)
            states = self.word_projection(self.word_vectors(ids[None]))
            for layer, context in zip(self.decoder, contexts, strict=True):
                weights, states = layer.weights(states, context), layer(states, context)
            results.append(Attention(weights[0].mean(0).tolist()))
        return results
