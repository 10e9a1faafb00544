"""A sentence encoder, loaded by name from the Hub or from a folder."""

import bisect
import contextlib
import functools
import hashlib
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from huggingface_hub import cached_assets_path
from tqdm.auto import tqdm
from transformers import AutoModel, AutoTokenizer

from ..files import replacing
from ..modeling.errors import UsageError

ENGLISH_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
MULTILINGUAL_ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
_MOST_TOKENS = 128  # both were trained on so many
_BATCH_TOKENS = 1024
_ALIKE = 0.75  # of a batch's longest text, which the others must reach, or most of it would be padding
_SAMPLED_TOKENS = 128
_WORTH_CACHING = 1000  # labels


class Encoder:
    """Unit vectors: the mean of the last layer, less the direction that all of the encoder's vectors share.

    That direction makes unrelated texts near in some encoders. Without it, one ranker can read the cosines of any.
    """

    def __init__(self, name: str) -> None:
        self.name = name
        try:
            self.tokenizer = AutoTokenizer.from_pretrained(name, trust_remote_code=False)
            self.model = AutoModel.from_pretrained(name, trust_remote_code=False, dtype=torch.float32).eval()
        except (OSError, ValueError) as error:
            raise UsageError(
                f"The `encoder` {name} cannot be loaded: {str(error).splitlines()[0]} Without a connection to the Hub, "
                "name a folder that holds it."
            ) from error

    def __call__(self, texts: Sequence[str]) -> torch.Tensor:
        means = self._means(texts)
        return torch.nn.functional.normalize(means - (means @ self._shared)[:, None] * self._shared)

    def labels(self, labels: Sequence[str]) -> torch.Tensor:
        """In half precision, as they are saved. Those of a large vocabulary are kept in the Hub client's cache."""
        if len(labels) < _WORTH_CACHING:
            return self(labels).half()
        digest = hashlib.sha256(ascii(list(labels)).encode() + self._shared.numpy().round(3).tobytes()).hexdigest()
        path = Path(cached_assets_path("kp_transformers", "vocabulary"), f"{digest[:32]}.npy")
        with contextlib.suppress(FileNotFoundError, EOFError, ValueError):  # a damaged cache is made anew
            return torch.from_numpy(np.load(path))
        vectors = self(labels).half()
        with replacing(path, private=True) as draft, draft.open("wb") as file:
            np.save(file, vectors.numpy())
        return vectors

    @functools.cached_property
    def _shared(self) -> torch.Tensor:
        ids = range(0, len(self.tokenizer), -(-len(self.tokenizer) // _SAMPLED_TOKENS))
        means = self._means(self.tokenizer.batch_decode([[one] for one in ids]))
        return torch.nn.functional.normalize(means.mean(0), dim=0)

    @torch.no_grad()
    def _means(self, texts: Sequence[str]) -> torch.Tensor:
        openings = [text[: 16 * _MOST_TOKENS].encode(errors="replace").decode() for text in texts]
        ids = self.tokenizer(openings, truncation=True, max_length=_MOST_TOKENS)["input_ids"] if texts else []
        waiting = sorted(range(len(ids)), key=lambda row: len(ids[row]))
        means = torch.zeros(len(ids), self.model.config.hidden_size)
        with tqdm(desc="Encoding", total=len(ids), delay=5, disable=None, leave=False) as progress:
            while waiting:
                longest = len(ids[waiting[-1]])
                alike = len(waiting) - bisect.bisect_left(waiting, _ALIKE * longest, key=lambda row: len(ids[row]))
                size = min(alike, _BATCH_TOKENS // max(longest, 1))
                rows = waiting[-size:]
                waiting[-size:] = []
                batch = self.tokenizer.pad({"input_ids": [ids[row] for row in rows]}, return_tensors="pt")
                mask = batch["attention_mask"][..., None]
                means[rows] = (self.model(**batch).last_hidden_state * mask).sum(1) / mask.sum(1)
                progress.update(len(rows))
        return means
