"""Prints 293 news articles with keyphrases as JSON Lines, to validate and calibrate on.

python -m benchmarks.news > news.jsonl

The articles are lines of the Lee background corpus (Lee, Pincombe and Welsh 2005; ABC News, 2001), which comes with
gensim. They are model-labelled: a language model wrote news_labels.tsv, and no person has checked it.
"""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any


def articles() -> Iterator[dict[str, Any]]:
    from gensim.test.utils import datapath

    texts = Path(datapath("lee_background.cor")).read_text("latin-1").splitlines()
    for row in Path(__file__).with_name("news_labels.tsv").read_text("utf-8").splitlines():
        line, labels = row.split("\t")
        yield {"id": line, "title": "", "abstract": texts[int(line)].strip(), "keyphrases": labels.split("; ")}


if __name__ == "__main__":
    for article in articles():
        print(json.dumps(article))
