"""A saved vocabulary: one safetensors file, with what is no array as JSON."""

import json
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.numpy

from ..files import replacing
from ..modeling.errors import UsageError

FILE = "vocabulary.safetensors"
ENCODER_FOLDER = "encoder"  # beside the file, for an encoder that is not on the Hub
FORMAT_VERSION = 1


def write(folder: Path, facts: Mapping[str, Any], groups: Mapping[str, Mapping[str, np.ndarray]]) -> None:
    arrays = {f"{group}/{name}": np.ascontiguousarray(one) for group in groups for name, one in groups[group].items()}
    arrays["json"] = np.frombuffer(zlib.compress(json.dumps(facts).encode()), np.uint8)
    with replacing(folder / FILE) as draft:
        draft.write_bytes(safetensors.numpy.save(arrays, {"format_version": str(FORMAT_VERSION)}))


def read(folder: Path) -> tuple[dict[str, Any], dict[str, dict[str, np.ndarray]]]:
    if not (folder / FILE).is_file():
        raise UsageError(f"{folder} is no saved vocabulary: it has no {FILE}. Name the vocabulary's own file.")
    groups: dict[str, dict[str, np.ndarray]] = {}
    try:
        with safetensors.safe_open(folder / FILE, framework="numpy") as file:
            if int((file.metadata() or {})["format_version"]) > FORMAT_VERSION:
                raise UsageError(f"{folder} was saved by a later release. Upgrade kp_transformers.")
            for name in set(file.keys()) - {"json"}:
                group, _, part = name.partition("/")
                groups.setdefault(group, {})[part] = file.get_tensor(name)
            return json.loads(zlib.decompress(file.get_tensor("json").tobytes())), groups
    except (safetensors.SafetensorError, KeyError, zlib.error) as error:
        raise UsageError(f"{folder / FILE} is damaged ({error}).") from error
