"""What SelfAttnKP's softmax ranges over when it has spans, and a second look at the best of those options."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from ..inputs.batch import Tensors
from ..inputs.builder import SPAN_FEATURES
from ..inputs.lexicon import PAD
from ..text.patterns import LONGEST_PHRASE
from .configuration import SelfAttnKPConfig
from .inventory import Inventory, InventoryScorer, Topic, look_up
from .layers import MASKED, AttentionLayer, Linear, PlainGelu, linear, weighted_sums

_ROLES = 5  # that a word can have in or beside a span

_RELATIONS = 3
_LEAST_SHARE = 0.03  # related options that are together less likely than this count for little


class Options(NamedTuple):
    """The rows of the output layer for a batch. An option's logit is `query @ vector + bias`."""

    vectors: Tensor  # [batch or 1, options, hidden_size]
    biases: Tensor  # [batch, options]
    hashes: Tensor  # [batch, options]; 0 for padding
    word_ids: Tensor  # [batch, options, LONGEST_PHRASE]: how the decoder reads an option back; below 0 is unknown


def _hidden_layer(input_size: int, size: int) -> nn.Sequential:
    """Its output is an option's vector, then its bias."""
    return nn.Sequential(Linear(input_size, size), PlainGelu(), Linear(size, size + 1))


def _options(outputs: Tensor, biases: Tensor | float, hashes: Tensor, word_ids: Tensor) -> Options:
    biases = (outputs[..., -1] + biases).masked_fill(hashes == 0, MASKED)
    return Options(outputs[..., :-1].div_(outputs.shape[-1] ** 0.5), biases, hashes, word_ids)


class SpanOptions(nn.Module):
    """One option for each candidate key of the text, pooled over its occurrences."""

    def __init__(self, config: SelfAttnKPConfig) -> None:
        super().__init__()
        size = config.hidden_size
        self.roles = Linear(size, _ROLES * size, bias=False)
        self.features = Linear(SPAN_FEATURES, size)
        self.activation = PlainGelu()
        self.topic = Linear(2, size, bias=False)
        self.output = _hidden_layer(2 * size, size)

    def forward(self, states: Tensor, inputs: Tensors, topic_scores: Tensor) -> Options:
        """`topic_scores` is [batch, keys]: each key's log-probability in the inventory, or MASKED."""
        documents, first, last, keys = inputs["spans"].T
        hashes = inputs["key_hashes"]
        words = self._sum_roles(states, inputs["word_mask"], documents, first, last)
        spans = self.activation(words.add_(self.features(inputs["span_features"].to(states.dtype))))

        real = hashes != 0
        sizes = real.sum(1)
        groups = (sizes.cumsum(0) - sizes)[documents] + keys
        scores = topic_scores[real][:, None]
        counts = torch.bincount(groups, minlength=len(scores)).to(spans.dtype)[:, None]
        means = spans.new_zeros(len(scores), spans.shape[1]).index_add_(0, groups, spans).div_(counts)
        known = scores > MASKED / 2
        topic = self.topic(torch.cat([known, (scores / 4 + 2).where(known, 0)], dim=-1).to(means.dtype))
        outputs = self.output(torch.cat([means + topic, means * counts.sqrt()], dim=-1))
        padded = outputs.new_zeros(*hashes.shape, outputs.shape[1]).index_put_((real,), outputs)
        return _options(padded, -4.0, hashes, inputs["key_word_ids"])

    def _sum_roles(self, states: Tensor, is_word: Tensor, documents: Tensor, first: Tensor, last: Tensor) -> Tensor:
        """[spans, size]: the sum of a span's words and of its two neighbours, each projected by the role that it has.

        The roles are: before the span, opening it, inside it, closing it, and after it.
        """
        steps = torch.arange(LONGEST_PHRASE, device=first.device)
        lengths = (last - first + 1)[:, None]
        edges = torch.stack([first - 1, first, last, last + 1], dim=1)
        positions = torch.cat([edges, first[:, None] + steps], dim=1)
        is_edge_in_text = (edges >= 0) & (edges < is_word.sum(1)[documents, None])
        inner_weights = (steps < lengths) / lengths.to(states.dtype)  # which make a mean
        weights = torch.cat([is_edge_in_text, inner_weights], dim=1)

        # Think of one table with a copy of all the words for each role. These are the copies' first rows.
        words = states.flatten(0, 1)
        before, opening, inside, closing, after = range(0, _ROLES * len(words), len(words))
        copies = first.new_tensor([before, opening, closing, after] + [inside] * LONGEST_PHRASE)
        rows = (copies + documents[:, None] * states.shape[1] + positions).masked_fill(weights == 0, 0)

        # Only the rows that some span uses are worked out.
        is_used = rows.new_zeros(_ROLES * len(words)).index_fill_(0, rows.flatten(), 1)
        projected = [
            linear(look_up(words, used.nonzero()[:, 0]), matrix)
            for used, matrix in zip(is_used.chunk(_ROLES), self.roles.weight.chunk(_ROLES), strict=True)
        ]
        rows_among_used = look_up(is_used.cumsum(0), rows) - 1
        return weighted_sums(torch.cat(projected), rows_among_used, weights / 2)


