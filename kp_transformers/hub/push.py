"""Uploading a saved checkpoint."""

import contextlib
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path

from huggingface_hub import HfApi, RepoUrl, get_token
from huggingface_hub.errors import HfHubHTTPError

from ..loading import Name, checkpoint, load_model
from ..modeling.checkpoint.card import CARD_FILE, build_card, merge_cards, read_card
from ..modeling.checkpoint.uploading import make_repository, with_card_on_hub
from ..modeling.errors import UsageError

_WEIGHTS = "model.safetensors"


def push(name: Name, repo_id: str, private: bool | None = None, license: str | None = None) -> str:
    """Returns the URL. It uploads a fresh export, so that nothing else, such as a training state, goes along.

    A new repository is private unless `private` is False. If it is True, a public one is refused.
    """
    source = Path(checkpoint(name))
    if not (source / "config.json").is_file():
        raise FileNotFoundError(f"{name} is not a checkpoint's folder: it has no config.json.")
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        model = load_model(source)
        if license:
            model.config.card = (model.config.card or {}) | {"license": license}
        model.save_pretrained(folder)
        if (source / _WEIGHTS).is_file():
            shutil.copyfile(source / _WEIGHTS, folder / _WEIGHTS)  # which may be in half precision
        with uploading(repo_id, private) as (api, url):
            card = build_card(model.config, url.repo_id)
            if own := read_card(source):
                card = merge_cards(card, own)
            with_card_on_hub(card, url.repo_id, api).save(folder / CARD_FILE)
            api.upload_folder(repo_id=url.repo_id, folder_path=folder, commit_message="Upload model")
    return str(url)


@contextlib.contextmanager
def uploading(repo_id: str, private: bool | None) -> Iterator[tuple[HfApi, RepoUrl]]:
    """Makes the repository, and turns the client's errors into messages that name the cause."""
    if not get_token():
        raise OSError("There is no Hugging Face token. Run `hf auth login`, or set HF_TOKEN to one with write access.")
    api = HfApi()
    try:
        yield api, make_repository(repo_id, private)
    except HfHubHTTPError as error:
        cause = error.server_message or error.response.reason_phrase
        hint = " Check that the token may write there." if error.response.status_code in (401, 403) else ""
        raise OSError(
            f"The Hub refused the push to {repo_id} ({error.response.status_code}: {cause}).{hint}"
        ) from error
    except OSError:
        raise
    except ValueError as error:  # such as an id or a licence that the Hub does not take
        raise UsageError(f"Nothing was pushed to {repo_id}. {error}") from error
    except Exception as error:  # a transport error, whose class depends on the client's version
        raise OSError(f"The Hub at {api.endpoint} cannot be reached: {error}") from error
