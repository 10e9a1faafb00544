"""`kp-transformers push`."""

import argparse
from pathlib import Path

from ..extras import require
from ..hub.push import push
from ..modeling.errors import UsageError
from ..subjects.storage import FILE


def run(arguments: argparse.Namespace) -> None:
    """Upload a checkpoint or a vocabulary, and print its URL."""
    if not Path(arguments.folder, FILE).is_file():
        print(push(arguments.folder, arguments.repo_id, arguments.private, arguments.license))
    elif arguments.license:
        raise UsageError("`license` is for a model's card. State a vocabulary's terms in its card on the Hub.")
    else:
        require("subjects", "A vocabulary")
        from ..subjects.vocabulary import load_vocabulary

        print(load_vocabulary(arguments.folder).push_to_hub(arguments.repo_id, arguments.private))
