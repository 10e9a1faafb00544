import numpy as np
import pytest

from kp_transformers.modeling.diversity import Diversity
from kp_transformers.modeling.passage import Passage
from kp_transformers.modeling.phrases import PhraseFinder
from kp_transformers.modeling.spans import Spans

SCORES = {"graph mining": 0.4, "graph": 0.2, "tree": 0.1, "path": 0.1, "cycle": 0.1}


class Unrelated:
    def phrase_vector(self, words):
        return np.zeros(1)


def novelties_of_graph(strength, ramp):
    """After each of the other phrases is chosen."""
    finder = PhraseFinder(Spans(Passage.read("Graph mining finds a tree, a path or a cycle in a graph.", "")))
    phrases = {text: finder.find(text) for text in SCORES}
    scores = {phrase.hash: SCORES[text] for text, phrase in phrases.items()}
    diversity, graph = Diversity(strength, finder, Unrelated(), scores, ramp), phrases.pop("graph")
    for place, phrase in enumerate(phrases.values()):
        diversity.add(phrase)
        yield diversity.novelty(graph, since=place)


@pytest.mark.parametrize(
    ("strength", "ramp", "expected"),
    [
        (0.5, 0, [0.5, 0.5, 0.5, 0.5]),  # it loses 0.5² of 0.4
        (0.5, 4, [0.75, 0.5, 0.5, 0.5]),
        (0.5, 8, [0.875, 0.75, 0.625, 0.5]),
        (1, 8, [0, 0, 0, 0]),
        (0, 8, [1, 1, 1, 1]),
    ],
)
def test_the_penalty_for_a_like_phrase_grows_over_the_ramp(strength, ramp, expected):
    assert list(novelties_of_graph(strength, ramp)) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("short", "long", "novelty"),
    [
        ("GANs", "generative adversarial network", 0),
        ("offline RL", "Offline reinforcement learning", 0),
        ("UI design", "user-interface design", 0),
        ("QoS", "quality of service", 0),
        ("AAC", "augmentative and alternative communication", 0),
        ("safe RL", "offline reinforcement learning", 1),
        ("UI design", "user interface testing", 1),
        ("GIS", "gestural interactions", 1),
        ("ad", "anomaly detection", 1),
    ],
)
def test_initials_count_as_their_expansion_without_a_definition(short, long, novelty):
    finder = PhraseFinder(Spans(Passage.read("Nothing is defined here.", "")))
    phrases = [finder.find(short), finder.find(long)]
    for first, second in (phrases, phrases[::-1]):
        diversity = Diversity(0.2, finder, Unrelated(), {second.hash: 0.1}, ramp=0)
        diversity.add(first)
        assert diversity.novelty(second) == novelty
