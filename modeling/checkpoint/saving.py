"""Saving a model as a whole Hub repository, and loading one only if it is whole."""

import contextlib
import json
import os
import re
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from safetensors import SafetensorError
from torch import Tensor
from transformers import GenerationConfig, PreTrainedModel
from transformers.utils.logging import set_tqdm_hook

from ..errors import UsageError
from ..inputs.lexicon import Lexicon
from ..inputs.tokenization import wrap_tokenizer
from ..tagging import one_thread
from .card import TASK, write_card
from .migrations import migrate_generation_config
from .remote_code import flat_code, reference
from .uploading import CardUploader

_HUB_OPTIONS = ("cache_dir", "local_files_only", "revision", "subfolder", "token")
_PUSH_OPTIONS = ("commit_message", "create_pr", "max_shard_size", "private", "revision", "token")
_WEIGHTS = re.compile(r"model(\.\w+)?(-\d+-of-\d+)?\.safetensors")


class WholeCheckpoint(CardUploader, PreTrainedModel):
    """A model whose folder holds all that is needed to use it."""

    @property
    def lexicon(self) -> Lexicon:
        """The words and phrases that it knows."""
        raise NotImplementedError

    @classmethod
    def from_pretrained(cls, name: Any, *args: Any, **kwargs: Any) -> Any:  # type: ignore[override]
        """As for any model, but what a checkpoint lacks is not made up."""
        wants_report = kwargs.pop("output_loading_info", False)
        try:
            with _without_progress_bar(), one_thread():
                loaded: Any = super().from_pretrained(name, *args, output_loading_info=True, **kwargs)
        except SafetensorError as error:
            raise OSError(f"The checkpoint {name} is damaged: model.safetensors cannot be read ({error}).") from error
        model, report = loaded
        if report["missing_keys"]:
            raise OSError(f"The checkpoint {name} is damaged: it lacks {', '.join(sorted(report['missing_keys']))}.")
        if name is not None and kwargs.get("generation_config") is None:
            _check_generation_config(name, {option: kwargs[option] for option in _HUB_OPTIONS if option in kwargs})
        migrate_generation_config(model.generation_config)
        # Weights that were converted to full precision are copies. This view alone would keep their file in memory.
        with one_thread():
            model.packed_lexicon = model.packed_lexicon.clone()
        return (model, report) if wants_report else model

    def save_pretrained(
        self,
        save_directory: str | os.PathLike[str],
        is_main_process: bool = True,
        state_dict: dict[str, Tensor] | None = None,
        push_to_hub: bool = False,
        *args: Any,
        **kwargs: Any,
    ) -> None:
        """Also writes the tokenizer, the modeling code and a model card, so that the folder is a whole repository."""
        folder = Path(save_directory)
        if is_main_process:
            check_folder(folder)
        try:
            if is_main_process:
                self._save_companions(folder)
            super().save_pretrained(folder, is_main_process, state_dict and dict(state_dict), False, *args, **kwargs)
        except Exception as error:
            if "(os error " not in str(error):  # how tokenizers and safetensors tell of a failed write
                raise
            raise OSError(str(error)) from error
        if not is_main_process:
            return
        for file in folder.glob("*.safetensors"):
            if _WEIGHTS.fullmatch(file.name):
                shutil.copymode(folder / "config.json", file)  # safetensors would let only the owner read them
        if push_to_hub:
            options = {name: kwargs[name] for name in _PUSH_OPTIONS if name in kwargs}
            self.push_to_hub(kwargs.get("repo_id") or folder.resolve().name, **options)

    def _save_companions(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        wrap_tokenizer(self.lexicon.tokenizer_json).save_pretrained(folder)
        for name, code in flat_code().items():
            (folder / name).write_text(code, "utf-8")
        self.config.auto_map = {"AutoConfig": reference(type(self.config)), "AutoModel": reference(type(self))}
        self.config.custom_pipelines = {TASK: {"impl": "pipeline.KeyphraseGenerationPipeline", "pt": ["AutoModel"]}}
        write_card(self.config, folder)


def _check_generation_config(name: Any, hub_options: dict[str, Any]) -> None:
    """transformers would go on without it, and so without the checkpoint's floors."""
    try:
        GenerationConfig.from_pretrained(name, **hub_options)
    except OSError as error:
        raise OSError(
            f"The checkpoint {name} is damaged: generation_config.json is missing or cannot be read."
        ) from error


@contextlib.contextmanager
def _without_progress_bar() -> Iterator[None]:
    """The weights load in a moment. A download still shows its bar, and a hook of the user's still decides."""
    own = set_tqdm_hook(lambda factory, args, kwargs: factory(*args, **kwargs | {"disable": True}))
    if own is not None:
        set_tqdm_hook(own)
    try:
        yield
    finally:
        set_tqdm_hook(own)


def check_folder(folder: Path) -> None:
    """Refuse a folder in which a checkpoint would replace files that are no model's."""
    config = _model_config(folder)
    in_the_way = ["config.json"] if not config and (folder / "config.json").exists() else []
    entry = config.get("auto_map", {}).get("AutoModel", "").partition(".")[0]
    if not (TASK in config.get("custom_pipelines", {}) and (folder / f"{entry}.py").exists()):
        in_the_way += [
            name
            for name, code in flat_code().items()
            # A save that was cut short leaves some of our code, and no config.
            if (folder / name).exists() and not code.startswith((folder / name).read_text("utf-8", "replace"))
        ]
    if in_the_way:
        raise UsageError(f"A checkpoint would replace your {', '.join(in_the_way)} in {folder}. Choose another folder.")


def _model_config(folder: Path) -> dict[str, Any]:
    try:
        config = json.loads((folder / "config.json").read_bytes())
    except (FileNotFoundError, ValueError):
        return {}
    return config if isinstance(config, dict) and "model_type" in config else {}
