"""Telling whether this process is the command line, before anything heavy is imported."""

import sys
from pathlib import Path


def is_command_line() -> bool:
    """Whether it was started as `kp-transformers` or as `python -m kp_transformers`."""
    if sys.argv[:1] == ["-m"]:
        return sys.orig_argv[-len(sys.argv)] == "kp_transformers"
    return bool(sys.argv) and Path(sys.argv[0]).stem == "kp-transformers"
