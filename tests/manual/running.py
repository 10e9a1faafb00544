"""Running a page's examples. All pages share one process apart from the tests', since starting one takes seconds."""

import contextlib
import io
import os
import shutil
from pathlib import Path

from ..hub.stand_in import LOOPBACK_ONLY
from .examples import commands


class _Terminal(io.BytesIO):
    def isatty(self):
        return True


def prepare_process(environment):
    """The Hub's client reads its address when it is imported, which this module therefore does not do."""
    os.environ.update(environment)
    exec(LOOPBACK_ONLY, {})


def run_examples(examples, folder):
    """What each prints on standard output. Later ones see the variables and files of earlier ones."""
    os.chdir(folder)
    variables = {"__name__": "__main__"}
    outputs = []
    for example in examples:
        screen = io.TextIOWrapper(_Terminal(), "utf-8", newline="", write_through=True)
        with contextlib.redirect_stdout(screen):
            if example.language == "python":
                exec(example.code, variables)
            else:
                for words in commands(example.code):
                    _run_command(words)
        printed = screen.buffer.getvalue().decode()
        outputs.append(_as_shown(printed))
    return outputs


def _run_command(words):
    match words:
        case ["kp-transformers", *arguments]:
            from kp_transformers.cli.main import main

            assert main(arguments) == 0, words
        case ["cat", name]:
            print(Path(name).read_text("utf-8-sig"), end="")
        case ["head", "-n", count, name]:
            print(*Path(name).read_text("utf-8-sig").splitlines()[: int(count)], sep="\n")
        case ["cp", "-r", source, target]:
            shutil.copytree(source, target)
        case ["pip", "install", *_]:
            pass  # tests/test_install.py installs the package
        case _:
            raise AssertionError(f"{words} cannot be run here. Teach it to _run_command, or put it in an `sh` block.")


def _as_shown(printed):
    """Without spaces at the lines' ends, which editors remove, and with the slashes of any system as Linux has them."""
    lines = printed.replace(os.sep, "/").rstrip().splitlines()
    return "".join(f"{line.rstrip()}\n" for line in lines)
