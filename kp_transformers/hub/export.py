"""Writing a run's best weights as a checkpoint."""

import shutil
from pathlib import Path

from ..modeling.base.modeling import KeyphraseModel
from ..modeling.checkpoint.card import CARD_FILE, write_card
from ..modeling.checkpoint.saving import check_folder


def export_checkpoint(model: KeyphraseModel, folder: Path) -> None:
    """Weights are stored in half precision and load in full. Each file is moved into place whole, the config last."""
    halves = {
        name: tensor.half() if tensor.is_floating_point() else tensor for name, tensor in model.state_dict().items()
    }
    check_folder(folder)
    draft = folder / ".draft"
    shutil.rmtree(draft, ignore_errors=True)
    try:
        model.save_pretrained(draft, state_dict=halves)
        (draft / CARD_FILE).unlink()
        write_card(model.config, folder)
        for file in sorted(draft.iterdir(), key=lambda file: file.name == "config.json"):
            file.replace(folder / file.name)
    finally:
        shutil.rmtree(draft, ignore_errors=True)
