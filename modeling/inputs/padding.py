"""Arrays to batches."""

from collections.abc import Sequence

import numpy as np
import torch

Tensors = dict[str, torch.Tensor]


def pad(arrays: Sequence[np.ndarray], value: int = 0) -> torch.Tensor:
    """Stack arrays of unequal shapes. No axis of the result is empty."""
    shape = np.max([array.shape for array in arrays], axis=0).clip(min=1)
    padded = np.full((len(arrays), *shape), value, dtype=arrays[0].dtype)
    for row, array in zip(padded, arrays, strict=True):
        row[tuple(map(slice, array.shape))] = array
    return torch.from_numpy(padded)
