"""How a sentence encoder is meant to be used, by the files that Sentence Transformers saves with it."""

import json
from pathlib import Path
from typing import Any, NamedTuple

from huggingface_hub import hf_hub_download
from huggingface_hub.errors import EntryNotFoundError

from ..modeling.errors import UsageError

# Earlier releases of Sentence Transformers name the pooling by a flag, and later ones by `pooling_mode`.
_POOLING_FLAGS = {
    "pooling_mode_mean_tokens": "mean",
    "pooling_mode_mean_sqrt_len_tokens": "mean_sqrt_len_tokens",
    "pooling_mode_cls_token": "cls",
    "pooling_mode_max_tokens": "max",
    "pooling_mode_lasttoken": "lasttoken",
    "pooling_mode_weightedmean_tokens": "weightedmean",
}


class EncoderSettings(NamedTuple):
    """What turns a model's output into a text's vector."""

    pooling: str
    max_tokens: int
    label_prefix: str = ""  # labels and keyphrases are an encoder's queries
    text_prefix: str = ""


def read_settings(name: str, model_limit: int) -> EncoderSettings:
    """An encoder's own settings. One that has none gives the mean of all the tokens that it can read.

    Args:
        name: a Hub id or a folder.
        model_limit: the most tokens that its model and its tokenizer allow.
    """
    general = _read_json(name, "config_sentence_transformers.json") or {}
    prompts = general.get("prompts") or {}
    usual_prefix = prompts.get(general.get("default_prompt_name")) or ""
    transformer = _read_json(name, "sentence_bert_config.json") or {}
    return EncoderSettings(
        pooling=_pooling(name),
        max_tokens=min(transformer.get("max_seq_length") or model_limit, model_limit),
        label_prefix=prompts.get("query") or usual_prefix,
        text_prefix=prompts.get("document") or prompts.get("passage") or usual_prefix,
    )


def _pooling(name: str) -> str:
    modules = _read_json(name, "modules.json") or []
    folders = [module["path"] for module in modules if module["type"].endswith(".Pooling")]
    config = _read_json(name, f"{folders[0]}/config.json") if folders else None
    if not config:
        return "mean"
    modes = config.get("pooling_mode") or [mode for flag, mode in _POOLING_FLAGS.items() if config.get(flag)]
    if isinstance(modes, str):
        return modes
    if len(modes) != 1:
        raise UsageError(f"The `encoder` {name} joins {len(modes)} kinds of pooling. Choose an encoder with one.")
    return modes[0]


def _read_json(name: str, file: str) -> Any:
    """None if the encoder has no such file."""
    try:
        path = Path(name, file) if Path(name).is_dir() else Path(hf_hub_download(name, file))
        return json.loads(path.read_text("utf-8"))
    except (EntryNotFoundError, FileNotFoundError):
        return None
