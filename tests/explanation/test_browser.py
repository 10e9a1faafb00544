"""The explanation, as a desktop and a phone show it."""

import pytest

from kp_transformers import explain

from ..browser import SCREENS, expect, visit
from ..tiny import DOCUMENTS

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module", params=SCREENS)
def visitor(request, default, tmp_path_factory):
    path = tmp_path_factory.mktemp("explanation") / "page.html"
    explain(DOCUMENTS[0], default, top_k=5, min_confidence=0).save(path)
    with visit(request.param) as visitor:
        visitor.page.goto(path.as_uri())
        yield visitor


def test_each_score_stays_in_its_phrases_row(visitor):
    assert visitor.fits_the_screen()
    rows = visitor.page.locator(".phrase > summary").all()
    assert len(rows) == 5
    for row in rows:
        outer = row.bounding_box()
        score = row.locator("small").bounding_box()
        assert outer["y"] <= score["y"]
        assert score["y"] + score["height"] <= outer["y"] + outer["height"] + 1


def test_a_phrase_opens_to_its_words_and_then_to_attention(visitor):
    phrase = visitor.page.locator(".phrase").nth(1)
    expect(phrase.get_by_text("The score falls without")).to_be_hidden()
    visitor.press(phrase.locator("summary").first)
    expect(phrase.get_by_text("The score falls without")).to_be_visible()
    visitor.press(phrase.get_by_text("Where the model looked"))
    expect(phrase.get_by_text("Attention is not why")).to_be_visible()
