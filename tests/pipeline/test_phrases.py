"""What the shipped checkpoints' phrases look like, whatever the text."""

import pytest
import regex
from hypothesis import given
from hypothesis import strategies as st

from kp_transformers.evaluation.scores import repeat_rate
from kp_transformers.modeling.text.word_lists import STOP_WORDS

from ..tiny import DOCUMENTS, keys, texts
from .samples import DRUG, FOOTBALL, PAPER, RECIPE, SENSORS, WHALES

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
        assert all(
            tag.model.lexicon.analyzer.phrase_key(text[start:end]) == phrase["key"] for start, end in phrase["spans"]
        )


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
    found = tag(text)
    assert all(phrase["keyphrase"] in text for phrase in found)
    assert bool(found) == (" " in text or text.isascii())  # a clause without spaces is no word


def test_a_copyright_notice_gives_no_phrase(tag):
    found = " ".join(texts(tag(f"{SENSORS} © 2021 Elsevier Ltd. All rights reserved.", top_k=100)))
    assert not regex.search("Elsevier|Ltd|rights|reserved", found)


@pytest.mark.parametrize("text", [RECIPE, FOOTBALL, "Xylophone", "We walked to the shop."])
def test_an_absent_phrase_does_not_fill_a_list(tag, text):
    def absent(**settings):
        return [phrase["confidence"] for phrase in tag(text, top_k=500, **settings) if not phrase["present"]]

    least = tag.settings().min_absent_confidence
    assert len(absent()) < 4
    assert min(absent(), default=1) >= least > min(absent(min_confidence=0))


@pytest.mark.parametrize(("document", "subject"), [(DRUG, "ranolazine"), (WHALES, "passive acoustic monitoring")])
def test_other_fields_get_their_subject_whole(tag, document, subject):
    found = [text.lower() for text in texts(tag(document))]
    assert subject in found[:3]
    assert not {"passive acoustic", "acoustic monitoring", "artery disease"} & set(found)


def test_a_rich_text_deserves_more_phrases_than_a_thin_one(default):
    rich, thin = default([PAPER, "We discuss some recent results."], min_confidence=0.12)
    assert len(rich) > len(thin)
    assert rich == [phrase for phrase in rich if 0.12 <= phrase["confidence"] < 1]
    assert len(default(PAPER, min_confidence=0.01)) > 10 == len(default(PAPER, min_confidence=0.01, top_k=10))


def test_the_list_mixes_present_and_absent_phrases(default):
    kinds = [{phrase["present"] for phrase in phrases} for phrases in default(DOCUMENTS)]
    assert {True, False} in kinds


@pytest.mark.parametrize(
    ("document", "whole", "acronym", "fragments"),
    [
        (PAPER, "monte carlo tree search", "mcts", {"carlo tree search", "monte carlo tree", "markov decision"}),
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


def test_an_owner_is_spelled_without_the_possessive(tag):
    text = "Children's health in cities. We ask how traffic harms children’s lungs, in patients with Alzheimer's."
    assert set(texts(tag(text, candidates=["children", "alzheimer"]))) == {"children", "Alzheimer's"}
