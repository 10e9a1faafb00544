"""The first vectors of words and of sub-word pieces, from a word2vec file or a pretrained encoder."""

import json
from collections.abc import Sequence
from pathlib import Path

import torch
from torch import Tensor
from transformers import AutoModel, AutoTokenizer

from ..extras import require
from ..modeling.errors import UsageError

_SPREAD = 0.3  # of each coordinate; large enough that Adam's steps on a rare word do not wash it out

_WORD_START = "▁"
_USUAL_LOG_PROBABILITY = -11


def read_word_vectors(source: str, words: Sequence[str]) -> Tensor:
    """[words, the source's size], with zeros for the words that it lacks."""
    vectors = _from_word2vec(Path(source), words) if Path(source).is_file() else _from_encoder(source, words)
    if not vectors.any():
        raise UsageError(f"`word_vectors`: {source} has none of the training set's words.")
    return vectors


def reduce_word_vectors(vectors: Tensor, size: int) -> Tensor:
    """[words, size]: the principal components, at equal length. Unknown words are random."""
    known = vectors.any(dim=1)
    result = torch.randn(len(vectors), size)
    result[known] = principal_components(vectors[known], size)
    return torch.nn.functional.normalize(result) * _SPREAD * size**0.5


def principal_components(vectors: Tensor, size: int) -> Tensor:
    centred = vectors - vectors.mean(0)
    components = torch.linalg.eigh(centred.T @ centred).eigenvectors.flip(1)[:, :size]
    return torch.nn.functional.pad(centred @ components, (0, size - components.shape[1]))


def _from_word2vec(path: Path, words: Sequence[str]) -> Tensor:
    require("word2vec", "Reading a word2vec file")
    from gensim.models import KeyedVectors

    table = KeyedVectors.load_word2vec_format(str(path), binary=".bin" in path.suffixes)
    vectors = torch.zeros(len(words), table.vector_size)
    for row, word in zip(vectors, words, strict=True):
        if spelling := next((form for form in (word, word.lower()) if form in table), None):
            row.copy_(torch.tensor(table[spelling]))
    return vectors


@torch.no_grad()
def _from_encoder(name: str, words: Sequence[str]) -> Tensor:
    """The mean output for each word alone, which holds more of its meaning than the input embedding does."""
    tokenizer = AutoTokenizer.from_pretrained(name)
    encoder = AutoModel.from_pretrained(name)
    vectors = torch.zeros(len(words), encoder.config.hidden_size)
    lengths = torch.tensor([len(ids) for ids in tokenizer(list(words))["input_ids"]])
    for rows in lengths.argsort().split(512):
        batch = tokenizer([words[row] for row in rows], padding=True, return_tensors="pt")
        mask = batch["attention_mask"][..., None]
        vectors[rows] = (encoder(**batch).last_hidden_state * mask).sum(1) / mask.sum(1)
    return vectors


def reduce_pieces(name: str, most: int, size: int) -> tuple[str, Tensor]:
    """A tokenizer with the likeliest pieces and every character, and their [pieces, size] vectors.

    The last two columns say how common a piece is, and whether it starts a word. Their means over a word's pieces
    tell how rare the word is in a language of which the lexicon has no counts.
    """
    tokenizer = json.loads(AutoTokenizer.from_pretrained(name).backend_tokenizer.to_str())
    if tokenizer["model"]["type"] != "Unigram":
        raise UsageError(f"`piece_size` needs an encoder with a Unigram tokenizer, which {name} lacks.")
    pieces = tokenizer["model"]["vocab"]
    special = tokenizer["model"]["unk_id"] + 1
    by_use = sorted(range(special, len(pieces)), key=lambda row: (len(pieces[row][0]) > 1, -pieces[row][1]))
    rows = [*range(special), *sorted(by_use[: most - special])]
    pieces = [pieces[row] for row in rows]
    tokenizer["model"]["vocab"] = pieces
    tokenizer["added_tokens"] = [token for token in tokenizer["added_tokens"] if token["id"] < special]

    meanings = principal_components(AutoModel.from_pretrained(name).get_input_embeddings().weight.data[rows], size - 2)
    facts = [[min(score - _USUAL_LOG_PROBABILITY, 8), 4 * text.startswith(_WORD_START) - 2] for text, score in pieces]
    return json.dumps(tokenizer, ensure_ascii=False), torch.cat([meanings / meanings.std(), torch.tensor(facts)], dim=1)
