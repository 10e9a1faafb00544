"""Starting a new model from the weights of a checkpoint that has another lexicon, or another analyzer."""

import torch
from torch import Tensor

from ..modeling.keyphrase.modeling import KeyphraseModel
from ..modeling.text.errors import UsageError
from ..modeling.text.hashing import HashIndex

_BY_WORD = ("word_vectors.weight", "decoder.generator.weight", "decoder.generator.bias")
_BY_PHRASE = "phrase_vectors.weight"


@torch.no_grad()
def copy_weights(old: KeyphraseModel, new: KeyphraseModel, meanings: Tensor) -> None:
    """Every weight of the same name and shape, and the rows of the words and phrases that both models have.

    Args:
        meanings: a vector for each of the new model's words. A new word's rows are predicted from it, by the linear
            map that best gives the rows of the shared words.
    """
    if old.config.model_type != new.config.model_type:
        raise UsageError(
            f"`warm_start` is a {old.config.model_type} model, and the recipe trains a {new.config.model_type}."
        )
    words = torch.from_numpy(HashIndex(old.lexicon.word_hashes).find(new.lexicon.word_hashes, missing=-1))
    meanings = torch.nn.functional.pad(meanings, (0, 1), value=1).double()
    weights = dict(old.named_parameters())
    for name, weight in new.named_parameters():
        source = weights.get(name)
        if source is None or source.shape[1:] != weight.shape[1:]:
            continue
        if name in _BY_WORD:
            rows, inputs = words[: len(weight)], meanings[: len(weight)]
            shared = (rows >= 0) & (rows < len(source))
            known = source[rows[shared]]
            solution = torch.linalg.lstsq(
                inputs[shared], known.reshape(len(known), -1).double(), driver="gelsd"
            ).solution
            weight.copy_((inputs @ solution).view_as(weight))
            weight[shared] = known
        elif name == _BY_PHRASE:
            before, after = (model.lexicon.phrase_hashes[model.lexicon.common_phrases] for model in (old, new))
            rows = torch.from_numpy(HashIndex(before).find(after, missing=-1))
            weight[rows >= 0] = source[rows[rows >= 0]]
        elif source.shape == weight.shape:
            weight.copy_(source)
