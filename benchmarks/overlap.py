"""Print, as JSON Lines, the training documents that overlap no validation or test document.

Two documents overlap if they have one title, or if the held-out one has 30% of the other's runs of eight words.
`kp-transformers train` by itself drops only documents with the very same title or abstract.
"""

import argparse
import json
import sys
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from typing import Any

import regex

from kp_transformers import load_documents

_RUN = 8
_SHARE = 0.3


class HeldOut:
    def __init__(self, documents: Iterable[Mapping[str, Any]]) -> None:
        self._titles: set[str] = set()
        self._owners: dict[int, list[int]] = defaultdict(list)  # of each run
        for index, document in enumerate(documents):
            self._titles.add(_title(document))
            for run in _runs(document):
                self._owners[run].append(index)
        self._titles.discard("")

    def overlaps(self, document: Mapping[str, Any]) -> bool:
        runs = _runs(document)
        shared = Counter(owner for run in runs & self._owners.keys() for owner in self._owners[run])
        return _title(document) in self._titles or any(count / len(runs) >= _SHARE for count in shared.values())


def _words(text: str) -> list[str]:
    """Without numbers, since pre-tokenized files write them as <digit>."""
    return regex.findall(r"\p{L}+", text.casefold().replace("<digit>", " "))


def _title(document: Mapping[str, Any]) -> str:
    return "".join(_words(document["title"]))


def _runs(document: Mapping[str, Any]) -> set[int]:
    words = _words(f"{document['title']} {document['abstract']}")
    return set(map(hash, zip(*(words[start:] for start in range(_RUN)), strict=False)))


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.overlap", description=__doc__)
    parser.add_argument("train", nargs="+", metavar="FILE", help="files, folders or Hub ids")
    parser.add_argument("--held-out", nargs="+", required=True, metavar="FILE")
    arguments = parser.parse_args()
    held_out = HeldOut(load_documents(arguments.held_out, split="test"))
    documents = load_documents(arguments.train)
    dropped = 0
    for document in documents:
        if held_out.overlaps(document):
            dropped += 1
        else:
            print(json.dumps(document))
    print(f"Dropped {dropped} of {len(documents)} documents.", file=sys.stderr)


if __name__ == "__main__":
    main()
