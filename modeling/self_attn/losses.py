"""SelfAttnKP's losses. Each is [batch]."""

from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from ..inputs.batch import Tensors
from .layers import MASKED

_USUAL_TARGETS = 3  # among a query's options; dividing by it brings the binary loss to the softmax's scale
_ROLE_PRIOR = -3.0  # log-odds: few words are in a keyphrase


def option_losses(logits: Tensor, option_hashes: Tensor, inputs: Tensors, binary_share: float) -> Tensor:
    """The paper's cross-entropy, over the targets that are options, mixed with a yes-or-no loss for each option."""
    hashes = inputs["target_hashes"][..., None]
    is_target = inputs["is_target"]
    matches = (hashes == option_hashes[:, None]) & (hashes != 0)
    if "excused_hashes" in inputs:
        is_excused = (inputs["excused_hashes"][..., None] == option_hashes[:, None]).any(1) & ~matches.any(1)
        logits = logits.masked_fill(is_excused[:, None], MASKED)
    places = matches.byte().argmax(-1)[:, None].expand_as(is_target)
    losses = _mean_loss(logits.log_softmax(-1).gather(-1, places), is_target & matches.any(-1)[:, None])
    if not binary_share:
        return losses
    answers = (is_target[..., None] & matches[:, None]).any(2).to(logits.dtype)
    by_query = binary_cross_entropy_with_logits(logits, answers, reduction="none").sum(-1) / _USUAL_TARGETS
    return losses.lerp(_mean_loss(-by_query, is_target.any(-1)), binary_share)


def inventory_losses(log_probabilities: Tensor) -> Tensor:
    """The cross-entropy of the softmax from which the shortlist is drawn. A target that it lacks may exceed 1."""
    return _mean_loss(log_probabilities.clamp(max=0), log_probabilities > MASKED / 2)


def word_losses(logits: Tensor, inputs: Tensors) -> Tensor:
    """Summed over distinct words. A label that the text only nearly has still teaches here which words matter."""
    answers = inputs["word_roles"].to(logits.dtype)
    losses = binary_cross_entropy_with_logits(logits + _ROLE_PRIOR, answers, reduction="none")
    return (losses.mean(-1) * inputs["word_shares"]).sum(1)


def _mean_loss(log_probabilities: Tensor, counted: Tensor) -> Tensor:
    return -log_probabilities.where(counted, 0).flatten(1).sum(1) / counted.flatten(1).sum(1).clamp(min=1)