class InventoryOptions(nn.Module):
    """Scores inventory phrases cheaply, then builds a vector for each phrase of a shortlist."""

    def __init__(self, config: SelfAttnKPConfig) -> None:
        super().__init__()
        size = config.hidden_size
        width = config.embedding_size
        self.salience = Linear(size, 3)
        self.topic = Linear(size + width, width)
        self.prior = Linear(LONGEST_PHRASE + 2, 1)
        self.in_text = Linear(size, 1)
        self.output = _hidden_layer(size + 3 * width + LONGEST_PHRASE + 7, size)

    def scorer(
        self,
        inventory: Inventory,
        inputs: Tensors,
        query: Tensor,
        states: Tensor,
        words: Tensor,
        word_vectors: Tensor,
        phrase_vectors: Tensor,
    ) -> InventoryScorer:
        """`words` are the vectors of the text's words, and the two tables those of all words and common phrases."""
        salience = self.salience(states)
        weights = salience[..., 2].masked_fill(~inputs["word_mask"], MASKED).softmax(-1)
        summary = (weights[:, None] @ words)[:, 0]
        vector = summary + self.topic(torch.cat([query, summary], dim=-1))
        by_word = linear(word_vectors, vector / 2)
        by_phrase = linear(phrase_vectors, vector / 2)
        topic = Topic(vector, nn.functional.softplus(salience[..., :2]), by_word, by_phrase, self.in_text(query))
        return InventoryScorer(inventory, inputs, topic, self.prior)

    def _entry_features(self, counts: Tensor, lengths: Tensor) -> Tensor:
        counts = counts.to(self.prior.weight.dtype)[..., None]
        return torch.cat([counts.log() / 2, 1 / counts, nn.functional.one_hot(lengths - 1, LONGEST_PHRASE)], dim=-1)

    def forward(
        self, scorer: InventoryScorer, entries: Tensor, scores: Tensor, states: Tensor, word_vectors: Tensor
    ) -> Options:
        """Options for the shortlisted `entries`, whose log-probabilities in the inventory are `scores`."""
        topic = scorer.topic.vector
        parts = scorer.inventory.parts_of(entries)
        lengths = look_up(scorer.tables.lengths, entries)
        word_ids = scorer.inventory.as_word_ids(parts.words)
        hashes = look_up(scorer.tables.hashes, entries)
        positions = scorer.first_positions(parts.words)
        is_word = parts.words != PAD
        found = positions >= 0
        pairs_found = scorer.first_positions(parts.pairs) >= 0
        starts = torch.arange(len(states), device=states.device)[:, None, None] * states.shape[1]
        in_text = weighted_sums(states.flatten(0, 1), starts + positions, found / lengths[..., None].to(states.dtype))

        shares = torch.stack([is_word / lengths[..., None].to(states.dtype), is_word & ~found])
        mean, missing = weighted_sums(word_vectors, word_ids.expand_as(shares), shares)
        counts = scorer.counts(entries).clamp(min=1)
        overlap = [
            scores.clamp(min=-20) / 4 + 2,
            lengths - found.sum(-1),
            pairs_found.sum(-1),
            found[..., 0],
            found.gather(-1, lengths[..., None] - 1)[..., 0],
        ]
        features = [self._entry_features(counts, lengths), torch.stack(overlap, dim=-1)]
        hidden = [in_text, mean, missing, mean * topic[:, None], *features]
        hashes = hashes.masked_fill(scores <= MASKED / 2, 0)
        return _options(self.output(torch.cat(hidden, dim=-1).to(states.dtype)), scores, hashes, word_ids)


