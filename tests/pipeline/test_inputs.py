import gc
import itertools

import pandas as pd
import pytest
from datasets import Dataset, Features, List, Value
from transformers.pipelines.pt_utils import KeyDataset

from kp_transformers.modeling.documents import LONGEST_DOCUMENT

from ..tiny import DOCUMENTS, keys, texts
from .samples import ABSTRACT, PAPER, RECIPE, SENSORS

TEXTS = [SENSORS, "", RECIPE]
TABLE = Dataset.from_dict({"text": TEXTS})
COLLECTIONS = {
    "tuple": tuple(TEXTS),
    "dicts": [{"text": text} for text in TEXTS],
    "Dataset": TABLE,
    "column": TABLE["text"],
    "KeyDataset": KeyDataset(TABLE, "text"),
    "DataFrame": TABLE.to_pandas(),
    "Series": TABLE.to_pandas()["text"],
    "export": TABLE.rename_column("text", "AB").to_pandas().replace("", None).convert_dtypes(),
}


@pytest.mark.parametrize("name", COLLECTIONS)
def test_a_collection_gives_a_list_for_each_document(tag, name):
    assert tag(COLLECTIONS[name], top_k=3) == tag(TEXTS, top_k=3)


@pytest.mark.parametrize(
    "paper",
    [
        {"title": PAPER["title"], "Abstract": ABSTRACT},
        {"Titles": PAPER["title"], "abstract": " ", "text": ABSTRACT},
        pd.Series({"Article Title": PAPER["title"], "Abstract": ABSTRACT, "Year": 2020}),
    ],
)
def test_a_document_is_understood_by_a_tables_names(default, paper):
    assert default(paper) == default({"title": PAPER["title"], "abstract": ABSTRACT})


def test_a_missing_document_gives_an_empty_list(default):
    assert list(map(bool, default(["Graph mining", None, float("nan"), pd.NA]))) == [True, False, False, False]
    assert default(None) == []


def test_the_manuals_recipe_for_a_dataset_survives_an_empty_first_batch(default):
    rows = Dataset.from_dict({"text": [None, "", SENSORS]})
    features = Features(rows.features | {"keyphrases": List(Value("string"))})
    tagged = rows.map(
        lambda batch: {"keyphrases": list(map(texts, default(batch["text"])))},
        batched=True,
        batch_size=2,
        writer_batch_size=2,
        features=features,
    )
    assert tagged[:]["keyphrases"] == [[], [], texts(default(SENSORS))]


def test_a_list_of_one_or_none(tag):
    assert tag([SENSORS]) == [tag(SENSORS)]
    assert tag([]) == []


def test_a_generator_is_read_as_it_is_needed(tag):
    endless = tag(itertools.repeat("Graph mining."), top_k=1, kind="present")
    assert keys(next(endless)) == ["graph mining"]


@pytest.mark.parametrize("inputs", [7, b"bytes", [7], [["nested"]], {"other": "text"}, {"text": 7}])
def test_a_wrong_input_is_named(tag, inputs):
    with pytest.raises((TypeError, ValueError), match="inputs"):
        tag(inputs)


def test_a_result_is_the_same_alone_and_in_any_batch(tag):
    documents = [*DOCUMENTS[:5], PAPER, "", SENSORS * 15]
    for alone, together in zip(map(tag, documents), reversed(tag(documents[::-1], batch_size=3)), strict=True):
        assert together == [
            phrase | {name: pytest.approx(phrase[name], rel=1e-3) for name in ("score", "confidence")}
            for phrase in alone
        ]


@pytest.mark.parametrize("is_collecting", [False, True])
def test_garbage_collection_is_left_as_it_was(default, is_collecting):
    (gc.enable if is_collecting else gc.disable)()
    try:
        default(["Graph mining."] * 64)
        assert gc.isenabled() == is_collecting
    finally:
        gc.enable()


def test_a_long_document_is_read_to_its_end(tag):
    text = "\n".join([ABSTRACT] * 8 + [SENSORS] * 12)
    found = {phrase["key"]: phrase["spans"] for phrase in tag(text, top_k=20, diversity=0, min_confidence=0)}
    assert len(found["wireless sensor network"]) == 24
    assert len(found["markov decision process"]) == 8


def test_a_document_past_the_limit_is_refused(tag):
    with pytest.raises(ValueError, match="may have 5,000,000 characters"):
        tag("a" * (LONGEST_DOCUMENT + 1))
