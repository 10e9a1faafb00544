"""What SelfAttnKP's softmax ranges over when it has spans: the text's phrases, and a shortlist of the inventory."""

from typing import Any, NamedTuple

import torch
from torch import Tensor, nn

from .configuration_self_attn import SelfAttnKPConfig
from .features import SPAN_FEATURES
from .layers_self_attn import plain_gelu
from .lexicon import PAD
from .reader import Tensors
from .spans import LONGEST_PHRASE

MASKED = -1e4  # a logit whose weight is zero after softmax, and that half precision can hold


class Options(NamedTuple):
    """The rows of the output layer for a batch. An option's logit is `query @ vector + bias`."""

    vectors: Tensor  # [batch or 1, options, hidden_size]
    biases: Tensor  # [batch, options]
    hashes: Tensor  # [batch, options]; 0 for padding
    word_ids: Tensor  # [batch, options, LONGEST_PHRASE]: how the decoder reads an option back


def _hidden_layer(input_size: int, size: int) -> nn.Sequential:
    """Its output is an option's vector, then its bias."""
    return nn.Sequential(nn.Linear(input_size, size), plain_gelu(), nn.Linear(size, size + 1))


def _options(outputs: Tensor, biases: Tensor | float, hashes: Tensor, word_ids: Tensor) -> Options:
    vectors = outputs[..., :-1] / outputs.shape[-1] ** 0.5
    return Options(vectors, (outputs[..., -1] + biases).masked_fill(hashes == 0, MASKED), hashes, word_ids)


class SpanOptions(nn.Module):
    """One option for each candidate key of the text, pooled over its occurrences."""

    def __init__(self, config: SelfAttnKPConfig) -> None:
        super().__init__()
        size = config.hidden_size
        self.roles = nn.Linear(size, 5 * size, bias=False)
        self.features = nn.Linear(SPAN_FEATURES, size)
        self.activation = plain_gelu()
        self.topic = nn.Linear(2, size, bias=False)
        self.output = _hidden_layer(2 * size, size)

    def forward(self, states: Tensor, inputs: Tensors, topic_scores: Tensor) -> Options:
        """`topic_scores` is [batch, keys]: each key's log-probability in the inventory, or MASKED."""
        documents, first, last, keys = inputs["spans"].T
        hashes = inputs["key_hashes"]
        # Each word is projected once for each role that it can have in or beside a span.
        roles = self.roles(nn.functional.pad(states * inputs["word_mask"][..., None], (0, 0, 1, 1)))
        before, opening, inside, closing, after = roles.chunk(5, dim=-1)
        totals = inside.float().cumsum(1).to(inside.dtype) if inside.itemsize < 4 else inside.cumsum(1)
        rows = documents * roles.shape[1]

        def at(table: Tensor, positions: Tensor) -> Tensor:
            return table.flatten(0, 1).index_select(0, rows + positions + 1)

        mean = (at(totals, last) - at(totals, first - 1)) / (last - first + 1)[:, None]
        edges = at(before, first - 1) + at(opening, first) + at(closing, last) + at(after, last + 1)
        spans = self.activation((mean + edges) / 2 + self.features(inputs["span_features"].to(states.dtype)))

        groups = documents * hashes.shape[1] + keys
        sums = spans.new_zeros(hashes.numel(), spans.shape[1]).index_add_(0, groups, spans)
        counts = spans.new_zeros(hashes.numel()).index_add_(0, groups, spans.new_ones(len(groups)))
        real = (hashes != 0).flatten()
        sums, counts, scores = sums[real], counts[real, None], topic_scores.flatten()[real, None]
        known = scores > MASKED / 2
        topic = self.topic(torch.cat([known, (scores / 4 + 2) * known], dim=-1).to(sums.dtype))
        outputs = self.output(torch.cat([sums / counts + topic, sums / counts.sqrt()], dim=-1))
        padded = outputs.new_zeros(hashes.numel(), outputs.shape[1]).index_put_((real,), outputs)
        return _options(padded.unflatten(0, hashes.shape), -4.0, hashes, inputs["key_word_ids"])


class SumParts(torch.autograd.Function):
    """[parts, batch] to [phrases, batch]. The stock gradient sorts every index at each step; here that is done once."""

    @staticmethod
    def forward(context: Any, table: Tensor, inventory: Tensors) -> Tensor:
        context.inventory = inventory
        return nn.functional.embedding_bag(inventory["flat_parts"], table, inventory["part_offsets"], mode="sum")

    @staticmethod
    def backward(context: Any, *gradients: Tensor) -> tuple[Tensor, None]:
        owners, offsets = context.inventory["flat_owners"], context.inventory["owner_offsets"]
        return nn.functional.embedding_bag(owners, gradients[0].contiguous(), offsets, mode="sum"), None


def _occurrences(text: Tensor, parts: Tensor) -> tuple[Tensor, Tensor]:
    """How often each of [batch, ...] parts occurs in a [batch, words] text, and where it first does."""
    ordered, positions = text.contiguous().sort(stable=True)
    wanted = parts.flatten(1).contiguous()
    first, last = (torch.searchsorted(ordered, wanted, right=right) for right in (False, True))
    return (last - first).view_as(parts) * (parts != PAD), positions.gather(1, first * (last > first)).view_as(parts)


