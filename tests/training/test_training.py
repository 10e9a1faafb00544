import copy
import json
import logging
import os
import signal
import subprocess
import sys
import time

import pytest
import safetensors.torch
import torch
from datasets import Dataset
from transformers import AutoModel, AutoTokenizer, Trainer, TrainingArguments

from kp_transformers import KeyphraseCollator, KeyphraseGenerationPipeline, load_documents, train
from kp_transformers.lexicon.corpus import Corpus
from kp_transformers.training.batches import Batches
from kp_transformers.training.examples import Examples
from kp_transformers.training.recipes import RECIPES, get_recipe
from kp_transformers.training.state import STATE_FILE, State
from kp_transformers.training.word_vectors import read_word_vectors, reduce_word_vectors

from ..processes import run_two
from ..tiny import DOCUMENTS, ENGLISH_1, ROOT, SMALL_RNN, SMALL_TRANSFORMER, SPANS, TRAIN, VALID, prepare, texts

QUICK = {
    "batch_size": 5,
    "learning_rate": 0.01,
    "warmup_steps": 0,
    "max_steps": 8,
    "eval_every": 4,
    "save_every": 2,
    "word_vectors": None,
}
RUNS = {"corr-rnn": QUICK | SMALL_RNN, "self-attn": QUICK | SMALL_TRANSFORMER | SPANS | {"encoder": None}}


def state_of(folder):
    return safetensors.torch.load_file(folder / STATE_FILE)


def command(recipe, folder, **settings):
    flags = [f"--set={name}={json.dumps(value)}" for name, value in (RUNS[recipe] | settings).items()]
    return ["train", recipe, "--train", str(TRAIN), "--valid", str(VALID), "--output", str(folder), *flags]


def test_the_papers_recipe_has_the_settings_of_section_4_1():
    from kp_transformers import CorrRNNConfig

    recipe = RECIPES["corr-rnn-paper"]
    config = CorrRNNConfig(**recipe.config)
    assert (config.vocab_size, config.embedding_size, config.hidden_size, config.dropout) == (50_000, 150, 300, 0.5)
    assert (recipe.learning_rate, recipe.max_grad_norm, recipe.max_phrases, recipe.phrase_order) == (
        1e-4,
        0.1,
        10,
        "file",
    )


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"hiden_size": 3}, "Did you mean hidden_size"),
        ({"batch_size": 0}, "`batch_size` must be positive"),
        ({"use_copy": "no"}, "use_copy"),
        ({"phrase_order": "sorted"}, "phrase_order"),
        ({"encoder": "bert"}, "encoder"),
        ({"search": "greedy"}, "search"),
    ],
)
def test_a_wrong_setting_is_named(settings, message):
    with pytest.raises((ValueError, TypeError), match=message):
        get_recipe("corr-rnn").override(**settings)


def test_held_out_documents_are_dropped_and_counted(tmp_path, caplog):
    test = Dataset.from_list(
        [
            {"title": DOCUMENTS[0]["title"].upper() + " .", "abstract": "Other."},
            {"title": "Other", "abstract": DOCUMENTS[1]["abstract"]},
        ]
    )
    with caplog.at_level(logging.INFO, "kp_transformers"):
        train("corr-rnn", [TRAIN, VALID], VALID, tmp_path, test=test, **RUNS["corr-rnn"] | {"max_steps": 1})
    assert "Training on 10 documents. Dropped 5 " in caplog.text


def test_a_document_with_many_phrases_is_cut_into_several():
    examples = Examples(Dataset.from_list([DOCUMENTS[0] | {"keyphrases": ["a (A)", "b.", "c"]}]), max_phrases=2)
    assert [examples[index]["keyphrases"] for index in range(len(examples))] == [["a", "b"], ["c"]]


def test_an_epoch_holds_each_document_once_in_batches_of_like_length(fitted):
    examples = Examples(load_documents(TRAIN), 10)
    batches = Batches(
        examples, fitted("CorrRNN").builder, get_recipe("corr-rnn-paper").override(batch_size=4), 0, 1, True
    )
    lengths = [batches[step].inputs["word_mask"].sum(1).tolist() for step in range(3)]
    assert sorted(sum(lengths, [])) == sorted(prepare(fitted("CorrRNN"), DOCUMENTS)["word_mask"].sum(1).tolist())


