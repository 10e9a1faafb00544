"""The file of a saved vocabulary: safetensors, with what is no array as JSON."""

import json
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import safetensors.numpy

from ..files import replacing
from ..modeling.errors import UsageError

FILE = "vocabulary.safetensors"
ENCODER_FOLDER = "encoder"  # beside the file, for an encoder that is not on the Hub
FORMAT_VERSION = 2


class Contents(NamedTuple):
    """What the file holds."""

    facts: dict[str, Any]
    groups: dict[str, Mapping[str, np.ndarray]]  # of arrays


def write(folder: Path, contents: Contents) -> None:
    """Replaces the folder's file in one step."""
    arrays = {"json": np.frombuffer(zlib.compress(json.dumps(contents.facts).encode()), np.uint8)}
    for group, members in contents.groups.items():
        arrays |= {f"{group}/{name}": np.ascontiguousarray(array) for name, array in members.items()}
    with replacing(folder / FILE) as draft:
        draft.write_bytes(safetensors.numpy.save(arrays, {"format_version": str(FORMAT_VERSION)}))


def read(folder: Path) -> Contents:
    """What the folder's file holds, in the present format."""
    if not (folder / FILE).is_file():
        raise UsageError(f"{folder} is no saved vocabulary: it has no {FILE}. Name the vocabulary's own file.")
    groups: dict[str, dict[str, np.ndarray]] = {}
    try:
        with safetensors.safe_open(folder / FILE, framework="numpy") as file:
            version = int((file.metadata() or {})["format_version"])
            if version > FORMAT_VERSION:
                raise UsageError(f"{folder} was saved by a later release. Upgrade kp_transformers.")
            for name in set(file.keys()) - {"json"}:
                group, _, member = name.partition("/")
                groups.setdefault(group, {})[member] = file.get_tensor(name)
            contents = Contents(json.loads(zlib.decompress(file.get_tensor("json").tobytes())), dict(groups))
            return _from_format_1(contents) if version == 1 else contents
    except (safetensors.SafetensorError, KeyError, zlib.error) as error:
        raise UsageError(f"{folder / FILE} is damaged ({error}).") from error


def _from_format_1(old: Contents) -> Contents:
    """It had one encoder, whose first 128 tokens were averaged, and it kept the vectors of its examples' titles."""
    finder = {
        "encoder": old.facts["encoder"],
        "settings": {"pooling": "mean", "max_tokens": 128},
        "rankers": dict(zip(["by_labels", "by_examples"], old.facts["rankers"], strict=False)),
    }
    facts = {
        "language": old.facts["language"],
        "keys": old.facts["keys"],
        "subjects": [[*subject, ""] for subject in old.facts["subjects"]],
        "finders": {"main": finder},
    }
    groups = {"index": old.groups["index"], "main.meanings": old.groups["labels"]}
    if "examples" in old.groups:
        examples = dict(old.groups["examples"])
        examples["vectors"] = examples.pop("titles")
        groups["main.examples"] = examples
    return Contents(facts, groups)
