"""A checkpoint's model card: written from its config, and put in a README.md around what its owner has written."""

import json
import re
from pathlib import Path
from typing import Any

from huggingface_hub import EvalResult, ModelCard, ModelCardData
from transformers import PreTrainedConfig
from transformers.utils import logging
from yaml import YAMLError

from ..text.analyzers import ANALYZERS
from ..text.languages import ENGLISH, LANGUAGES

TASK = "keyphrase-generation"
BEGIN = "<!-- Saving the model rewrites this card from here. Your own text is kept above it and below it. -->"
END = "<!-- The rewritten part ends here. -->"
_MULTILINGUAL_LIBRARIES = 'snowballstemmer "PyStemmer>=3.1" "py3langid>=0.4" "simplemma>=2" icu4py mecab-ko'
_RECORD = "`kp-transformers evaluate FILE... --model FOLDER --record`"
_DESCRIPTIONS = {
    "corr-rnn": (
        "It is a CorrRNN (Chen et al. 2018, *Keyphrase Generation with Correlation Constraints*), which writes each "
        "phrase word by word, copying from the text or drawing on its vocabulary."
    ),
    "self-attn-kp": (
        "It is a SelfAttnKP (after Yang et al. 2019, *Keyphrase Generation Based on Self-Attention Mechanism*), which "
        "picks whole phrases. A phrase that is not in the text comes from the keyphrases of its training set."
    ),
}
MODEL_TAGS = set(_DESCRIPTIONS)
_CONFIDENCE = """
- A `confidence` estimates the chance that a document's authors would list the phrase. It was fitted on validation
  documents. It is less exact for other kinds of text, and after further training."""
_TEMPLATE = """---
{metadata}
---

{begin}

# {name}

This model gives {document} its keyphrases, including some that the text never spells out. {description}

## Usage

```python
from transformers import pipeline

tag = pipeline("keyphrase-generation", model="{repository}", trust_remote_code=True)
tag({{"title": "Focused crawling", "abstract": "A web crawler that follows only links to relevant pages."}}, top_k=5)
```

This needs `pip install "transformers>=5.17" "torch>=2.6" "numpy>=2" {libraries}`.
With the `kp_transformers` package installed, `import kp_transformers` first and leave out `trust_remote_code`.

## Results

{results}

## Training

{training}

## Limits

- It reads {languages}, and knows best the fields of its training data. Elsewhere, present phrases are less accurate and
  absent phrases are few or off the mark.
- A phrase has at most six words.
- A `score` ranks the phrases of one document. It is not the chance of being right, and those of two documents cannot
  be compared.{confidence}
- The checkpoint holds its training set's vocabulary and keyphrases in readable form, though none of its texts.

{end}
"""

CARD_FILE = "README.md"
logger = logging.get_logger(__name__)
_OURS = re.compile(
    rf"{re.escape(BEGIN)}.*?{re.escape(END)}"
    r"|# [^\n]*\n\nThis model gives an English document its keyphrases.*?none of its texts\.",  # of an earlier release
    re.DOTALL,
)
_BLANK_DESCRIPTION = re.compile(r"This is the model card of .* automatically generated\.")


def build_card(config: PreTrainedConfig, repository: str) -> ModelCard:
    """`repository` is a Hub id, or a folder's name."""
    record = getattr(config, "card", None) or {}
    is_multilingual = ANALYZERS[config.analyzer].is_multilingual
    name = repository.rpartition("/")[2]
    encoder = record.get("settings", {}).get("encoder") or ""
    base_model = next((source for source in (record.get("start_from") or "", encoder) if "/" in source), None)
    results = [
        EvalResult(TASK, identifier, dataset, measure, value, "Keyphrase generation")
        for identifier, (dataset, scores) in zip(_dataset_ids(record), _results(record).items(), strict=True)
        for measure, value in scores.items()
    ]
    metadata = ModelCardData(
        language=list(LANGUAGES) if is_multilingual else ENGLISH,
        library_name="transformers",
        license=record.get("license"),
        pipeline_tag=TASK,
        tags=[TASK, "keyphrase-extraction", "kp_transformers", config.model_type],
        base_model=base_model,
        model_name=name,
        eval_results=results or None,
    )
    sections = {
        "description": _DESCRIPTIONS[config.model_type],
        "document": f"a document in any of {len(LANGUAGES)} languages" if is_multilingual else "an English document",
        "languages": ", ".join(LANGUAGES) if is_multilingual else "English",
        "libraries": _MULTILINGUAL_LIBRARIES if is_multilingual else "snowballstemmer",
        "results": _table(record),
        "training": _training(record),
        "confidence": "" if getattr(config, "calibration", None) is None else _CONFIDENCE,
        "begin": BEGIN,
        "end": END,
    }
    return ModelCard(_TEMPLATE.format(metadata=metadata.to_yaml(), name=name, repository=repository, **sections))


