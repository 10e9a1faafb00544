"""The measures as an `evaluate` module."""

from collections.abc import Sequence
from typing import Any

import evaluate
from datasets import Features, List, Value

from ..modeling.documents import as_document
from ..modeling.errors import UsageError, UsageTypeError
from .protocol import Protocol
from .scores import Scores, average, score_document


class KeyphraseMetric(evaluate.Metric):  # type: ignore[misc]
    """`compute(predictions=..., references=..., documents=..., **protocol)`, with one entry a document in each.

    Predictions are ranked lists of strings, or the pipeline's output. A document is anything that the pipeline takes.
    The other keyword arguments are those of `Protocol`.
    """

    def _info(self) -> evaluate.MetricInfo:
        phrases = List(Value("string"))
        return evaluate.MetricInfo(
            description="F1 of present keyphrases, recall of absent ones, alpha-nDCG and the repeat rate.",
            citation="",
            features=Features({"predictions": phrases, "references": phrases, "documents": List(Value("string"))}),
        )

    def add_batch(
        self, *, predictions: Any = None, references: Any = None, documents: Any = None, **kwargs: Any
    ) -> None:
        """Add documents for a later `compute`.

        Args:
            predictions: for each document, the phrases that a tool gave it, best first.
            references: for each document, its right keyphrases.
            documents: their texts, by which present phrases are told from absent ones.
        """
        if predictions is None or references is None:
            raise UsageTypeError("`predictions` and `references` are needed.")
        if documents is None:
            raise UsageError("`documents` is needed, to tell present phrases from absent ones.")
        super().add_batch(
            predictions=[_texts("predictions", phrases) for phrases in predictions],
            references=[_texts("references", phrases) for phrases in references],
            documents=[[one.title, one.body, one.find_language()] for one in map(as_document, documents)],
            **kwargs,
        )

    def add(self, *, prediction: Any = None, reference: Any = None, document: Any = None, **plural: Any) -> None:
        """Add one document for a later `compute`. As in `evaluate`, the names may also be those of `compute`."""
        one = {"predictions": prediction, "references": reference, "documents": document} | plural
        self.add_batch(**{name: None if value is None else [value] for name, value in one.items()})

    def _compute(
        self,
        predictions: Sequence[list[str]],
        references: Sequence[list[str]],
        documents: Sequence[list[str]],
        **options: Any,
    ) -> Scores:
        protocol = Protocol(**options)
        rows = zip(predictions, references, documents, strict=True)
        return average(
            (
                score_document(found, gold, title, body, protocol, None, code)
                for found, gold, (title, body, code) in rows
            ),
            protocol,
        )


def _texts(name: str, phrases: Any) -> list[str]:
    if isinstance(phrases, str):
        raise UsageTypeError(f"{name} must hold a list of phrases for each document, not a string.")
    return [phrase["keyphrase"] if isinstance(phrase, dict) else phrase for phrase in phrases]
