"""The vocabularies and documents of the subject benchmarks, and texts that are about none of their subjects."""

import argparse
import functools
import json
import lzma
import math
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import TypeVar

import numpy as np

from kp_transformers.modeling.documents import Document, as_document
from kp_transformers.modeling.ranking.selection import Keyphrase
from kp_transformers.modeling.text.languages import ENGLISH
from kp_transformers.subjects.clues import Reading, read_documents
from kp_transformers.subjects.encoder import ENGLISH_ENCODER
from kp_transformers.subjects.finder import SubjectFinder
from kp_transformers.subjects.fitting import Labelled
from kp_transformers.subjects.matching import Matcher
from kp_transformers.subjects.meanings import Meanings
from kp_transformers.subjects.rankers import Rankers
from kp_transformers.subjects.reading import read_subjects
from kp_transformers.subjects.subject import Subject

from .subject_caches import CachedEncoder, CachedTagger, Store

Item = TypeVar("Item")
LISTS = ["us-bills", "se-cooking", "se-biology", "se-crypto", "web-apis", "open-data", "digitalgov"]
THESAURI = ["mesh", "fao", "gnd"]
# Sources of freely tagged texts, whose commoner tags serve as further lists. They are only learned from.
TAGGED = [
    "qa-se-takg-tokenized",
    "dataset-socrata",
    "blog-simonwillison-links",
    "blog-rubenerd",
    "news-residents-journal",
    "legal-au-cases",
]
# The shipped checkpoints learned these sources' documents with their tags, so their keyphrases give the answers away.
_SEEN = {"se-cooking", "se-biology", "se-crypto", "digitalgov", *TAGGED}
# The sources whose documents are about none of a vocabulary's subjects. GND has a subject for everything.
_UNRELATED = {
    "us-bills": ["se-cooking", "se-crypto"],
    "se-cooking": ["us-bills", "se-crypto", "web-apis", "open-data", "digitalgov"],
    "se-biology": ["se-crypto", "web-apis", "digitalgov"],
    "se-crypto": ["us-bills", "se-cooking", "se-biology", "open-data", "mesh"],
    "web-apis": ["se-biology"],
    "open-data": ["se-cooking", "se-crypto"],
    "digitalgov": ["se-cooking", "se-biology", "mesh"],
    "mesh": ["se-crypto"],
    "fao": ["se-crypto"],
    "gnd": [],
}
_EMPTY_TALK = Path(__file__).with_name("off_topic.txt")  # written by a model
_TEST_TALK = 25  # its last lines
_FEWEST_USES = 3  # of a tag that counts as a subject
_FEWEST_TAGS = 2  # of a document; with fewer, most of its tags were too rare to count


def add_data_arguments(parser: argparse.ArgumentParser) -> None:
    """The arguments that `Sources` takes."""
    parser.add_argument("data", type=Path, help="the folder with a folder for each vocabulary")
    parser.add_argument("--cache", type=Path, default=Path("runs/subjects"), help="for vectors, keyphrases and rankers")
    parser.add_argument(
        "--unseen-model", help="a checkpoint that learned only from papers, for the texts that the shipped ones saw"
    )


def spread(items: Sequence[Item], most: int) -> Sequence[Item]:
    """An even sample."""
    return items[:: max(math.ceil(len(items) / most), 1)]


def with_language(document: Document) -> Document:
    """The document as the pipeline passes it on."""
    return document._replace(language=document.find_language())


