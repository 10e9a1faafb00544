"""What CorrRNN's coverage and review do: switching each off, writing without a filter, and where attention goes."""

from statistics import fmean

import numpy as np
import torch
from torch import nn

from kp_transformers.evaluation.scores import Scores
from kp_transformers.modeling.corr_rnn.modeling import CorrRNNForKeyphraseGeneration
from kp_transformers.modeling.documents import Document
from kp_transformers.modeling.inputs.lexicon import PAD
from kp_transformers.modeling.tagging import inference, prepare, split

_BEAMS = 8
_BATCH_SIZE = 16


@torch.no_grad()
def switch_off(model: CorrRNNForKeyphraseGeneration, mechanism: str) -> None:
    """The model then always sees what it sees before its first word: no coverage, or nothing to review."""
    decoder = model.decoder
    if mechanism == "coverage":
        nn.init.zeros_(decoder.coverage.weight)
        return
    review_context = slice(-model.config.hidden_size, None)  # it comes last in all that the decoder joins
    decoder.cell.inputs.weight[:, review_context] = 0
    decoder.readout.weight[:, review_context] = 0
    decoder.copier.weight[review_context] = 0


def write_freely(model: CorrRNNForKeyphraseGeneration, documents: list[Document], count: int) -> list[list[str]]:
    """The likeliest phrase, `count` times in a row. Only the model's memory keeps it from repeating itself."""
    settings = model.decoding_settings()
    lists: list[list[str]] = []
    with inference(model):
        for start in range(0, len(documents), _BATCH_SIZE):
            batch = documents[start : start + _BATCH_SIZE]
            spaces = [prepare(model, split(model, one, settings), one, settings)[0] for one in batch]
            search = model.start_search(spaces)
            steps = []
            for _ in range(count):
                tokens = search.single(_BEAMS, keep=1).tokens[:, 0]
                search.commit(tokens)
                steps.append(tokens)
            for space, phrases in zip(spaces, torch.stack(steps, dim=1).cpu(), strict=True):
                lists.append([model.builder.spell(space.passage, row[row != PAD].tolist()) for row in phrases])
    return lists


def attention_on_phrases(model: CorrRNNForKeyphraseGeneration, document: Document, phrases: list[str]) -> Scores:
    """Coverage adds up attention, so it can record a phrase only if the model attends to the words that it writes."""
    settings = model.decoding_settings()
    with inference(model):
        space = prepare(model, split(model, document, settings), document, settings)[0]
        written = space.passage.analyzer.distinct_phrases(phrases)
        attentions = model.attention(space, written)
    if not written:
        return {}
    own_words = [np.isin(space.passage.hashes, [word.hash for word in words]) for words in written]
    shares = [float(np.dot(one.text, is_own)) for one, is_own in zip(attentions, own_words, strict=True)]
    return {"attention_on_its_words": fmean(shares), "their_share_of_the_text": float(np.mean(own_words))}
