"""The Transformer parts of SelfAttnKP (Yang et al. 2019, Sections 3.2 and 3.3).

On a CPU, torch's own GELU and convolution keep a oneDNN kernel for every new shape. These fragment the heap, and
memory then grows by gigabytes over a corpus, so both go around it here. For the same reason linear layers, which
oneDNN computes twice as fast as MKL on AMD's processors with AVX-512, give it rows only in blocks of a few sizes.

The layers are so narrow that a pass over memory costs nearly as much as a product, so sums are made in place.
"""

import functools
from typing import Any

import torch
from torch import Tensor, nn

from ..inputs.batch import Tensors
from .configuration import SelfAttnKPConfig

MASKED = -1e4  # a logit whose weight is zero after softmax, and that half precision can hold
_BLOCKS = (2048, 1024, 512, 256)  # rows


class Linear(nn.Linear):
    def forward(self, inputs: Tensor) -> Tensor:
        return linear(inputs, self.weight, self.bias)


def linear(inputs: Tensor, weight: Tensor, bias: Tensor | None = None) -> Tensor:
    """As `nn.functional.linear`."""
    if not _suits_onednn(inputs) or inputs.shape[:-1].numel() < _BLOCKS[-1]:
        return nn.functional.linear(inputs, weight, bias)
    rows = inputs.flatten(0, -2).contiguous()
    parts = []
    for size in _BLOCKS:
        while len(rows) >= size:
            parts.append(_by_onednn(rows[:size], weight, bias))
            rows = rows[size:]
    parts.append(nn.functional.linear(rows, weight, bias))
    return torch.cat(parts).unflatten(0, inputs.shape[:-1])


def _by_onednn(rows: Tensor, weight: Tensor, bias: Tensor | None) -> Tensor:
    """A convolution of width one is the same product, and oneDNN takes it without a copy."""
    image = rows[None, :, None].permute(0, 3, 1, 2)
    convolved = torch.mkldnn_convolution(image, weight[..., None, None], bias, (0, 0), (1, 1), (1, 1), 1)
    return convolved[0, :, :, 0].T


def _suits_onednn(inputs: Tensor) -> bool:
    is_plain = inputs.is_cpu and inputs.dtype == torch.float32 and not torch.is_autocast_enabled("cpu")
    return is_plain and not torch.is_grad_enabled() and _is_onednn_faster()


@functools.cache
def _is_onednn_faster() -> bool:
    processor = torch.cpu.get_capabilities() if hasattr(torch.cpu, "get_capabilities") else {}
    is_amd = "AMD" in processor.get("cpu_name", "")
    return is_amd and processor.get("avx512_f", False) and torch.backends.mkldnn.is_available()


class PlainGelu(nn.Module):
    def forward(self, values: Tensor) -> Tensor:
        return nn.functional.gelu(values.mT).mT  # oneDNN takes only contiguous tensors


def sinusoids(length: int, size: int, like: Tensor) -> Tensor:
    """[length, size] positional encodings: sines in the even columns and cosines in the odd ones."""
    rates = 10_000 ** (-torch.arange(0, size, 2, device=like.device) / size)
    angles = torch.arange(length, device=like.device)[:, None] * rates
    return torch.stack([angles.sin(), angles.cos()], dim=-1).flatten(1).to(like.dtype)


def weighted_sums(table: Tensor, rows: Tensor, weights: Tensor) -> Tensor:
    """[..., size]: sums over the last axis of `rows` of the table's rows, which are never all held at once."""
    flat_rows = rows.flatten(0, -2)
    flat_weights = weights.flatten(0, -2).to(table.dtype)
    used = flat_weights != 0
    sizes = used.sum(1)
    sums = nn.functional.embedding_bag(
        flat_rows[used], table, sizes.cumsum(0) - sizes, mode="sum", per_sample_weights=flat_weights[used]
    )
    return sums.view(*rows.shape[:-1], table.shape[1])


