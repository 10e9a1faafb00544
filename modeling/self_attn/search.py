"""SelfAttnKP's search: one softmax, or a beam search over sequences of whole phrases."""

from collections.abc import Callable, Sequence

import numpy as np
import torch
from torch import Tensor

from ..inputs.batch import pad
from ..inputs.builder import InputBuilder
from ..inputs.lexicon import START
from ..ranking.search import Ranking, SearchSpace
from ..text.patterns import LONGEST_PHRASE
from ..text.words import find_sorted
from .options import Options

# From the words of previous phrases, [batch, queries, length], to log-probabilities, [batch, queries, options].
Scorer = Callable[[Tensor], Tensor]


def allowed_entries(spaces: Sequence[SearchSpace], builder: InputBuilder) -> Tensor | None:
    """[phrases] booleans, where the settings narrow the inventory so far that the usual shortlist may miss it."""
    settings = spaces[0].settings
    candidates = spaces[0].candidates
    lexicon = builder.lexicon
    if settings.kind == "present" or not (candidates or settings.limits_length):
        return None
    allowed = settings.allows_length(lexicon.spelled_lengths)
    if candidates:
        allowed &= find_sorted(candidates.hashes, lexicon.phrase_hashes) >= 0
    return torch.from_numpy(allowed)


def last_given(spaces: Sequence[SearchSpace], builder: InputBuilder) -> Tensor:
    """[batch, 1, length]: the decoder's first query."""
    return pad([builder.phrase_word_ids(space.given[-1]) if space.given else np.array([START]) for space in spaces])[
        :, None
    ]


def search(
    spaces: Sequence[SearchSpace], builder: InputBuilder, options: Options, score: Scorer, entries: Tensor | None
) -> list[Ranking]:
    """The best sequence of phrases, then all other allowed options by their probability at the first step."""
    hashes = options.hashes.cpu().numpy()
    allowed = hashes != 0
    for space, own, row in zip(spaces, hashes, allowed, strict=True):
        if not (builder.config.use_spans and space.is_open):  # or else its options are those that the space allows
            row[:] = _allowed(space, own, builder, entries)
    barred = torch.from_numpy(~allowed).to(options.hashes.device)
    first = score(last_given(spaces, builder).to(barred.device))[:, 0].masked_fill(barred, -torch.inf)
    log_probabilities, chosen = first.sort(descending=True, stable=True)
    if (settings := spaces[0].settings).search == "sequential":
        sequence, steps = best_sequence(
            first, barred, options.word_ids, score, settings.num_beams, settings.sequence_length
        )
        chosen = torch.cat([sequence, chosen], dim=1)
        log_probabilities = torch.cat([steps, log_probabilities], dim=1)
    ranked = np.take_along_axis(hashes, chosen.cpu().numpy(), axis=1)
    probabilities = log_probabilities.exp().cpu().numpy()
    rows = zip(ranked, probabilities, strict=True)
    spell = builder.lexicon.spell_phrase
    return [Ranking.of(*row, spell, may_repeat=settings.search == "sequential") for row in rows]


def best_sequence(
    first: Tensor, barred: Tensor, word_ids: Tensor, score: Scorer, num_beams: int, length: int
) -> tuple[Tensor, Tensor]:
    """The best sequence without repeats, as [batch, length] options and their log-probabilities.

    The n-th step's log-probability counts 1/n. A plain sum hardly depends on the order, and may put the best last.
    Where a document runs out of options, the remaining steps have a log-probability of minus infinity.
    """
    batch, count = first.shape
    rows = torch.arange(batch, device=first.device)[:, None]
    used = barred[:, None]
    totals = first.new_zeros(batch, 1)
    chosen = rows.new_zeros(batch, 1, 0)
    steps = first.new_zeros(batch, 1, 0)
    for step in range(min(length, count)):
        following = score(word_ids[rows, chosen[..., -1], :LONGEST_PHRASE]) if step else first[:, None]
        following = following.masked_fill(used, -torch.inf)
        # A document with no option left keeps its beams as they are.
        exhausted = following.isinf().all(-1, keepdim=True) & (torch.arange(count, device=first.device) == 0)
        extended = totals[..., None] + following.masked_fill(exhausted, 0) / (step + 1)
        totals, places = extended.flatten(1).topk(min(num_beams, extended[0].numel()))
        parents = places // count
        options = places % count
        chosen = torch.cat([chosen[rows, parents], options[..., None]], dim=-1)
        steps = torch.cat([steps[rows, parents], following[rows, parents, options][..., None]], dim=-1)
        used = used[rows, parents].scatter(-1, options[..., None], True)
    return chosen[:, 0], steps[:, 0]


def _allowed(space: SearchSpace, hashes: np.ndarray, builder: InputBuilder, entries: Tensor | None) -> np.ndarray:
    allowed = find_sorted(space.present, hashes) >= 0
    if space.settings.kind != "present":
        absent = find_sorted(space.not_absent, hashes) < 0
        allowed |= absent if entries is None else absent & entries.numpy()[builder.lexicon.phrase_ids(hashes)]
    return allowed
