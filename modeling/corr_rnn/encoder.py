"""CorrRNN's encoder (Chen et al. 2018, Eq. 1): a GRU in both directions."""

from typing import Any

import torch
from torch import Tensor, nn


class BidirectionalGRU(nn.Module):
    """Reversing each text in place is several times faster on a CPU than packing."""

    def __init__(self, input_size: int, size: int) -> None:
        super().__init__()
        self.forwards = nn.GRU(input_size, size, batch_first=True)
        self.backwards = nn.GRU(input_size, size, batch_first=True)

    def forward(self, inputs: Tensor, mask: Tensor) -> Tensor:
        rows = torch.arange(len(mask), device=mask.device)[:, None]
        positions = torch.arange(mask.shape[1], device=mask.device)
        mirror = (mask.sum(1, keepdim=True) - 1 - positions) % mask.shape[1]
        mirrored = inputs[rows, mirror]
        if self.training and inputs.is_cpu and not torch.is_autocast_enabled("cpu"):
            onward, backward = run_together([self.forwards, self.backwards], [inputs, mirrored])
        else:
            onward = self.forwards(inputs)[0]
            backward = self.backwards(mirrored)[0]
        return torch.cat([onward, backward[rows, mirror]], dim=-1)


def run_together(layers: list[nn.GRU], inputs: list[Tensor]) -> Tensor:
    """[layers, batch, words, size]: what each layer makes of its input. On a CPU this trains twice as fast."""

    def stacked(name: str) -> Tensor:
        return torch.stack([layer.get_parameter(name) for layer in layers])

    words = torch.stack([own.transpose(0, 1) for own in inputs])
    projected = torch.baddbmm(stacked("bias_ih_l0")[:, None], words.flatten(1, 2), stacked("weight_ih_l0").mT)
    states = _Recurrence.apply(projected.unflatten(1, words.shape[1:3]), stacked("weight_hh_l0"), stacked("bias_hh_l0"))
    return states.transpose(1, 2)


class _Recurrence(torch.autograd.Function):
    """The steps of `nn.GRU`, whose own gradient takes some forty small operations for each word.

    Tensors are [layers, words, batch, ...]. The gates are in torch's order: reset, update, candidate.
    """

    @staticmethod
    def forward(context: Any, from_input: Tensor, weight: Tensor, bias: Tensor) -> Tensor:
        size = weight.shape[-1]
        transposed = weight.mT.contiguous()
        states = [from_input.new_zeros(len(weight), from_input.shape[2], size)]
        slopes = []
        for word in from_input.unbind(1):
            previous = states[-1]
            from_state = torch.baddbmm(bias[:, None], previous, transposed)
            reset, update = (word[..., :-size] + from_state[..., :-size]).sigmoid_().chunk(2, dim=-1)
            recalled = reset * from_state[..., -size:]
            candidate = (word[..., -size:] + recalled).tanh_()
            states.append(candidate.lerp(previous, update))

            # How the new state changes with each gate's sum, worked out while the step is in the cache.
            renewed = 1 - update
            by_candidate = renewed.addcmul(renewed * candidate, candidate, value=-1)
            by_reset = by_candidate * recalled.addcmul(recalled, reset, value=-1)
            by_update = (states[-1] - candidate).mul_(renewed)
            by_gate = torch.stack([by_reset, by_update, by_candidate * reset], dim=2)
            slopes.append((by_gate, by_candidate, update))

        all_states = torch.stack(states, dim=1)
        context.slopes = slopes
        context.save_for_backward(all_states, weight)
        return all_states[:, 1:]

    @staticmethod
    def backward(context: Any, *gradients: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        states, weight = context.saved_tensors
        size = weight.shape[-1]
        carried = torch.zeros_like(states[:, 0])
        to_gates = []
        to_candidates = []
        for gradient, slopes in zip(reversed(gradients[0].unbind(1)), reversed(context.slopes), strict=True):
            by_gate, by_candidate, update = slopes
            total = carried + gradient
            to_gates.append((by_gate * total[:, :, None]).flatten(2))
            to_candidates.append(by_candidate * total)
            carried = total.mul_(update).baddbmm_(to_gates[-1], weight)

        to_sums = torch.stack(to_gates[::-1], dim=1)
        to_weight = to_sums.flatten(1, 2).mT @ states[:, :-1].flatten(1, 2)
        to_bias = to_sums.sum((1, 2))
        to_sums[..., -size:] = torch.stack(to_candidates[::-1], dim=1)  # the input's share passes no reset gate
        return to_sums, to_weight, to_bias