class _Convolve(torch.autograd.Function):
    """[batch, words, size] with [width, size] taps. The stock gradient of each shifted copy fills a tensor of zeros."""

    @staticmethod
    def forward(context: Any, states: Tensor, taps: Tensor) -> Tensor:
        context.save_for_backward(states, taps)
        middle = len(taps) // 2
        total = states * taps[middle]
        for shift in range(1, middle + 1):
            total[:, shift:].addcmul_(states[:, :-shift], taps[middle - shift])
            total[:, :-shift].addcmul_(states[:, shift:], taps[middle + shift])
        return total

    @staticmethod
    def backward(context: Any, *gradients: Tensor) -> tuple[Tensor, Tensor]:
        (states, taps) = context.saved_tensors
        (gradient,) = gradients
        padded = nn.functional.pad(states, (0, 0, len(taps) // 2, len(taps) // 2))
        by_tap = [(gradient * padded[:, shift : shift + states.shape[1]]).sum((0, 1)) for shift in range(len(taps))]
        return _Convolve.apply(gradient, taps.flip(0)), torch.stack(by_tap)


class ChannelConvolution(nn.Conv1d):
    """Convolves each channel of [batch, words, size] on its own, as a sum of shifted copies."""

    def __init__(self, size: int, width: int) -> None:
        super().__init__(size, size, kernel_size=width, groups=size)

    def forward(self, states: Tensor) -> Tensor:
        return _Convolve.apply(states, self.weight[:, 0].T.contiguous()).add_(self.bias)


class ConvolutionLayer(nn.Module):
    """A gated convolution over five words. It is not in the paper: attention alone is slow to learn where terms end."""

    def __init__(self, size: int) -> None:
        super().__init__()
        self.input = Linear(size, 2 * size)
        self.convolution = ChannelConvolution(size, width=5)
        self.output = Linear(size, size)
        self.norm = nn.LayerNorm(size)

    def forward(self, states: Tensor, mask: Tensor) -> Tensor:
        values, gates = self.input(states).chunk(2, dim=-1)
        mixed = self.convolution(values * mask[..., None].to(values.dtype))
        gated = mixed.mul_(nn.functional.silu(gates))
        return self.norm(_plus_residual(self.output(gated), states))


def _plus_residual(change: Tensor, states: Tensor) -> Tensor:
    """Under mixed precision a layer's `change` has fewer bits, and the sum must keep those of `states`."""
    return change.to(states.dtype).add_(states)


class AttendedWords:
    """The words that the attention layers read, moved together. Without `attended_words`, these are all."""

    def __init__(self, inputs: Tensors) -> None:
        self.mask = inputs["word_mask"]
        self._rows = None
        if (positions := inputs.get("attended_words")) is not None:
            starts = torch.arange(len(positions), device=positions.device)[:, None] * self.mask.shape[1]
            self.mask = positions >= 0
            self._rows = starts + positions.clamp(min=0)

    def take(self, states: Tensor) -> Tensor:
        """[batch, attended, size] from [batch, words, size]."""
        if self._rows is None:
            return states
        return states.flatten(0, 1).index_select(0, self._rows.flatten()).unflatten(0, self._rows.shape)

    def put(self, attended: Tensor, states: Tensor) -> Tensor:
        """`states`, with new ones for the attended words."""
        if self._rows is None:
            return attended
        real = attended.flatten(0, 1).index_select(0, self.mask.flatten().nonzero()[:, 0]).to(states.dtype)
        return states.flatten(0, 1).index_copy(0, self._rows[self.mask], real).view_as(states)


class Context:
    """What a layer attends to: [batch, words, size] states, of which the real words are marked in `mask`."""

    def __init__(self, layer: "AttentionLayer", states: Tensor, mask: Tensor) -> None:
        self.layer = layer
        self.states = states
        self.mask = mask[:, None, None]

    @functools.cached_property
    def keys_and_values(self) -> list[Tensor]:
        """Each is [batch, heads, words, size]."""
        return [self.layer.split_heads(half) for half in self.layer.key_value(self.states).chunk(2, dim=-1)]


class AttentionLayer(nn.Module):
    """Multi-head attention and a feed-forward network, each with a residual connection and then layer normalisation.

    An encoder layer attends to its own input. A decoder layer attends only to the encoder's output.
    """

    def __init__(self, config: SelfAttnKPConfig) -> None:
        super().__init__()
        size = config.hidden_size
        self.heads = config.num_attention_heads
        self.query = Linear(size, size)
        self.key_value = Linear(size, 2 * size)
        self.output = Linear(size, size)
        self.attention_norm = nn.LayerNorm(size)
        self.feed_forward = nn.Sequential(
            Linear(size, config.intermediate_size), nn.ReLU(inplace=True), Linear(config.intermediate_size, size)
        )
        self.feed_forward_norm = nn.LayerNorm(size)
        self.dropout = nn.Dropout(config.dropout)

    def context(self, states: Tensor, mask: Tensor) -> Context:
        return Context(self, states, mask)

    def forward(self, states: Tensor, context: Context) -> Tensor:
        queries = self.split_heads(self.query(states))
        if states.shape[1] == 1:
            attended = self._attend_once(queries, context)
        else:
            keys, values = context.keys_and_values
            attended = nn.functional.scaled_dot_product_attention(queries, keys, values, context.mask)
        change = self.output(attended.transpose(1, 2).flatten(2))
        states = self.attention_norm(_plus_residual(self.dropout(change), states))
        return self.feed_forward_norm(_plus_residual(self.dropout(self.feed_forward(states)), states))

    def _attend_once(self, query: Tensor, context: Context) -> Tensor:
        """The same attention for a single query, which is cheaper to project than all the words.

        The keys' bias is left out, since it adds the same to every word's energy.
        """
        to_keys, to_values = self.key_value.weight.unflatten(0, (2, self.heads, -1))
        value_bias = self.key_value.bias.unflatten(0, (2, self.heads, 1, -1))[1]
        probes = torch.einsum("bhqk,hks->bqhs", query, to_keys)
        words = context.states[:, None]
        scale = query.shape[-1] ** -0.5
        means = nn.functional.scaled_dot_product_attention(probes, words, words, context.mask, scale=scale)
        return torch.einsum("bqhs,hvs->bhqv", means, to_values) + value_bias

    def weights(self, states: Tensor, context: Context) -> Tensor:
        """[batch, queries, words]: the attention that `forward` pays, averaged over heads."""
        keys, _ = context.keys_and_values
        energies = self.split_heads(self.query(states)) @ keys.mT / keys.shape[-1] ** 0.5
        return energies.masked_fill(~context.mask, -torch.inf).softmax(-1).mean(1)

    def split_heads(self, states: Tensor) -> Tensor:
        return states.unflatten(-1, (self.heads, -1)).transpose(1, 2)
