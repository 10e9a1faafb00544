"""A batch's scopes as tensors: which token may follow a hypothesis, and which hypothesis may end."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor

from .features import pad
from .lexicon import NUMBER
from .reader_corr_rnn import CorrRNNReader
from .scope import Scope
from .spans import HASH_BASE, LONGEST_PHRASE
from .words import Trait

_LAST = np.iinfo(np.int64).max  # pads a sorted row


class Rules:
    """`token_hashes`, `word_ids` and `traits` are [batch, tokens].

    Args:
        known_only: a phrase that is not in the text must be in the inventory.
    """

    def __init__(self, scopes: Sequence[Scope], reader: CorrRNNReader, device: torch.device, known_only: bool) -> None:
        self.request = scopes[0].request
        tables = zip(*(reader.token_tables(scope.reading) for scope in scopes), strict=True)
        self.token_hashes, self.word_ids, self.traits = (pad(table).to(device) for table in tables)
        self.present = pad([scope.present for scope in scopes], _LAST).to(device)
        self.not_absent = pad([scope.not_absent for scope in scopes], _LAST).to(device)
        self.is_word = (self.traits >> Trait.BREAK & 1 == 0) & (self.token_hashes != 0)
        self.is_word[:, : NUMBER + 1] = False

        # Where the allowed phrases can be listed, the search walks only their prefixes.
        self.listed: Tensor | None = None
        self.edges: list[tuple[Tensor, Tensor]] = []
        self.prefixes: Tensor | None = None
        if self.request.vocabulary:
            self.listed = torch.from_numpy(np.append(self.request.vocabulary.hashes, _LAST)).to(device)
        elif known_only and self.request.kind != "present":
            self.listed, self.prefixes = (torch.from_numpy(hashes).to(device) for hashes in reader.inventory)
        if self.request.kind == "present" or self.request.vocabulary:
            by_length = zip(*(_edges(scope, reader) for scope in scopes), strict=True)
            for edges in by_length:
                prefixes, tokens = zip(*edges, strict=True)
                self.edges.append((pad(prefixes).to(device), pad(tokens).to(device)))

    def may_follow(self, hashes: Tensor, length: int) -> Tensor:
        """[batch, beams or 1, tokens] for hypotheses of `length` words."""
        if not self.edges:
            return self.is_word[:, None]
        prefixes, tokens = self.edges[length]
        following = tokens[:, None] * (prefixes[:, None] == hashes[..., None])
        allowed = self.is_word.new_zeros(*hashes.shape, self.is_word.shape[1]).scatter_(-1, following, True)
        return allowed & self.is_word[:, None]

    def may_lead_somewhere(self, hashes: Tensor) -> Tensor:
        """[batch, hypotheses]: under `known_only`, those that begin an inventory phrase or are in the text."""
        if self.prefixes is None:
            return torch.ones_like(hashes, dtype=torch.bool)
        known = _contains(self.prefixes, hashes)
        return known if self.request.kind == "absent" else known | _contains(self.not_absent, hashes)

    def may_end(self, hashes: Tensor, tokens: Tensor) -> Tensor:
        """[batch, beams] for hypotheses whose tokens are [batch, beams, length]."""
        allowed = _contains(self.present, hashes)
        if self.request.kind == "present":
            return allowed
        absent = ~_contains(self.not_absent, hashes)
        if self.listed is not None:
            return allowed | (absent & _contains(self.listed, hashes))
        traits = self.traits.gather(1, tokens.flatten(1)).view_as(tokens)
        is_stop, is_number = (traits >> trait & 1 == 1 for trait in (Trait.STOP, Trait.NUMBER))
        well_formed = ~is_stop[..., 0] & ~is_stop[..., -1] & (~is_stop & ~is_number).any(-1)
        repeats = ((tokens[..., None] == tokens[..., None, :]).sum(-1) > 1) & ~is_stop
        return allowed | (absent & well_formed & ~repeats.any(-1) & bool(self.request.allows_length(tokens.shape[-1])))


def _contains(table: Tensor, values: Tensor) -> Tensor:
    places = torch.searchsorted(table, values).clamp(max=table.shape[-1] - 1)
    return (table[places] if table.ndim == 1 else table.gather(1, places)) == values


def _edges(scope: Scope, reader: CorrRNNReader) -> list[tuple[np.ndarray, np.ndarray]]:
    """For each length, the hash of each allowed phrase's prefix, and the token that follows it."""
    words = scope.present_word_hashes()
    if scope.request.vocabulary and scope.request.kind != "present":
        vocabulary = scope.request.vocabulary
        words = np.concatenate([words, vocabulary.word_hashes[~np.isin(vocabulary.hashes, scope.not_absent)]])
    edges, prefixes = [], np.zeros(len(words), dtype=np.int64)
    for length in range(LONGEST_PHRASE):
        longer = words[:, length] != 0
        words, prefixes = words[longer], prefixes[longer]
        edges.append((prefixes, reader.tokens(scope.reading, words[:, length])))
        prefixes = prefixes * HASH_BASE + words[:, length]
    return edges
