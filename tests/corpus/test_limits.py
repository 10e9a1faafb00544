"""A small file that unpacks to a huge document is refused before it is held."""

import gzip
import tracemalloc

import pandas as pd
import pytest

from kp_transformers import UsageError

from .test_reading import documents_in, write

LIMIT = 100_000
SIZE = 200 * LIMIT


@pytest.fixture(autouse=True)
def _small_limits(monkeypatch):
    for module in ("file", "tagged", "parquet"):
        monkeypatch.setattr(f"kp_transformers.formats.{module}.LONGEST_RECORD", LIMIT)
    monkeypatch.setattr("kp_transformers.formats.file.LARGEST_UNPACKED", SIZE // 2)


@pytest.mark.parametrize(
    ("name", "opening", "filler"),
    [
        ("a.jsonl", '{"text": "', "tide "),
        ("a.json", '[{"text": "', "tide "),
        ("a.csv", "title,abstract\nTides,", "tide "),
        ("a.ris", "TY  - JOUR\nAB  - ", "tide " * 50 + "\n"),
        ("a.bib", "@misc{a,\n title = {", "tide\n"),
        ("a.pdf", "%PDF-1.4", "tide "),
    ],
    ids=lambda value: value[:7],
)
def test_a_huge_document_is_not_read_whole(name, opening, filler, tmp_path):
    import pypdfium2  # noqa: F401  # so that its import is not measured

    file = write(tmp_path, f"{name}.gz", gzip.compress((opening + filler * (SIZE // len(filler))).encode(), 1))
    tracemalloc.start()
    try:
        with pytest.raises(UsageError, match="more than .* (characters|bytes)"):
            documents_in(file)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < SIZE / 4


def test_parquet_is_refused_by_its_stated_sizes(tmp_path):
    with pytest.raises(UsageError, match="a row has more than"):
        documents_in(write(tmp_path, "a.parquet", pd.DataFrame({"text": ["tide " * LIMIT]}).to_parquet()))
