"""`kp-transformers`: reads the arguments, runs a command, and turns errors into one-line messages."""

import importlib
import logging
import os
import sys
from collections.abc import Sequence

from .arguments import build_parser


def main(argv: Sequence[str] | None = None) -> int:
    arguments = build_parser().parse_args(argv)
    _set_up_messages()
    try:
        importlib.import_module(f".{arguments.command}", __package__).run(arguments)
    except BrokenPipeError:  # the reader, such as `head`, has what it wanted
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except KeyboardInterrupt:
        return 130
    except (ValueError, TypeError, OSError, LookupError, FloatingPointError) as error:
        if arguments.debug:
            raise
        print(f"kp-transformers: {error}", file=sys.stderr)
        return 1
    return 0


def _set_up_messages() -> None:
    """The package's own messages go to standard error, once among many processes, and the libraries' bars stay off."""
    import transformers

    transformers.logging.disable_progress_bar()
    logger = logging.getLogger("kp_transformers")
    logger.handlers = [logging.StreamHandler()]
    logger.setLevel(logging.INFO if os.environ.get("RANK", "0") == "0" else logging.ERROR)