@pytest.mark.parametrize("recipe", RUNS)
@pytest.mark.slow
def test_a_resumed_run_equals_an_unbroken_one(recipe, tmp_path):
    settings = RUNS[recipe] | {"dropout": 0.2}
    train(recipe, TRAIN, VALID, tmp_path / "whole", **settings)
    for step in (1, 2):
        train(recipe, TRAIN, VALID, tmp_path / "broken", time_limit=1e-6, **settings)
        assert State.load(tmp_path / "broken").progress.step == step
    train(recipe, TRAIN, VALID, tmp_path / "broken", **settings)
    torch.testing.assert_close(state_of(tmp_path / "broken"), state_of(tmp_path / "whole"), rtol=0, atol=0)
    with pytest.raises(ValueError, match="holds a run with other seed, training data"):
        train(recipe, Dataset.from_list(DOCUMENTS[1:]), VALID, tmp_path / "broken", seed=1, **settings)


@pytest.mark.slow
def test_generation_settings_reach_the_checkpoint_and_outlast_a_resumed_fine_tuning(tmp_path):
    train("corr-rnn", TRAIN, VALID, tmp_path / "base", **RUNS["corr-rnn"], num_beams=7)
    settings = {"start_from": tmp_path / "base", "time_limit": 1e-6, "min_confidence": 0.25}
    for _ in range(2):
        tuned = train("fine-tune", TRAIN, VALID, tmp_path / "tuned", **settings)
    for model in (tuned, State.load(tmp_path / "tuned").model):
        assert (model.decoding_settings().num_beams, model.decoding_settings().min_confidence) == (7, 0.25)


@pytest.mark.slow
def test_a_killed_run_goes_on_to_the_same_weights(tmp_path):
    killed, whole = (
        command("corr-rnn", tmp_path / name, max_steps=30, patience=30, save_every=1) for name in ("killed", "whole")
    )
    # All three are fresh processes: rounding depends on the number of threads, which other tests' libraries change.
    program, place = (
        [sys.executable, "-m", "kp_transformers"],
        {"cwd": ROOT, "env": os.environ | {"OMP_NUM_THREADS": "1"}},
    )
    with subprocess.Popen([*program, *killed], **place) as process:
        while not (tmp_path / "killed/config.json").exists() and process.poll() is None:
            time.sleep(0.01)
        process.kill()
    assert process.returncode == -signal.SIGKILL
    assert b"Resuming from step" in subprocess.run([*program, *killed], capture_output=True, check=True, **place).stderr
    subprocess.run([*program, *whole], check=True, **place)
    torch.testing.assert_close(state_of(tmp_path / "killed"), state_of(tmp_path / "whole"), rtol=0, atol=0)
    assert not list((tmp_path / "killed").glob(".*"))


@pytest.mark.slow
def test_early_stopping_keeps_the_best_weights(tmp_path):
    settings = RUNS["corr-rnn"] | {
        "max_steps": 500,
        "eval_every": 5,
        "save_every": 500,
        "patience": 2,
        "learning_rate": 0.05,
        "phrase_order": "file",
    }
    model = train("corr-rnn", TRAIN, VALID, tmp_path, **settings)
    progress = State.load(tmp_path).progress
    assert progress.step == progress.best_step + 10 < 500
    assert model(prepared=prepare(model, list(load_documents(VALID)))).loss.item() == pytest.approx(
        progress.best_loss, rel=0.01
    )
    assert model.dtype == torch.float32


def test_training_never_overwrites_a_model(tiny_folder):
    with pytest.raises(ValueError, match="already holds a model"):
        train("fine-tune", TRAIN, VALID, tiny_folder, start_from=tiny_folder)


@pytest.mark.slow
@pytest.mark.parametrize("recipe", RUNS)
def test_two_processes_match_one(cli, recipe, tmp_path):
    # Batches of 11 and 1 leave the processes unequal shares, and at times one of them nothing.
    settings = {"batch_size": 11, "max_steps": 4, "word_dropout": 0, "learning_rate": 0.001}
    cli(*command(recipe, tmp_path / "one", **settings))
    run_two(*command(recipe, tmp_path / "two", **settings))
    one, two = (State.load(tmp_path / name) for name in ("one", "two"))
    assert two.progress.best_loss == pytest.approx(one.progress.best_loss, rel=1e-4)
    assert two.progress.documents_seen == one.progress.documents_seen == 24
    moments = [one.moments, two.moments]
    torch.testing.assert_close(*moments, rtol=1e-2, atol=1e-5)


