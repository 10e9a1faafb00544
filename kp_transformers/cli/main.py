"""`kp-transformers`: reads the arguments, runs a command, and turns errors into one-line messages."""

import argparse
import contextlib
import gc
import importlib
import logging
import os
import re
import sys
import warnings
from collections.abc import Iterator, Sequence

from ..extras import require
from ..modeling.errors import UsageError
from .arguments import build_parser


def main(argv: Sequence[str] | None = None) -> int:
    arguments = build_parser().parse_args(argv)
    if argv is None:  # the process is ours
        warnings.formatwarning = lambda message, *_, **__: f"kp-transformers: {message}\n"
    try:
        _require_extras(arguments)
        with _importing() if argv is None else contextlib.nullcontext():
            _set_up_messages()
            command = importlib.import_module(f".{arguments.command}", __package__)
        command.run(arguments)
    except BrokenPipeError:  # the reader, such as `head`, has what it wanted
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except KeyboardInterrupt:
        return 130
    except (UsageError, OSError, FloatingPointError) as error:
        if arguments.debug:
            raise
        message = re.sub(r"`([^`]+)`", lambda name: arguments.flags.get(name[1], name[0]), str(error))
        print(f"kp-transformers: {message}", file=sys.stderr)
        return 1
    return 0


def _require_extras(arguments: argparse.Namespace) -> None:
    if arguments.command == "survey":
        require("survey", "A survey")
    if arguments.command == "vocabulary" or getattr(arguments, "vocabulary", None):
        require("subjects", "A vocabulary")


@contextlib.contextmanager
def _importing() -> Iterator[None]:
    """Modules live as long as the process, and searching torch's for garbage takes a fifth of a short run."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()


def _set_up_messages() -> None:
    """The package's own messages go to standard error, once among many processes, and the libraries' bars stay off."""
    import transformers

    transformers.logging.disable_progress_bar()
    logger = logging.getLogger("kp_transformers")
    logger.handlers = [logging.StreamHandler()]
    logger.setLevel(logging.INFO if os.environ.get("RANK", "0") == "0" else logging.ERROR)
