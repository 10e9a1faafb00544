"""Starting a new model from the weights of a checkpoint that has another lexicon, or another analyzer."""

import numpy as np
import torch
from torch import Tensor

from ..modeling.base.modeling import KeyphraseModel
from ..modeling.errors import UsageError
from ..modeling.inputs.lexicon import SPECIAL_WORDS, Lexicon
from ..modeling.text.analyzer import Analyzer
from ..modeling.text.languages import ENGLISH
from ..modeling.text.words import HashIndex, hash_phrases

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
    words = _former_words(old.lexicon, new.lexicon)
    weights = dict(old.named_parameters())
    for name, weight in new.named_parameters():
        source = weights.get(name)
        if source is None or source.shape[1:] != weight.shape[1:]:
            continue
        if name in _BY_WORD:
            rows = _word_rows(source.view(len(source), -1), words[: len(weight)], meanings[: len(weight)])
            weight.copy_(rows.view_as(weight))
        elif name == _BY_PHRASE:
            former = _former_phrases(old.lexicon, new.lexicon)
            weight[former >= 0] = source[former[former >= 0]]
        elif source.shape == weight.shape:
            weight.copy_(source)


def _word_rows(source: Tensor, former: Tensor, meanings: Tensor) -> Tensor:
    """Words that shared a stem start from its row, and lie as far apart as their meanings do."""
    inputs = torch.nn.functional.pad(meanings, (0, 1), value=1).double()
    shared = torch.nonzero((former >= 0) & (former < len(source)))[:, 0]
    known = source[former[shared]].double()
    rows = inputs @ torch.linalg.lstsq(inputs[shared], known, driver="gelsd").solution
    # The vocabulary lists the commonest words first, and the commonest of a stem keeps its row as it is.
    _, firsts, stems = np.unique(former[shared].numpy(), return_index=True, return_inverse=True)
    rows[shared] = known + (rows[shared] - rows[shared[firsts[stems]]])
    return rows


def _former_words(old: Lexicon, new: Lexicon) -> Tensor:
    """For each word of the new vocabulary, the id under which the old analyzer reads it, or -1."""
    hashes = new.word_hashes[: len(new.word_spellings)].copy()
    for row in range(len(SPECIAL_WORDS), len(hashes)):
        hashes[row] = _old_analyzer(old, new.word_keys[row]).describe(new.word_spellings[row]).hash
    return torch.from_numpy(HashIndex(old.word_hashes).find(hashes, missing=-1))


def _former_phrases(old: Lexicon, new: Lexicon) -> Tensor:
    """Likewise for the phrases that have a vector."""
    phrases = []
    for entry in new.common_phrases:
        analyzer = _old_analyzer(old, new.word_keys[new.phrase_words[entry, 0]])
        phrases.append(analyzer.phrase_words(new.phrases[entry]))
    with_vectors = HashIndex(old.phrase_hashes[old.common_phrases])
    return torch.from_numpy(with_vectors.find(hash_phrases(phrases), missing=-1))


def _old_analyzer(old: Lexicon, stored_key: str) -> Analyzer:
    return old.analyzer.for_language(stored_key.partition("@")[2] or ENGLISH)
