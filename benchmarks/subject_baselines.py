"""Plain ways of assigning subjects with the encoder's vectors, which a vocabulary has to beat."""

from collections.abc import Sequence

import torch

MOST_EXAMPLES = 5000  # the subjects of more would not fit into a dense matrix
_NEIGHBOURS = 15
_WEIGHT_VARIANCE = 100.0  # scikit-learn's C


def by_cosine(texts: torch.Tensor, labels: torch.Tensor) -> torch.Tensor:
    """[texts, subjects]: the cosine of each text with each label."""
    return texts @ labels.T


def by_neighbours(texts: torch.Tensor, examples: torch.Tensor, assigned: torch.Tensor) -> torch.Tensor:
    """[texts, subjects]: the votes of the nearest `examples`, each weighing as much as its cosine."""
    cosines, nearest = (texts @ examples.T).topk(min(_NEIGHBOURS, len(examples)))
    return torch.zeros(len(texts), len(examples)).scatter(1, nearest, cosines) @ assigned


@torch.enable_grad()
def by_classifier(texts: torch.Tensor, examples: torch.Tensor, assigned: torch.Tensor) -> torch.Tensor:
    """[texts, subjects]: the log-odds of a logistic regression for each subject that the `examples` have."""
    is_used = assigned.any(0)
    targets = assigned[:, is_used]
    weights = torch.zeros(examples.shape[1], targets.shape[1], requires_grad=True)
    biases = targets.mean(0).logit(1e-3).requires_grad_()
    optimizer = torch.optim.LBFGS([weights, biases], max_iter=60, history_size=10, line_search_fn="strong_wolfe")

    def loss() -> torch.Tensor:
        optimizer.zero_grad()
        logits = examples @ weights + biases
        total = torch.nn.functional.binary_cross_entropy_with_logits(logits, targets, reduction="sum")
        total = total + weights.square().sum() / (2 * _WEIGHT_VARIANCE)
        total.backward()
        return total

    optimizer.step(loss)
    scores = torch.full((len(texts), assigned.shape[1]), -torch.inf)
    scores[:, is_used] = (texts @ weights + biases).detach()
    return scores


def as_matrix(subjects: Sequence[Sequence[int]], width: int) -> torch.Tensor:
    """[documents, width]: ones for each document's `subjects`."""
    assigned = torch.zeros(len(subjects), width)
    for row, own in enumerate(subjects):
        assigned[row, list(own)] = 1
    return assigned
