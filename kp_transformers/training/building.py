"""The model that a run starts from: a new one, or a checkpoint that learns the training set's keyphrases."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import torch
from transformers import AutoConfig, AutoModel, AutoTokenizer

from ..lexicon.corpus import extend_lexicon, new_lexicon
from ..loading import SHIPPED, Name, load_model
from ..modeling.base.modeling import KeyphraseModel
from ..modeling.errors import UsageError
from ..modeling.ranking.grammar import GrammarTagger
from ..modeling.self_attn.modeling import SelfAttnKPForGeneration
from ..modeling.text.analyzer import Analyzer
from .grammar import train_grammar
from .recipes import Recipe
from .training_data import TrainingData
from .warm_start import copy_weights
from .word_vectors import read_word_vectors, reduce_pieces, reduce_word_vectors


def new_model(recipe: Recipe, data: TrainingData) -> KeyphraseModel:
    config = AutoConfig.for_model(str(recipe.model_type), **recipe.config)
    encoder = None
    piece_table = None
    piece_tokenizer_json = ""
    if getattr(config, "piece_size", 0):
        if not recipe.encoder:
            raise UsageError("`piece_size` needs an `encoder`, whose pieces it reduces.")
        piece_tokenizer_json, piece_table = reduce_pieces(recipe.encoder, recipe.max_pieces, config.piece_size)
        config.num_pieces = len(piece_table)
    elif recipe.encoder:
        encoder = _cut_encoder(recipe.encoder, recipe.encoder_layers)
        config.pretrained_encoder = encoder.config.to_diff_dict()
        piece_tokenizer_json = AutoTokenizer.from_pretrained(recipe.encoder).backend_tokenizer.to_str()

    analyzer = data.analyzer(config.analyzer)
    corpora = data.corpora(analyzer, config.window_size)
    lexicon = new_lexicon(analyzer, corpora, data.tokenizer_json, piece_tokenizer_json, config.vocab_size)
    lexicon = extend_lexicon(lexicon, corpora, config.num_phrase_vectors, recipe.max_inventory)
    config.fit_lexicon(len(lexicon.word_spellings), len(lexicon.common_phrases))
    model: KeyphraseModel = AutoModel.from_config(config)
    model.set_lexicon(lexicon)
    if encoder is not None:
        model.get_submodule("pretrained").load_state_dict(encoder.state_dict())
    if piece_table is not None:
        model.get_buffer("piece_table").copy_(piece_table)
    meanings = torch.zeros(config.vocab_size, 0)
    if recipe.word_vectors:
        meanings = read_word_vectors(recipe.word_vectors, lexicon.word_spellings)
        model.set_word_vectors(reduce_word_vectors(meanings, config.embedding_size))
    old = load_model(recipe.warm_start) if recipe.warm_start else None
    for one in (model, old):
        if isinstance(one, SelfAttnKPForGeneration):
            one.fold_encoder()
    if old is not None:
        copy_weights(old, model, meanings)
    if recipe.grammar:
        model.set_grammar(_grammar(recipe.grammar, analyzer, data))
    return model


def adapted_model(name: Name, recipe: Recipe, data: TrainingData) -> KeyphraseModel:
    model = load_model(name, **recipe.config)
    corpora = data.corpora(model.lexicon.analyzer, model.config.window_size)
    lexicon = model.lexicon
    promoted = 0
    for corpus in corpora:
        lexicon, more = corpus.promote_words(lexicon, model.config.writable_words + promoted)
        promoted += more
    extended = extend_lexicon(lexicon, corpora, model.config.num_phrase_vectors)
    is_inherited = extended.phrase_counts[: len(lexicon.phrases)] == lexicon.phrase_counts
    model.adopt_lexicon(replace(extended, inherited_phrases=np.flatnonzero(is_inherited).astype(np.int32)), promoted)
    return model


def _grammar(source: str, analyzer: Analyzer, data: TrainingData) -> GrammarTagger:
    """A checkpoint passes its tagger on, and spaCy's pipelines teach a new one."""
    if source not in SHIPPED and not Path(source, "model.safetensors").is_file():
        return train_grammar(source.split(","), analyzer, data.training)
    model = load_model(source)
    if model.grammar is None or model.lexicon.analyzer.is_multilingual != analyzer.is_multilingual:
        raise UsageError(f"`grammar` names the checkpoint {source}, which has no tagger for this model's languages.")
    return model.grammar


def _cut_encoder(name: str, layers: int) -> Any:
    config = AutoConfig.from_pretrained(name, hidden_dropout_prob=0.0, attention_probs_dropout_prob=0.0)
    if layers > config.num_hidden_layers:
        raise UsageError(f"encoder_layers is {layers}, but {name} has only {config.num_hidden_layers}.")
    whole = AutoModel.from_pretrained(name, config=config)
    config.num_hidden_layers = layers
    cut = AutoModel.from_config(config)
    cut.pooler = None
    cut.load_state_dict(whole.state_dict(), strict=False)
    return cut
