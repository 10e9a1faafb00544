"""The copy of this code that a checkpoint carries, for `trust_remote_code`."""

import re
from pathlib import Path

_IS_FLAT = Path(__file__).stem != "remote_code"
# transformers fetches only what a model's file imports, and a model that is saved again must pass on the pipeline.
_PIPELINE_IMPORT = "\n\nfrom .pipeline import KeyphraseGenerationPipeline  # so that it is fetched with the model\n"


def flat_code() -> dict[str, str]:
    """Remote code must be flat, so `room/file.py` becomes `file_room.py`. A flat copy stays as it is."""
    here = Path(__file__)
    if _IS_FLAT:
        return {source.name: source.read_text("utf-8") for source in here.parent.glob("[!_]*.py")}
    code = {}
    for source in here.parents[1].glob("**/[!_]*.py"):
        room = source.parent.name if source.parent != here.parents[1] else ""
        text = source.read_text("utf-8")
        if room:
            text = re.sub(r"(?m)^( *from \.)(\w+) ", rf"\1\2_{room} ", text)
        if source.stem == "modeling" and source.parent != here.parent:
            text += _PIPELINE_IMPORT
        name = f"{source.stem}_{room}.py" if room else source.name
        code[name] = re.sub(r"(?m)^( *from )\.\.?(\w+)\.(\w+) ", r"\1.\3_\2 ", text)
    return code


def reference(cls: type) -> str:
    """How a config names a class in the flat copy. A user's subclass is named as its base."""
    ours = next(
        base for base in cls.__mro__ if base.__module__.startswith(("kp_transformers.", "transformers_modules."))
    )
    package, *_, room, file = ours.__module__.split(".")
    return f"{file}_{room}.{ours.__name__}" if package == "kp_transformers" else f"{file}.{ours.__name__}"
