"""Present F1@5 in other languages, of the multilingual checkpoint, YAKE and KeyBERT.

python -m benchmarks.languages LABELLED_FILE...
"""

import argparse
import functools
from collections.abc import Callable
from pathlib import Path

import regex
from icu4py.breakers import WordBreaker

from kp_transformers import KeyphraseMetric, load_documents
from kp_transformers.modeling.documents import as_document
from kp_transformers.subjects.encoder import MULTILINGUAL_ENCODER

from .markdown import share, table
from .peers import Documents, Tagger, load_keybert, load_yake
from .speed import load_shipped

_TOP_K = 10
_YAKE_LENGTHS = (1, 2, 3)


def f1_at_5(tag: Tagger, documents: Documents, cut: Callable[[str], str] = str) -> float:
    found = tag([{name: cut(document[name]) for name in ("title", "abstract")} for document in documents])
    gold = [document["keyphrases"] for document in documents]
    return KeyphraseMetric().compute(predictions=found, references=gold, documents=documents)["present_f1@5"]


def spaced(text: str) -> str:
    """The other tools need spaces between the words of Chinese and Japanese, and YAKE needs Western punctuation."""
    return str(regex.sub("[。，、]", lambda mark: "." if mark[0] == "。" else ",", " ".join(WordBreaker(text, "und"))))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("files", nargs="+", help="one for each language")
    parser.add_argument("--documents", type=int, default=100, help="how many to draw from each file (100)")
    parser.add_argument("--sample", type=int, default=15, help="how many of those KeyBERT reads, as it is slow (15)")
    arguments = parser.parse_args()
    ours = load_shipped("multilingual", _TOP_K)
    keybert = load_keybert(_TOP_K, MULTILINGUAL_ENCODER)
    rows = []
    for file in arguments.files:
        documents = list(load_documents(file, labelled=True).shuffle(seed=0))[: arguments.documents]
        language = as_document(documents[0]).find_language()
        sample = documents[: arguments.sample]
        peer = functools.partial(f1_at_5, cut=spaced if language in ("ja", "zh") else str)
        yake, length = max((peer(load_yake(_TOP_K, language, n), documents), n) for n in _YAKE_LENGTHS)
        scores = f1_at_5(ours, documents), yake, f1_at_5(ours, sample), peer(keybert, sample)
        rows.append([Path(file).name.partition(".")[0], *map(share, scores[:2]), str(length), *map(share, scores[2:])])
    print(table(["", "multilingual", "YAKE", "its best length", "multilingual, sample", "KeyBERT, sample"], rows))


if __name__ == "__main__":
    main()
