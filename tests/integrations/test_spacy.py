import pytest
import spacy

from ..pipeline.samples import ABSTRACT, SENSORS
from ..processes import python
from ..tiny import keys


@pytest.fixture(scope="module")
def nlp():
    nlp = spacy.blank("en")
    nlp.add_pipe("keyphrases", config={"spans_key": "terms", "arguments": {"top_k": 4}})
    return nlp


def test_a_doc_gets_the_pipelines_phrases_and_their_spans(nlp, default):
    doc = nlp(SENSORS)
    assert doc._.keyphrases == default(SENSORS, top_k=4)
    expected = [(phrase["keyphrase"], *span) for phrase in doc._.keyphrases for span in phrase["spans"]]
    assert [(span.label_, span.start_char, span.end_char) for span in doc.spans["terms"]] == expected != []


def test_batches_keep_their_order(nlp):
    texts = [SENSORS, "", ABSTRACT]
    assert [keys(doc._.keyphrases) for doc in nlp.pipe(texts, batch_size=2)] == [
        keys(nlp(t)._.keyphrases) for t in texts
    ]


def test_a_saved_pipeline_loads_with_its_component(nlp, tmp_path):
    nlp.to_disk(tmp_path)
    assert keys(spacy.load(tmp_path)(SENSORS)._.keyphrases) == keys(nlp(SENSORS)._.keyphrases)


@pytest.mark.slow
def test_spacy_alone_does_not_import_the_package():
    code = "import spacy, sys; print(spacy.blank('en').has_factory('keyphrases'), 'kp_transformers' in sys.modules)"
    assert python("-c", code).split() == ["True", "False"]
