"""SelfAttnKP's search: one softmax, or a beam search over sequences of whole phrases."""

from collections.abc import Callable, Sequence

import numpy as np
import torch
from torch import Tensor

from .features import pad
from .lexicon import START
from .options_self_attn import Options
from .reader import Reader
from .scope import Ranking, Scope
from .spans import LONGEST_PHRASE, find_sorted

# From the words of previous phrases, [batch, queries, length], to log-probabilities, [batch, queries, options].
Scorer = Callable[[Tensor], Tensor]


def allowed_entries(scopes: Sequence[Scope], reader: Reader) -> Tensor | None:
    """[phrases] booleans, where the request narrows the inventory so far that the usual shortlist may miss it."""
    request, lexicon = scopes[0].request, reader.lexicon
    if request.kind == "present" or not (request.vocabulary or request.limits_length):
        return None
    allowed = request.allows_length(lexicon.spelled_lengths)
    if request.vocabulary:
        allowed &= find_sorted(request.vocabulary.hashes, lexicon.phrase_hashes) >= 0
    return torch.from_numpy(allowed)


def last_given(scopes: Sequence[Scope], reader: Reader) -> Tensor:
    """[batch, 1, length]: the decoder's first query."""
    return pad([reader.phrase_word_ids(scope.given[-1]) if scope.given else np.array([START]) for scope in scopes])[
        :, None
    ]


def search(
    scopes: Sequence[Scope], reader: Reader, options: Options, score: Scorer, entries: Tensor | None, length: int
) -> list[Ranking]:
    """The best sequence of `length` phrases, then all other allowed options by their probability at the first step."""
    hashes = options.hashes.cpu().numpy()
    allowed = np.stack([_allowed(scope, row, reader, entries) for scope, row in zip(scopes, hashes, strict=True)])
    barred = torch.from_numpy(~allowed).to(options.hashes.device)
    first = score(last_given(scopes, reader).to(barred.device))[:, 0].masked_fill(barred, -torch.inf)
    log_probabilities, chosen = first.sort(descending=True, stable=True)
    if scopes[0].request.search == "sequential":
        sequence, steps = best_sequence(
            first, barred, options.word_ids, score, scopes[0].request.num_beams or 1, length
        )
        chosen, log_probabilities = torch.cat([sequence, chosen], dim=1), torch.cat([steps, log_probabilities], dim=1)
    ranked = np.take_along_axis(hashes, chosen.cpu().numpy(), axis=1)
    probabilities = log_probabilities.exp().cpu().numpy()
    return [Ranking.of(*row, reader.lexicon.spell_phrase) for row in zip(ranked, probabilities, strict=True)]


def best_sequence(
    first: Tensor, barred: Tensor, word_ids: Tensor, score: Scorer, num_beams: int, length: int
) -> tuple[Tensor, Tensor]:
    """The best sequence without repeats, as [batch, length] options and their log-probabilities.

    The n-th step's log-probability counts 1/n. A plain sum hardly depends on the order, and may put the best last.
    Where a document runs out of options, the remaining steps have a log-probability of minus infinity.
    """
    batch, count = first.shape
    rows = torch.arange(batch, device=first.device)[:, None]
    used, totals = barred[:, None], first.new_zeros(batch, 1)
    chosen, steps = rows.new_zeros(batch, 1, 0), first.new_zeros(batch, 1, 0)
    for step in range(min(length, count)):
        following = score(word_ids[rows, chosen[..., -1], :LONGEST_PHRASE]) if step else first[:, None]
        following = following.masked_fill(used, -torch.inf)
        # A document with no option left keeps its beams as they are.
        exhausted = following.isinf().all(-1, keepdim=True) & (torch.arange(count, device=first.device) == 0)
        extended = totals[..., None] + following.masked_fill(exhausted, 0) / (step + 1)
        totals, places = extended.flatten(1).topk(min(num_beams, extended[0].numel()))
        parents, options = places // count, places % count
        chosen = torch.cat([chosen[rows, parents], options[..., None]], dim=-1)
        steps = torch.cat([steps[rows, parents], following[rows, parents, options][..., None]], dim=-1)
        used = used[rows, parents].scatter(-1, options[..., None], True)
    return chosen[:, 0], steps[:, 0]


def _allowed(scope: Scope, hashes: np.ndarray, reader: Reader, entries: Tensor | None) -> np.ndarray:
    allowed = find_sorted(scope.present, hashes) >= 0
    if scope.request.kind != "present":
        absent = find_sorted(scope.not_absent, hashes) < 0
        allowed |= absent if entries is None else absent & entries.numpy()[reader.lexicon.phrase_ids(hashes)]
    return allowed
