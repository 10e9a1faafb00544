"""Which phrases a list gets from a given ranking, and in which order."""

import numpy as np
import pytest

from kp_transformers.modeling.inputs.batch import Window
from kp_transformers.modeling.ranking.diversity import Similarity
from kp_transformers.modeling.ranking.search import RankedDocument, Ranking
from kp_transformers.modeling.ranking.selection import Selection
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
        document = RankedDocument(Window(Passage.read(ENGLISH_1, text), lexicon), ranking, (), 0.0)
        selection = Selection(
            document, DecodingSettings(**settings), Similarity(lexicon, table), scores if calibrated else None
        )
        return texts(selection.choose())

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


@pytest.mark.parametrize(("score", "first"), [(0.3, "passive acoustic monitoring"), (0.2, "passive acoustic")])
def test_without_a_calibration_a_likely_term_takes_its_fragments_place(choose, score, first):
    merits = {"passive acoustic": 0.4, "passive acoustic monitoring": score}
    assert choose("We use passive acoustic monitoring.", merits, diversity=0.2) == [first]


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
    assert found(kind="absent") == found(min_confidence=0.02) == ["forest", "wood"]


def test_a_long_list_compares_only_phrases_that_share_something(choose, monkeypatch):
    words = [f"w{number}x" for number in range(400)]
    compared = []
    monkeypatch.setattr("kp_transformers.modeling.ranking.diversity.is_short_for", lambda *pair: compared.append(pair))
    merits = dict.fromkeys([*words, "w0x w1x"], 0.1)
    assert choose(", ".join(words) + ". w0x w1x", merits, diversity=0.2, top_k=1000) == [*words, "w0x w1x"]
    assert 0 < len(compared) < 10
