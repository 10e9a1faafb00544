"""The direction of imports."""

import ast
import importlib.util

import pytest

from .tiny import ROOT

ROOMS = {"text": 0, "inputs": 1, "ranking": 2, "keyphrase": 3, "corr_rnn": 4, "self_attn": 4, "pipeline": 4}
PACKAGE = "kp_transformers.modeling"
SOURCES = sorted(path.relative_to(ROOT / "modeling") for path in (ROOT / "modeling").rglob("[!_]*.py"))


def imports(source):
    package = ".".join([PACKAGE, *source.parts[:-1]])
    for node in ast.walk(ast.parse((ROOT / "modeling" / source).read_text("utf-8"))):
        if isinstance(node, ast.ImportFrom):
            yield importlib.util.resolve_name("." * node.level + (node.module or ""), package)
        elif isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)


@pytest.mark.parametrize("source", SOURCES, ids=str)
def test_imports_point_to_earlier_rooms(source):
    room = source.with_suffix("").parts[0]
    for name in imports(source):
        if name.startswith("kp_transformers"):
            assert name.startswith(f"{PACKAGE}.")
            other, _file = name.removeprefix(f"{PACKAGE}.").split(".")
            assert other == room or ROOMS[other] < ROOMS[room]
        elif room == "text":
            assert name.partition(".")[0] not in ("torch", "transformers")
