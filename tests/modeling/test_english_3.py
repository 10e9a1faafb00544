"""What english-3 reads otherwise than english-2."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kp_transformers.lexicon.word_lists import learn_word_lists
from kp_transformers.modeling.text.english import English3
from kp_transformers.modeling.text.passage import Passage
from kp_transformers.modeling.text.spans import Spans
from kp_transformers.modeling.text.words import hash_term, hash_words, term_of

from ..tiny import DOCUMENTS
from .test_english_2 import PIECES, candidates

LESSON = {
    "abstract": "All zoonoses are like any zoonosis. AIDS, AIDS and GPS aids. A mass. "
    "We send email, optimize modeling, and fill, file, "
    "filing. It is a plant in the field.",
    "keyphrases": ["genetics", "antibiotics", "antibiotic"],
}
ENGLISH_3 = English3(json.loads(json.dumps(learn_word_lists([LESSON] * 10 + DOCUMENTS))))


@pytest.mark.parametrize(
    "forms",
    [
        "network networks Networks NETWORKS network's",
        "study studies",
        "movie movies",
        "cache caches",
        "mass masses",
        "virus viruses",
        "analysis analyses",
        "zoonosis zoonoses",
        "bacterium bacteria",
        "larva larvae",
        "fungus fungi",
        "matrix matrices",
        "child children",
        "leaf leaves",
        "antibiotic antibiotics",
        "microRNA microRNAs",
        "API APIs",
        "center centres",
        "optimization optimisations",
        "modeling modelling",
        "email e-mail E-mails",
    ],
)
def test_the_forms_of_one_word_share_a_key(forms):
    assert len({ENGLISH_3.phrase_key(form) for form in forms.split()}) == 1


@pytest.mark.parametrize(
    "words",
    [
        "community communication communism",
        "organ organic organization",
        "university universal universe",
        "conservative conservation",
        "fish fishing",
        "new news",
        "genetic genetics",
        "medium media",
        "ammonia ammonium",
        "filing filling",
        "pneumonia pneumoniae",
        "Australia australiae",
        "AIDS aids",
        "GPS GPs",
    ],
)
def test_other_words_have_other_keys(words):
    assert len({ENGLISH_3.phrase_key(word) for word in words.split()}) == len(words.split())


def test_keys_are_part_of_the_checkpoint_format():
    key = ENGLISH_3.phrase_key("Colours of E. coli & poly(α-olefins) in running analyses")
    assert key == "color of e coli and poly alpha olefin in running analysis"


@pytest.mark.parametrize(
    ("one", "other", "is_same"),
    [
        ("non-ergodic flows", "nonergodic flow", True),
        ("IL-6", "IL6", True),
        ("data sets", "dataset", True),
        ("in equality", "inequality", False),
        ("a symmetry", "asymmetry", False),
    ],
)
def test_a_term_is_the_same_wherever_its_words_end(one, other, is_same):
    words = [ENGLISH_3.phrase_words(phrase) for phrase in (one, other)]
    assert (hash_term(words[0]) == hash_term(words[1])) == is_same
    assert (term_of(ENGLISH_3.key(words[0])) == term_of(ENGLISH_3.key(words[1]))) == is_same


@pytest.mark.parametrize(
    ("text", "wanted", "unwanted"),
    [
        ("They signed a do not disturb notice.", "do not disturb notice", "disturb notice"),
        ("Do not call lists grew. Do not call lists are free.", "Do not call lists", "call lists"),
        ("The drug did not improve survival.", "survival", "improve survival"),
        ("Do not use water. Do not use water.", "water", "Do not use water"),
        ("We run a not for profit clinic.", "not for profit clinic", "profit clinic"),
        ("Cases of non Hodgkin lymphoma", "non Hodgkin lymphoma", "Hodgkin lymphoma"),
        ("The vote went against Edda May today.", "Edda May", "Edda"),
        ("The actor Will Tanner arrived.", "Will Tanner", "Tanner"),
        ("Learning From Graphs And Trees", "Graphs", "Learning From"),
        ("It closed in Paris May 2020.", "Paris", "Paris May"),
        ("We sorted CD8+ T cells.", "CD8+ T cells", "T cells"),
        ("We traced Ca2+ signals.", "signals", "traced Ca2"),
        ("Ministers held talks Tuesday.", "talks", "talks Tuesday"),
        ("Sales on Black Friday, and on Monday", "Black Friday", "Monday"),
        ("We compare pre- and post-test scores.", "post-test scores", "pre"),
        ("One plant", "plant", "One"),
        ("IT IS A PLANT IN THE FIELD.", "PLANT", "IT"),
        ("THE GPS IS IN IT. Our IT staff", "IT staff", "IN IT"),
        ("the Schr¨odinger and Poincar´e maps of Amp`ere", "Poincaré maps", "odinger"),
        ("Bees. [ABSTRACT FROM AUTHOR] Copyright of Hive is the property of Wax. No warranty.", "Bees", "warranty"),
        ("---\ntitle: 'Lentil soup'\nlayout: post\n---\nBoil it.", "Lentil soup", "layout"),
        ('+++\nslug = "x"\ntitle = "Lentil soup"\n+++\nBoil it.', "Lentil soup", "slug"),
        ("Uh-huh. The kettle leaks. Mm-hmm.", "kettle", "Mm-hmm"),
    ],
)
def test_where_phrases_start_and_end(text, wanted, unwanted):
    found = candidates(text, ENGLISH_3)
    assert wanted in found
    assert unwanted not in found


@pytest.mark.parametrize("missing", ["NA", " N/A ", "nan", "NULL"])
def test_a_mark_for_a_missing_abstract_is_no_word(missing):
    assert Passage.read(ENGLISH_3, missing, "Seed banks").texts == ["Seed", "banks", "."]
    assert "NA" in candidates("NA is a flu protein", ENGLISH_3)


@settings(max_examples=300)
@given(
    st.lists(st.sampled_from([*PIECES, *"not do non May Edda CD4+ and ¨ ´ ⽔ 。 --- +++ title".split()]), max_size=20)
)
def test_any_text_has_ordered_offsets_and_consistent_hashes(pieces):
    passage = Passage.read(ENGLISH_3, "".join(pieces))
    assert passage.offsets[:, 0].tolist() == sorted(passage.offsets[:, 0])
    assert all(0 <= start <= end <= len(passage.text) for start, end in passage.offsets)
    spans = Spans(passage)
    for row, start in zip(*spans.likely.nonzero(), strict=True):
        words = passage.words[start : start + row + 1]
        assert (spans.hashes[row, start], spans.terms[row, start]) == (hash_words(words), hash_term(words))


@given(st.text("abin -é𠮷", min_size=1, max_size=30))
def test_a_run_of_words_has_the_term_of_those_words_alone(text):
    spans = Spans(Passage.read(ENGLISH_3, text))
    for row, start in zip(*spans.hashes.nonzero(), strict=True):
        assert spans.terms[row, start] == hash_term(spans.passage.words[start : start + row + 1])
