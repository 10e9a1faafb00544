"""Joining the other processes of a launch, if there are any."""

import os
from datetime import timedelta

import torch
from accelerate import Accelerator, DistributedDataParallelKwargs, InitProcessGroupKwargs
from accelerate.state import is_initialized

# The others wait while the first process counts a corpus's phrases, which can take hours. NCCL would allow ten minutes.
_PATIENCE = timedelta(days=1)


def make_accelerator() -> Accelerator:
    """On a CUDA GPU where there is one, with mixed precision unless `accelerate launch` has chosen otherwise."""
    # The lexicon is a large buffer that never changes, so there is no use in broadcasting it at each step.
    handlers = [DistributedDataParallelKwargs(broadcast_buffers=False), InitProcessGroupKwargs(timeout=_PATIENCE)]
    if is_initialized():  # by a Trainer, say. A process has one device and one precision, which cannot be changed.
        return Accelerator(kwargs_handlers=handlers)
    on_gpu = torch.cuda.is_available() and os.environ.get("ACCELERATE_USE_CPU", "").lower() not in ("1", "true")
    precision = None
    if on_gpu and "ACCELERATE_MIXED_PRECISION" not in os.environ:
        precision = "bf16" if torch.cuda.is_bf16_supported(including_emulation=False) else "fp16"
    return Accelerator(cpu=not on_gpu, mixed_precision=precision, kwargs_handlers=handlers)
