import pickle
import unicodedata

import pytest
import snowballstemmer
from hypothesis import given
from hypothesis import strategies as st

from kp_transformers import KeyphraseMetric
from kp_transformers.evaluation.protocol import stems
from kp_transformers.lexicon.language_lists import learn_language_lists
from kp_transformers.lexicon.word_lists import learn_word_lists
from kp_transformers.modeling.ranking.diversity import PhraseFinder
from kp_transformers.modeling.text.frozen import Multilingual1
from kp_transformers.modeling.text.languages import LANGUAGES, STEMMERS, detect_language, language_code
from kp_transformers.modeling.text.passage import Passage
from kp_transformers.modeling.text.spans import Spans

from ..tiny import DOCUMENTS
from .samples import PAPERS, TERMS

ENGLISH = learn_word_lists(DOCUMENTS)
ANALYZER = Multilingual1(learn_language_lists(Multilingual1.other_language, ENGLISH, {}))


def find(analyzer, language, text, phrase):
    return PhraseFinder(Spans(Passage.read(analyzer, text, language=language))).find(phrase)


def test_every_snowball_stemmer_has_a_language():
    assert set(snowballstemmer.algorithms()) - set(STEMMERS.values()) <= {"english", "porter", "dutch_porter"}
    assert {ANALYZER.for_language(code).phrase_key("X") for code in LANGUAGES} == {"x"}


@pytest.mark.parametrize("language", PAPERS)
def test_a_language_is_detected_and_its_term_is_a_likely_span(language):
    passage = Passage.read(ANALYZER, PAPERS[language]["abstract"], PAPERS[language]["title"])
    spans = Spans(passage)
    phrase = PhraseFinder(spans).find(TERMS[language])
    assert passage.analyzer.language == language
    assert len(phrase.occurrences) == 3
    assert spans.likely[len(phrase.words) - 1, [start for start, _ in phrase.occurrences]].all()


def test_english_is_known_as_such():
    texts = [*((one["title"], one["abstract"]) for one in DOCUMENTS), ("Drosophila melanogaster", ""), ("", "1 2")]
    assert {detect_language(*text) for text in texts} == {"en"}


def test_english_that_opens_with_a_list_of_terms_needs_no_detector(monkeypatch):
    monkeypatch.setattr("kp_transformers.modeling.text.languages._likeliest", lambda *_: "detected")
    terms = "Festuca rubra, Medicago lupulina, Chenopodium album and Cirsium arvense in vineyard rows of Hesse; " * 2
    terms += "Zea mays, Vigna unguiculata, Hordeum vulgare for forage; " * 6
    assert detect_language("", terms + "We ask how much of the water they take from the vines. " * 5) == "en"
    assert detect_language("", PAPERS["es"]["abstract"] * 3 + DOCUMENTS[0]["abstract"] * 5) == "detected"


def test_a_few_words_are_detected_where_a_model_can_use_it():
    texts = ["Los huertos urbanos", "Graph mining", "The equation of Schrödinger and its roots"]
    assert [ANALYZER.for_document("", text).language for text in texts] == ["es", "en", "en"]


def test_only_a_code_names_a_language():
    names = ["pt-BR", "ZH_Hant", "nb", "Spanish", "eng", "xx", None, 7]
    assert list(map(language_code, names)) == ["pt", "zh", "no", None, None, None, None, None]


@pytest.mark.parametrize(
    ("language", "one", "other", "are_same"),
    [
        ("de", "schön", "schon", False),
        ("de", "schön", "SCHÖNEN", True),
        ("es", "año", "ano", False),
        ("es", "decisión", unicodedata.normalize("NFD", "Decisiones"), True),
        ("fr", "côte", unicodedata.normalize("NFD", "côtes"), True),
        ("fr", "côte", "cote", False),
        ("tr", "IŞIK", "ışık", True),
        ("ar", "التَّعليم", "تعليم", True),
    ],
)
def test_keys(language, one, other, are_same):
    key = ANALYZER.for_language(language).phrase_key
    assert (key(one) == key(other)) == are_same


@pytest.mark.parametrize(
    ("language", "text", "phrase", "spelling"),
    [
        ("fr", "Jusqu’à l'analyse de l’eau.", "analyses de l'eau", "analyse de l’eau"),
        ("it", "Il ruolo dell'acqua.", "acqua", "acqua"),
        ("de", "Die Forschungs- und <b>Lehr</b>arbeit.", "Lehrarbeit", "Lehrarbeit"),
        ("fi", "Metsässä ja metsässä on metsä.", "metsän", "metsä"),
        ("pt", "A educação, a educação e educar.", "educar", "educação"),
    ],
)
def test_a_phrase_is_spelled_nearest_to_its_dictionary_form(language, text, phrase, spelling):
    found = find(ANALYZER, language, text, phrase)
    assert (found.text, bool(found.occurrences)) == (spelling, True)


def test_labels_teach_endings_and_which_stop_words_are_terms():
    documents = [
        {"abstract": "Мы на горе, в школе и на реке. Работа.", "keyphrases": ["гора", "школа", "работа"]}
    ] * 200
    analyzer = Multilingual1(learn_language_lists(Multilingual1.other_language, ENGLISH, {"ru": documents}))
    assert find(analyzer, "ru", "В школе, в школе. Школа.", "школы").text == "Школа"
    assert [word.is_content for word in analyzer.for_language("ru").phrase_words("работа потому")] == [True, False]


def test_a_checkpoint_notices_that_its_keys_have_changed(monkeypatch):
    lists = learn_language_lists(
        Multilingual1.other_language, ENGLISH, {"es": [{"abstract": "Texto.", "keyphrases": ["huertos urbanos"]}]}
    )
    monkeypatch.setitem(STEMMERS, "es", "german")
    with pytest.warns(UserWarning, match="gives 'es' other keys.*PyStemmer"):
        Multilingual1(lists).for_language("es")


def test_languages_share_no_hash_and_an_analyzer_can_be_pickled():
    analyzers = [pickle.loads(pickle.dumps(ANALYZER.for_language(code))) for code in ("en", "de", "es", "es-new")]
    assert len({analyzer.describe("hotel").hash for analyzer in analyzers}) == 4


@given(st.sampled_from(LANGUAGES), st.text() | st.text("l'’ é-\n한국의中文のกาاَि\u200c.1A"))
def test_words_lie_in_order_within_any_text(language, text):
    passage = Passage.read(ANALYZER, text, language=language)
    bounds = passage.offsets.ravel().tolist()
    assert bounds[::2] == sorted(bounds[::2])
    assert 0 <= min(bounds) <= max(bounds) <= len(text)
    assert all(word.key for word in passage.words)


def test_the_evaluator_knows_each_languages_words():
    assert stems("जलवायु परिवर्तन") == ("जलवायु", "परिवर्तन")
    assert stems("인공 지능", "ko") == stems("인공지능", "ko") == tuple("인공지능")
    lists = {"predictions": [["huerto urbano"], ["热管理"]], "references": [["Huertos urbanos"], ["热管理", "温度"]]}
    scores = KeyphraseMetric().compute(**lists, documents=[PAPERS["es"], PAPERS["zh"]], k=1)
    assert (scores["present_precision@1"], scores["present_recall@1"]) == (1, 0.75)
