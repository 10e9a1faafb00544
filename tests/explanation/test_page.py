import re
from html.parser import HTMLParser

import pytest
import torch

from kp_transformers import KeyphraseGenerationPipeline, explain
from kp_transformers.explanation.influence import Influence, measure_influence, phrase_scorer
from kp_transformers.explanation.shading import ATTENTION, shaded_by_attention, shaded_by_influence
from kp_transformers.modeling.text.passage import Passage

from ..tiny import DOCUMENTS, ENGLISH_1, TRAIN, space, texts


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags = []
        self.attributes = set()
        self.texts = {}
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
    explanation = explain(DOCUMENTS[0], tag)
    page = Page(explanation)
    phrases = tag(DOCUMENTS[0])
    assert re.findall("<summary><bdi>(.*?)</bdi>", explanation) == texts(phrases)
    assert page.tags.count("mark") == sum(len(phrase["spans"]) for phrase in phrases) > 0
    assert ("Review: the attention" in explanation) == (model.config.model_type == "corr-rnn")


def test_only_the_words_that_stand_out_are_shaded():
    passage = Passage.read(ENGLISH_1, "word " * 40 + "crawler, topic")

    def shaded(weights):
        return Page(shaded_by_attention(passage, weights, ATTENTION)).texts.get("span", [])

    assert shaded([0.015] * 40 + [0.1, 0.2, 0.1]) == ["crawler", "topic"]
    assert shaded([1 / 43] * 43) == []
    assert len(shaded([0.05] * 20 + [0.0] * 23)) == 12


def test_a_words_influence_is_what_deleting_it_does(tag):
    document = {"title": "Focused crawling", "abstract": "A Bloom filter keeps the links that crawling has seen."}
    deleted = {"title": "Focused ", "abstract": "A Bloom filter keeps the links that  has seen."}
    analyzer = tag.model.lexicon.analyzer
    passage = Passage.read(analyzer, document["abstract"], document["title"])
    [influence] = measure_influence(passage, phrase_scorer(tag.model, tag.settings(), ["Bloom filter"]))

    def score(text):
        return tag(text, candidates=["Bloom filter"], min_confidence=0)[0]["score"]

    assert influence.score == pytest.approx(score(document), rel=1e-3)
    assert influence.without[analyzer.describe("crawling").hash] == pytest.approx(score(deleted), rel=1e-3)


def test_each_present_phrase_rests_on_its_own_words(tag):
    explanation = explain(DOCUMENTS[0], tag, top_k=4, kind="present", min_confidence=0)
    rows = re.findall("<summary><bdi>(.*?)</bdi>.*?The score falls without <bdi>(.*?)</bdi>", explanation, re.DOTALL)
    assert len(rows) == 4
    key = tag.model.lexicon.analyzer.phrase_key
    assert all(key(word) in key(phrase).split() for phrase, word in rows)


def test_words_that_raise_and_lower_a_score_are_named():
    passage = Passage.read(ENGLISH_1, "crawler topic graph")
    without = dict(zip(passage.hashes.tolist(), [0.1, 0.41, 0.6], strict=True))
    html = shaded_by_influence(passage, Influence(0.4, without))
    assert Page(html).texts["span"] == ["crawler", "graph"]
    assert "falls without <bdi>crawler</bdi> (-75%). The score rises without <bdi>graph</bdi> (+50%)." in html


def test_score_and_confidence_are_explained(default):
    assert Page(explain(DOCUMENTS[0], default, top_k=1)).texts["b"] == ["score", "confidence"]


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
        space(model, DOCUMENTS[0]), model.lexicon.analyzer.distinct_phrases(["focused crawling", "web", "topic"])
    )
    assert [sum(one.coverage) for one in (first, second, third)] == pytest.approx([0, 3, 5], abs=1e-4)
    assert [sum(third.text), sum(third.review)] == pytest.approx([1, 1], abs=1e-4)
    assert len(third.review) == 2


@pytest.mark.parametrize("text", ["", "Graphs are here. " * 200 + "We end on phishing."])
def test_empty_and_long_texts(fitted, text):
    assert ("<mark>phishing" in explain(text, fitted("SelfAttnKP+spans"), candidates=["phishing"])) == bool(text)


def test_the_command(cli, tiny_folder, tmp_path):
    assert cli("explain", TRAIN, "--row", 3, "--model", tiny_folder, "--output", tmp_path / "page.html")[0] == 0
    assert Page((tmp_path / "page.html").read_text("utf-8")).texts["title"] == [DOCUMENTS[2]["title"]]
    assert "has no row 30" in cli("explain", TRAIN, "--row", 30, "--output", tmp_path / "page.html")[2]