def forget_results(config: PreTrainedConfig) -> None:
    """The weights are about to change, so what was measured is no longer true of them."""
    if record := getattr(config, "card", None):
        measured = ("results", "protocol", "options", "validation_loss")
        config.card = {name: fact for name, fact in record.items() if name not in measured} | {"trained_further": True}


def _dataset_ids(record: dict[str, Any]) -> list[str]:
    """Distinct, and of the only characters that the Hub takes."""
    ids = [re.sub(r"[^A-Za-z0-9_.-]+", "-", name).strip("-.") or "data" for name in _results(record)]
    return [f"{name}-{place}" if ids.count(name) > 1 else name for place, name in enumerate(ids, start=1)]


def _results(record: dict[str, Any]) -> dict[str, dict[str, float]]:
    loss = record.get("validation_loss")
    return record.get("results") or ({} if loss is None else {"validation": {"loss": round(loss, 4)}})


def _table(record: dict[str, Any]) -> str:
    results = _results(record)
    if not results:
        return f"None are recorded. {_RECORD} adds them."
    measures = sorted({measure for scores in results.values() for measure in scores}, key=_measure_order)
    rows = [["data", *measures], ["---", *["--:"] * len(measures)]]
    rows += [
        [name.replace("|", r"\|"), *(f"{row[measure]:.3f}" if measure in row else "" for measure in measures)]
        for name, row in results.items()
    ]
    table = "\n".join(f"| {' | '.join(row)} |" for row in rows)
    if "protocol" not in record:
        return f"{table}\n\n{_RECORD} adds F1 and recall."
    options = f"the options {json.dumps(record['options'])}" if record["options"] else "the default options"
    return f"{table}\n\nFrom {_RECORD} with {options}. Protocol: {record['protocol']}."


def _measure_order(measure: str) -> tuple[bool, str, int, str]:
    name, _, cutoff = measure.partition("@")
    return not name.startswith("present"), name, int(cutoff) if cutoff.isdigit() else 1000, cutoff


def _training(record: dict[str, Any]) -> str:
    if "recipe" not in record:
        return "The model was not trained by `kp-transformers train`, so its recipe and data are not recorded."
    origin = f", starting from `{record['start_from']}`," if record.get("start_from") else ""
    settings = record["settings"]
    credit = record.get("credit") or "The sources and terms of the training data were not given (`train --credit`)."
    further = " It was then trained further by other means, on data that is not recorded."
    if "trained_further" not in record:
        further = ""
    return (
        f"The recipe `{record['recipe']}`{origin} ran with seed {settings['seed']} for {record['steps']:,} steps on "
        f"{record['documents']:,} documents.{further}\n\n{credit}\n\n<details><summary>All settings</summary>\n\n"
        f"```json\n{json.dumps(settings, indent=2, sort_keys=True)}\n```\n\n</details>"
    )


def write_card(config: PreTrainedConfig, folder: Path) -> None:
    """A README.md that holds no card of ours is left alone."""
    card = build_card(config, folder.resolve().name)
    earlier = read_card(folder)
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
    own_before = "" if own_before.strip() in text else own_before
    own_after = "" if own_after.strip() in text else own_after
    parts = [before, own_before, ours, own_after, after]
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
