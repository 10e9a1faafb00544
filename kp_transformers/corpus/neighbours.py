"""A few words do not tell their language, but the records around them in a file do."""

import itertools
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

from ..modeling.documents import Document, as_document
from ..modeling.text.languages import ENGLISH

Record = Mapping[str, Any] | None
_BLOCK = 256  # records that count as neighbours
_SHORT = 150  # characters


def with_neighbours_language(records: Iterable[Record], language_of: Callable[[Document], str]) -> Iterator[Record]:
    """Where most of a block is in one language, a short record that names none claims it. A clear text still wins."""
    remaining = iter(records)
    while block := list(itertools.islice(remaining, _BLOCK)):
        documents = {place: as_document(record) for place, record in enumerate(block) if record}
        unsure = [place for place, one in documents.items() if not one.language and len(one.title + one.body) < _SHORT]
        if unsure:
            [(language, count)] = Counter(map(language_of, documents.values())).most_common(1)
            if language != ENGLISH and 2 * count > len(documents):
                for place in unsure:
                    block[place] = {**(block[place] or {}), "language": language}
        yield from block
