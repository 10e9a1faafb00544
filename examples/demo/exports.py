"""Writing keywords into an uploaded file, with the command line.

The command has a process of its own, so that a file that takes too long can be stopped without stopping the demo.
"""

import os
import re
import shutil
import subprocess
import sys
import threading
from collections.abc import Callable, Sequence
from pathlib import Path

from kp_transformers import UsageError

SUFFIXES = ".ris .bib .nbib .ciw .txt .csv .tsv .xlsx .json .jsonl .parquet".split()
MOST_MINUTES = 10
_BAR = re.compile(r"(\d+)/(\d+) \[")  # as in "25%|##5       | 256/1024 [00:02<00:06]"
_ERROR = "kp-transformers: "


def add_keywords(
    upload: Path, flags: Sequence[str], folder: Path, on_progress: Callable[[int, int], None]
) -> tuple[list[Path], str]:
    """The tagged files, and the command's messages.

    Args:
        upload: the visitor's file.
        flags: of `kp-transformers generate`.
        folder: an empty one to work in. Messages then name no path of the server.
        on_progress: gets the number of records that are tagged, and the number of all.
    """
    shutil.copyfile(upload, folder / upload.name)
    name = os.path.join(os.curdir, upload.name)  # or one that starts with "-" would be a flag
    command = [sys.executable, "-P", "-m", "kp_transformers", "generate", name, *flags, "--output=tagged"]
    status, messages = _run(command, folder, on_progress)
    if status == 0:
        files = sorted(path for path in (folder / "tagged").rglob("*") if path.is_file())
        return files, "\n".join(messages)
    if messages and messages[-1].startswith(_ERROR):
        raise UsageError(messages[-1].removeprefix(_ERROR))
    print(*messages, sep="\n", file=sys.stderr)  # a traceback is for whoever runs the demo
    raise UsageError(f"Tagging failed, or took more than {MOST_MINUTES} minutes. Try a smaller file.")


def _run(command: Sequence[str], folder: Path, on_progress: Callable[[int, int], None]) -> tuple[int, list[str]]:
    """The exit status, and the lines on standard error other than the progress bar."""
    environment = os.environ | {"PYTHONIOENCODING": "utf-8"}
    written = b""
    with subprocess.Popen(command, cwd=folder, env=environment, stderr=subprocess.PIPE, bufsize=0) as process:
        deadline = threading.Timer(60 * MOST_MINUTES, process.kill)
        deadline.daemon = True
        deadline.start()
        while chunk := process.stderr.read(4096):
            written += chunk
            for done, total in _BAR.findall(chunk.decode(errors="replace")):
                on_progress(int(done), int(total))
        deadline.cancel()
    lines = written.decode(errors="replace").splitlines()
    return process.returncode, [line for line in lines if line.strip() and not _BAR.search(line)]
