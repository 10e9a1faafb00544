import copy
import json

import numpy as np
import pytest
from datasets import Dataset

from kp_transformers import KeyphraseGenerationPipeline, UsageError, train
from kp_transformers.calibration.network import fit_kinds, fit_network
from kp_transformers.evaluation.protocol import Protocol
from kp_transformers.evaluation.scores import average, calibration_gaps
from kp_transformers.modeling.inputs.batch import Window
from kp_transformers.modeling.ranking.confidence import ConfidenceNetwork, KindClassifier, gather_evidence
from kp_transformers.modeling.ranking.search import Ranking
from kp_transformers.modeling.text.passage import Passage
from kp_transformers.modeling.text.words import hash_words
from kp_transformers.routing import load_pipeline

from ..tiny import DOCUMENTS, ROOT, TRAIN, VALID, texts

SMALL_CHECKPOINT = ROOT / "tests/formats/v4/self-attn"


def test_the_network_learns_a_chance_that_the_score_alone_does_not_tell():
    random = np.random.default_rng(0)
    columns = {"log_score": random.uniform(-4, 0, 8000), "other": random.uniform(-1, 1, 8000)}
    chances = 1 / (1 + np.exp(-(columns["log_score"] / 2 + 2 - 4 * columns["other"] ** 2)))
    network = ConfidenceNetwork.from_json(fit_network(columns, random.random(8000) < chances).to_json())
    assert abs(network(columns) - chances).mean() < 0.025
    beyond, edge = ({"log_score": np.array([-1.0]), "other": np.array([value])} for value in (50.0, 1.0))
    assert network(beyond) == pytest.approx(network(edge))


def test_a_column_may_count_for_one_kind_of_text_and_against_another():
    random = np.random.default_rng(0)
    kinds = random.integers(2, size=8000)
    wordings = np.stack([kinds / 10 + random.normal(3, 0.02, 8000), np.ones(8000)], axis=1)
    columns = {"log_score": np.zeros(8000), "length": random.uniform(-1, 1, 8000)}
    chances = 1 / (1 + np.exp(-2 * columns["length"] * (2 * kinds - 1)))

    guessed = KindClassifier.from_json(fit_kinds(wordings, kinds).to_json())(wordings)
    assert (guessed.argmax(1) == kinds).mean() > 0.98
    fitted = fit_network(columns, random.random(8000) < chances, kinds=guessed)
    assert abs(ConfidenceNetwork.from_json(fitted.to_json())(columns, guessed) - chances).mean() < 0.04


@pytest.mark.parametrize(("valid", "kinds"), [(VALID, 0), ([VALID, Dataset.from_list(DOCUMENTS[:2])], 2)])
def test_each_source_of_validation_documents_is_a_kind_of_text(valid, kinds, tmp_path):
    model = train("fine-tune", TRAIN, valid, tmp_path, start_from=SMALL_CHECKPOINT, max_steps=1)
    calibration = model.config.calibration
    assert len(calibration["present"].get("by_kind", [[]])[0]) == kinds
    assert ("kinds" in calibration) == (kinds > 0)
    assert all(0 < phrase["confidence"] < 1 for phrase in load_pipeline(tmp_path)(DOCUMENTS[0], min_confidence=0))


def test_the_calibration_error_pools_documents_in_bins():
    documents = [([("a", 0.95), ("b", 0.25)], ["a"]), ([("c", 0.21), ("d", 1.0)], ["Cs", "c"])]
    scores = average((calibration_gaps(*document) for document in documents), Protocol())
    assert scores == {"calibration_error": pytest.approx((0.95 + 0.54) / 4)}


def test_the_evidence_for_a_phrase(fitted):
    model = fitted("SelfAttnKP+spans")
    scores = {"passive acoustic monitoring": 0.3, "passive acoustic": 0.1, "monitoring": 0.2, "acoustic quokka": 0.1}
    spellings = {hash_words(model.lexicon.analyzer.phrase_words(phrase)): phrase for phrase in scores}
    window = Window(Passage.read(model.lexicon.analyzer, "Passive acoustic monitoring is monitoring."), model.lexicon)
    ranking = Ranking(np.array(list(spellings)), np.array(list(scores.values())), spellings.get)
    is_present, present, absent, *_ = gather_evidence([window], [ranking], model.similarity())
    assert is_present.tolist() == [True, True, True, False]
    assert present["words"].tolist() == [3, 2, 1]
    assert present["share_beside_always_around"] == pytest.approx([1, 0.25, 1])
    assert present["share_beside_around"] == pytest.approx([1, 0.25, 0.4])
    assert present["share_beside_inside"] == pytest.approx([0.6, 1, 1])
    assert [absent[name].item() for name in ("words", "share_in_text", "least_cosine")] == [2, 0.5, 0]


def test_an_uncalibrated_checkpoint_gives_no_confidence(fitted):
    tag = KeyphraseGenerationPipeline(fitted("SelfAttnKP+spans"))
    assert {phrase["confidence"] for phrase in tag(DOCUMENTS[0])} == {None}
    with pytest.raises(UsageError, match="kp-transformers calibrate"):
        tag(DOCUMENTS[0], min_confidence=0.2)


@pytest.mark.parametrize(("variant", "most_error"), [("CopyRNN", 0.25), ("SelfAttnKP+spans", 0.1)])
@pytest.mark.slow
def test_the_command_fits_confidence_and_diversity(cli, fitted, variant, most_error, tmp_path):
    """With so few documents the confidence stays near the score, and the tiny CopyRNN's scores are far too sure."""
    model = copy.deepcopy(fitted(variant))
    model.generation_config.update(search="single", num_beams=12)
    model.save_pretrained(tmp_path)
    status, output, _ = cli("calibrate", tmp_path, "--valid", TRAIN, "--max-repeats", 0.2)
    tag = load_pipeline(tmp_path)
    assert status == 0
    assert {name: getattr(tag.settings(), name) for name in json.loads(output)} == json.loads(output)
    scores = json.loads(cli("evaluate", TRAIN, "--model", tmp_path, "--json")[1])["results"]["train"]
    assert scores["calibration_error"] < most_error
    assert tag.settings().diversity > 0
    assert 0 < tag.settings().min_confidence <= tag.settings().min_absent_confidence
    assert all(0 < phrase["confidence"] < 1 for phrase in tag(DOCUMENTS[0]))


@pytest.mark.parametrize("is_in_validation", [False, True])
@pytest.mark.slow
def test_fine_tuning_offers_old_absent_phrases_only_where_validation_bears_them_out(is_in_validation, tmp_path):
    def tickets(numbers, *labels):
        text = "Card {} and its PIN are blocked. The bank's neural network flagged payment {} after learning from data."
        rows = [
            {"title": "x" * n, "abstract": text.format(n, "y" * n), "keyphrases": ["PIN", *labels]} for n in numbers
        ]
        return Dataset.from_list(rows)

    def absent(**arguments):
        return set(texts(load_pipeline(tmp_path)(valid[0], kind="absent", min_confidence=0, **arguments)))

    valid = tickets(
        range(20, 32), "account access", *(["machine learning", "deep learning"] if is_in_validation else [])
    )
    train("fine-tune", tickets(range(1, 9), "account access"), valid, tmp_path, start_from="self-attn", max_steps=6)
    assert "machine learning" in absent(inherited_absent=True)
    assert ("machine learning" in absent()) == is_in_validation
    assert is_in_validation or absent() <= {"account access"}
