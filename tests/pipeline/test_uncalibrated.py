"""The fixed rules by which checkpoints of formats 1 and 2 choose their phrases."""

import math

import pytest

from kp_transformers import KeyphraseGenerationPipeline

from ..tiny import texts
from .samples import RECIPE


@pytest.fixture(params=["CorrRNN", "SelfAttnKP+spans"])
def tag(request, fitted):
    return KeyphraseGenerationPipeline(fitted(request.param), search="single", num_beams=40, diversity=0, top_k=1000)


def test_an_absent_phrase_needs_words_near_the_texts(tag):
    text = "The web is slow. Our search is not."
    anything, near = (texts(tag(text, kind="absent", min_evidence=least)) for least in (0, 0.99))
    assert "web search" in near
    assert set(near) < set(anything)
    assert {word.lower() for phrase in near for word in phrase.split()} <= {"web", "search", "slow", "the", "is", "our"}


def test_unfamiliar_text_needs_more_evidence(tag):
    assert len(tag(RECIPE, kind="absent", min_evidence=0.01)) > len(
        tag(RECIPE, kind="absent", min_evidence=0.01, term_prior=1)
    )


def test_the_term_prior_lowers_single_words_more_than_their_term(tag):
    def scores(document, strength):
        return {phrase["keyphrase"]: phrase["score"] for phrase in tag(document, kind="present", term_prior=strength)}

    before, after = (scores("Quokka nests. Quokka nests.", strength) for strength in (0, 1))
    kept = {phrase: after[phrase] / before[phrase] for phrase in ("Quokka nests", "nests")}
    assert kept == pytest.approx({"Quokka nests": 1 / 2, "nests": math.exp(-4) / 2}, rel=1e-3)
