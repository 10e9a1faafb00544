import math

import pytest

from benchmarks.expand_rank import expand_rank
from benchmarks.reproduction.experiment import Experiment
from benchmarks.supervised import FEATURES, Kea, Maui, find_candidates
from kp_transformers import load_documents

from ..tiny import TRAIN, VALID


def paper(title, abstract, *keyphrases):
    return {"title": title, "abstract": abstract, "keyphrases": list(keyphrases)}


def tagged(text):
    parts = {"and": "CCONJ", "red": "ADJ"}
    return [(word, parts.get(word, "NOUN")) for word in text.split()]


def test_neighbours_decide_between_words_that_a_text_treats_alike():
    texts = [tagged("whale and krill and red"), tagged("krill swarm and krill larva and krill diet"), []]
    assert expand_rank(texts, neighbours=0)[0] == ["whale", "krill"]
    first, _, empty = expand_rank(texts, neighbours=1)
    assert (first, empty) == (["krill", "whale"], [])


def test_candidates_cross_no_punctuation_and_have_no_stop_word_at_an_end():
    candidates, length = find_candidates(paper("Songs of whales", "The song, recorded."))
    assert length == 6
    assert dict(candidates.values()) == {"songs": [0, 4], "songs of whales": [0], "whales": [2], "recorded": [5]}


def test_a_training_document_is_left_out_of_its_own_features():
    documents = [paper("Krill", "Whales eat krill.", "krill"), paper("Krill", "Ice.", "krill"), paper("Seals", "Ice.")]
    row = Maui(documents).features(*find_candidates(documents[0]), {("krill",)})[0]
    expected = {"tf_idf": 2 / 4 * math.log2(3 / 2), "first_occurrence": 0, "keyphraseness": 1, "length": 1}
    assert dict(zip(FEATURES, row, strict=True)) == pytest.approx(expected | {"spread": 3 / 4})


@pytest.mark.parametrize("extractor", [Kea, Maui])
@pytest.mark.parametrize("place", [0, -1])
def test_an_extractor_learns_where_keyphrases_stand(extractor, place):
    lists = [[f"w{number}x{index}" for index in range(5)] for number in range(21)]
    *training, new = (paper("", ", ".join(words), words[place]) for words in lists)
    assert extractor(training).tag([new, paper("", "")], top_k=1) == [new["keyphrases"], []]


def test_an_experiment_trains_and_scores_a_supervised_baseline(tmp_path):
    experiment = Experiment([TRAIN], [VALID], {"nus": load_documents(VALID)}, tmp_path, 2)
    experiment.run("KEA")
    assert sum(scores["present_recall@10"] for scores in experiment.results()["KEA"]["nus"]) > 0
