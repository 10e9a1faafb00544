"""Which documents a run trains on."""

import functools
import hashlib
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np
from datasets import Dataset

from ..formats.labels import tidy_label
from ..modeling.documents import as_document
from ..modeling.text.languages import language_code

_SHORTEST_ABSTRACT = 40  # letters; anything shorter, such as "No abstract available", identifies no document


class Examples:
    """Rows of a dataset that are fit for training, by index, so that the text itself stays memory-mapped.

    A document with more than `max_phrases` keyphrases is several examples, as in Section 4.1 of Chen et al.
    """

    def __init__(self, documents: Dataset, max_phrases: int, held_out: Sequence[Dataset] = ()) -> None:
        self.dataset = documents
        self.max_phrases = max_phrases
        taken = {mark for dataset in held_out for document in dataset for mark in _marks(document)}
        digest = hashlib.sha256()
        table: list[tuple[int, int, int, int, int]] = []
        fields: dict[str | None, int] = {}
        single_word_lead: Counter[int] = Counter()  # by field: its labels of one word, less the longer ones
        self.overlapping = 0
        self.unlabelled = 0
        for row, original in enumerate(documents):
            document = _tidy(original)
            length = len(document["title"]) + len(document["abstract"])
            if not (document["keyphrases"] and length):
                self.unlabelled += 1
            elif not taken.isdisjoint(_marks(document)):
                self.overlapping += 1
            else:
                digest.update(repr(document).encode())
                field = fields.setdefault(original.get("field"), len(fields))
                single_word_lead[field] += sum(-1 if " " in label else 1 for label in document["keyphrases"])
                facts = length, _rough_length(document["title"], document["abstract"]), field
                table += [(row, first, *facts) for first in range(0, len(document["keyphrases"]), max_phrases)]
        self._rows, self._first_phrases, self.characters, self.tokens, self.fields = (
            np.array(table, dtype=np.int64).reshape(-1, 5).T
        )
        # Blogs and forums label with tags, which are mostly single broad words.
        self.has_tags = np.isin(self.fields, [field for field, lead in single_word_lead.items() if lead > 0])
        self.fingerprint = digest.hexdigest()
        self.rows: list[int] = self._rows[self._first_phrases == 0].tolist()
        self.num_documents = len(self.rows)

    def __len__(self) -> int:
        return len(self._rows)

    def __getitem__(self, index: int) -> dict[str, Any]:
        original = self.dataset[int(self._rows[index])]
        document = _tidy(original)
        document["language"] = language_code(original.get("language"))
        return document | {"keyphrases": document["keyphrases"][self._first_phrases[index] :][: self.max_phrases]}

    def documents(self, rows: list[int] | None = None) -> Iterator[dict[str, Any]]:
        """Each document once, or those of these rows, with all their keyphrases."""
        return map(_tidy, self.dataset.select(self.rows if rows is None else rows, keep_in_memory=True))

    @functools.cached_property
    def rows_by_language(self) -> dict[str, list[int]]:
        rows: dict[str, list[int]] = {}
        for row, document in zip(self.rows, self.dataset.select(self.rows, keep_in_memory=True), strict=True):
            rows.setdefault(as_document(document).find_language(), []).append(row)
        return rows


def _tidy(document: Mapping[str, Any]) -> dict[str, Any]:
    keyphrases = [label for label in map(tidy_label, document["keyphrases"]) if label]
    return {"title": document["title"], "abstract": document["abstract"], "keyphrases": keyphrases}


def _rough_length(title: str, body: str) -> int:
    """About how many words and marks a text has, without splitting it."""
    return sum(map(f"{title} {body}".count, " .,-/():;%=<"))


def _marks(document: Mapping[str, Any]) -> Iterable[str]:
    """The normalised title and abstract. Digits go too, since pre-tokenized files write them as <digit>."""
    title = _letters(document["title"].casefold().replace("<digit>", ""))
    abstract = _letters(document["abstract"].casefold().replace("<digit>", ""))
    return [mark for mark, shortest in ((title, 1), (abstract, _SHORTEST_ABSTRACT)) if len(mark) >= shortest]


def _letters(text: str) -> str:
    return "".join(filter(str.isalpha, text))
