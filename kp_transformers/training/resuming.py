"""A run goes on with the settings that it was started with, whatever has become of its recipe since."""

import json
from dataclasses import asdict, fields, replace
from pathlib import Path
from typing import Any

from ..files import file_digest
from ..hub.record import public_name
from ..loading import SHIPPED, Name
from ..modeling.errors import UsageError
from ..modeling.settings import STORED_SETTINGS
from .recipes import Recipe
from .state import read_header

_OF_ONE_COMMAND = {"max_steps", "time_limit", "workers"}  # a later command does not inherit these
_MAY_CHANGE = _OF_ONE_COMMAND | {"generation", "epochs", "decay_share", "patience", "eval_every", "save_every"}
_CARD_FACTS = {"credit", "license"}


def describe_start(start_from: Name | None) -> dict[str, Any]:
    """A folder is also known by its weights, since two may have one name."""
    if start_from is None or start_from in SHIPPED:
        return {"start model": start_from}
    weights = Path(start_from, "model.safetensors")
    digest = {"start weights": file_digest(weights)} if weights.is_file() else {}
    return {"start model": public_name(start_from), **digest}


def saved_recipe(folder: Path, current: Recipe) -> Recipe:
    """The recipe of the run in `folder`. A field that is newer than the run has the class's default."""
    header = read_header(folder)
    generation = {name: value for name, value in header["generation"].items() if name in STORED_SETTINGS}
    settings = {name: getattr(current, name) for name in _MAY_CHANGE} | header["progress"]["settings"]
    settings |= {name: getattr(current, name) for name in _OF_ONE_COMMAND}
    recipe = Recipe(**{field.name: settings[field.name] for field in fields(Recipe) if field.name in settings})
    # A state of version 1 got its generation settings only with its first steps.
    return replace(recipe, generation=generation) if header["progress"]["step"] else recipe


def resumed_settings(folder: Path, asked: dict[str, Any]) -> dict[str, Any]:
    """The settings to go on with. `asked` must be those of the run in `folder`, apart from what may change."""
    saved = asdict(Recipe()) | read_header(folder)["progress"]["settings"]
    if asked["start model"] and Path(asked["start model"]).name == saved.get("start model"):
        asked = asked | {"start model": saved["start model"]}  # a folder that is no longer there
    before, now = json.loads(json.dumps([saved, asked]))
    if changed := [
        name for name in now if name not in _MAY_CHANGE | _CARD_FACTS and before.get(name, now[name]) != now[name]
    ]:
        raise UsageError(f"{folder} holds a run with other {', '.join(changed)}. Choose a new output folder.")
    return saved | asked
