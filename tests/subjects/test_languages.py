import pytest

from kp_transformers import load_vocabulary
from kp_transformers.subjects.encoder import ENGLISH_ENCODER, MULTILINGUAL_ENCODER, Encoder

from ..tiny import texts

LABELS = ["Gambling", "Whales", "Law"]
ENGLISH = "The whales of the sea, and how the whales are doing."
GERMAN = "Das Glücksspiel ist verboten, und über das Glücksspiel wird gestritten."
pytestmark = pytest.mark.filterwarnings("error::UserWarning")


@pytest.fixture
def loaded(monkeypatch, sentence_encoder):
    """The names of the encoders that have been loaded. The stand-in serves for both."""
    names = []
    load = Encoder.__init__

    def load_stand_in(self, name, settings=None):
        load(self, sentence_encoder, settings)
        self.name = name
        names.append(name)

    monkeypatch.setattr(Encoder, "__init__", load_stand_in)
    return names


def examples(text, subject, language, count=12):
    return [{"text": f"{text} {number}", "subjects": [subject], "language": language} for number in range(count)]


def test_another_language_brings_the_encoder_that_reads_it_once(default, loaded):
    vocabulary = load_vocabulary(LABELS)
    digest = vocabulary.digest()
    default(ENGLISH, vocabulary=vocabulary)
    assert loaded == [ENGLISH_ENCODER]
    found = default([GERMAN, ENGLISH, GERMAN], vocabulary=vocabulary)
    assert list(map(texts, found)) == [["Gambling"], ["Whales"], ["Gambling"]]
    assert loaded == [ENGLISH_ENCODER, MULTILINGUAL_ENCODER]
    assert vocabulary.digest() == digest


def test_labels_in_another_language_get_that_encoder_from_the_start(loaded):
    assert load_vocabulary(["Glücksspiel und Wetten", "Säugetiere des Meeres", "Öffentliches Recht"]).language == "de"
    assert loaded == [MULTILINGUAL_ENCODER]


@pytest.mark.parametrize("english_examples", [0, 12])
def test_what_is_learned_in_another_language_is_used_and_saved(default, loaded, tmp_path, english_examples):
    documents = examples(GERMAN, "Law", "de") + examples(ENGLISH, "Whales", "en", english_examples)
    vocabulary = load_vocabulary(LABELS).fit(documents)
    found = default([GERMAN, ENGLISH], vocabulary=vocabulary, top_k=1, min_confidence=0)
    assert texts(found[0]) == ["Law"]
    vocabulary.save(tmp_path)
    assert default([GERMAN, ENGLISH], vocabulary=load_vocabulary(tmp_path), top_k=1, min_confidence=0) == found
