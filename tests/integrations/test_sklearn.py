import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.cluster import KMeans
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.utils import estimator_checks

from kp_transformers import KeyphraseVectorizer, UsageError

from ..pipeline.samples import ABSTRACT, SENSORS

WHALES = ["Sperm whales dive for squid. Sperm whales click.", "A sperm whale stranded. We examined the sperm whale."]


@pytest.mark.parametrize(
    "check",
    [
        estimator_checks.check_estimator_cloneable,
        estimator_checks.check_estimator_repr,
        estimator_checks.check_valid_tag_types,
        estimator_checks.check_mixin_order,
        estimator_checks.check_no_attributes_set_in_init,
        estimator_checks.check_parameters_default_constructible,
        estimator_checks.check_do_not_raise_errors_in_init_or_set_params,
        estimator_checks.check_get_params_invariance,
        estimator_checks.check_set_params,
    ],
)
def test_scikit_learns_checks_that_need_no_numbers(check):
    check("KeyphraseVectorizer", KeyphraseVectorizer())


def test_a_cell_counts_a_phrase_in_any_inflection():
    vectorizer = KeyphraseVectorizer(min_df=2).fit(WHALES + WHALES[1:])
    counts = vectorizer.transform(["Sperm-whales! A sperm whale, and sperm whales.", "", "Whale sperm."])
    assert counts[:, vectorizer.vocabulary_["sperm whale"]].toarray().ravel().tolist() == [3, 0, 0]
    assert "squid" not in vectorizer.vocabulary_


def test_confidences_are_those_of_a_documents_own_keyphrases(default):
    vectorizer = KeyphraseVectorizer(values="confidence")
    row = vectorizer.fit_transform([SENSORS]).toarray()[0]
    expected = {phrase["keyphrase"]: phrase["confidence"] for phrase in default(SENSORS)}
    assert dict(zip(vectorizer.get_feature_names_out(), row, strict=True)) == pytest.approx(expected)


@pytest.mark.parametrize("values", ["count", "confidence"])
def test_fitting_and_transforming_agree_for_any_collection(values):
    vectorizer = KeyphraseVectorizer(values=values)
    together = vectorizer.fit_transform(iter(WHALES)).toarray()
    apart = pickle.loads(pickle.dumps(clone(vectorizer).fit(pd.DataFrame({"AB": WHALES}))))
    np.testing.assert_allclose(apart.transform(np.array(WHALES)).toarray(), together, rtol=1e-4)


def test_mistakes():
    with pytest.raises(NotFittedError):
        KeyphraseVectorizer().transform(WHALES)
    for settings, documents, message in [
        ({}, "text", "one document"),
        ({"min_df": 3}, WHALES, "min_df"),
        ({"values": "tf"}, WHALES, "values"),
    ]:
        with pytest.raises(UsageError, match=message):
            KeyphraseVectorizer(**settings).fit(documents)


def test_it_feeds_a_classifier():
    classifier = make_pipeline(KeyphraseVectorizer(), LogisticRegression()).fit(
        [*WHALES, SENSORS, ABSTRACT], [0, 0, 1, 1]
    )
    assert classifier.predict(["On sperm whales, sperm whales.", SENSORS]).tolist() == [0, 1]


def test_one_spelling_in_two_languages_has_one_column():
    documents = [
        {"text": "Ratones", "language": "es"},
        {"text": "The film is called Ratones, and it is about the Ratones."},
    ]
    vectorizer = KeyphraseVectorizer(values="confidence")
    matrix = vectorizer.fit_transform(documents)
    matrix.check_format(full_check=True)
    assert matrix[:, vectorizer.vocabulary_["Ratones"]].nnz == 2


@pytest.mark.slow
def test_bertopic_names_its_topics_by_keyphrases(tmp_path):
    from bertopic import BERTopic
    from bertopic.cluster import BaseCluster
    from bertopic.dimensionality import BaseDimensionalityReduction

    model = BERTopic(
        language="multilingual",
        vectorizer_model=KeyphraseVectorizer(top_k=3),
        umap_model=BaseDimensionalityReduction(),
        hdbscan_model=KMeans(2, random_state=0),
    )
    topics, _ = model.fit_transform([*WHALES, SENSORS, SENSORS], np.array([[0, 1], [0.1, 1], [1, 0], [1, 0.1]]))
    assert model.get_topic(topics[0])[0][0].lower().startswith("sperm whale")
    assert "wireless sensor networks" in dict(model.get_topic(topics[2]))
    assert model.approximate_distribution(WHALES)[0].argmax(1).tolist() == [topics[0]] * 2
    model.save(tmp_path, serialization="safetensors", save_ctfidf=True, save_embedding_model=False)
    assert BERTopic.load(tmp_path).approximate_distribution([SENSORS])[0].argmax() == topics[2]

    model = BERTopic(
        vectorizer_model=KeyphraseVectorizer(top_k=3),
        umap_model=BaseDimensionalityReduction(),
        hdbscan_model=BaseCluster(),
    )
    topics, _ = model.fit_transform([*WHALES, SENSORS, SENSORS], np.eye(4), y=[0, -1, 1, 1])
    assert model.reduce_outliers(WHALES, topics[:2], strategy="c-tf-idf") == [topics[0]] * 2
