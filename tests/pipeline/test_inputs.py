import gc
import itertools
import os
import sys
import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pandas as pd
import pytest
import torch
from datasets import Dataset
from kp_transformers.modeling.keyphrase.parallel import map_ahead
from transformers.pipelines.pt_utils import KeyDataset

from kp_transformers.modeling.documents import LONGEST_DOCUMENT

from ..tiny import DOCUMENTS, keys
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


def test_an_empty_cell_is_named_by_its_place(default):
    with pytest.raises(TypeError, match=r"inputs\[1\].*an empty cell"):
        default(pd.Series(["graphs", None]))


def test_a_list_of_one_or_none(tag):
    assert tag([SENSORS]) == [tag(SENSORS)]
    assert tag([]) == []


def test_a_generator_is_read_as_it_is_needed(tag):
    endless = tag(itertools.repeat("Graph mining."), top_k=1, kind="present")
    assert keys(next(endless)) == ["graph mine"]


@pytest.mark.parametrize("inputs", [None, 7, b"bytes", [None], [["nested"]], {"other": "text"}, {"text": 7}])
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


@pytest.mark.parametrize(("threads", "workers"), [(2, None), (1, 2)])
def test_threads_and_workers_give_the_same_lists_in_the_same_order(default, threads, workers):
    documents = [f"{document['abstract']} It is on quokka{place}." for place, document in enumerate(DOCUMENTS * 7)]
    expected = list(map(keys, default(documents)))
    torch.set_num_threads(threads)
    assert list(map(keys, default(documents, num_workers=workers))) == expected
    assert torch.get_num_threads() == threads


def test_one_document_starts_no_worker(default, monkeypatch):
    monkeypatch.setattr("kp_transformers.modeling.pipeline.in_processes", None)
    assert default([SENSORS], num_workers=2) == [default(SENSORS)]


def test_workers_are_other_processes(default, monkeypatch):
    monkeypatch.setattr(default, "generate", lambda documents, _: [[os.getpid()]] * len(documents))
    assert len({process for [process] in default(["A text."] * 200, num_workers=2)} - {os.getpid()}) == 2
    with pytest.raises(TypeError, match=r"inputs\[150\]"):
        default(["A text."] * 150 + [None], num_workers=2)


@pytest.mark.skipif(sys.platform != "linux", reason="only there do processes start at once")
def test_many_documents_are_shared_evenly_among_the_cores_unless_another_thread_runs(default, monkeypatch):
    monkeypatch.setattr(default, "generate", lambda documents, _: [[os.getpid()]] * len(documents))

    def shares(count, **arguments):
        torch.set_num_threads(2)
        found = Counter(process for [process] in default(["A text."] * count, **arguments))
        return sorted(found.values())

    assert shares(600) == [1, 299, 300]
    assert shares(500) == [500]
    assert shares(600, num_workers=1) == [600]
    with ThreadPoolExecutor(1) as thread:
        assert thread.submit(shares, 600).result() == shares(600) == [600]


def test_a_long_document_is_read_to_its_end(tag):
    text = "\n".join([ABSTRACT] * 8 + [SENSORS] * 12)
    found = {phrase["key"]: phrase["spans"] for phrase in tag(text, top_k=20, diversity=0)}
    assert len(found["wireless sensor network"]) == 24
    assert len(found["markov decis process"]) == 8


def test_a_document_past_the_limit_is_refused(tag):
    with pytest.raises(ValueError, match="may have 5,000,000 characters"):
        tag("a" * (LONGEST_DOCUMENT + 1))


def test_the_next_batch_is_prepared_while_this_one_is_in_use():
    prepared = [threading.Event() for _ in range(3)]
    results = map_ahead(lambda number: prepared[number].set() or number, range(3))
    assert next(results) == 0
    assert prepared[1].wait(60)
    assert not prepared[2].is_set()
    assert list(results) == [1, 2]
