"""A second look at a text's best options, in which each sees the others."""

import torch
from torch import Tensor, nn

from ..inputs.lexicon import PAD
from .configuration import SelfAttnKPConfig
from .layers import MASKED, AttentionLayer, PlainGelu
from .options import Options

_RELATIONS = 3
_LEAST_SHARE = 0.03  # related options that are together less likely than this count for little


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
        self.input = nn.Linear(size + 3, size)
        self.related = nn.Linear(_RELATIONS * size, size)
        self.activation = PlainGelu()
        self.attention = AttentionLayer(config)
        self.output = nn.Linear(size, 1)

    def forward(self, options: Options, query: Tensor, present: int, in_softmax: int) -> Options:
        """Corrects the biases of the best among the first `present` options, and of the best absent ones after them."""
        logits = (options.vectors @ query[..., None])[..., 0] + options.biases
        scores = logits.detach()[:, :in_softmax].log_softmax(-1)
        best_present, best_absent = (
            part.topk(min(self.count, part.shape[1])).indices for part in scores.tensor_split([present], dim=1)
        )
        places = torch.cat([best_present, best_absent + present], dim=1)
        rows = torch.arange(len(places), device=places.device)[:, None]
        scores, vectors = scores[rows, places], options.vectors[rows, places]
        probabilities, is_real = scores.exp(), scores > MASKED / 2

        standing = torch.stack([scores.clamp(min=-12) / 2 + 2, 4 * probabilities, places < present], dim=-1)
        states = self.input(torch.cat([vectors * vectors.shape[-1] ** 0.5, standing.to(vectors.dtype)], dim=-1))
        weights = relations(options.word_ids[rows, places]) * probabilities[:, None, None]
        weights = (weights / (weights.sum(-1, keepdim=True) + _LEAST_SHARE)).to(states.dtype)
        related = (weights @ states[:, None]).transpose(1, 2).flatten(2)
        states = states + self.activation(self.related(related))
        changes = self.output(self.attention(states, self.attention.context(states, is_real)))[..., 0]
        return options._replace(biases=options.biases.scatter_add(1, places, changes.to(options.biases.dtype)))
