import copy
from types import SimpleNamespace

import numpy as np
import pytest
import torch

from benchmarks.reproduction.experiment import Experiment
from benchmarks.reproduction.measures import best_possible, score_unfiltered
from benchmarks.reproduction.mechanisms import attention_on_phrases, switch_off, write_freely
from benchmarks.reproduction.tables import report
from benchmarks.reproduction.training import training_documents
from benchmarks.reproduction.uncertainty import estimate
from benchmarks.reproduction.variants import VARIANTS, recipe_of
from kp_transformers import load_documents
from kp_transformers.loading import SHIPPED
from kp_transformers.modeling.documents import as_document
from kp_transformers.training.recipes import RECIPES

from ..tiny import DOCUMENTS, SMALL_RNN, TRAIN, VALID


def test_an_interval_is_about_two_standard_errors_each_way():
    mean, low, high = estimate([[0, 1] * 200])
    assert (mean, low, high) == pytest.approx((0.5, 0.5 - 1.96 * 0.025, 0.5 + 1.96 * 0.025), abs=0.003)
    assert estimate([[0] * 99, [1]]) == (0.5, 0.5, 0.5)


@pytest.mark.parametrize("epochs", [3, None])
def test_each_variant_has_a_recipe_of_its_own_and_the_same_length(epochs):
    recipes = [recipe_of(variant, epochs)[1] for variant in VARIANTS]
    assert len({repr((sorted(recipe.config.items()), recipe.encoder)) for recipe in recipes}) == 9
    assert {recipe.epochs for recipe in recipes} == {epochs or 100}


@pytest.mark.parametrize("epochs", [3, None])
def test_no_shipped_recipe_reaches_a_variant(epochs, monkeypatch):
    before = [recipe_of(variant, epochs) for variant in VARIANTS]
    for name in SHIPPED:
        monkeypatch.delitem(RECIPES, name)
    assert [recipe_of(variant, epochs) for variant in VARIANTS] == before
    assert not any(recipe.config.get("attend_to_content") for _, recipe in before)


def test_a_claim_is_judged_by_its_interval_and_set_beside_the_published_figure():
    def scores(*values):
        return {name: [{"present_f1@10": value} for value in values] * 20 for name in ("nus", "semeval", "krapivin")}

    tables = report({"CopyRNN": scores(0.5, 0.5), "Maui": scores(0.25, 0.25), "CopyRNN_F": scores(0.4, 0.6)})
    assert "| CopyRNN − Maui, F1@10 | +.124 | +.250 [+.250, +.250] | yes |" in tables
    assert "| no effect seen |" in tables
    assert "| CopyRNN | .500 ±.000 (.326) |" in tables
    assert "copying helps" not in tables


def test_duplicates_and_topics_go_by_sets_of_words():
    phrases = ["graph mining", "graphs", "Graph Mining", "privacy"]
    scores = score_unfiltered(phrases, {"keyphrases": ["graph", "social networks"]})
    assert scores == {"identical": 0.25, "duplicates": 0.5, "topics_covered": 0.5}


def test_a_perfect_model_names_only_what_its_inventory_has():
    lexicon = SimpleNamespace(phrases=["rare term", "graphs"], phrase_counts=np.array([1, 5]))
    documents = [{"keyphrases": ["Graph", "rare terms", "quokka"]}]
    assert best_possible(lexicon, 1, documents) == [["Graph"]]
    assert best_possible(lexicon, None, documents) == [["Graph", "rare terms"]]


@pytest.mark.slow
def test_without_coverage_and_review_corr_rnn_writes_one_phrase_for_ever(fitted):
    model = copy.deepcopy(fitted("CorrRNN"))
    documents = list(map(as_document, DOCUMENTS))
    assert any(len(set(phrases)) > 1 for phrases in write_freely(model, documents, 3))
    for mechanism in ("coverage", "review"):
        before = torch.cat([weight.flatten() for weight in model.parameters()])
        switch_off(model, mechanism)
        assert not before.equal(torch.cat([weight.flatten() for weight in model.parameters()]))
    assert all(len(set(phrases)) == 1 for phrases in write_freely(model, documents, 3))


def test_attention_is_counted_on_the_words_of_the_phrase(fitted):
    document = as_document("graph mining graph privacy")
    whole = attention_on_phrases(fitted("CorrRNN"), document, ["graph mining privacy"])
    part = attention_on_phrases(fitted("CorrRNN"), document, ["graphs"])
    assert whole == pytest.approx({"attention_on_its_words": 1, "their_share_of_the_text": 1})
    assert part["their_share_of_the_text"] == 0.5
    assert 0 < part["attention_on_its_words"] < 1


def test_only_an_unordered_files_keyphrases_are_shuffled():
    ordered, shuffled = training_documents([VALID, TRAIN], unordered=[TRAIN])
    original = list(load_documents(TRAIN)["keyphrases"])
    assert ordered == VALID
    assert list(shuffled["keyphrases"]) != original
    assert list(map(sorted, shuffled["keyphrases"])) == list(map(sorted, original))


def test_an_experiment_goes_on_from_its_files(tmp_path):
    tests = {"nus": load_documents(VALID)}
    settings = SMALL_RNN | {"word_vectors": None, "max_steps": 2, "eval_every": 1}
    first = Experiment([TRAIN], [VALID], tests, tmp_path, 1, settings=settings)
    first.run("CopyRNN")
    results = first.results()
    assert [name for name, scores in results.items() if scores] == ["CopyRNN", "CopyRNN_F"]
    earlier, later = first.curves()["CopyRNN"]
    assert 0 < earlier.documents_seen < later.documents_seen

    (tmp_path / "scores/CopyRNN-nus.json").unlink()
    second = Experiment(["no such file"], [VALID], tests, tmp_path, 1)
    second.run("CopyRNN")
    assert second.results() == results