def relations(word_ids: Tensor) -> Tensor:
    """[batch, 3, phrases, others]: whether the other has all the phrase's words, has only those, or just shares one."""
    words = word_ids.flatten(1).contiguous()
    columns = torch.searchsorted(words.sort().values, words).view_as(word_ids)  # one for each distinct word
    is_word = (word_ids != PAD).float()
    counts = is_word.new_zeros(*word_ids.shape[:2], words.shape[1]).scatter_add_(2, columns, is_word)
    shared = counts @ counts.sign().mT
    shared.diagonal(dim1=1, dim2=2).zero_()
    shares = shared > 0
    inside = shares & (shared == is_word.sum(-1, keepdim=True))
    return torch.stack([inside, inside.mT, shares & ~inside & ~inside.mT], dim=1)


class Reranker(nn.Module):
    """Scored one by one, "sensor network" and "wireless sensor network" cannot tell which of them is ahead."""

    def __init__(self, config: SelfAttnKPConfig) -> None:
        super().__init__()
        size = config.hidden_size
        self.count = config.num_rivals
        self.input = Linear(size + 3, size)
        self.related = Linear(_RELATIONS * size, size)
        self.activation = PlainGelu()
        self.attention = AttentionLayer(config)
        self.output = Linear(size, 1)

    def forward(self, options: Options, query: Tensor, present: int, in_softmax: int) -> Options:
        """Corrects the biases of the best among the first `present` options, and of the best absent ones after them."""
        logits = (query[:, None] @ options.vectors.mT)[:, 0] + options.biases
        scores = logits.detach()[:, :in_softmax].log_softmax(-1)
        best_present = scores[:, :present].topk(min(self.count, present)).indices
        best_absent = scores[:, present:].topk(min(self.count, in_softmax - present)).indices
        places = torch.cat([best_present, best_absent + present], dim=1)
        rows = torch.arange(len(places), device=places.device)[:, None]
        scores = scores[rows, places]
        vectors = options.vectors[rows, places]
        probabilities = scores.exp()
        is_real = scores > MASKED / 2

        standing = torch.stack([scores.clamp(min=-12) / 2 + 2, 4 * probabilities, places < present], dim=-1)
        states = self.input(torch.cat([vectors * vectors.shape[-1] ** 0.5, standing.to(vectors.dtype)], dim=-1))
        weights = relations(options.word_ids[rows, places]) * probabilities[:, None, None]
        weights = (weights / (weights.sum(-1, keepdim=True) + _LEAST_SHARE)).to(states.dtype)
        related = (weights @ states[:, None]).transpose(1, 2).flatten(2)
        states = states + self.activation(self.related(related))
        changes = self.output(self.attention(states, self.attention.context(states, is_real)))[..., 0]
        return options._replace(biases=options.biases.scatter_add(1, places, changes.to(options.biases.dtype)))
