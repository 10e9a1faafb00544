"""Balancing fields, the inventory's floor, hidden counts, counting in parallel and warm starts."""

from collections import Counter

import numpy as np
import pytest
import torch
from datasets import Dataset

from kp_transformers import load_documents
from kp_transformers.lexicon import counting
from kp_transformers.training.batches import Batches
from kp_transformers.training.examples import Examples
from kp_transformers.training.recipes import get_recipe
from kp_transformers.training.warm_start import copy_weights

from ..modeling.test_lexicon import lexicon_of
from ..tiny import DOCUMENTS, ENGLISH_1, TRAIN, VALID, build, passage, prepare


def test_a_field_is_a_column_or_else_a_source():
    own = Dataset.from_list([DOCUMENTS[0] | {"field": "law"}])
    assert Counter(load_documents([TRAIN, VALID, own], with_field=True)["field"]) == {"0": 12, "1": 3, "law": 1}


def test_a_large_field_gives_each_epoch_its_next_documents(fitted):
    examples = Examples(load_documents([TRAIN, VALID], with_field=True), 10)
    recipe = get_recipe("corr-rnn").override(batch_size=2, max_per_field=4)
    batches = Batches(examples, fitted("CorrRNN").builder, recipe, 0, 1, True)
    drawn = Counter(index for epoch in range(3) for batch in batches._draw(epoch) for index in batch)
    assert batches.per_epoch == 4
    assert [drawn[index] for index in range(15)] == [1] * 12 + [3] * 3


@pytest.mark.parametrize(
    ("most", "phrases", "floor"), [(3, ["ant", "bee", "cat"], 1), (2, ["ant"], 2), (1, ["ant"], 2)]
)
def test_the_inventory_has_the_lowest_floor_that_fits(most, phrases, floor):
    documents = [{"title": "", "abstract": "Text.", "keyphrases": ["ant", other]} for other in ("bee", "cat")]
    lexicon = lexicon_of(documents, most)
    assert (lexicon.phrases, lexicon.min_phrase_documents) == (phrases, floor)


def test_a_phrase_that_only_its_own_label_lifts_over_the_floor_is_no_target():
    labels = [["ant", "bee"], ["ant", "bee"], ["ant", "cat"]]
    documents = [{"title": "", "abstract": "Some text.", "keyphrases": phrases} for phrases in labels]
    model = build("SelfAttnKP+spans", documents=documents, max_inventory=2)
    for training, expected in ((True, [True, False]), (False, [True, True])):
        inputs = model.builder.labelled([passage(documents[0], model)], labels[:1], training)
        assert (model.encode(inputs).target_scores[0] > -100).tolist() == expected


def test_hidden_phrases_read_as_new_ones():
    text = {"title": "", "abstract": "quokka", "keyphrases": ["quokka"]}
    builder = build("SelfAttnKP+spans", documents=[text] * 8, min_word_documents=1).builder
    known, hidden, new = (
        builder.labelled([passage(text | {"abstract": word}, builder)], [[]], False, [floor])
        for word, floor in (("quokka", 8), ("quokka", 9), ("wombat", 0))
    )
    for name in ("word_ids", "word_features", "span_features", "key_entries"):
        assert torch.equal(hidden[name], new[name])
        assert not torch.equal(hidden[name], known[name])


def test_several_processes_count_as_one_does(monkeypatch):
    whole = counting.count(ENGLISH_1, DOCUMENTS, 384, processes=1)
    monkeypatch.setattr(counting, "_CHUNK", 2)
    monkeypatch.setattr(counting, "_MERGE_EVERY", 2)
    parts = counting.count(ENGLISH_1, DOCUMENTS, 384, processes=2)
    assert [list(one.items()) for one in parts[:2]] == [list(one.items()) for one in whole[:2]]
    assert all(map(np.array_equal, parts.table, whole.table))


@pytest.mark.parametrize("variant", ["CopyRNN", "SelfAttnKP+spans"])
def test_a_warm_start_follows_words_and_phrases_to_their_new_places(fitted, variant, tmp_path):
    old = fitted(variant)
    old.save_pretrained(tmp_path)
    new = build(variant, documents=DOCUMENTS[::-1], warm_start=str(tmp_path))
    assert new.lexicon.word_keys != old.lexicon.word_keys
    before, after = (model(prepared=prepare(model, DOCUMENTS[:4])).loss.item() for model in (old, new))
    assert after == pytest.approx(before, rel=1e-3)


def test_a_new_words_vector_follows_from_its_meaning(fitted):
    old = fitted("SelfAttnKP")
    new = build("SelfAttnKP", documents=[*DOCUMENTS, {"title": "", "abstract": "quokka", "keyphrases": ["web"]}])
    keys = [key.replace("quokka", "web") for key in new.lexicon.word_keys[: new.config.vocab_size]]
    vectors = old.word_vectors.weight.detach()[[old.lexicon.word_keys.index(key) for key in keys]]
    copy_weights(old, new, meanings=vectors.flip(1) * 2 + 1)
    torch.testing.assert_close(new.word_vectors.weight.detach(), vectors, atol=1e-4, rtol=0)


def test_an_encoder_without_layers_is_folded_into_a_table(encoder, tmp_path):
    model = build("SelfAttnKP+spans+encoder", encoder, encoder_layers=0)
    assert not any(name.startswith("pretrained") for name in model.state_dict())
    model(prepared=prepare(model, DOCUMENTS[:2])).loss.backward()
    assert model.piece_vectors.weight.grad.any()
    model.save_pretrained(tmp_path)
    loaded = type(model).from_pretrained(tmp_path)
    assert list(dict(loaded.named_parameters())) == list(dict(model.named_parameters()))
    torch.testing.assert_close(*(one(prepared=prepare(one, DOCUMENTS[:2])).loss for one in (loaded, model)))