@pytest.mark.parametrize("variant", ["CorrRNN", "SelfAttnKP", "SelfAttnKP+spans+encoder"])
@pytest.mark.slow
def test_fine_tuning_adds_new_keyphrases(fitted, variant, tmp_path):
    fitted(variant).save_pretrained(tmp_path / "base")
    documents = [document | {"keyphrases": ["Shelf Q7"]} for document in DOCUMENTS]
    own, valid = Dataset.from_list(documents[:9]), Dataset.from_list(documents[9:])
    model = train(
        "fine-tune",
        own,
        valid,
        tmp_path / "tuned",
        start_from=tmp_path / "base",
        max_steps=40,
        warmup_steps=0,
        learning_rate=0.01,
    )
    assert model.lexicon.phrases == [*fitted(variant).lexicon.phrases, "Shelf Q7"]
    assert texts(KeyphraseGenerationPipeline(model)(DOCUMENTS[10], top_k=1, num_beams=3, search="single")) == [
        "Shelf Q7"
    ]
    assert str(tmp_path) not in (tmp_path / "tuned/config.json").read_text()


@pytest.mark.slow
def test_transformers_trainer(model, tmp_path):
    model.save_pretrained(tmp_path / "base")
    model, tokenizer = AutoModel.from_pretrained(tmp_path / "base"), AutoTokenizer.from_pretrained(tmp_path / "base")
    arguments = TrainingArguments(
        tmp_path, max_steps=6, learning_rate=0.001, remove_unused_columns=False, report_to=[], use_cpu=True
    )
    documents = load_documents(TRAIN).select(range(4, 12))
    trainer = Trainer(model, arguments, KeyphraseCollator(tokenizer), documents, documents, processing_class=tokenizer)
    before = trainer.evaluate()["eval_loss"]
    trainer.train()
    assert trainer.evaluate()["eval_loss"] < before
    torch.testing.assert_close(AutoModel.from_pretrained(tmp_path / "checkpoint-6").state_dict(), model.state_dict())


def test_word_vectors_from_a_word2vec_file(tmp_path):
    (tmp_path / "vectors.txt").write_text("4 3\ncat 1 0 0\ndog 0.9 0.1 0\ncar 0 0 1\nbus 0 0.2 0.9\n")
    cat, dog, car, unknown = torch.nn.functional.normalize(
        reduce_word_vectors(read_word_vectors(str(tmp_path / "vectors.txt"), ["Cat", "dog", "car", "x"]), 8)
    )
    assert cat @ dog > 0.9
    assert cat @ car < 0
    assert unknown.all()


def test_word_vectors_from_an_encoder(encoder):
    vectors = reduce_word_vectors(read_word_vectors(encoder, ["crawler", "Crawler", "nodes", "zq"]), 8)
    torch.testing.assert_close(vectors[0], vectors[1], atol=1e-3, rtol=0)
    assert not torch.allclose(vectors[0], vectors[2], atol=0.1)


@pytest.mark.slow
@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")
@pytest.mark.parametrize("recipe", RUNS)
def test_a_gpu_run_resumes(recipe, tmp_path):
    environment = {name: value for name, value in os.environ.items() if name != "ACCELERATE_USE_CPU"}
    for steps in (4, 8):
        arguments = command(recipe, tmp_path, max_steps=steps)
        subprocess.run([sys.executable, "-m", "kp_transformers", *arguments], cwd=ROOT, env=environment, check=True)
        assert State.load(tmp_path).progress.step == steps


def test_an_adopted_lexicon_keeps_what_the_model_has_learned(model):
    corpus = Corpus(ENGLISH_1, [{"title": "", "abstract": "Bees.", "keyphrases": ["apiculture", "harvest"]}] * 2, 384)
    grown = copy.deepcopy(model)
    grown.adopt_lexicon(*corpus.promote_words(model.lexicon, model.config.writable_words))
    assert "apicultur" in grown.lexicon.word_keys[: grown.config.writable_words]
    before, after = (one(prepared=prepare(one, DOCUMENTS[1:4])).loss.item() for one in (model, grown))
    assert after == pytest.approx(before, abs=0.01)
