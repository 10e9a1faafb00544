"""The results so far of a long run, kept beside its output so that a killed run can go on."""

import json
import os
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from ..files import replacing
from .outputs import Result, json_line


class Journal:
    """JSON Lines: first what identifies the run, then one result a line. The output is written from it at the end."""

    def __init__(self, output: Path, identity: Mapping[str, str], restart: bool) -> None:
        self.path = output.with_name(f"{output.name}.partial")
        if restart or not self.path.exists():
            with replacing(self.path) as draft:
                draft.write_text(json_line(identity), "utf-8")
        with self.path.open("rb+") as file:
            header = file.readline()
            if header != json_line(identity).encode():
                changed = [name for name, value in identity.items() if f'"{name}": "{value}"'.encode() not in header]
                raise ValueError(
                    f"{self.path} is an unfinished run with other {' and '.join(changed)}. "
                    "Run it as before to finish it, or add --restart to discard it."
                )
            self.rows, size = 0, len(header)
            for line in file:
                if line.endswith(b"\n"):  # a kill may have cut the last line short
                    self.rows, size = self.rows + 1, size + len(line)
            file.truncate(size)

    def append(self, results: Iterable[Result]) -> None:
        with self.path.open("ab") as file:
            file.write("".join(map(json_line, results)).encode())
            file.flush()
            os.fsync(file.fileno())

    def __iter__(self) -> Iterator[Result]:
        with self.path.open("rb") as file:
            next(file)
            yield from map(json.loads, file)
