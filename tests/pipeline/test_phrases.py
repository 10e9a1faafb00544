"""What the shipped checkpoints' phrases look like, whatever the text."""

import pytest
import regex
from hypothesis import given
from hypothesis import strategies as st

from kp_transformers.evaluation.scores import repeat_rate
from kp_transformers.modeling.words import STOP_WORDS, phrase_key

from ..tiny import keys, texts
from .samples import FOOTBALL, PAPER, RECIPE, SENSORS

TERMS = ["COVID-19", "C++", "C#", ".NET", "k-means", "802.11n", "naïve"]
WORDS = "neural network networks Network multi-agent multiagent Multi agent graph learning of the and for it".split()
NOISE = ["2019", "3.5", "https://example.org/a-b", "🙂", "中文", ",", ".", "!", "(", ")", "\n", "-"]
MIXTURES = st.lists(st.sampled_from(TERMS + WORDS + NOISE), max_size=40).map(" ".join)


@given(text=MIXTURES | st.text(max_size=60), diversity=st.sampled_from([0, None]))
def test_any_text_gives_well_formed_distinct_phrases(tag, text, diversity):
    phrases = tag(text, top_k=20, diversity=diversity)
    forms = [regex.sub(r"[ -]|s\b", "", phrase.lower()) for phrase in texts(phrases)]
    assert len(set(forms)) == len(set(keys(phrases))) == len(phrases)
    for phrase in phrases:
        spelling = phrase["keyphrase"]
        assert regex.search(r"\p{L}", spelling)
        assert not regex.search(r"[.!,(] |://|example\.org", spelling)
        assert not STOP_WORDS.issuperset(spelling.split())
        assert bool(phrase["spans"]) == phrase["present"]
        assert all(phrase_key(text[start:end]) == phrase["key"] for start, end in phrase["spans"])


@pytest.mark.parametrize("term", TERMS)
def test_a_term_stays_whole_and_spelled_as_written(tag, term):
    found = texts(tag(f"A survey of {term}. We compare {term} with its rivals.", kind="present", diversity=0, top_k=20))
    assert term in found
    assert not {"COVID", "C", "NET", "k", "means", "11n", "na", "naive"} & set(found)


def test_symbols_keep_terms_apart(tag):
    assert {"C", "C++", "C#"} <= set(texts(tag("Compilers for C, C++ and C#. We test C, C++ and C#.", kind="present")))


@pytest.mark.parametrize(
    "text",
    ["", " \n", "?!... --", "🙂🙂", "2019 3.5", "of the and", "[No abstract available]", "© 2020 Elsevier B.V."],
)
def test_a_text_without_a_subject_gives_nothing(tag, text):
    assert tag(text) == []


@pytest.mark.parametrize(
    "text", ["Xylophone", "关键词生成是一个任务。", "Это короткий текст о кошках.", "مرحبا بالعالم"]
)
def test_a_single_word_or_another_script_gives_nothing_made_up(tag, text):
    assert all(phrase in text for phrase in texts(tag(text)))


def test_a_copyright_notice_gives_no_phrase(tag):
    found = " ".join(texts(tag(f"{SENSORS} © 2021 Elsevier Ltd. All rights reserved.", top_k=100)))
    assert not regex.search("Elsevier|Ltd|rights|reserved", found)


@pytest.mark.parametrize("text", [RECIPE, FOOTBALL])
def test_an_absent_phrase_needs_a_reason(tag, text):
    assert not {"machin learn", "deep learn", "data mine"} & set(keys(tag(text) + tag(text, kind="absent")))


@pytest.mark.parametrize(
    "text",
    [
        "Preheat the oven. Whisk the eggs with sugar and butter, fold in the flour and bake the sponge cake.",
        "United beat City at Old Trafford after the striker scored a late penalty. The goalkeeper was sent off.",
    ],
)
def test_a_loose_association_is_no_reason_in_unfamiliar_text(tag, text, monkeypatch):
    def absent():
        return [phrase["keyphrase"] for phrase in tag(text) if not phrase["present"]]

    assert absent() == []
    monkeypatch.setattr(tag.model.generation_config, "min_evidence", 0.0)
    assert absent()


def test_the_term_prior_puts_terms_before_their_words_in_unfamiliar_text(tag, monkeypatch):
    def single_words():
        return sum(" " not in phrase for phrase in texts(tag(RECIPE, kind="present")))

    with_prior = single_words()
    monkeypatch.setattr(tag.model.generation_config, "term_prior", 0.0)
    assert with_prior < single_words()


def test_the_list_mixes_present_and_absent_phrases(default):
    assert {phrase["present"] for phrase in default(SENSORS)} == {True, False}


@pytest.mark.parametrize(
    ("document", "whole", "acronym", "fragments"),
    [
        (PAPER, "mont carlo tree search", "mct", {"carlo tree search", "mont carlo tree", "markov decis"}),
        (SENSORS, "wireless sensor network", "wsn", {"wireless sensor", "sensor network"}),
    ],
)
def test_a_term_takes_one_place_and_leaves_no_fragment(tag, document, whole, acronym, fragments):
    found = keys(tag(document, top_k=30))
    assert whole in found
    assert not {acronym, *fragments} & set(found)
    assert {whole, acronym} <= set(keys(tag(document, top_k=30, diversity=0)))
    assert not {whole, *fragments} & set(keys(tag(document, top_k=30, given=[acronym.upper() + "s"])))


def test_more_diversity_gives_fewer_repeats(tag):
    def repeats(diversity):
        return repeat_rate([key.split() for key in keys(tag(PAPER, diversity=diversity))])

    assert repeats(1) < repeats(0)
