import math

import numpy as np
import pytest

from kp_transformers.modeling.inputs.batch import Batch, Window
from kp_transformers.modeling.inputs.builder import KeyFeatures, key_features, word_features
from kp_transformers.modeling.text.passage import Passage

from ..tiny import DOCUMENTS, ENGLISH_1
from .test_lexicon import TWO, lexicon_of


def test_the_features_of_a_word():
    passage = Passage.read(ENGLISH_1, "Seals hunt krill.", title="Krill")  # krill . seals hunt krill .
    batch = Batch([Window(passage, lexicon_of(TWO))])
    rows = word_features(batch, key_features(batch))[batch.is_word]
    krill, seals = (KeyFeatures(*rows[place, : len(KeyFeatures._fields)]) for place in (4, 2))
    assert (krill.in_title, krill.frequency, krill.in_first_sentence) == pytest.approx((1, math.log(2), 1))
    assert (seals.in_title, seals.frequency, seals.in_first_sentence) == pytest.approx((0, 0, math.exp(-2 / 16)))


def test_a_window_has_the_same_inputs_beside_any_others(fitted):
    builder = fitted("SelfAttnKP+spans").builder
    texts = ["Hidden Markov model (HMM) of Krill", DOCUMENTS[1]["abstract"], "", "seals and krill-eating seals"]
    windows = [Window(Passage.read(ENGLISH_1, text, "Krill" * (len(text) > 30)), builder.lexicon) for text in texts]
    together = builder.inputs(windows)
    for place, window in enumerate(windows):
        alone, own = builder.inputs([window]), together["spans"][:, 0] == place
        assert together["word_features"][place, : len(window.passage)].equal(alone["word_features"][0])
        assert together["span_features"][own].equal(alone["span_features"])
        assert together["spans"][own, 1:].equal(alone["spans"][:, 1:])


def test_a_known_keyphrase_is_a_candidate_despite_its_stop_words():
    text = "Views on design for all."

    def candidates(documents):
        window = Window(Passage.read(ENGLISH_1, text), lexicon_of(documents))
        return {window.passage.spelling(start, row + 1) for row, start in np.argwhere(window.candidates).tolist()}

    labelled = [{"title": "", "abstract": text, "keyphrases": ["design for all"]}] * 6
    assert candidates(TWO + labelled) - candidates(TWO) == {"design for all"}
