"""What earlier releases saved, as this one reads it. Every load of a config or a training state passes through here.

| format | what it lacks, or has that is gone |
|---|---|
| 1, 2 | no `analyzer`; `min_evidence` and `term_prior` among the generation settings |
| 3 | those two settings; no default `min_confidence`, which `calibrate` adds |
"""

from typing import Any

from transformers import GenerationConfig, PreTrainedConfig

FORMAT_VERSION = 4
_DELETED_SETTINGS = ("min_evidence", "term_prior")


def migrate_config(config: PreTrainedConfig) -> None:
    """Formats 1 and 2 named no analyzer, and calibrating one raised its version to 3 without naming it."""
    if not config.analyzer and config.format_version <= 3:
        config.analyzer = "english-1"


def migrate_generation_config(config: GenerationConfig) -> None:
    """Drops the settings that no longer exist, so that they are not saved again or warned of."""
    for name in _DELETED_SETTINGS:
        vars(config).pop(name, None)


def migrate_state_header(header: dict[str, Any]) -> dict[str, Any]:
    """The header of a training state, which has a version of its own."""
    settings = header["progress"]["settings"]
    if header["version"] == 1 and header["progress"]["best_loss"] is not None:
        # It has some of its settings only in the card, which is its own once it has validated.
        card = header["config"]["card"]
        facts = {"recipe": card["recipe"], "start model": card["start_from"], "credit": card["credit"]}
        settings = card["settings"] | facts | settings
    for generation in (header["generation"], settings.get("generation", {})):
        for name in _DELETED_SETTINGS:
            generation.pop(name, None)
    return header | {"progress": header["progress"] | {"settings": settings}}
