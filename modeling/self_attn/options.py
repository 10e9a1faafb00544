"""What SelfAttnKP's softmax ranges over when it has spans: the text's phrases, and a shortlist of the inventory."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from ..inputs.features import SPAN_FEATURES
from ..inputs.lexicon import PAD
from ..inputs.padding import Tensors
from ..text.words import LONGEST_PHRASE
from .configuration import SelfAttnKPConfig
from .inventory import Inventory, InventoryScorer, Topic
from .layers import MASKED, PlainGelu, weighted_sums

_OF_AN_OPTION = ("parts", "lengths", "word_ids", "hashes")


class Options(NamedTuple):
    """The rows of the output layer for a batch. An option's logit is `query @ vector + bias`."""

    vectors: Tensor  # [batch or 1, options, hidden_size]
    biases: Tensor  # [batch, options]
    hashes: Tensor  # [batch, options]; 0 for padding
    word_ids: Tensor  # [batch, options, LONGEST_PHRASE]: how the decoder reads an option back; below 0 is unknown


def _hidden_layer(input_size: int, size: int) -> nn.Sequential:
    """Its output is an option's vector, then its bias."""
    return nn.Sequential(nn.Linear(input_size, size), PlainGelu(), nn.Linear(size, size + 1))


def _options(outputs: Tensor, biases: Tensor | float, hashes: Tensor, word_ids: Tensor) -> Options:
    biases = (outputs[..., -1] + biases).masked_fill(hashes == 0, MASKED)
    return Options(outputs[..., :-1].div_(outputs.shape[-1] ** 0.5), biases, hashes, word_ids)


class SpanOptions(nn.Module):
    """One option for each candidate key of the text, pooled over its occurrences."""

    def __init__(self, config: SelfAttnKPConfig) -> None:
        super().__init__()
        size = config.hidden_size
        self.roles = nn.Linear(size, 5 * size, bias=False)
        self.features = nn.Linear(SPAN_FEATURES, size)
        self.activation = PlainGelu()
        self.topic = nn.Linear(2, size, bias=False)
        self.output = _hidden_layer(2 * size, size)

    def forward(self, states: Tensor, inputs: Tensors, topic_scores: Tensor) -> Options:
        """`topic_scores` is [batch, keys]: each key's log-probability in the inventory, or MASKED."""
        documents, first, last, keys = inputs["spans"].T
        hashes = inputs["key_hashes"]
        words = self._sum_roles(states * inputs["word_mask"][..., None], documents, first, last)
        spans = self.activation(words + self.features(inputs["span_features"].to(states.dtype)))

        real = hashes != 0
        sizes = real.sum(1)
        groups, scores = (sizes.cumsum(0) - sizes)[documents] + keys, topic_scores[real][:, None]
        counts = torch.bincount(groups, minlength=len(scores)).to(spans.dtype)[:, None]
        means = spans.new_zeros(len(scores), spans.shape[1]).index_add_(0, groups, spans) / counts
        known = scores > MASKED / 2
        topic = self.topic(torch.cat([known, (scores / 4 + 2) * known], dim=-1).to(means.dtype))
        outputs = self.output(torch.cat([means + topic, means * counts.sqrt()], dim=-1))
        padded = outputs.new_zeros(*hashes.shape, outputs.shape[1]).index_put_((real,), outputs)
        return _options(padded, -4.0, hashes, inputs["key_word_ids"])

    def _sum_roles(self, states: Tensor, documents: Tensor, first: Tensor, last: Tensor) -> Tensor:
        """[spans, size]. A word is projected once for each role that it has in or beside some span."""
        states = nn.functional.pad(states, (0, 0, 1, 1))
        first, last = (documents * states.shape[1] + 1 + end for end in (first, last))
        states = states.flatten(0, 1)
        before, opening, inside, closing, after = range(0, 5 * len(states), len(states))
        lengths, places = (last - first + 1)[:, None], torch.arange(LONGEST_PHRASE, device=first.device)
        edges = torch.stack([before + first - 1, opening + first, closing + last, after + last + 1], dim=1)
        rows = torch.cat([edges, inside + (first[:, None] + places).minimum(last[:, None])], dim=1)
        weights = torch.cat([torch.ones_like(edges), (places < lengths) / lengths.to(states.dtype)], dim=1)
        is_used = rows.new_zeros(5 * len(states)).index_fill_(0, rows.flatten(), 1)
        by_role = zip(is_used.chunk(5), self.roles.weight.chunk(5), strict=True)
        table = torch.cat(
            [nn.functional.linear(states.index_select(0, used.nonzero()[:, 0]), matrix) for used, matrix in by_role]
        )
        return weighted_sums(table, is_used.cumsum(0).take(rows) - 1, weights / 2)


class InventoryOptions(nn.Module):
    """Scores inventory phrases cheaply, then builds a vector for each phrase of a shortlist."""

    def __init__(self, config: SelfAttnKPConfig) -> None:
        super().__init__()
        size, width = config.hidden_size, config.embedding_size
        self.salience = nn.Linear(size, 3)
        self.topic = nn.Linear(size + width, width)
        self.prior = nn.Linear(LONGEST_PHRASE + 2, 1)
        self.in_text = nn.Linear(size, 1)
        self.output = _hidden_layer(size + 3 * width + LONGEST_PHRASE + 7, size)

    def scorer(
        self,
        inventory: Inventory,
        inputs: Tensors,
        query: Tensor,
        states: Tensor,
        words: Tensor,
        vectors: tuple[Tensor, Tensor],
    ) -> InventoryScorer:
        """`words` are the text's word vectors, and `vectors` those of all words and of the common phrases."""
        salience = self.salience(states)
        weights = salience[..., 2].masked_fill(~inputs["word_mask"], MASKED).softmax(-1)
        summary = (weights[:, None] @ words)[:, 0]
        vector = summary + self.topic(torch.cat([query, summary], dim=-1))
        by_word, by_phrase = (nn.functional.linear(table, vector / 2) for table in vectors)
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
        parts, lengths, word_ids, hashes = (scorer.look_up(name, entries) for name in _OF_AN_OPTION)
        positions, pair_positions = scorer.first_positions(parts).tensor_split([LONGEST_PHRASE], dim=-1)
        is_word, found, pairs_found = parts[..., :LONGEST_PHRASE] != PAD, positions >= 0, pair_positions >= 0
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
        hashes = hashes * (scores > MASKED / 2)
        return _options(self.output(torch.cat(hidden, dim=-1).to(states.dtype)), scores, hashes, word_ids)
