"""The optimizer of a run: AdamW, with Muon for the layers' matrices where the recipe asks for it."""

from typing import Any

import torch
from torch import Tensor, nn

from .recipes import Recipe

_MOMENTUM = 0.95
_NEWTON_SCHULZ = (3.4445, -4.775, 2.0315)  # Jordan et al. 2024
_ADAM_STEP = 0.2  # the usual root mean square of AdamW's update, which Muon's is scaled to so that they share a rate
_THINNEST_MATRIX = 16  # a layer with fewer inputs or outputs is a few separate vectors


def make_optimizer(model: nn.Module, recipe: Recipe) -> torch.optim.Optimizer:
    """A pretrained encoder has its own rate, and keeps its embeddings: most of them would hardly ever be seen."""
    matrices = {id(layer.weight) for layer in model.modules() if isinstance(layer, nn.Linear)}
    groups: dict[tuple[float, bool], list[nn.Parameter]] = {}
    for name, parameter in model.named_parameters():
        rate = recipe.learning_rate
        by_muon = recipe.use_muon and id(parameter) in matrices and min(parameter.shape) >= _THINNEST_MATRIX
        if name.startswith("pretrained."):
            rate = 0.0 if name.startswith("pretrained.embeddings.") else recipe.encoder_learning_rate
            by_muon = False
        parameter.requires_grad_(rate > 0)
        if rate > 0:
            groups.setdefault((rate, by_muon), []).append(parameter)
    return (AdamWithMuon if recipe.use_muon else torch.optim.AdamW)(
        [{"params": parameters, "peak_lr": rate, "muon": by_muon} for (rate, by_muon), parameters in groups.items()],
        betas=(0.9, recipe.adam_beta2),
        weight_decay=recipe.weight_decay,
        fused=True,
    )


class AdamWithMuon(torch.optim.AdamW):
    """Groups marked `muon` step along their orthogonalised momentum.

    `torch.optim.Muon` computes in bfloat16, which many CPUs only emulate, and would need a second optimizer beside it.
    """

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._step_supports_amp_scaling = False  # so that a gradient scaler itself skips a step that overflowed

    def __setstate__(self, state: dict[str, Any]) -> None:
        """AdamW's own would look for a step count in Muon's state."""
        torch.optim.Optimizer.__setstate__(self, state)

    @torch.no_grad()
    def step(self, closure: Any = None) -> Any:
        for group in self.param_groups:
            for matrix in group["params"]:
                if group["muon"] and matrix.grad is not None:
                    momentum = self.state[matrix].setdefault("momentum", torch.zeros_like(matrix))
                    update = orthogonalise(matrix.grad.lerp(momentum.lerp_(matrix.grad, 1 - _MOMENTUM), _MOMENTUM))
                    matrix.mul_(1 - group["lr"] * group["weight_decay"])
                    matrix.sub_(update, alpha=group["lr"] * _ADAM_STEP * max(matrix.shape) ** 0.5)
                    matrix.grad = None  # AdamW passes over these
        return super().step(closure)


def orthogonalise(matrix: Tensor) -> Tensor:
    """The matrix with all its singular values brought near 1."""
    if matrix.shape[0] > matrix.shape[1]:
        return orthogonalise(matrix.T).T
    linear, cubic, quintic = _NEWTON_SCHULZ
    matrix = matrix / matrix.norm().clamp(min=1e-7)
    for _ in range(5):
        gram = matrix @ matrix.T
        matrix = matrix.addmm(gram.addmm(gram, gram, beta=cubic, alpha=quintic), matrix, beta=linear)
    return matrix
