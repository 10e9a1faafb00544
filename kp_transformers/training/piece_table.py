"""A multilingual encoder's table of sub-word pieces, made small enough to ship."""

import json

import torch
from torch import Tensor
from transformers import AutoModel, AutoTokenizer

from ..modeling.text.errors import UsageError
from .word_vectors import principal_components

_WORD_START = "▁"
_USUAL_LOG_PROBABILITY = -11


def reduce_pieces(name: str, most: int, size: int) -> tuple[str, Tensor]:
    """A tokenizer with the likeliest pieces and every character, and their [pieces, size] vectors.

    The last two columns say how common a piece is, and whether it starts a word. Their means over a word's pieces
    tell how rare the word is in a language of which the lexicon has no counts.
    """
    tokenizer = json.loads(AutoTokenizer.from_pretrained(name).backend_tokenizer.to_str())
    if tokenizer["model"]["type"] != "Unigram":
        raise UsageError(f"`piece_size` needs an encoder with a Unigram tokenizer, which {name} lacks.")
    pieces, special = tokenizer["model"]["vocab"], tokenizer["model"]["unk_id"] + 1
    by_use = sorted(range(special, len(pieces)), key=lambda row: (len(pieces[row][0]) > 1, -pieces[row][1]))
    rows = [*range(special), *sorted(by_use[: most - special])]
    tokenizer["model"]["vocab"] = pieces = [pieces[row] for row in rows]
    tokenizer["added_tokens"] = [token for token in tokenizer["added_tokens"] if token["id"] < special]

    meanings = principal_components(AutoModel.from_pretrained(name).get_input_embeddings().weight.data[rows], size - 2)
    facts = [[min(score - _USUAL_LOG_PROBABILITY, 8), 4 * text.startswith(_WORD_START) - 2] for text, score in pieces]
    return json.dumps(tokenizer, ensure_ascii=False), torch.cat([meanings / meanings.std(), torch.tensor(facts)], dim=1)
