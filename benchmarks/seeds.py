"""What `seed_keywords` does to a list, with one of a document's own keyphrases as the seed, and with a stranger's.

python -m benchmarks.seeds LABELLED_FILE...

Another model, all-MiniLM-L6-v2, judges which of the other keyphrases are near the seed.
"""

import argparse
import random
from statistics import fmean
from typing import Any

from kp_transformers.evaluation.protocol import is_within, stems
from kp_transformers.modeling.pipeline import KeyphraseGenerationPipeline

from .markdown import share, table

_DOCUMENTS = 600
_NEAR = 0.4  # the judge's cosine
Measures = dict[str, list[float]]


def listed(tag: KeyphraseGenerationPipeline, document: dict[str, Any], seeds: list[str]) -> list[Any]:
    """The stems of each phrase of the default list."""
    return [stems(phrase["keyphrase"]) for phrase in tag(document, seed_keywords=seeds)]


def reciprocal_rank(label: str, phrases: list[Any]) -> float:
    return 1 / (phrases.index(stems(label)) + 1) if stems(label) in phrases else 0.0


def measure(tag: KeyphraseGenerationPipeline, documents: list[dict[str, Any]], judge: Any) -> dict[str, Measures]:
    """For each kind of seed, the values of each measure."""
    lots = random.Random(0)
    results: dict[str, Measures] = {"none": {}, "one of its keyphrases": {}, "another document's": {}}
    for document in documents:
        seed, *others = lots.sample(document["keyphrases"], len(document["keyphrases"]))
        text = stems(f"{document['title']} . {document['abstract']}")
        present = [label for label in others if is_within(stems(label), text)]
        vectors = judge.encode([seed, *present], normalize_embeddings=True)
        near = [label for label, vector in zip(present, vectors[1:], strict=True) if vector @ vectors[0] >= _NEAR]
        gold = list(map(stems, document["keyphrases"]))
        stranger = lots.choice(lots.choice(documents)["keyphrases"])
        lists = [listed(tag, document, seeds) for seeds in ([], [seed], [stranger])]
        for measures, phrases in zip(results.values(), lists, strict=True):
            without_seed = [phrase for phrase in phrases if phrase != stems(seed)]
            values = {
                "MRR of the keyphrases near the seed": [reciprocal_rank(label, without_seed) for label in near],
                "right among the first five": [float(phrase in gold) for phrase in phrases[:5]],
                "phrases that the seed brings in": [float(phrase not in lists[0]) for phrase in phrases],
            }
            for name, own in values.items():
                measures.setdefault(name, []).extend(own)
    return results


def main() -> None:
    from sentence_transformers import SentenceTransformer

    from kp_transformers import load_documents
    from kp_transformers.routing import load_pipeline

    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("files", nargs="+")
    shuffled = load_documents(parser.parse_args().files, labelled=True).shuffle(seed=0)
    documents = [document for document in shuffled if document["keyphrases"]][:_DOCUMENTS]
    results = measure(load_pipeline(None), documents, SentenceTransformer("sentence-transformers/all-MiniLM-L6-v2"))
    rows = [[seed, *(share(fmean(values)) for values in measures.values())] for seed, measures in results.items()]
    print(table(["seed", *results["none"]], rows))


if __name__ == "__main__":
    main()
