"""CorrRNN's beam search, batched over documents and beams."""

from collections.abc import Iterator
from typing import NamedTuple

import torch
from torch import Tensor, nn

from ..inputs.lexicon import END, PAD, START
from ..text.patterns import LONGEST_PHRASE
from ..text.words import extend_hash
from .decoder import CorrRNNDecoder, Memory, Source, Step
from .rules import Rules

_OVERDRAW = 8  # extensions drawn for each beam, since the rules may still refuse many


class Found(NamedTuple):
    """Finished phrases, best first. Padding has probability 0."""

    probabilities: Tensor  # [batch, phrases]
    hashes: Tensor  # [batch, phrases]
    tokens: Tensor  # [batch, phrases, LONGEST_PHRASE], padded with PAD

    def best(self, count: int) -> "Found":
        order = self.probabilities.argsort(descending=True, stable=True)[:, :count]
        rows = torch.arange(len(order), device=order.device)[:, None]
        return Found(*(tensor[rows, order] for tensor in self))

    def then(self, other: "Found") -> "Found":
        return Found(*(torch.cat(pair, dim=1) for pair in zip(self, other, strict=True)))


class Search:
    """A batch's search. `memory` holds the coverage and review of the phrases read or chosen so far."""

    def __init__(self, decoder: CorrRNNDecoder, word_vectors: nn.Embedding, source: Source, rules: Rules) -> None:
        self.decoder = decoder
        self.word_vectors = word_vectors
        self.source = source
        self.rules = rules
        self.memory = decoder.empty_memory(source)
        self.rows = torch.arange(len(source.states), device=source.states.device)[:, None]

    def read(self, previous_ids: Tensor) -> Iterator[Step]:
        """Take phrases into the memory, from [batch, steps] streams in which START begins each phrase."""
        for step in self.decoder.follow(self.source, previous_ids, self.word_vectors(previous_ids), self.memory):
            self.memory = step.memory
            yield step

    def commit(self, tokens: Tensor) -> None:
        """Take one phrase of each document into the memory, from [batch, LONGEST_PHRASE] tokens."""
        stream = nn.functional.pad(self.rules.word_ids[self.rows, tokens], (1, 0), value=START)
        for _ in self.read(stream[:, : int((tokens != PAD).sum(1).max()) + 1]):
            pass

    def sequence(self, num_beams: int, length: int) -> Found:
        """Search, commit the best new phrase, and search again; then add the runners-up of the first search."""
        first = self.single(num_beams, keep=2 * num_beams)
        found = first
        chosen = found.best(1)
        for _ in range(length - 1):
            self.commit(found.tokens[:, 0])
            found = self.single(num_beams, keep=1, taken=chosen.hashes)
            chosen = chosen.then(found)
        return chosen.then(first)

    def single(self, num_beams: int, keep: int, taken: Tensor | None = None) -> Found:
        """The `keep` likeliest phrases that the rules allow, other than those whose hashes are `taken`."""
        rows = self.rows
        rules = self.rules
        state = self.source.initial
        memory = self.memory
        if self.decoder.config.restart_coverage:
            memory = memory._replace(coverage=torch.zeros_like(memory.coverage))
        previous = torch.full_like(rows, START)
        exact = torch.promote_types(state.dtype, torch.float32)
        beams = Found(rows.new_ones(rows.shape, dtype=exact), rows * 0, rows.new_zeros(*rows.shape, LONGEST_PHRASE))
        found = Found(*(torch.zeros_like(tensor).repeat_interleave(keep, dim=1) for tensor in beams))

        for length in range(LONGEST_PHRASE + 1):
            step = self.decoder(self.source, self.word_vectors(previous), state, memory)
            extended = (
                self.decoder.probabilities(self.source, step.readout).to(exact).mul_(beams.probabilities[..., None])
            )
            if length:
                may_end = rules.may_end(beams.hashes, beams.tokens[..., :length])
                if taken is not None:
                    may_end &= (beams.hashes[..., None] != taken[:, None]).all(-1)
                found = found.then(beams._replace(probabilities=extended[..., END].where(may_end, 0))).best(keep)
            if length == LONGEST_PHRASE:
                break

            extended.masked_fill_(~rules.may_follow(beams.hashes, length), 0)
            probabilities, places = extended.flatten(1).topk(min(_OVERDRAW * num_beams, extended[0].numel()))
            parents = places // extended.shape[-1]
            tokens = places % extended.shape[-1]
            hashes = extend_hash(beams.hashes[rows, parents], rules.token_hashes[rows, tokens])
            # Probabilities only fall, so a beam below the last phrase that is kept cannot win.
            may_win = (probabilities > found.probabilities[:, -1:]) & rules.may_lead_somewhere(hashes)
            probabilities = probabilities.where(may_win, 0)
            width = min(int((probabilities > 0).sum(1).max()), num_beams)
            if not width:
                break
            probabilities, order = probabilities.topk(width)
            parents = parents[rows, order]
            tokens = tokens[rows, order]
            beams = Found(probabilities, hashes[rows, order], beams.tokens[rows, parents])
            beams.tokens[..., length] = tokens
            state = step.state[rows, parents]
            memory = Memory(*(tensor[rows, parents] for tensor in step.memory))
            previous = rules.word_ids[rows, tokens]
        return found
