import json
from math import log2

import pytest

from kp_transformers import KeyphraseMetric
from kp_transformers.evaluation.protocol import Protocol, stems
from kp_transformers.evaluation.scores import alpha_ndcg, average, score_document

from ..tiny import TRAIN, VALID

TITLE, ABSTRACT = "Neural networks", "Deep neural network pruning for multi-agent systems on phones."
GOLD = ["neural network", "pruning", "multi agent system", "model compression", "edge computing"]
# Present: neural networks (right), phones, multi-agent, pruning (right).
# Absent: networks deep, model compression (right).
PREDICTED = [
    "Neural Networks",
    "neural network",
    "networks deep",
    "phones",
    "multi-agent",
    "model compression",
    "pruning",
]


def score(predicted=PREDICTED, gold=GOLD, **protocol):
    return score_document(predicted, gold, TITLE, ABSTRACT, Protocol(**protocol))


def test_present_precision_recall_and_f1():
    scores = score(k=(2, 5))
    assert [scores[f"present_{name}@2"] for name in ("precision", "recall", "f1")] == pytest.approx(
        [1 / 2, 1 / 3, 2 / 5]
    )
    assert [scores[f"present_{name}@5"] for name in ("precision", "recall", "f1")] == pytest.approx(
        [2 / 5, 2 / 3, 1 / 2]
    )
    assert scores["present_f1@o"] == pytest.approx(1 / 3)
    assert score(pad=False)["present_f1@5"] == pytest.approx(4 / 7)


def test_absent_recall_and_the_mixed_list():
    scores = score(absent_k=(1, 2))
    assert (scores["absent_recall@1"], scores["absent_recall@2"]) == (0, 1 / 2)
    assert scores["mixed_f1@10"] == pytest.approx(2 * 3 / (10 + 5))


def test_repeats_and_the_substring_filter():
    predicted = ["neural network", "network", "deep neural network", "pruning"]
    assert score(predicted)["repeats"] == 1 / 2
    assert score(predicted, k=2)["present_recall@2"] == pytest.approx(1 / 3)
    assert score(predicted, k=2, drop_substrings=True)["present_recall@2"] == pytest.approx(2 / 3)


def test_alpha_ndcg():
    gold = [stems("multi agent system"), stems("norm conflict")]
    predicted = [stems(text) for text in ("multi agent", "agent systems", "grid", "norm conflicts")]
    gain = 1 + 0.5 / log2(3) + 0 + 1 / log2(5)
    assert alpha_ndcg(predicted, gold, 4, "own") == pytest.approx(gain / (1 + 1 / log2(3) + 0.5 / log2(4)))
    assert alpha_ndcg(predicted, gold, 3, "gold") == pytest.approx((1 + 0.5 / log2(3)) / (1 + 1 / log2(3)))
    assert alpha_ndcg([], gold, 3, "own") == 0


def test_alpha_ndcg_is_at_most_one():
    assert alpha_ndcg([("graph",)], [("graph", "mine"), ("graph", "cut")], 5, "gold") == 1


def test_ways_to_average():
    def mean(**protocol):
        pairs = [(["pruning", "phones"], ["pruning"]), (["phones"], ["phones", "pruning", "deep"]), ([], ["graphs"])]
        return average([score(*pair, k=2, **protocol) for pair in pairs], Protocol(**protocol))["present_f1@2"]

    assert mean() == pytest.approx((2 / 3 + 2 / 5) / 2)
    assert mean(count_empty=True) == pytest.approx((2 / 3 + 2 / 5) / 3)
    assert mean(f1_of_means=True) == pytest.approx(2 * (1 / 2) * (2 / 3) / (1 / 2 + 2 / 3))


def test_the_evaluate_module():
    metric, documents = KeyphraseMetric(), [{"title": TITLE, "abstract": ABSTRACT}]
    assert metric.compute(predictions=[PREDICTED], references=[GOLD], documents=documents, k=[2]) == score(k=2)
    metric.add(prediction=[{"keyphrase": "pruning"}], reference=["pruning"], document="On pruning")
    assert metric.compute()["present_recall@5"] == 1
    with pytest.raises(TypeError, match="references must hold a list"):
        metric.compute(predictions=[PREDICTED], references=["pruning"], documents=documents)


def test_the_command_scores_another_tools_predictions(cli, tmp_path):
    rows = [
        {"id": "v1", "keyphrases": ["word embedding", "Forum"]},
        {"id": "v2", "keyphrases": []},
        {"id": "v3", "keyphrases": ["distributed system"]},
    ]
    file = tmp_path / "predictions.jsonl"
    file.write_text("\n".join(map(json.dumps, rows)))
    status, out, _ = cli("evaluate", VALID, "--predictions", file, "--json")
    assert status == 0
    scores = json.loads(out)["results"]["valid"]
    assert (scores["present_f1@5"], scores["absent_recall@10"]) == pytest.approx((2 / 7 / 3, 1 / 3))
    assert "Protocol: phrases match if" in cli("evaluate", VALID, "--predictions", file)[1]
    assert "no predictions for 12 of 12 documents" in cli("evaluate", TRAIN, "--predictions", file)[2]


def test_the_command_scores_a_model_and_records_the_results(cli, fitted, tmp_path):
    fitted("SelfAttnKP+spans").save_pretrained(tmp_path / "model")
    known = tmp_path / "known.jsonl"
    known.write_text("".join(TRAIN.read_text().splitlines(keepends=True)[:4]))
    results = json.loads(
        cli("evaluate", known, VALID, "--model", tmp_path / "model", "--num-beams", 1, "--json", "--record")[1]
    )["results"]
    assert results["known"]["present_recall@5"] == results["known"]["absent_recall@10"] == 1
    assert results["mean"]["present_f1@5"] == pytest.approx((results["valid"]["present_f1@5"] + 0.75) / 2)
    assert "| known | 0.750 |" in (tmp_path / "model/README.md").read_text()
