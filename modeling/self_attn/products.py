"""Matrix products, a third of tagging's time. On AMD's processors with AVX-512, oneDNN is twice as fast as MKL."""

import functools

import torch
from torch import Tensor, nn

_BLOCK = 1024  # rows; oneDNN compiles and keeps a kernel for every shape that it meets


@functools.cache
def prefers_onednn() -> bool:
    processor = torch.cpu.get_capabilities() if hasattr(torch.cpu, "get_capabilities") else {}
    is_amd = "AMD" in processor.get("cpu_name", "")
    return is_amd and processor.get("avx512_f", False) and torch.backends.mkldnn.is_available()


def linear(inputs: Tensor, weight: Tensor, bias: Tensor | None = None, block: int = _BLOCK) -> Tensor:
    """As `nn.functional.linear`. A table, whose length never changes, is best given as one `block`."""
    if not 0 < block * inputs.shape[-1] <= inputs.numel() or not _is_plain_inference(inputs) or not prefers_onednn():
        return nn.functional.linear(inputs, weight, bias)
    blocks = [
        torch.ops.mkldnn._linear_pointwise(rows, weight, bias, "none", [], "")
        if len(rows) == block
        else nn.functional.linear(rows, weight, bias)
        for rows in inputs.flatten(0, -2).split(block)
    ]
    return torch.cat(blocks).unflatten(0, inputs.shape[:-1])


def _is_plain_inference(inputs: Tensor) -> bool:
    is_plain = inputs.is_cpu and inputs.dtype == torch.float32 and not torch.is_autocast_enabled("cpu")
    return is_plain and not torch.is_grad_enabled()


class Linear(nn.Linear):
    def forward(self, inputs: Tensor) -> Tensor:
        return linear(inputs, self.weight, self.bias)
