"""A scikit-learn transformer from documents to a sparse matrix of keyphrases."""

import functools
import itertools
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any, Literal, Self

import numpy as np
import scipy.sparse
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.utils.validation import check_is_fitted

from ..loading import Name, checkpoint
from ..modeling.documents import Document, as_document, as_documents, from_pandas
from ..modeling.errors import UsageError, UsageTypeError
from ..modeling.pipeline import KeyphraseGenerationPipeline
from ..modeling.ranking.selection import Keyphrase
from ..modeling.settings import check_value
from ..modeling.text.analyzer import Analyzer
from ..modeling.text.passage import Passage
from ..modeling.text.spans import Spans
from ..modeling.text.words import HashIndex, hash_term, term_of
from ..routing import load_pipeline

Values = Literal["count", "confidence"]


class _Parameters(dict[str, Any]):
    """BERTopic saves a vectorizer's parameters less `tokenizer`, and loads them into a `CountVectorizer`.

    So deleting that one turns ours into those with which a `CountVectorizer` counts the phrases as they are spelled.
    """

    def __delitem__(self, name: str) -> None:
        if name == "tokenizer":
            self.clear()
            words = r"\w(?:\S*[\w+#])?"
            self.update(CountVectorizer(lowercase=False, ngram_range=(1, 6), token_pattern=words).get_params())
        super().__delitem__(name)


class KeyphraseVectorizer(TransformerMixin, BaseEstimator):
    """Has a column for each keyphrase of the documents that it was fitted on, under its commonest spelling.

    Args:
        model: a shipped name, a folder or a Hub id; by default the one for each document's language.
        top_k: the most keyphrases that a document gives.
        min_df: the fewest documents that must have a phrase as a keyphrase.
        values: "count" is how often a text has the phrase, which needs no run of the model once it is fitted.
            "confidence" is that of a document's own keyphrases, absent ones included.
        arguments: further ones for the pipeline, such as `stop_words`.
    """

    def __init__(
        self,
        model: Name | None = None,
        top_k: int = 10,
        min_df: int = 1,
        values: Values = "count",
        arguments: dict[str, Any] | None = None,
    ) -> None:
        self.model = model
        self.top_k = top_k
        self.min_df = min_df
        self.values = values
        self.arguments = arguments

    def fit(self, raw_documents: Any, y: Any = None) -> Self:
        """Tags `raw_documents`, a collection of documents, and makes a column of each phrase. `y` is ignored."""
        self._learn(self._tag(_documents(raw_documents)))
        return self

    def fit_transform(self, raw_documents: Any, y: Any = None) -> scipy.sparse.csr_matrix:
        """As `fit` and then `transform`, but it tags `raw_documents` only once. `y` is ignored."""
        documents = _documents(raw_documents)
        self._learn(found := self._tag(documents))
        return self._counts(documents) if self.values == "count" else self._confidences(found)

    def transform(self, raw_documents: Any) -> scipy.sparse.csr_matrix:
        """A sparse matrix with a row for each of `raw_documents`, and a column for each fitted phrase."""
        check_is_fitted(self)
        documents = _documents(raw_documents)
        return self._counts(documents) if self.values == "count" else self._confidences(self._tag(documents))

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        """The phrase of each column. `input_features` is ignored."""
        check_is_fitted(self)
        return np.array(list(self.vocabulary_), dtype=object)

    def build_tokenizer(self) -> Callable[[str], list[str]]:
        """BERTopic cuts a text into windows with this. Only spaces divide, so that "k-means" stays whole."""
        return str.split

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """As for any estimator."""
        return _Parameters(super().get_params(deep))

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string = True
        tags.input_tags.two_d_array = False
        return tags

    def _tag(self, documents: list[Document]) -> list[list[Keyphrase]]:
        check_value("values", self.values, Values, low=0)
        tagger = _pipeline(self.model)
        if self.values == "confidence" and not tagger.model.config.calibration:
            raise UsageError(
                "`values` is confidence, which needs a checkpoint that `kp-transformers calibrate` has seen."
            )
        usual: dict[str, Any] = {"kind": "present" if self.values == "count" else "all", "top_k": self.top_k}
        return tagger([document._asdict() for document in documents], **usual | (self.arguments or {}))

    def _learn(self, found: list[list[Keyphrase]]) -> None:
        spellings: defaultdict[str, Counter[str]] = defaultdict(Counter)
        for phrase in itertools.chain.from_iterable(found):
            spellings[term_of(phrase["key"])][phrase["keyphrase"]] += 1
        least = check_value("min_df", self.min_df, int, low=1)
        names = {term: uses.most_common(1)[0][0] for term, uses in spellings.items() if uses.total() >= least}
        if not names:
            raise UsageError(f"No phrase is a keyphrase of `min_df` ({least}) documents.")
        # One spelling may have a key in each of two languages, and those share its column.
        self.vocabulary_ = {name: column for column, name in enumerate(sorted(set(names.values())))}
        self.columns_by_term_ = {term: self.vocabulary_[name] for term, name in names.items()}

    def _counts(self, documents: list[Document]) -> scipy.sparse.csr_matrix:
        tagger = _pipeline(self.model)
        settings = tagger.settings(language=(self.arguments or {}).get("language"))
        columns_of = functools.cache(self._columns)
        rows = []
        for document in documents:
            analyzer = tagger.analyzer_for(document, settings)
            spans = Spans(Passage.read(analyzer, document.body, document.title, analyzer.language))
            found = columns_of(analyzer).find(spans.terms[spans.whole], missing=-1)
            rows.append(Counter(found[found >= 0].tolist()))
        return self._matrix(rows, np.int64)

    def _columns(self, analyzer: Analyzer) -> HashIndex:
        """The column of each term, as one language reads the spellings."""
        return HashIndex(np.array([hash_term(analyzer.phrase_words(name)) for name in self.vocabulary_], np.int64))

    def _confidences(self, found: list[list[Keyphrase]]) -> scipy.sparse.csr_matrix:
        rows = []
        for phrases in found:
            row = {self.columns_by_term_.get(term_of(phrase["key"])): phrase["confidence"] for phrase in phrases}
            row.pop(None, None)
            rows.append(row)
        return self._matrix(rows, np.float64)

    def _matrix(self, rows: list[Any], dtype: type) -> scipy.sparse.csr_matrix:
        values = [value for row in rows for value in row.values()]
        columns = [column for row in rows for column in row]
        starts = np.cumsum([0, *map(len, rows)])
        shape = len(rows), len(self.vocabulary_)
        return scipy.sparse.csr_matrix((values, columns, starts), shape=shape, dtype=dtype).sorted_indices()


def _pipeline(model: Name | None) -> KeyphraseGenerationPipeline:
    """Kept outside the estimator, so that a clone does not load it again and a pickle does not hold it."""
    files: Iterable[Path] = [] if model is None else Path(checkpoint(model)).glob("*.json")
    return _load(None if model is None else str(model), tuple(file.stat().st_mtime_ns for file in files))


@functools.lru_cache(maxsize=2)
def _load(model: Name | None, _version: tuple[int, ...]) -> KeyphraseGenerationPipeline:
    return load_pipeline(model)


def _documents(inputs: Any) -> list[Document]:
    if isinstance(inputs := from_pandas(inputs), str | Mapping):
        raise UsageTypeError("`raw_documents` must be a collection of documents, not one document.")
    return list(as_documents(inputs, as_document))
