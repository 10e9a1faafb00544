"""Which phrases a list gets from a given ranking, and in which order."""

import numpy as np
import pytest

from kp_transformers.modeling.inputs.batch import Window
from kp_transformers.modeling.ranking.diversity import Similarity
from kp_transformers.modeling.ranking.search import RankedDocument, Ranking
from kp_transformers.modeling.ranking.selection import select
from kp_transformers.modeling.settings import DecodingSettings
from kp_transformers.modeling.text.passage import Passage
from kp_transformers.modeling.text.words import hash_words

from ..tiny import ENGLISH_1, texts

GRAPHS = "Graph mining finds a tree, a path or a cycle in a graph."
MERITS = {"graph mining": 0.4, "graph": 0.2, "tree": 0.16, "path": 0.11, "cycle": 0.06}


@pytest.fixture
def choose(fitted):
    """Word vectors are random, so only shared words make phrases alike, unless `vectors` say otherwise."""
    lexicon = fitted("SelfAttnKP").lexicon

    def run(text, merits, calibrated=False, vectors=None, **settings):
        spellings = {hash_words(ENGLISH_1.phrase_words(phrase)): phrase for phrase in merits}
        scores = np.array(list(merits.values()))
        ranking = Ranking(np.array(list(spellings)), scores, spellings.get)
        table = np.random.default_rng(0).normal(size=(len(lexicon.word_spellings), 200))
        for key, vector in (vectors or {}).items():
            table[lexicon.word_keys.index(key)] = np.pad(vector, (0, 200 - len(vector)))
        document = RankedDocument(Window(Passage.read(ENGLISH_1, text), lexicon), ranking, ())
        confidences = scores if calibrated else None
        return texts(select(document, confidences, DecodingSettings(**settings), Similarity(lexicon, table)))

    return run


@pytest.mark.parametrize("calibrated", [False, True])
@pytest.mark.parametrize(
    ("diversity", "ramp", "place"),
    [(0, 0, 1), (0.5, 0, 3), (0.5, 16, 1), (0.5, 4, 3), (0.4, 0, 2), (0.7, 0, 4)],  # it loses diversity² of 0.4
)
def test_a_like_phrase_moves_down_by_the_diversity_and_the_ramp(choose, diversity, ramp, place, calibrated):
    assert choose(GRAPHS, MERITS, calibrated, diversity=diversity, diversity_ramp=ramp).index("graph") == place


@pytest.mark.parametrize(("cosine", "second"), [(0.7, "tree"), (0.9, "text")])
def test_phrases_with_near_vectors_are_alike(choose, cosine, second):
    merits, vectors = {"web": 0.4, "text": 0.2, "tree": 0.15}, {"web": [1, 0], "text": [0.8, 0.6]}
    assert choose("A web, a text, a tree.", merits, True, vectors, diversity=0.5, alike_cosine=cosine)[1] == second


@pytest.mark.parametrize("calibrated", [False, True])
def test_a_fragment_is_dropped_beside_its_term(choose, calibrated):
    text, merits = "We use passive acoustic monitoring.", {"passive acoustic monitoring": 0.4, "passive acoustic": 0.39}
    assert choose(text, merits, calibrated, diversity=0.01) == ["passive acoustic monitoring"]
    assert choose(text, merits, calibrated, diversity=0) == list(merits)


def test_a_repeat_whose_penalty_takes_it_under_the_floor_is_dropped(choose):
    assert "graph" in choose(GRAPHS, MERITS, True, diversity=0.5, min_confidence=0.09)
    assert choose(GRAPHS, MERITS, True, diversity=0.5, min_confidence=0.105) == ["Graph mining", "tree", "path"]


def test_a_name_that_the_text_lacks_is_only_in_the_long_list(choose):
    merits = {"Brazil": 0.4, "coffee in Ecuador": 0.3, "farming": 0.2}
    assert choose("Cooperatives of Ecuador.", merits, True, min_confidence=0.1) == ["coffee in Ecuador", "farming"]
    assert choose("Cooperatives of Ecuador.", merits, True, min_confidence=0) == list(merits)


@pytest.mark.parametrize(
    ("short", "long", "places"),
    [
        ("GANs", "generative adversarial network", 1),
        ("offline RL", "Offline reinforcement learning", 1),
        ("UI design", "user-interface design", 1),
        ("QoS", "quality of service", 1),
        ("AAC", "augmentative and alternative communication", 1),
        ("safe RL", "offline reinforcement learning", 2),
        ("UI design", "user interface testing", 2),
        ("GIS", "gestural interactions", 2),
        ("ad", "anomaly detection", 2),
    ],
)
def test_initials_count_as_their_expansion_without_a_definition(choose, short, long, places):
    for first, second in ((short, long), (long, short)):
        assert choose("Nothing is defined here.", {first: 0.2, second: 0.1}, diversity=0.2) == [first, second][:places]


def test_an_unlikely_absent_phrase_fills_no_mixed_list(choose):
    def found(**settings):
        return choose(
            "A tree.", {"forest": 0.2, "wood": 0.05, "tree": 0.01}, True, min_absent_confidence=0.1, **settings
        )

    assert found() == ["forest", "tree"]
    assert found(kind="absent") == ["forest", "wood"]
