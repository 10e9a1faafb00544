"""Putting a model card in a README.md, and keeping what its owner has written there."""

import re
from pathlib import Path
from typing import Any

from huggingface_hub import ModelCard, ModelCardData
from transformers import PreTrainedConfig
from transformers.utils import logging
from yaml import YAMLError

from .card import BEGIN, END, MODEL_TAGS, TASK, build_card

CARD_FILE = "README.md"
logger = logging.get_logger(__name__)
_OURS = re.compile(
    rf"{re.escape(BEGIN)}.*?{re.escape(END)}"
    r"|# [^\n]*\n\nThis model gives an English document its keyphrases.*?none of its texts\.",  # of an earlier release
    re.DOTALL,
)
_BLANK_DESCRIPTION = re.compile(r"This is the model card of .* automatically generated\.")


def write_card(config: PreTrainedConfig, folder: Path) -> None:
    """A README.md that holds no card of ours is left alone."""
    card, earlier = build_card(config, folder.resolve().name), read_card(folder)
    if earlier is None and (folder / CARD_FILE).exists():
        logger.warning_once(f"{folder / CARD_FILE} holds no readable card of ours, so it stays as it is.")  # type: ignore[attr-defined]
        return
    draft = folder / f".{CARD_FILE}.draft"
    (card if earlier is None else merge_cards(card, earlier)).save(draft)
    draft.replace(folder / CARD_FILE)


def read_card(folder: Path) -> ModelCard | None:
    """The folder's README.md, if it holds a card of ours."""
    try:
        text = (folder / CARD_FILE).read_text("utf-8-sig")
        return ModelCard(text) if _OURS.search(text) else None
    except (FileNotFoundError, ValueError, YAMLError):
        return None


def merge_cards(card: ModelCard, earlier: ModelCard) -> ModelCard:
    """`card`, with the licence, tags and other metadata of `earlier`, and inside its owner's text."""
    text = "" if _is_blank(earlier) else earlier.text.replace("\r\n", "\n")
    before, after = [*_OURS.split(text, maxsplit=1), ""][:2]
    own_before, ours, own_after = re.split(f"({_OURS.pattern})", card.text, maxsplit=1, flags=re.DOTALL)
    parts = [before, *[own_before] * (own_before.strip() not in text), ours]
    parts += [*[own_after] * (own_after.strip() not in text), after]
    body = "\n\n".join(part.strip("\n") for part in parts if part.strip())
    return ModelCard(f"---\n{_merge_metadata(card.data, earlier.data).to_yaml()}\n---\n\n{body}\n")


def _merge_metadata(ours: Any, theirs: Any) -> ModelCardData:
    results = (ours.eval_results or []) + [result for result in theirs.eval_results or [] if result.task_type != TASK]
    tags = ours.tags + [tag for tag in theirs.tags or [] if tag not in MODEL_TAGS]
    chosen = {name: value for name in ("language", "pipeline_tag") if (value := theirs.get(name))}
    merged = vars(theirs) | {name: value for name, value in vars(ours).items() if value is not None} | chosen
    return ModelCardData(**merged | {"tags": tags, "eval_results": results or None})


def _is_blank(card: ModelCard) -> bool:
    """Whether it is the template that transformers gives a new repository, with nothing filled in."""
    description = _BLANK_DESCRIPTION.search(card.text)
    blank = description and ModelCard.from_template(ModelCardData(), model_description=description[0])
    return bool(blank and blank.text.split() == card.text.split())
