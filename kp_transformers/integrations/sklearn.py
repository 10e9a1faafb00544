"""A scikit-learn transformer from documents to a sparse matrix of keyphrases."""

import functools
from collections import Counter, defaultdict
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal, Self

import numpy as np
import scipy.sparse

from ..loading import SHIPPED, Name, checkpoint, load_pipeline
from ..modeling.pipeline import KeyphraseGenerationPipeline
from ..modeling.ranking.selection import Keyphrase
from ..modeling.ranking.settings import check_value
from ..modeling.text.documents import Document, as_document, as_documents, from_pandas
from ..modeling.text.errors import UsageError, UsageTypeError
from ..modeling.text.hashing import HashIndex, hash_phrases
from ..modeling.text.passage import Passage
from ..modeling.text.spans import Spans

try:
    from sklearn.base import BaseEstimator, TransformerMixin
    from sklearn.utils.validation import check_is_fitted
except ImportError as error:
    raise ImportError('KeyphraseVectorizer needs scikit-learn: pip install "kp_transformers[sklearn]"') from error

Values = Literal["count", "confidence"]


class KeyphraseVectorizer(TransformerMixin, BaseEstimator):
    """Has a column for each keyphrase of the documents that it was fitted on, under its commonest spelling.

    Args:
        model: a shipped name, a folder or a Hub id.
        top_k: keyphrases that a document gives.
        min_df: the fewest documents that must have a phrase as a keyphrase.
        values: "count" is how often a text has the phrase, which needs no run of the model once it is fitted.
            "confidence" is that of a document's own keyphrases, absent ones included.
        arguments: further ones for the pipeline, such as `stop_words`.
    """

    def __init__(
        self,
        model: Name = SHIPPED[0],
        top_k: int = 10,
        min_df: int = 1,
        values: Values = "count",
        arguments: dict[str, Any] | None = None,
    ) -> None:
        self.model, self.top_k, self.min_df, self.values, self.arguments = model, top_k, min_df, values, arguments

    def fit(self, raw_documents: Any, y: Any = None) -> Self:
        self._learn(self._tag(_documents(raw_documents)))
        return self

    def fit_transform(self, raw_documents: Any, y: Any = None) -> scipy.sparse.csr_matrix:
        documents = _documents(raw_documents)
        self._learn(found := self._tag(documents))
        return self._counts(documents) if self.values == "count" else self._confidences(found)

    def transform(self, raw_documents: Any) -> scipy.sparse.csr_matrix:
        check_is_fitted(self)
        documents = _documents(raw_documents)
        return self._counts(documents) if self.values == "count" else self._confidences(self._tag(documents))

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        check_is_fitted(self)
        return np.array(list(self.vocabulary_), dtype=object)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array = True, False
        return tags

    def _tag(self, documents: list[Document]) -> list[list[Keyphrase]]:
        check_value("values", self.values, Values, low=0)
        # A lowest confidence of 0 also refuses a checkpoint that has none.
        needs = {"kind": "present"} if self.values == "count" else {"min_confidence": 0}
        inputs = [document._asdict() for document in documents]
        return _pipeline(self.model)(inputs, **needs | {"top_k": self.top_k} | (self.arguments or {}))

    def _learn(self, found: list[list[Keyphrase]]) -> None:
        spellings: defaultdict[str, Counter[str]] = defaultdict(Counter)
        for phrase in (phrase for phrases in found for phrase in phrases):
            spellings[phrase["key"]][phrase["keyphrase"]] += 1
        least = check_value("min_df", self.min_df, int, low=1)
        kept = sorted((uses.most_common(1)[0][0], key) for key, uses in spellings.items() if uses.total() >= least)
        if not kept:
            raise UsageError(f"No phrase is a keyphrase of `min_df` ({least}) documents.")
        self.vocabulary_ = {spelling: column for column, (spelling, _) in enumerate(kept)}
        self.columns_by_key_ = {key: column for column, (_, key) in enumerate(kept)}

    def _counts(self, documents: list[Document]) -> scipy.sparse.csr_matrix:
        analyzer = _pipeline(self.model).model.lexicon.analyzer
        language, rows = (self.arguments or {}).get("language"), []
        columns = functools.cache(lambda own: HashIndex(hash_phrases(map(own.phrase_words, self.vocabulary_))))
        for document in documents:
            spans = Spans(Passage.read(analyzer, document.body, document.title, language or document.language))
            found = columns(spans.passage.analyzer).find(spans.hashes[spans.whole], missing=-1)
            rows.append(Counter(found[found >= 0].tolist()))
        return self._matrix(rows, np.int64)

    def _confidences(self, found: list[list[Keyphrase]]) -> scipy.sparse.csr_matrix:
        columns = self.columns_by_key_
        rows = [
            {columns[one["key"]]: one["confidence"] for one in phrases if one["key"] in columns} for phrases in found
        ]
        return self._matrix(rows, np.float64)

    def _matrix(self, rows: list[Any], dtype: type) -> scipy.sparse.csr_matrix:
        values, columns = [value for row in rows for value in row.values()], [column for row in rows for column in row]
        starts = np.cumsum([0, *map(len, rows)])
        shape = len(rows), len(self.vocabulary_)
        return scipy.sparse.csr_matrix((values, columns, starts), shape=shape, dtype=dtype).sorted_indices()


def _pipeline(model: Name) -> KeyphraseGenerationPipeline:
    """Kept outside the estimator, so that a clone does not load it again and a pickle does not hold it."""
    return _load(checkpoint(model), tuple(file.stat().st_mtime_ns for file in Path(checkpoint(model)).glob("*.json")))


@functools.lru_cache(maxsize=2)
def _load(model: str, _version: tuple[int, ...]) -> KeyphraseGenerationPipeline:
    return load_pipeline(model)


def _documents(inputs: Any) -> list[Document]:
    if isinstance(inputs := from_pandas(inputs), str | Mapping):
        raise UsageTypeError("`raw_documents` must be a collection of documents, not one document.")
    return list(as_documents(inputs, as_document))
