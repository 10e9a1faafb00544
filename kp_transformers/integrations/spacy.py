"""`nlp.add_pipe("keyphrases")`."""

import itertools
from collections.abc import Iterable, Iterator
from typing import Any

from spacy.tokens import Doc

from ..modeling.ranking.selection import Keyphrase
from ..routing import load_pipeline


class KeyphraseComponent:
    """Sets `doc._.keyphrases` to the pipeline's list, and a span group to each occurrence, labelled by its phrase."""

    def __init__(self, model: str | None, spans_key: str, arguments: dict[str, Any]) -> None:
        self.tag = load_pipeline(model, **arguments)
        self.spans_key = spans_key
        if not Doc.has_extension("keyphrases"):
            Doc.set_extension("keyphrases", default=None)

    def __call__(self, doc: Doc) -> Doc:
        return self._annotate(doc, self.tag(doc.text))

    def pipe(self, docs: Iterable[Doc], batch_size: int = 256) -> Iterator[Doc]:
        remaining = iter(docs)
        while batch := list(itertools.islice(remaining, batch_size)):
            yield from map(self._annotate, batch, self.tag([doc.text for doc in batch]))

    def _annotate(self, doc: Doc, phrases: list[Keyphrase]) -> Doc:
        doc._.keyphrases = phrases
        spans = (
            doc.char_span(start, end, label=phrase["keyphrase"], alignment_mode="expand")
            for phrase in phrases
            for start, end in phrase["spans"]
        )
        doc.spans[self.spans_key] = [span for span in spans if span is not None]
        return doc
