"""Subjects of any one vocabulary, beside plain classifiers and Annif: F1@5, nDCG@10, and the time to fit and to tag.

python -m benchmarks.subjects VOCABULARY --train FILE --test FILE [--annif PATH]

Annif pins its dependencies, so install it in an environment of its own, and name its command with --annif.
"""

import argparse
import json
import subprocess
import tempfile
from collections.abc import Mapping
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple
from urllib.parse import quote

from kp_transformers import load_documents, load_vocabulary
from kp_transformers.evaluation.scores import score_subjects
from kp_transformers.routing import load_pipeline
from kp_transformers.subjects.vocabulary import Vocabulary

from .markdown import share, table
from .measuring import timed
from .peers import Documents
from .subject_baselines import MOST_EXAMPLES, as_matrix, by_classifier, by_neighbours

_PROJECT = "[mllm]\nname=MLLM\nlanguage=en\nbackend=mllm\nanalyzer=snowball(english)\nvocab=subjects\n"
_LISTED = 10
_URI = "http://example.org/"


class Run(NamedTuple):
    """Each document's subjects, and the seconds that they took."""

    found: list[list[str]]
    tagging: float
    fitting: float = 0.0


def ours(vocabulary: Vocabulary, documents: Documents) -> Run:
    """Each document's ten best subjects, and the seconds of tagging."""
    found, seconds = timed(load_pipeline(None, vocabulary=vocabulary, top_k=_LISTED, min_confidence=0), documents)
    return Run([[subject["id"] for subject in own] for own in found], seconds)  # type: ignore[typeddict-item]


def baselines(vocabulary: Vocabulary, training: Documents, documents: Documents) -> dict[str, Run]:
    """Their time is that of encoding the texts, beside which the rest is small."""
    finder = vocabulary.finder
    examples, fitting = timed(finder.encoder.texts, list(map(_text, training)))
    texts, tagging = timed(finder.encoder.texts, list(map(_text, documents)))
    known = [[finder.numbers[one] for one in row["subjects"] if one in finder.numbers] for row in training]
    assigned = as_matrix(known, len(vocabulary))
    runs = {}
    for name, method in {"15 nearest documents": by_neighbours, "logistic regression": by_classifier}.items():
        best = method(texts, examples, assigned).topk(min(_LISTED, len(vocabulary))).indices.tolist()
        runs[name] = Run([[vocabulary.subjects[number].id for number in own] for own in best], tagging, fitting)
    return runs


def annif(command: str, vocabulary: Vocabulary, training: Documents, documents: Documents, folder: Path) -> Run:
    """It gets all synonyms, through SKOS."""

    def run(*arguments: str) -> float:
        return timed(lambda: subprocess.run([command, *arguments], cwd=folder, check=True, capture_output=True))[1]

    ids = {_URI + quote(subject.id, safe=""): subject.id for subject in vocabulary.subjects}
    uris = {identifier: uri for uri, identifier in ids.items()}
    with (folder / "subjects.ttl").open("w", encoding="utf-8") as file:
        file.write("@prefix skos: <http://www.w3.org/2004/02/skos/core#> .\n")
        for subject in vocabulary.subjects:
            label, *synonyms = (json.dumps(one, ensure_ascii=False) for one in (subject.label, *subject.synonyms))
            others = "".join(f" ; skos:altLabel {synonym}@en" for synonym in synonyms)
            file.write(f"<{uris[subject.id]}> a skos:Concept ; skos:prefLabel {label}@en{others} .\n")
    (folder / "projects.cfg").write_text(_PROJECT)
    with (folder / "train.tsv").open("w", encoding="utf-8") as file:
        for row in training:
            file.write(f"{_text(row)}\t{' '.join(f'<{uris[one]}>' for one in row['subjects'] if one in uris)}\n")
    for name, part in (("none", []), ("test", documents)):
        (folder / name).mkdir()
        for place, row in enumerate([documents[0], *part]):
            (folder / name / f"{place}.txt").write_text(_text(row), "utf-8")
    run("load-vocab", "subjects", "subjects.ttl")
    fitting = run("train", "mllm", "train.tsv", "--jobs", "0")
    starting = run("index", "mllm", "none", "--limit", "10")
    tagging = run("index", "mllm", "test", "--limit", "10")
    lists = [(folder / f"test/{place + 1}.annif").read_text("utf-8").splitlines() for place in range(len(documents))]
    found = [[ids[line.split("\t")[0].strip("<>")] for line in lines] for lines in lists]
    return Run(found, tagging - starting, fitting)


def _text(row: Mapping[str, Any]) -> str:
    return " ".join(f"{row['title']} {row['abstract']}".split())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("vocabulary")
    parser.add_argument("--train", required=True)
    parser.add_argument("--test", required=True)
    parser.add_argument("--annif", help="its command")
    arguments = parser.parse_args()
    training = list(load_documents(arguments.train))
    documents = list(load_documents(arguments.test))
    vocabulary = load_vocabulary(arguments.vocabulary)
    runs = {"without `fit`": ours(vocabulary, documents)}
    fitting = timed(vocabulary.fit, training)[1]
    runs["after `fit`"] = ours(vocabulary, documents)._replace(fitting=fitting)
    if len(training) <= MOST_EXAMPLES:
        runs |= baselines(vocabulary, training, documents)
    if arguments.annif:
        with tempfile.TemporaryDirectory() as folder:
            runs["Annif's MLLM"] = annif(arguments.annif, vocabulary, training, documents, Path(folder))

    golds = [set(row["subjects"]) & vocabulary.finder.numbers.keys() for row in documents]
    rows = []
    for name, (found, tagging, fitting) in runs.items():
        scores = [score_subjects(own, gold, (5, 10)) for own, gold in zip(found, golds, strict=True) if gold]
        means = [share(fmean(one[measure] for one in scores)) for measure in ("subject_f1@5", "subject_ndcg@10")]
        rows.append([name, *means, f"{fitting:.0f}", f"{len(documents) / tagging:.1f}"])
    print(table(["", "F1@5", "nDCG@10", "seconds to fit", "documents a second"], rows))


if __name__ == "__main__":
    main()
