"""A sentence encoder, loaded by name from the Hub or from a folder."""

import bisect
import contextlib
import functools
import hashlib
import math
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from huggingface_hub import cached_assets_path
from tqdm.auto import tqdm
from transformers import AutoModel, AutoTokenizer

from ..files import replacing
from ..modeling.errors import UsageError
from ..modeling.text.languages import ENGLISH
from .encoder_settings import EncoderSettings, read_settings

ENGLISH_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
MULTILINGUAL_ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
_USUAL_POSITIONS = 512  # of a model that states no limit
_LONGEST_TOKEN = 16  # characters, so that the rest of a book is not tokenized in vain
_BATCH_TOKENS = 1024
_ALIKE = 0.75  # of a batch's longest text, which the others must reach, or most of it would be padding
_SAMPLED_TOKENS = 128
_WORTH_CACHING = 1000  # labels
_WINDOW = 3  # tokens, about as many as a label has
_WINDOWED_TOKENS = 256  # of a text, so that an encoder of long texts does not fill the memory with windows


class TextVectors(NamedTuple):
    """The vector of a text, and those of its windows: runs of a few tokens, each as it is meant in this text."""

    whole: torch.Tensor  # [size]
    windows: torch.Tensor  # [windows, size]


class Encoder:
    """Gives unit vectors: the model's pooled output, less the direction that all of its vectors share.

    That direction makes unrelated texts near in some encoders. Without it, one ranker can read the cosines of any.

    Args:
        name: a Hub id or a folder.
        settings: those of a saved vocabulary. By default they come from the encoder's own files.
    """

    def __init__(self, name: str, settings: EncoderSettings | None = None) -> None:
        self.name = name
        try:
            self.tokenizer = AutoTokenizer.from_pretrained(name, trust_remote_code=False, padding_side="right")
            self.model = AutoModel.from_pretrained(name, trust_remote_code=False, dtype=torch.float32).eval()
        except (OSError, ValueError) as error:
            raise UsageError(
                f"The `encoder` {name} cannot be loaded: {str(error).splitlines()[0]} Without a connection to the Hub, "
                "name a folder that holds it."
            ) from error
        positions = getattr(self.model.config, "max_position_embeddings", _USUAL_POSITIONS)
        self.settings = settings or read_settings(name, min(positions, self.tokenizer.model_max_length))

    def reads(self, language: str | None) -> bool:
        """Whether it reads texts in the language. Any encoder but the English default is taken to."""
        return self.name != ENGLISH_ENCODER or language in (None, ENGLISH)

    def texts(self, texts: Sequence[str]) -> torch.Tensor:
        """[texts, size]: the vectors of documents or their titles."""
        return self._unit_vectors(self.settings.text_prefix, texts)

    def texts_with_windows(self, texts: Sequence[str]) -> list[TextVectors]:
        """As `texts`, with the vectors of their windows."""
        pooled = self.pooled_with_windows([self.settings.text_prefix + text for text in texts])
        return [TextVectors(self._as_unit(whole), self._as_unit(windows)) for whole, windows in pooled]

    def phrases(self, phrases: Sequence[str]) -> torch.Tensor:
        """[phrases, size]: the vectors of keyphrases or labels."""
        return self._unit_vectors(self.settings.label_prefix, phrases)

    def labels(self, labels: Sequence[str]) -> torch.Tensor:
        """As `phrases`, in half precision, as they are saved. Those of a large vocabulary are kept in a cache."""
        if len(labels) < _WORTH_CACHING:
            return self.phrases(labels).half()
        request = ascii([self.settings, *labels]).encode()
        digest = hashlib.sha256(request + self._shared.numpy().round(3).tobytes()).hexdigest()
        path = Path(cached_assets_path("kp_transformers", "vocabulary"), f"{digest[:32]}.npy")
        with contextlib.suppress(FileNotFoundError, EOFError, ValueError):  # a damaged cache is made anew
            return torch.from_numpy(np.load(path))
        vectors = self.phrases(labels).half()
        with replacing(path, private=True) as draft, draft.open("wb") as file:
            np.save(file, vectors.numpy())
        return vectors

    def pooled(self, texts: Sequence[str]) -> torch.Tensor:
        """[texts, size]: the model's own vectors of the texts, as they are given."""
        vectors = torch.zeros(len(texts), self.model.config.hidden_size)
        for rows, states, mask in self._run(texts):
            vectors[rows] = self._pool(states, mask)
        return vectors

    def pooled_with_windows(self, texts: Sequence[str]) -> list[TextVectors]:
        """As `pooled`, with the means of each text's windows from the same run of the model."""
        found = {}
        for rows, states, mask in self._run(texts):
            wholes = self._pool(states, mask)
            lengths = mask.sum(1).clamp(max=_WINDOWED_TOKENS)
            for row, whole, tokens, length in zip(rows, wholes, states, lengths, strict=True):
                found[row] = TextVectors(whole, _window_means(tokens[:length]))
        return [found[row] for row in range(len(texts))]

    @torch.no_grad()
    def _run(self, texts: Sequence[str]) -> Iterator[tuple[list[int], torch.Tensor, torch.Tensor]]:
        """For each batch: the places of its texts, their tokens' vectors, and the mask that is 0 for padding."""
        limit = self.settings.max_tokens
        openings = [text[: _LONGEST_TOKEN * limit].encode(errors="replace").decode() for text in texts]
        ids = self.tokenizer(openings, truncation=True, max_length=limit)["input_ids"] if texts else []
        with tqdm(desc="Encoding", total=len(ids), delay=5, disable=None, leave=False) as progress:
            for rows in _batches(list(map(len, ids))):
                batch = self.tokenizer.pad({"input_ids": [ids[row] for row in rows]}, return_tensors="pt")
                yield rows, self.model(**batch).last_hidden_state.float(), batch["attention_mask"]
                progress.update(len(rows))

    def _pool(self, states: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
        """From [texts, tokens, size] to [texts, size]."""
        match self.settings.pooling:
            case "cls":
                return states[:, 0]
            case "lasttoken":
                return states[torch.arange(len(states)), mask.sum(1) - 1]
            case "max":
                return states.masked_fill(mask[..., None] == 0, -math.inf).amax(1)
            case "weightedmean":
                weights = mask * mask.cumsum(1)
            case _:  # the two kinds of mean differ only in the vector's length
                weights = mask
        return (states * weights[..., None]).sum(1) / weights.sum(1, keepdim=True)

    def _unit_vectors(self, prefix: str, texts: Sequence[str]) -> torch.Tensor:
        distinct = {text: row for row, text in enumerate(dict.fromkeys(texts))}
        vectors = self.pooled([prefix + text for text in distinct])
        return self._as_unit(vectors)[[distinct[text] for text in texts]]

    def _as_unit(self, vectors: torch.Tensor) -> torch.Tensor:
        shared_parts = (vectors @ self._shared)[..., None] * self._shared
        return torch.nn.functional.normalize(vectors - shared_parts, dim=-1)

    @functools.cached_property
    def _shared(self) -> torch.Tensor:
        ids = range(0, len(self.tokenizer), math.ceil(len(self.tokenizer) / _SAMPLED_TOKENS))
        tokens = self.tokenizer.batch_decode([[one] for one in ids])
        vectors = self.pooled([self.settings.label_prefix + token for token in tokens])
        return torch.nn.functional.normalize(vectors.mean(0), dim=0)


def _window_means(tokens: torch.Tensor) -> torch.Tensor:
    """From [tokens, size] to [windows, size]. The last window may be short, and no tokens give one of zeros."""
    windows = torch.arange(len(tokens)) // _WINDOW
    sizes = torch.bincount(windows, minlength=1).clamp(min=1)
    sums = torch.zeros(len(sizes), tokens.shape[1]).index_add(0, windows, tokens)
    return sums / sizes[:, None]


def _batches(lengths: Sequence[int]) -> Iterator[list[int]]:
    """The places of texts of like length, the longest first."""
    waiting = sorted(range(len(lengths)), key=lengths.__getitem__)
    while waiting:
        longest = max(lengths[waiting[-1]], 1)
        alike = len(waiting) - bisect.bisect_left(waiting, _ALIKE * longest, key=lengths.__getitem__)
        size = max(min(alike, _BATCH_TOKENS // longest), 1)
        yield waiting[-size:]
        del waiting[-size:]
