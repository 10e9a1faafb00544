"""The files that make a saved model a whole Hub repository."""

import os
import shutil
from pathlib import Path
from typing import Any

from transformers import PreTrainedModel

from .card import CARD_FILE, build_card
from .lexicon import Lexicon
from .tokenization import wrap_tokenizer

TASK = "keyphrase-generation"


def save_companions(model: PreTrainedModel, lexicon: Lexicon, folder: Path) -> None:
    """Write the tokenizer, the code and the card, and point the config at the code."""
    folder.mkdir(parents=True, exist_ok=True)
    wrap_tokenizer(lexicon.tokenizer_json).save_pretrained(folder)
    for source in Path(__file__).parent.glob("[!_]*.py"):
        shutil.copyfile(source, folder / source.name)
    model.config.auto_map = {"AutoConfig": _reference(type(model.config)), "AutoModel": _reference(type(model))}
    model.config.custom_pipelines = {TASK: {"impl": "pipeline.KeyphraseGenerationPipeline", "pt": ["AutoModel"]}}
    build_card(model.config, folder.resolve().name).save(folder / CARD_FILE)


def _reference(cls: type) -> str:
    return f"{cls.__module__.rpartition('.')[2]}.{cls.__name__}"


class CardUploader:
    """`push_to_hub` overwrites the saved card with a blank template just before it uploads, so write it again."""

    def _upload_modified_files(
        self, working_dir: str | os.PathLike[str], repo_id: str, *args: Any, **kwargs: Any
    ) -> Any:
        model: Any = getattr(self, "model", self)  # a pipeline has one
        build_card(model.config, repo_id).save(Path(working_dir) / CARD_FILE)
        return super()._upload_modified_files(working_dir, repo_id, *args, **kwargs)  # type: ignore[misc]
