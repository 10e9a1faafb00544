"""The direction of imports."""

import ast
import importlib.util

import pytest

from .tiny import ROOT

# A room imports only from earlier lines.
CORE = [
    "errors columns",
    "text",
    "documents",
    "settings",
    "inputs",
    "ranking",
    "tagging workers",
    "checkpoint",
    "base",
    "corr_rnn self_attn pipeline",
]
LEVELS = {room: level for level, rooms in enumerate(CORE) for room in rooms.split()}
FEATURES = {"surveying", "explanation", "integrations", "subjects"}
FOR_TRAINING = {"training", "lexicon"}


def sources(folder):
    found = sorted(path.relative_to(ROOT / folder) for path in (ROOT / folder).rglob("[!_]*.py"))
    return pytest.mark.parametrize("source", [path for path in found if path.parts[0] != "modeling"], ids=str)


def imports(folder, package, source):
    package = ".".join([package, *source.parts[:-1]])
    for node in ast.walk(ast.parse((ROOT / folder / source).read_text("utf-8"))):
        if isinstance(node, ast.ImportFrom):
            yield importlib.util.resolve_name("." * node.level + (node.module or ""), package)
        elif isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)


@sources("modeling")
def test_the_cores_imports_point_to_earlier_rooms(source):
    room = source.with_suffix("").parts[0]
    for name in imports("modeling", "kp_transformers.modeling", source):
        if name.startswith("kp_transformers"):
            _, core, other, *_ = name.split(".")
            assert core == "modeling"
            assert other == room or LEVELS[other] < LEVELS[room]
        elif room == "text":
            assert name.partition(".")[0] not in ("torch", "transformers")


@sources("kp_transformers")
def test_no_feature_imports_another_and_inference_imports_no_training(source):
    room = source.with_suffix("").parts[0]
    names = imports("kp_transformers", "kp_transformers", source)
    others = {name.split(".")[1] for name in names if name.startswith("kp_transformers.")} - {room}
    assert room == "cli" or not others & FEATURES
    assert room in {"cli", "calibration", *FOR_TRAINING} or not others & FOR_TRAINING
