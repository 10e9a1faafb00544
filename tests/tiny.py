"""Tiny models of every variant, built and trained on the sample documents."""

import json
import math
from pathlib import Path

import torch
from datasets import Dataset

from kp_transformers.modeling.ranking.search import SearchSpace
from kp_transformers.modeling.text.frozen import English1
from kp_transformers.modeling.text.passage import Passage
from kp_transformers.training.building import new_model
from kp_transformers.training.recipes import get_recipe
from kp_transformers.training.training_data import TrainingData

ROOT = Path(__file__).parents[1]
TRAIN, VALID = ROOT / "examples/train.jsonl", ROOT / "examples/valid.jsonl"
DOCUMENTS = [json.loads(line) for line in TRAIN.read_text().splitlines()]
ENGLISH_1 = English1({})

SMALL_RNN = {"embedding_size": 24, "hidden_size": 32, "encoder_size": 16, "attention_size": 12, "dropout": 0.0}
SMALL_TRANSFORMER = {
    "embedding_size": 24,
    "hidden_size": 32,
    "intermediate_size": 32,
    "num_encoder_layers": 1,
    "num_decoder_layers": 2,
    "dropout": 0.0,
}
SPANS = {"use_spans": True, "use_features": True, "num_convolution_layers": 1, "shortlist_size": 24}
AS_SHIPPED = {
    "attend_to_content": True,
    "ordered_phrases": False,
    "num_rivals": 6,
    "binary_loss_share": 0.5,
    "word_loss_weight": 0.3,
}
VARIANTS = {
    "RNN": ("rnn-paper", SMALL_RNN),
    "CopyRNN": ("copy-rnn-paper", SMALL_RNN),
    "CovRNN": ("cov-rnn-paper", SMALL_RNN),
    "CorrRNN_C": ("corr-rnn-c-paper", SMALL_RNN),
    "CorrRNN_R": ("corr-rnn-r-paper", SMALL_RNN | {"use_features": True}),
    "CorrRNN": ("corr-rnn-paper", SMALL_RNN | {"output_vocab_size": 95}),
    "SelfAttnKP": ("self-attn-paper", SMALL_TRANSFORMER),
    "SelfAttnKP+spans": ("self-attn-paper", SMALL_TRANSFORMER | SPANS),
    "SelfAttnKP+spans+encoder": ("self-attn-paper", SMALL_TRANSFORMER | SPANS | AS_SHIPPED),
}
RNN_VARIANTS = [name for name in VARIANTS if "RNN" in name]
TRANSFORMER_VARIANTS = [name for name in VARIANTS if "Attn" in name]


def build(variant, encoder=None, documents=DOCUMENTS, **settings):
    name, small = VARIANTS[variant]
    recipe = get_recipe(name).override(**small | settings, encoder=encoder if "encoder" in variant else None)
    torch.manual_seed(0)
    return new_model(recipe, TrainingData(Dataset.from_list(documents), VALID, None, recipe.max_phrases)).eval()


def passage(document, model=None):
    return Passage.read(model.lexicon.analyzer if model else ENGLISH_1, document["abstract"], document["title"])


def prepare(model, documents):
    keyphrases = [document["keyphrases"] for document in documents]
    return model.builder.labelled([passage(document, model) for document in documents], keyphrases, training=False)


def floor(model, documents):
    """The least possible loss: a softmax that is taught a set of phrases can only share its mass among them."""
    n = len(documents[0]["keyphrases"])
    if model.config.model_type == "corr-rnn":
        remembers = model.config.use_review or (model.config.use_coverage and not model.config.restart_coverage)
        return 0 if remembers else math.log(n)
    if not model.config.use_spans:
        return 0
    as_a_set = (n * math.log(n) + (n - 1) * math.log(n - 1)) / (2 * n - 1)
    return math.log(n) / 2 + as_a_set * (not model.config.ordered_phrases) * (1 - model.config.binary_loss_share)


@torch.enable_grad()
def fit(model, documents):
    inputs = prepare(model, documents)
    optimizer = torch.optim.Adam(model.parameters(), lr=0.01, betas=(0.8, 0.9))
    for _ in range(300):
        losses = model(prepared=inputs).document_losses
        if losses.max() < floor(model, documents) + 0.12:
            break
        losses.mean().backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
        optimizer.step()
        optimizer.zero_grad()
    return model


def space(model, document, given=(), **arguments):
    return SearchSpace(passage(document, model), model.lexicon, model.decoding_settings(**arguments), given)


def rank(model, spaces):
    return model.rank(spaces, model.builder.inputs([space.window for space in spaces]))


def texts(phrases):
    return [phrase["keyphrase"] for phrase in phrases]


def keys(phrases):
    return [phrase["key"] for phrase in phrases]
