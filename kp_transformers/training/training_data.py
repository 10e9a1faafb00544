"""A run's training and validation documents, and what is counted from them."""

import functools
import heapq
import logging
import zlib

from datasets import Dataset
from tqdm.auto import tqdm

from ..corpus.documents import Source, as_sources, load_documents
from ..lexicon.corpus import Corpus
from ..lexicon.language_lists import learn_language_lists
from ..lexicon.tokenizer import train_tokenizer
from ..lexicon.word_lists import learn_word_lists
from ..modeling.errors import UsageError
from ..modeling.text.analyzer import Analyzer
from ..modeling.text.analyzers import ANALYZERS
from ..modeling.text.frozen import English1
from ..modeling.text.languages import ENGLISH
from ..modeling.text.multilingual import Multilingual
from ..modeling.workers import usual_workers
from .examples import Examples

logger = logging.getLogger(__name__)
_TOKENIZER_WORDS = 20_000
_DOCUMENTS_PER_PROCESS = 10_000  # fewer are counted in seconds

_HELD_OUT_SHARE = 0.1
_MOST_HELD_OUT = 1000


class TrainingData:
    """Counting takes minutes, so runs on the same documents can share one of these."""

    def __init__(self, train: Source, valid: Source, test: Source | None, max_phrases: int) -> None:
        held_out = [load_documents(valid, split="validation", labelled=True)]
        if test is not None:
            held_out.append(load_documents(test, split="test"))
        self.training = Examples(load_documents(train, labelled=True, with_field=True), max_phrases, held_out)
        self.validation = Examples(held_out[0], max_phrases)
        self._valid = as_sources(valid)
        self._analyzers: dict[str, Analyzer] = {}
        self._corpora: dict[tuple[str, int], list[Corpus]] = {}
        logger.info(
            "Training on %d documents. Dropped %d that are also in the validation or test data, "
            "and %d without text or keyphrases.",
            self.training.num_documents,
            self.training.overlapping,
            self.training.unlabelled,
        )
        if not len(self.training):
            raise UsageError(
                "No training document is left: each lacks text or keyphrases, or is in the validation or test data."
            )
        if not len(self.validation):
            raise UsageError("No validation document has both text and keyphrases.")

    def validation_sets(self) -> list[Dataset]:
        """The validation documents of each source that was named."""
        return [load_documents(source, split="validation") for source in self._valid]

    @functools.cached_property
    def tokenizer_json(self) -> str:
        texts = (f"{document['title']} {document['abstract']}" for document in self.training.documents())
        return train_tokenizer(texts, _TOKENIZER_WORDS).to_str()

    def analyzer(self, name: str) -> Analyzer:
        """The analyzer of this name, with the lists that it needs."""
        if name not in self._analyzers:
            analyzer = ANALYZERS[name]
            parts = self._parts(analyzer.is_multilingual)
            english = self.training.documents(parts.get(ENGLISH, []))
            lists = {} if analyzer is English1 else learn_word_lists(english)
            if issubclass(analyzer, Multilingual):
                by_language = {code: self.training.documents(rows) for code, rows in parts.items()}
                lists = learn_language_lists(analyzer.other_language, lists, by_language)
            self._analyzers[name] = analyzer(lists)
        return self._analyzers[name]

    def corpora(self, analyzer: Analyzer, window_size: int) -> list[Corpus]:
        """One for each language that the analyzer tells apart."""
        if (key := (analyzer.name, window_size)) not in self._corpora:
            self._corpora[key] = []
            for code, rows in self._parts(analyzer.is_multilingual).items():
                documents = self.training.documents(rows)
                progress = tqdm(documents, desc="Counting phrases", total=len(rows), unit="doc", disable=None)
                processes = usual_workers(len(rows), _DOCUMENTS_PER_PROCESS)
                self._corpora[key].append(Corpus(analyzer.for_language(code), progress, window_size, processes))
        return self._corpora[key]

    def _parts(self, by_language: bool) -> dict[str, list[int]]:
        return self.training.rows_by_language if by_language else {ENGLISH: self.training.rows}


def hold_out(documents: Dataset) -> tuple[Dataset, Dataset]:
    """Training and validation documents. A hash of the text draws the lots, so every run draws the same."""
    lots = {
        row: zlib.crc32(text.encode())
        for row, document in enumerate(documents)
        if document["keyphrases"] and (text := document["title"] + document["abstract"])
    }
    if len(lots) < 2:
        raise UsageError("Without `valid`, training needs at least two documents with text and keyphrases.")
    drawn = set(
        heapq.nsmallest(min(max(round(_HELD_OUT_SHARE * len(lots)), 1), _MOST_HELD_OUT), lots, key=lots.__getitem__)
    )
    logger.info("Validating on %d of the training documents.", len(drawn))
    rest = [row for row in range(len(documents)) if row not in drawn]
    return documents.select(rest, keep_in_memory=True), documents.select(sorted(drawn), keep_in_memory=True)
