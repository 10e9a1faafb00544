"""Pushing a model to the Hub: in private, and with its card."""

import contextlib
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from huggingface_hub import CommitInfo, HfApi, ModelCard, RepoUrl
from huggingface_hub.errors import HfHubHTTPError

from .card import CARD_FILE, build_card, merge_cards


def make_repository(repo_id: str, private: bool | None, token: bool | str | None = None) -> RepoUrl:
    """A new one is private unless `private` is False, since the weights hold the training keyphrases as text.

    One that exists stays as it is, and is refused if it is public and `private` is True.
    """
    api = HfApi(token=token)
    url = api.create_repo(repo_id, private=private is None or private, exist_ok=True)
    if private and not api.model_info(url.repo_id).private:  # only the Hub knows the owner of a bare name
        raise OSError(f"{url.repo_id} exists and is public, so nothing was pushed. Make it private first.")
    return url


def with_card_on_hub(card: ModelCard, repo_id: str, api: HfApi) -> ModelCard:
    """The card, with all that the repository's owner has written around its earlier one."""
    if not api.file_exists(repo_id, CARD_FILE):
        return card
    return merge_cards(card, ModelCard.load(api.hf_hub_download(repo_id, CARD_FILE)))


class CardUploader:
    """For a model or a pipeline. The stock method would upload a blank card in place of ours."""

    def push_to_hub(
        self,
        repo_id: str,
        *,
        private: bool | None = None,
        token: bool | str | None = None,
        commit_message: str | None = None,
        commit_description: str | None = None,
        revision: str | None = None,
        create_pr: bool = False,
        max_shard_size: int | str | None = "50GB",
        tags: Sequence[str] | str | None = None,
    ) -> CommitInfo:
        """Uploads the weights, the code, the tokenizer and the card.

        Args:
            repo_id: such as "your-name/your-model".
            private: a new repository is private unless this is False. If it is True, a public one is refused.
            token: one with write access; by default that of `hf auth login`.
            commit_message: the commit's first line.
            commit_description: the rest of its message.
            revision: the branch to push to, which is made if need be.
            create_pr: open a pull request, and leave the branch as it is.
            max_shard_size: the size at which the weights are divided among files.
            tags: to add to the card.
        """
        model: Any = getattr(self, "model", self)  # a pipeline has one
        api = HfApi(token=token)
        repo_id = make_repository(repo_id, private, token).repo_id
        card: Any = with_card_on_hub(build_card(model.config, repo_id), repo_id, api)
        added = [tags] if isinstance(tags, str) else tags or []
        card.data.tags = list(dict.fromkeys([*card.data.tags, *(model.model_tags or []), *added]))
        if revision and not revision.startswith("refs/pr"):
            # Whoever opens a pull request may not be allowed to make a branch, and the upload then tells.
            with contextlib.suppress(HfHubHTTPError):
                api.create_branch(repo_id, branch=revision, exist_ok=True)
        with tempfile.TemporaryDirectory() as folder:
            model.save_pretrained(folder, max_shard_size=max_shard_size)
            card.save(Path(folder, CARD_FILE))
            return api.upload_folder(
                repo_id=repo_id,
                folder_path=folder,
                commit_message=commit_message or "Upload model",
                commit_description=commit_description,
                revision=revision,
                create_pr=create_pr,
            )
