"""Writing a run's best weights as a checkpoint."""

import shutil
from pathlib import Path

from ..modeling.modeling_keyphrase import KeyphraseModel


def export_checkpoint(model: KeyphraseModel, folder: Path) -> None:
    """Weights are stored in half precision and load in full. Each file is moved into place whole, the config last."""
    halves = {
        name: tensor.half() if tensor.is_floating_point() else tensor for name, tensor in model.state_dict().items()
    }
    draft = folder / ".draft" / folder.resolve().name  # the card takes its name from the folder
    shutil.rmtree(draft.parent, ignore_errors=True)
    model.save_pretrained(draft, state_dict=halves)
    for file in sorted(draft.iterdir(), key=lambda file: file.name == "config.json"):
        file.replace(folder / file.name)
    shutil.rmtree(draft.parent)
