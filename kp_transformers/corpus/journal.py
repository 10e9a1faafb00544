"""The phrases so far of a long run, kept in a file so that a killed run can go on."""

import hashlib
import json
import os
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from ..files import replacing
from ..formats.json import json_line
from ..modeling.errors import UsageError

FORMAT_VERSION = 1
Phrases = list[dict[str, Any]]


class Journal:
    """JSON Lines: first digests of what identifies the run, then one document's phrases a line.

    The caller holds a lock. It is written as bytes, so that it is the same on every system.
    """

    def __init__(self, path: Path, identity: Mapping[str, Any], restart: bool) -> None:
        self.path, self.rows = path, 0
        digests = {name: hashlib.sha256(ascii(value).encode()).hexdigest() for name, value in identity.items()}
        if restart or not path.exists():
            with replacing(path) as draft:
                draft.write_bytes(json_line({"format_version": FORMAT_VERSION} | digests))
        with path.open("rb+") as file:
            header, size = self._parse(file.readline(), dict), file.tell()
            if header.get("format_version") != FORMAT_VERSION:
                raise UsageError(f"{path} is an unfinished run of another release. Add `restart` to discard it.")
            if changed := [name for name, value in digests.items() if header.get(name) != value]:
                raise UsageError(
                    f"{path} is an unfinished run with other {' and '.join(changed)}. "
                    "Run it as before to finish it, or add `restart` to discard it."
                )
            for line in file:
                if line.endswith(b"\n"):  # a kill may have cut the last line short
                    self._parse(line, list)
                    self.rows, size = self.rows + 1, size + len(line)
            file.truncate(size)

    def append(self, phrases: Iterable[Phrases]) -> None:
        with self.path.open("ab") as file:
            file.writelines(map(json_line, phrases))
            file.flush()
            os.fsync(file.fileno())

    def __iter__(self) -> Iterator[Phrases]:
        with self.path.open("rb") as file:
            next(file)
            yield from map(json.loads, file)

    def _parse(self, line: bytes, kind: Any) -> Any:
        try:
            value = json.loads(line)
            if type(value) is kind and (kind is dict or all(phrase["keyphrase"] for phrase in value)):
                return value
        except (ValueError, TypeError, KeyError):
            pass
        raise UsageError(f"{self.path} is damaged after {self.rows} rows. Add `restart` to discard it.")
