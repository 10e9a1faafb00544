import pytest

from benchmarks.reproduction.experiment import Experiment
from benchmarks.reproduction.tables import report
from benchmarks.reproduction.uncertainty import estimate, paired_p_value
from benchmarks.reproduction.variants import VARIANTS, recipe_of
from kp_transformers import load_documents
from kp_transformers.loading import SHIPPED
from kp_transformers.training.recipes import RECIPES

from ..tiny import SMALL_RNN, TRAIN, VALID


def test_an_interval_is_about_two_standard_errors_each_way():
    mean, low, high = estimate([[0, 1] * 200])
    assert (mean, low, high) == pytest.approx((0.5, 0.5 - 1.96 * 0.025, 0.5 + 1.96 * 0.025), abs=0.003)
    assert estimate([[0] * 99, [1]]) == (0.5, 0.5, 0.5)


@pytest.mark.parametrize(("differences", "expected"), [([1, 2, 3, 4], 2 / 16), ([1, -1], 1), ([0, 0], 1)])
def test_the_paired_test_counts_sign_flips(differences, expected):
    assert paired_p_value(differences) == pytest.approx(expected, abs=0.01)


@pytest.mark.parametrize("steps", [100, None])
def test_each_variant_has_a_recipe_of_its_own_and_the_same_steps(steps):
    recipes = [recipe_of(variant, steps)[1] for variant in VARIANTS]
    assert len({repr((sorted(recipe.config.items()), recipe.encoder)) for recipe in recipes}) == 9
    assert {recipe.max_steps for recipe in recipes} == {steps}


@pytest.mark.parametrize("steps", [100, None])
def test_no_shipped_recipe_reaches_a_variant(steps, monkeypatch):
    before = [recipe_of(variant, steps) for variant in VARIANTS]
    for name in SHIPPED:
        monkeypatch.delitem(RECIPES, name)
    assert [recipe_of(variant, steps) for variant in VARIANTS] == before
    assert not any(recipe.config.get("attend_to_content") for _, recipe in before)


def test_a_table_sets_measured_figures_beside_published_ones():
    results = {"CopyRNN": {"nus": [{"present_f1@10": 0.5}] * 20}, "RNN": {"nus": [{"present_f1@10": 0.25}] * 20}}
    assert "| CopyRNN | (.334) | .500 ±.000 (.326) | (.291) |" in report(results)
    assert "| copying: CopyRNN − RNN | +.250 [.250, .250], p < .001 |" in report(results)


def test_an_experiment_goes_on_from_its_files(tmp_path):
    tests = {"nus": load_documents(VALID)}
    first = Experiment([TRAIN], [VALID], tests, tmp_path, 2, SMALL_RNN | {"word_vectors": None})
    first.run("CopyRNN")
    results = first.results()
    assert [name for name, scores in results.items() if scores] == ["CopyRNN", "CopyRNN_F"]

    (tmp_path / "scores/CopyRNN-nus.json").unlink()
    second = Experiment(["no such file"], [VALID], tests, tmp_path, 2)
    second.run("CopyRNN")
    assert second.results() == results
