"""What multilingual-2 reads otherwise than multilingual-1, and which language a document is read in."""

import pytest

from kp_transformers.lexicon.language_lists import learn_language_lists
from kp_transformers.lexicon.word_lists import learn_word_lists
from kp_transformers.modeling.text.languages import detect_language
from kp_transformers.modeling.text.multilingual import Multilingual2
from kp_transformers.modeling.text.passage import Passage

from ..modeling.test_english_2 import candidates
from ..tiny import DOCUMENTS
from .samples import PAPERS

ANALYZER = Multilingual2(learn_language_lists(Multilingual2.other_language, learn_word_lists([]), {}))


@pytest.mark.parametrize(
    ("language", "forms", "others"),
    [
        ("de", "Haus Häuser HÄUSERN", "häuslich"),
        ("de", "Lehrer*innen Lehrer:innen Lehrer_innen", "Lehre"),
        ("fr", "université universités", "universel univers"),
        ("fr", "donnée données", "don"),
        ("es", "comunidad comunidades", "comunicación comunismo"),
        ("id", "penyakit Penyakit", "sakit"),
        ("ar", "فيلم الفيلم", "فيل"),
        ("ar", "تعليم التعليم", "علم معلم"),
        ("ar", "علم علوم العلوم", "تعليم تعلم"),
    ],
)
def test_a_key_joins_the_forms_of_one_word_only(language, forms, others):
    key = ANALYZER.for_language(language).phrase_key
    [shared] = set(map(key, forms.split()))
    assert shared not in map(key, others.split())


@pytest.mark.parametrize(
    ("language", "text", "wanted", "unwanted"),
    [
        ("de", "Wir fragen Bürger*innen.", "Bürger*innen", "innen"),
        ("de", "In der Land- und Forstwirtschaft", "Land- und Forstwirtschaft", "Land"),
        ("zh", "我們透過機器學習。", "機器學習", "透過機器"),
        ("zh", "本文研究，大气污\n染的来源。", "大气污染", "染"),
        ("zh", "大气污染\n治理方法", "大气污染", "污染治理"),
        ("zh", "⼟壤和⻘藏高原", "土壤", "⼟壤"),
        ("ar", "النساء والأطفال", "الأطفال", "والأطفال"),
        ("ar", "الدعم للحكومة", "حكومة", "للحكومة"),
        ("ar", "مطار بغداد", "بغداد", "غداد"),
        ("ar", "السد ومنه المياه", "السد", "ومنه"),
        ("ar", "لقاء مع وارن", "وارن", "ارن"),
        ("ar", "الطاقة الشمسية", "الطاقة الشمسية", "الشمسية"),
        ("ar", "يهدد تلاميذ المدارس", "تلاميذ المدارس", "يهدد"),
        ("he", "הממשלה ובנק ישראל", "בנק ישראל", "ובנק ישראל"),
        ("he", "תלמידים ימשיכו", "תלמידים", "ימשיכו"),
        ("id", "Vaksin mencegah penyakit menular.", "penyakit menular", "mencegah"),
        ("id", "Kami memakai metode baru.", "metode", "Kami memakai"),
        ("id", "Menteri menjelaskan anggaran.", "Menteri", "Menteri menjelaskan"),
        ("ja", "保護者における意識", "保護者", "者"),
        ("tr", "SU VE TOPRAK KİRLİLİĞİ\nToprak kirliliği her yıl biraz daha artıyor.", "TOPRAK", "VE"),
    ],
)
def test_where_phrases_start_and_end(language, text, wanted, unwanted):
    found = candidates(text, ANALYZER.for_language(language))
    assert wanted in found
    assert unwanted not in found


def test_a_character_beyond_the_basic_plane_shifts_no_word():
    plain, rare = (Passage.read(ANALYZER, f"{name}野家の牛丼と味噌汁", language="ja") for name in "吉𠮷")
    assert rare.texts[-4:] == plain.texts[-4:]
    assert [rare.text[start:end] for start, end in rare.offsets] == rare.texts


def test_a_records_claim_gives_way_to_a_clear_text_and_decides_a_doubt():
    assert detect_language("", PAPERS["zh"]["abstract"], claimed="en") == "zh"
    assert detect_language("", DOCUMENTS[0]["abstract"], claimed="zh") == "en"
    assert [detect_language("Migration", "", claimed) for claimed in (None, "fr", "de")] == ["en", "fr", "de"]


def test_an_unsupported_language_is_not_taken_for_another():
    text = "Wavuvi wa ziwa hilo wanasema samaki wamepungua kwa sababu ya uchafuzi wa maji."
    assert detect_language("", text) == "sw"
    assert not {"wa", "ya"} & candidates(text, ANALYZER)
