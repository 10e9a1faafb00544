"""The copy of this code that a checkpoint carries, for `trust_remote_code`."""

import functools
import re
from collections.abc import Sequence
from pathlib import Path

_IS_FLAT = Path(__file__).stem != "remote_code"
_RELATIVE_IMPORT = re.compile(r"(?m)^(?P<start> *from )(?P<dots>\.+)(?P<module>[\w.]+) ")
# transformers fetches only what a model's file imports, and a model that is saved again must pass on the pipeline.
_PIPELINE_IMPORT = "\n\nfrom .pipeline import KeyphraseGenerationPipeline  # so that it is fetched with the model\n"


def flat_code() -> dict[str, str]:
    """Remote code must be flat, so `room/file.py` becomes `file_room.py`. A flat copy stays as it is."""
    here = Path(__file__)
    if _IS_FLAT:
        return {source.name: source.read_text("utf-8") for source in here.parent.glob("[!_]*.py")}
    root = here.parents[1]
    code = {}
    for source in root.glob("**/[!_]*.py"):
        module = source.relative_to(root).with_suffix("").parts
        text = _RELATIVE_IMPORT.sub(functools.partial(_flat_import, module), source.read_text("utf-8"))
        if source.stem == "modeling" and source.parent.name != "base":
            text += _PIPELINE_IMPORT
        code[f"{_flat_name(module)}.py"] = text
    return code


def _flat_import(importer: Sequence[str], found: re.Match[str]) -> str:
    package = importer[: -len(found["dots"])]
    return f"{found['start']}.{_flat_name([*package, *found['module'].split('.')])} "


def _flat_name(module: Sequence[str]) -> str:
    """The files outside any room get an ending too, since a user's folder may well hold a settings.py."""
    if len(module) == 2:
        return f"{module[1]}_{module[0]}"
    return "pipeline" if module[0] == "pipeline" else f"{module[0]}_keyphrase"


def reference(cls: type) -> str:
    """How a config names a class in the flat copy. A user's subclass is named as its base."""
    ours = next(
        base for base in cls.__mro__ if base.__module__.startswith(("kp_transformers.", "transformers_modules."))
    )
    package, *_, room, file = ours.__module__.split(".")
    return f"{file}_{room}.{ours.__name__}" if package == "kp_transformers" else f"{file}.{ours.__name__}"