class Sources:
    """Reads each vocabulary, document and encoder once.

    Args:
        data: the folder of the vocabularies. The `TAGGED` sources are in train/texts beside it.
        cache: a folder for what is slow to compute.
        unseen_model: a checkpoint for the documents that the shipped ones were trained on.
    """

    def __init__(self, data: Path, cache: Path, unseen_model: str | None) -> None:
        self.cache = cache
        self.matcher = Matcher(ENGLISH)
        self._data = data
        self._tagger = CachedTagger(None, cache)
        self._unseen_tagger = CachedTagger(unseen_model, cache) if unseen_model else self._tagger
        self.encoder = functools.cache(lambda name: CachedEncoder(name, cache))
        self.subjects = functools.cache(self._subjects)
        self.documents = functools.cache(self._documents)

    def rankers_without(self, name: str) -> Path:
        """The file of the rankers that did not learn from a vocabulary."""
        return self.cache / f"rankers-without-{name}.json"

    def keyphrases(self, name: str, documents: Sequence[Document]) -> list[list[Keyphrase]]:
        """Of documents from the source `name`."""
        return self._unseen_tagger(documents) if name in _SEEN else self._tagger(documents)

    def read(self, name: str, documents: Sequence[Document], encoder: str = ENGLISH_ENCODER) -> list[Reading]:
        """Of documents from the source `name`."""
        return list(read_documents(documents, self.keyphrases(name, documents), self.matcher, self.encoder(encoder)))

    def finder(self, subjects: Sequence[Subject], rankers: Rankers, encoder: str = ENGLISH_ENCODER) -> SubjectFinder:
        """For any English subjects."""
        meanings = Meanings.encode(subjects, self.encoder(encoder))
        return SubjectFinder(
            subjects, self.matcher, self.matcher.index(subjects), self.encoder(encoder), meanings, rankers
        )

    def whole_finder(self, name: str, rankers: Rankers) -> SubjectFinder:
        """For all of a vocabulary, with the English encoder."""
        subjects = self.subjects(name)
        store = Store(self.cache / f"index-{name}-{self._tagger.digest}")
        [index] = store.get([name], lambda _: [self.matcher.index(subjects)])
        encoder = self.encoder(ENGLISH_ENCODER)
        return SubjectFinder(subjects, self.matcher, index, encoder, Meanings.encode(subjects, encoder), rankers)

    def unrelated(self, name: str, split: str, count: int, encoder: str = ENGLISH_ENCODER) -> list[Reading]:
        """At most `count` documents from sources that have nothing to do with a vocabulary."""
        readings = []
        for other in _UNRELATED[name]:
            own = self.documents(other, split)[: math.ceil(count / len(_UNRELATED[name]))]
            readings += self.read(other, [one.document for one in own], encoder)
        return readings[:count]

    def tag_list(self, name: str) -> tuple[list[Subject], list[Labelled]]:
        """The commoner tags of one of the `TAGGED` sources, and the documents that have several of them."""
        with lzma.open(self._data.parent / "train" / "texts" / f"{name}.jsonl.xz") as lines:
            rows = list(map(json.loads, lines))
        tags = [{tag.lower() for tag in row["keyphrases"]} for row in rows]
        uses = Counter(tag for own in tags for tag in own)
        labels = sorted(tag for tag, count in uses.items() if count >= _FEWEST_USES)
        numbers = {label: number for number, label in enumerate(labels)}
        labelled = []
        for row, own in zip(rows, tags, strict=True):
            subjects = sorted(numbers[tag] for tag in own if tag in numbers)
            if len(subjects) >= _FEWEST_TAGS:
                labelled.append(Labelled(as_document(row)._replace(language=ENGLISH), subjects))
        return [Subject(label, label) for label in labels], labelled

    def _subjects(self, name: str) -> list[Subject]:
        file = self._data / "agrovoc.rdf.gz" if name == "fao" else self._data / name / "vocabulary.tsv.xz"
        return Store(self.cache / f"subjects-{name}").get([name], lambda _: [read_subjects(file).subjects])[0]

    def _documents(self, name: str, split: str) -> list[Labelled]:
        """Those that have a subject of the vocabulary."""
        return Store(self.cache / f"documents-{name}-{split}").get([name], lambda _: [self._labelled(name, split)])[0]

    def _labelled(self, name: str, split: str) -> list[Labelled]:
        numbers = {subject.id: number for number, subject in enumerate(self.subjects(name))}
        labelled = []
        with lzma.open(self._data / name / f"{split}.jsonl.xz") as lines:
            for row in map(json.loads, lines):
                if subjects := sorted({numbers[one] for one in row["subjects"] if one in numbers}):
                    labelled.append(Labelled(with_language(as_document(row)), subjects))
        return labelled


def empty_talk(split: str) -> list[Document]:
    """Greetings, filler and the like, which are about nothing. For training, some are also joined into paragraphs."""
    lines = _EMPTY_TALK.read_text("utf-8").splitlines()
    if split == "test":
        return [with_language(Document("", line)) for line in lines[-_TEST_TALK:]]
    lines = lines[:-_TEST_TALK]
    english = [line for line in lines if line.isascii()]
    random = np.random.default_rng(0)
    paragraphs = [" ".join(random.choice(english, size, replace=False)) for size in random.integers(2, 8, 30)]
    return [with_language(Document("", text)) for text in lines + paragraphs]
