"""A batch's spaces as tensors: which token may follow a hypothesis, and which hypothesis may end."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor

from ..inputs.batch import pad
from ..inputs.lexicon import NUMBER
from ..ranking.search import SearchSpace
from ..text.patterns import LONGEST_PHRASE
from ..text.words import NO_CONTENT, Trait, extend_hash
from .builder import CorrRNNInputBuilder

_LAST = np.iinfo(np.int64).max  # pads a sorted row


class Rules:
    """`token_hashes`, `word_ids` and `traits` are [batch, tokens]."""

    def __init__(self, spaces: Sequence[SearchSpace], builder: CorrRNNInputBuilder, device: torch.device) -> None:
        self.settings = spaces[0].settings
        candidates = spaces[0].candidates
        tables = zip(*(builder.token_tables(space.window) for space in spaces), strict=True)
        self.token_hashes, self.word_ids, self.traits = (pad(table).to(device) for table in tables)
        self.present = pad([space.present for space in spaces], _LAST).to(device)
        self.not_absent = pad([space.not_absent for space in spaces], _LAST).to(device)
        self.is_word = (self.traits >> Trait.BREAK & 1 == 0) & (self.token_hashes != 0)
        self.is_word[:, : NUMBER + 1] = False

        # Where the allowed phrases can be listed, the search walks only their prefixes.
        self.listed: Tensor | None = None
        self.edges: list[tuple[Tensor, Tensor]] = []
        self.prefixes: Tensor | None = None
        if candidates:
            self.listed = torch.from_numpy(np.append(candidates.hashes, _LAST)).to(device)
        elif self.settings.known_absent_only and self.settings.kind != "present":
            self.listed, self.prefixes = (torch.from_numpy(hashes).to(device) for hashes in builder.inventory)
        if self.settings.kind == "present" or candidates:
            by_length = zip(*(_edges(space, builder) for space in spaces), strict=True)
            for edges in by_length:
                prefixes, tokens = zip(*edges, strict=True)
                self.edges.append((pad(prefixes).to(device), pad(tokens).to(device)))

    def may_follow(self, hashes: Tensor, length: int) -> Tensor:
        """[batch, beams or 1, tokens] for hypotheses of `length` words."""
        if not self.edges:
            return self.is_word[:, None]
        prefixes, tokens = self.edges[length]
        following = tokens[:, None].where(prefixes[:, None] == hashes[..., None], 0)
        allowed = self.is_word.new_zeros(*hashes.shape, self.is_word.shape[1]).scatter_(-1, following, True)
        return allowed & self.is_word[:, None]

    def may_lead_somewhere(self, hashes: Tensor) -> Tensor:
        """[batch, hypotheses]: under `known_absent_only`, those that begin an inventory phrase or are in the text."""
        if self.prefixes is None:
            return torch.ones_like(hashes, dtype=torch.bool)
        known = _contains(self.prefixes, hashes)
        return known if self.settings.kind == "absent" else known | _contains(self.not_absent, hashes)

    def may_end(self, hashes: Tensor, tokens: Tensor) -> Tensor:
        """[batch, beams] for hypotheses whose tokens are [batch, beams, length]."""
        allowed = _contains(self.present, hashes)
        if self.settings.kind == "present":
            return allowed
        absent = ~_contains(self.not_absent, hashes)
        if self.listed is not None:
            return allowed | (absent & _contains(self.listed, hashes))
        traits = self.traits.gather(1, tokens.flatten(1)).view_as(tokens)
        is_stop = traits >> Trait.STOP & 1 == 1
        well_formed = ~is_stop[..., 0] & ~is_stop[..., -1] & (traits & NO_CONTENT == 0).any(-1)
        repeats = ((tokens[..., None] == tokens[..., None, :]).sum(-1) > 1) & ~is_stop
        return allowed | (absent & well_formed & ~repeats.any(-1) & bool(self.settings.allows_length(tokens.shape[-1])))


def _contains(table: Tensor, values: Tensor) -> Tensor:
    places = torch.searchsorted(table, values).clamp(max=table.shape[-1] - 1)
    return (table[places] if table.ndim == 1 else table.gather(1, places)) == values


def _edges(space: SearchSpace, builder: CorrRNNInputBuilder) -> list[tuple[np.ndarray, np.ndarray]]:
    """For each length, the hash of each allowed phrase's prefix, and the token that follows it."""
    words = space.present_word_hashes()
    if space.candidates and space.settings.kind != "present":
        words = np.concatenate(
            [words, space.candidates.word_hashes[~np.isin(space.candidates.hashes, space.not_absent)]]
        )
    edges = []
    prefixes = np.zeros(len(words), dtype=np.int64)
    for length in range(LONGEST_PHRASE):
        longer = words[:, length] != 0
        words = words[longer]
        prefixes = prefixes[longer]
        edges.append((prefixes, builder.tokens(space.window, words[:, length])))
        prefixes = extend_hash(prefixes, words[:, length])
    return edges
