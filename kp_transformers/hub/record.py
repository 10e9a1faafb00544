"""What a checkpoint's config tells of how it was trained and how it scored. The model card is written from it."""

import json
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from transformers import AutoConfig

from ..files import replacing
from ..modeling.base.configuration import KeyphraseConfig
from ..modeling.checkpoint.card import write_card

_HEADLINE = ("present_f1@", "absent_recall@", "repeats", "calibration_error")


def record_training(config: KeyphraseConfig, settings: Mapping[str, Any], **facts: Any) -> None:
    public = {name: public_name(value) for name, value in facts.items()}
    config.card = public | {"settings": {name: public_name(value) for name, value in settings.items()}}


def record_results(
    folder: Path, results: Mapping[str, Mapping[str, float]], protocol: object, options: dict[str, Any]
) -> None:
    """Replace the results in a saved checkpoint's config and card."""
    headline = {
        public: {measure: round(value, 3) for measure, value in scores.items() if measure.startswith(_HEADLINE)}
        for public, scores in zip(_short_names(list(results)), results.values(), strict=True)
    }
    used = {name: value for name, value in options.items() if value is not False}
    saved = json.loads((folder / "config.json").read_text("utf-8"))
    saved["card"] = (saved.get("card") or {}) | {"results": headline, "protocol": str(protocol), "options": used}
    with replacing(folder / "config.json") as draft:
        draft.write_text(json.dumps(saved, indent=2, sort_keys=True) + "\n", "utf-8")
    write_card(AutoConfig.from_pretrained(folder), folder)


def _short_names(paths: list[str]) -> list[str]:
    """Files' names, with as few of their folders as tell them apart."""
    parts = [Path(path).parts for path in paths]
    for length in range(1, max(map(len, parts))):
        if len(set(names := ["/".join(path[-length:]) for path in parts])) == len(paths):
            return names
    return paths


def public_name(value: Any) -> Any:
    """A local path shrinks to its last part, so that a checkpoint tells nothing of the machine it was made on."""
    if isinstance(value, os.PathLike) or (isinstance(value, str) and os.path.exists(value)):
        return Path(value).resolve().name
    return value
