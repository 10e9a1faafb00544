"""One step of CorrRNN's decoder (Chen et al. 2018, Eq. 5 to 13).

Tensors are [batch, beams, ...]. Training has one beam, and the search shares a document's encoding among many.
"""

from collections.abc import Iterator
from typing import NamedTuple

import torch
from torch import Tensor, nn

from ..inputs.lexicon import PAD, START
from .configuration import CorrRNNConfig

MASKED = -1e4  # a logit whose weight is zero after softmax, and that half precision can hold


class Source(NamedTuple):
    """An encoded batch, with the projections that do not depend on the step."""

    states: Tensor  # [batch, words, 2 * encoder_size]: h
    attention_keys: Tensor  # [batch, words, attention_size]: W_h h + b_attn
    copy_keys: Tensor  # [batch, words, readout]: sigma(h W_c)
    padding: Tensor  # [batch, 1, words]: MASKED beyond the text, else 0
    tokens: Tensor  # [batch, words]
    initial: Tensor  # [batch, 1, hidden_size]: s_0

    def part(self, rows: slice, words: int) -> "Source":
        """Some of the documents, none of which is longer than `words`."""
        states = self.states[rows, :words]
        attention_keys = self.attention_keys[rows, :words]
        copy_keys = self.copy_keys[rows, :words]
        padding = self.padding[rows, :, :words]
        tokens = self.tokens[rows, :words]
        return Source(states, attention_keys, copy_keys, padding, tokens, self.initial[rows])


class Memory(NamedTuple):
    """What passes from step to step and from phrase to phrase."""

    coverage: Tensor  # [batch, beams, words]
    states: Tensor  # [batch, beams, steps, hidden_size]: S
    keys: Tensor  # [batch, beams, steps, attention_size]: W_h s_j
    filled: Tensor  # [batch, beams, steps] booleans


class Step(NamedTuple):
    state: Tensor  # [batch, beams, hidden_size]: s_t
    readout: Tensor  # [batch, beams, readout]: [y_{t-1}; s_t; c^E; c^D]
    attention: Tensor  # [batch, beams, words]: alpha
    review: Tensor  # [batch, beams, steps]: beta
    memory: Memory


class AdditiveAttention(nn.Module):
    """The energies v^T tanh(W_h key + W_s query) of Eq. 8 and 9."""

    def __init__(self, key_size: int, query_size: int, size: int, bias: bool) -> None:
        super().__init__()
        self.key = nn.Linear(key_size, size, bias=bias)
        self.query = nn.Linear(query_size, size, bias=False)
        self.energy = nn.Linear(size, 1, bias=False)

    def forward(self, keys: Tensor, query: Tensor, extra: tuple[Tensor, Tensor] | None = None) -> Tensor:
        """`keys` are already projected. The product of the `extra` pair is added inside the tanh."""
        hidden = keys + self.query(query)[:, :, None]
        if extra is not None:
            hidden.addcmul_(*extra)
        return hidden.tanh_() @ self.energy.weight[0]


class ContextGRUCell(nn.Module):
    """Eq. 13. Unlike `nn.GRUCell`, it applies the reset gate before U."""

    def __init__(self, input_size: int, size: int) -> None:
        super().__init__()
        self.inputs = nn.Linear(input_size, 3 * size)
        self.gates = nn.Linear(size, 2 * size, bias=False)
        self.candidate = nn.Linear(size, size, bias=False)

    def forward(self, inputs: Tensor, state: Tensor) -> Tensor:
        to_gates, to_candidate = self.inputs(inputs).split(2 * state.shape[-1], dim=-1)
        reset, update = torch.sigmoid(to_gates + self.gates(state)).chunk(2, dim=-1)
        return (1 - update) * state + update * torch.tanh(to_candidate + self.candidate(reset * state))


