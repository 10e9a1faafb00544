from html.parser import HTMLParser

import pytest
import torch

from kp_transformers import KeyphraseGenerationPipeline, explain
from kp_transformers.explanation.markup import Reason, render
from kp_transformers.modeling.base.modeling import Attention
from kp_transformers.modeling.text.passage import Passage

from ..tiny import DOCUMENTS, ENGLISH_1, TRAIN, space, texts


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.attributes, self.texts = [], set(), {}
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.attributes |= {name for name, _ in attributes}

    def handle_endtag(self, tag):
        self.tags.append(f"/{tag}")

    def handle_data(self, data):
        self.texts.setdefault(self.tags[-1] if self.tags else None, []).append(data)


def test_the_page_marks_the_phrases_and_lists_each(model):
    tag = KeyphraseGenerationPipeline(model, top_k=4, num_beams=1)
    page, phrases = Page(explain(DOCUMENTS[0], tag)), tag(DOCUMENTS[0])
    assert page.texts["summary"] == texts(phrases)
    assert page.tags.count("mark") == sum(len(phrase["spans"]) for phrase in phrases) > 0
    assert ("Review of the earlier phrases" in page.texts["h3"]) == (model.config.model_type == "corr-rnn")


def test_only_the_words_that_stand_out_are_shaded():
    passage = Passage.read(ENGLISH_1, "word " * 40 + "crawler, topic")
    phrase = {"keyphrase": "web", "score": 0.5, "confidence": 0.3, "present": False, "spans": []}

    def shaded(weights):
        page = render(passage.text, 0, [phrase], [Reason(passage, Attention(weights), [])])
        return Page(page.partition("<details")[2]).texts.get("span", [])

    assert shaded([0.015] * 40 + [0.1, 0.2, 0.1]) == ["crawler", "topic"]
    assert shaded([1 / 43] * 43) == []
    assert len(shaded([0.05] * 20 + [0.0] * 23)) == 12


def test_users_text_stays_text(model):
    attack = '</title><script>alert(1)</script> <img src=x onerror="go()"> R&D'
    explanation = explain({"title": attack, "abstract": attack, "given": [attack]}, model, num_beams=2)
    page = Page(explanation)
    assert not {"script", "img", "link"} & set(page.tags)
    assert not {"src", "href", "onerror"} & page.attributes
    assert page.texts["title"] == [attack]
    assert explanation._repr_html_().startswith("<style>")


@torch.no_grad()
def test_coverage_is_the_attention_paid_so_far(fitted):
    model = fitted("CorrRNN")
    first, second, third = model.attention(
        space(model, DOCUMENTS[0]), ENGLISH_1.distinct_phrases(["focused crawling", "web", "topic"])
    )
    assert [sum(one.coverage) for one in (first, second, third)] == pytest.approx([0, 3, 5], abs=1e-4)
    assert (sum(third.text), sum(third.review), len(third.review)) == pytest.approx((1, 1, 2), abs=1e-4)


@pytest.mark.parametrize("text", ["", "Graphs are here. " * 200 + "We end on phishing."])
def test_empty_and_long_texts(fitted, text):
    assert ("<mark>phishing" in explain(text, fitted("SelfAttnKP+spans"), candidates=["phishing"])) == bool(text)


def test_the_command(cli, tiny_folder, tmp_path):
    assert cli("explain", TRAIN, "--row", 3, "--model", tiny_folder, "--output", tmp_path / "page.html")[0] == 0
    assert Page((tmp_path / "page.html").read_text("utf-8")).texts["title"] == [DOCUMENTS[2]["title"]]
    assert "has no row 30" in cli("explain", TRAIN, "--row", 30, "--output", tmp_path / "page.html")[2]