class InventoryOptions(nn.Module):
    """Scores the whole inventory cheaply, then builds a vector for each phrase of a shortlist.

    A phrase is scored through its words and pairs of words, so a rare one needs no weights of its own.
    """

    def __init__(self, config: SelfAttnKPConfig) -> None:
        super().__init__()
        size, width = config.hidden_size, config.embedding_size
        self.salience = nn.Linear(size, 3)
        self.topic = nn.Linear(size + width, width)
        self.prior = nn.Linear(LONGEST_PHRASE + 2, 1)
        self.in_text = nn.Linear(size, 1)
        self.output = _hidden_layer(size + 3 * width + LONGEST_PHRASE + 7, size)

    def topic_vector(self, query: Tensor, states: Tensor, words: Tensor, mask: Tensor) -> Tensor:
        """[batch, embedding_size]: what the text is about, in the space of the word vectors."""
        weights = self.salience(states)[..., 2].masked_fill(~mask, MASKED).softmax(-1)
        summary = (weights[:, None] @ words)[:, 0]
        return summary + self.topic(torch.cat([query, summary], dim=-1))

    def score_all(
        self, inventory: Tensors, inputs: Tensors, states: Tensor, query: Tensor, affinities: tuple[Tensor, Tensor]
    ) -> Tensor:
        """[batch, phrases] logits. `affinities` are the topic's products with the word and the phrase vectors."""
        word_affinities, phrase_affinities = affinities
        parts = inputs["word_parts"]
        weights = nn.functional.softplus(self.salience(states)[..., :2]) * (parts != PAD)
        table = weights.new_zeros(len(inventory["part_hashes"]), len(parts))
        documents = torch.arange(len(parts), device=parts.device)[:, None, None].expand_as(parts)
        totals = table.index_put((parts, documents), weights, accumulate=True)[parts, documents]
        repeats = torch.stack([_occurrences(column, column)[0] for column in parts.unbind(-1)], dim=-1).clamp(min=1)
        # Each occurrence adds its share, so that a part gets 2 log(1 + total) however often it occurs.
        table = table.index_put((parts, documents), (2 * totals.log1p() / repeats).to(table.dtype), accumulate=True)
        table[: word_affinities.shape[1]] += word_affinities.T
        sums = SumParts.apply(table, inventory)

        prior = self._prior(inventory["counts"], inventory["lengths"])
        scores = torch.addcmul(prior[:, None], sums, inventory["lengths"][:, None] ** -0.75).T.contiguous()
        scores.index_add_(1, inventory["common"], phrase_affinities.to(scores.dtype))
        in_text = inputs["entries_in_text"]
        scores.scatter_add_(1, in_text.clamp(min=0), (self.in_text(query) * (in_text >= 0)).to(scores.dtype))
        if "leave_out" in inputs:
            own = inputs["target_entries"].clamp(min=0)
            others = inventory["counts"][own] - 1
            change = self._prior(others.clamp(min=1), inventory["lengths"][own]) - prior[own]
            is_own = (inputs["target_entries"] >= 0) & inputs["leave_out"]
            scores.scatter_add_(1, own, (change.masked_fill(others < 1, MASKED) * is_own).to(scores.dtype))
        return scores

    def _prior(self, counts: Tensor, lengths: Tensor) -> Tensor:
        """`self.prior` of the entry features, plus the log count, without building them for the whole inventory."""
        weights, counts = self.prior.weight[0], counts.to(self.prior.weight.dtype)
        by_length = (weights[2:] + self.prior.bias).gather(0, lengths.flatten() - 1).view_as(lengths)
        return (weights[0] / 2 + 1) * counts.log() + weights[1] / counts + by_length

    def _entry_features(self, counts: Tensor, lengths: Tensor) -> Tensor:
        counts = counts.to(self.prior.weight.dtype)[..., None]
        return torch.cat([counts.log() / 2, 1 / counts, nn.functional.one_hot(lengths - 1, LONGEST_PHRASE)], dim=-1)

    def forward(
        self,
        inventory: Tensors,
        inputs: Tensors,
        entries: Tensor,
        scores: Tensor,
        states: Tensor,
        topic: Tensor,
        word_vectors: nn.Embedding,
    ) -> Options:
        """Options for the shortlisted `entries`, whose log-probabilities in the inventory are `scores`."""
        parts, lengths = inventory["parts"][entries], inventory["lengths"][entries]
        words, pairs = parts[..., :LONGEST_PHRASE], parts[..., LONGEST_PHRASE:]
        is_word = words != PAD
        occurrences, positions = _occurrences(inputs["word_parts"][..., 0], words)
        found, pairs_found = occurrences > 0, _occurrences(inputs["word_parts"][..., 1], pairs)[0] > 0
        weights = states.new_zeros(*entries.shape, states.shape[1])
        weights.scatter_add_(-1, positions, (found / lengths[..., None]).to(states.dtype))

        word_ids = inventory["word_ids"][entries]
        vectors = word_vectors(word_ids)
        mean = (vectors * is_word[..., None]).sum(2) / lengths[..., None]
        missing = (vectors * (is_word & ~found)[..., None]).sum(2)
        counts = inventory["counts"][entries]
        if "leave_out" in inputs:
            is_own = (entries[..., None] == inputs["target_entries"][:, None]).any(-1) & inputs["leave_out"]
            counts = (counts - is_own.long()).clamp(min=1)
        overlap = [
            scores.clamp(min=-20) / 4 + 2,
            lengths - found.sum(-1),
            pairs_found.sum(-1),
            found[..., 0],
            found.gather(-1, lengths[..., None] - 1)[..., 0],
        ]
        features = [self._entry_features(counts, lengths), torch.stack(overlap, dim=-1)]
        hidden = [weights @ states, mean, missing, mean * topic[:, None], *features]
        hashes = inventory["hashes"][entries] * (scores > MASKED / 2)
        return _options(self.output(torch.cat(hidden, dim=-1).to(states.dtype)), scores, hashes, word_ids)