class CorrRNNDecoder(nn.Module):
    def __init__(self, config: CorrRNNConfig) -> None:
        super().__init__()
        self.config = config
        source_size = 2 * config.encoder_size
        size = config.hidden_size
        input_size = config.embedding_size + source_size + (size if config.use_review else 0)
        self.bridge = nn.Linear(source_size, size)
        self.attention = AdditiveAttention(source_size, size, config.attention_size, bias=True)
        if config.use_coverage:
            self.coverage = nn.Linear(1, config.attention_size, bias=False)
        if config.use_review:
            self.review = AdditiveAttention(size, size, config.attention_size, bias=False)
        self.cell = ContextGRUCell(input_size, size)
        self.readout = nn.Linear(input_size + size, config.embedding_size)
        self.generator = nn.Linear(config.embedding_size, config.output_vocab_size)
        if config.use_copy:
            self.copier = nn.Linear(source_size, input_size + size, bias=False)

    def source(self, states: Tensor, mask: Tensor, tokens: Tensor) -> Source:
        mean = (states * mask[..., None]).sum(1, keepdim=True) / mask.sum(1)[:, None, None]
        copy_keys = torch.tanh(self.copier(states)) if self.config.use_copy else states[..., :0]
        padding = (~mask[:, None]).to(states.dtype) * MASKED
        return Source(states, self.attention.key(states), copy_keys, padding, tokens, torch.tanh(self.bridge(mean)))

    def empty_memory(self, source: Source) -> Memory:
        nothing = source.initial[:, :, None][:, :, :0]
        keys = nothing.new_zeros(*nothing.shape[:3], self.config.attention_size)
        return Memory(torch.zeros_like(source.padding), nothing, keys, nothing[..., 0].bool())

    def forward(self, source: Source, previous: Tensor, state: Tensor, memory: Memory) -> Step:
        """Lines 8 to 12 of Algorithm 1. `previous` is the vector of y_{t-1}, and `state` is s_{t-1}."""
        covered = (memory.coverage[..., None], self.coverage.weight[:, 0]) if self.config.use_coverage else None
        attention = (self.attention(source.attention_keys[:, None], state, covered) + source.padding).softmax(-1)
        contexts = [attention @ source.states]
        review = attention[..., :0]
        if self.config.use_review:
            review = self.review(memory.keys, state).masked_fill(~memory.filled, MASKED).softmax(-1)
            review = review.where(memory.filled, 0)  # an empty memory gives a zero context
            contexts.append((review[..., None] * memory.states).sum(2))
        state = self.cell(torch.cat([previous, *contexts], dim=-1), state)

        memory = memory._replace(coverage=memory.coverage + attention)
        if self.config.use_review:
            memory = Memory(
                memory.coverage,
                torch.cat([memory.states, state[:, :, None]], dim=2),
                torch.cat([memory.keys, self.review.key(state)[:, :, None]], dim=2),
                nn.functional.pad(memory.filled, (0, 1), value=True),
            )
        return Step(state, torch.cat([previous, state, *contexts], dim=-1), attention, review, memory)

    def follow(
        self, source: Source, previous_ids: Tensor, previous: Tensor, memory: Memory, drop_ended: bool = False
    ) -> Iterator[Step]:
        """Teacher forcing along [batch, steps] streams, in which START begins each phrase. `previous` embeds them.

        A stream that has ended leaves the memory as it is. With `drop_ended` it leaves the batch, whose end it must be.
        """
        state = source.initial
        for time, (ids, vectors) in enumerate(zip(previous_ids.T[..., None, None], previous.split(1, 1), strict=True)):
            if drop_ended and (active := max(int((previous_ids[:, time] != PAD).sum()), 1)) < len(state):
                source = source.part(slice(active), source.tokens.shape[1])
                state = state[:active]
                memory = Memory(*(tensor[:active] for tensor in memory))
            real = ids[: len(state)] != PAD
            restart = ids[: len(state)] == START
            if self.config.restart_coverage:
                memory = memory._replace(coverage=memory.coverage.masked_fill(restart, 0))
            step = self(source, vectors[: len(state)], torch.where(restart, source.initial, state), memory)
            step.memory.filled[..., -1:] &= real
            coverage = torch.where(real, step.memory.coverage, memory.coverage)
            state = step.state
            memory = step.memory._replace(coverage=coverage)
            yield step._replace(memory=memory)

    def generate_logits(self, readout: Tensor) -> Tensor:
        """[..., output_vocab_size]: g of Eq. 11."""
        return self.generator(torch.tanh(self.readout(readout)))

    def copy_logits(self, source: Source, readout: Tensor) -> Tensor:
        """[batch, beams or steps, words]: the exponent of Eq. 12."""
        if not self.config.use_copy:
            return torch.full_like(source.padding, MASKED).expand(-1, readout.shape[1], -1)
        return readout @ source.copy_keys.mT + source.padding

    def probabilities(self, source: Source, readout: Tensor) -> Tensor:
        """[batch, beams, output_vocab_size + words]: Eq. 5, with one normaliser for generating and copying."""
        joint = torch.cat([self.generate_logits(readout), self.copy_logits(source, readout)], dim=-1).softmax(-1)
        by_position = joint[..., self.config.output_vocab_size :]
        copied = by_position.clone()
        by_position.zero_()
        return joint.scatter_add_(-1, source.tokens[:, None].expand_as(copied), copied)
