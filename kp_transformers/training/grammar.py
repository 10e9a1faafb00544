"""Teaching the small part-of-speech taggers by the labels that spaCy's pipelines give to training texts."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

import numpy as np
import torch
from torch import nn
from tqdm.auto import tqdm

from ..modeling.errors import UsageError
from ..modeling.ranking.grammar import GrammarTagger, spelling_clues
from ..modeling.ranking.other_grammar import OtherLanguagesTagger, passage_clues
from ..modeling.text.analyzer import Analyzer
from ..modeling.text.languages import ENGLISH
from ..modeling.text.passage import Passage
from .examples import Examples
from .labelling import Labelled, label_passages, load_labeller

_TABLE_ROWS = 2**15
_ENGLISH_DOCUMENTS = 32_000
_OTHER_DOCUMENTS = 3000  # of each language
_OPENING = 800  # characters of each that are labelled
_EPOCHS = 4
_BATCH = 24  # documents
_LEARNING_RATE = 6e-3
_LOWER_CASE_SHARE = 0.1  # of the documents, since queries and notes are often typed so
_UNKNOWN_SHARE = 0.05  # of the words, which are then told by their ending and their neighbours alone
_UNTAUGHT_SHARE = 0.3  # of the documents in other languages, which are read as if in one without a labeller

# A text's clues for one step of training, in which some of what they tell is hidden.
Clues = Callable[[Passage, np.random.Generator], np.ndarray]


def train_grammar(labellers: Sequence[str], analyzer: Analyzer, examples: Examples) -> GrammarTagger:
    """`labellers` name spaCy pipelines: one for English, or for a multilingual analyzer some for other languages."""
    if not analyzer.is_multilingual:
        if len(labellers) > 1:
            raise UsageError("`grammar` names several spaCy pipelines, and an English model learns from one.")
        passages = _openings(analyzer, _sample(examples), ENGLISH)
        return fit_english_tagger(label_passages(load_labeller(labellers[0]), passages))
    texts = []
    for name in labellers:
        labeller = load_labeller(name)
        rows = examples.rows_by_language.get(labeller.lang)
        if not rows or labeller.lang == ENGLISH:
            raise UsageError(f"`grammar`: {name} is not for a language of the training data other than English.")
        drawn = np.random.default_rng(0).permutation(rows)[:_OTHER_DOCUMENTS].tolist()
        texts += label_passages(labeller, _openings(analyzer, examples.documents(drawn), labeller.lang))
    return fit_other_tagger(texts)


def _openings(analyzer: Analyzer, documents: Iterable[dict[str, Any]], language: str) -> list[Passage]:
    return [Passage.read(analyzer, one["abstract"][:_OPENING], one["title"], language) for one in documents]


def _sample(examples: Examples) -> Iterator[dict[str, Any]]:
    """As many of each field as of any other, as far as they have them."""
    random = np.random.default_rng(0)
    lots = random.random(len(examples)) * np.bincount(examples.fields)[examples.fields]
    return (examples[index] for index in np.argsort(lots)[:_ENGLISH_DOCUMENTS])


def fit_english_tagger(texts: list[Labelled], epochs: int = _EPOCHS) -> GrammarTagger:
    return _fit(GrammarTagger(_TABLE_ROWS), texts, _english_clues, epochs)


def fit_other_tagger(texts: list[Labelled], epochs: int = _EPOCHS) -> GrammarTagger:
    languages = sorted({text.passage.analyzer.language for text in texts})
    return _fit(OtherLanguagesTagger(_TABLE_ROWS, languages), texts, _other_clues, epochs)


def _english_clues(passage: Passage, random: np.random.Generator) -> np.ndarray:
    words = [word.lower() for word in passage.texts] if random.random() < _LOWER_CASE_SHARE else passage.texts
    return _with_unknown_words(spelling_clues(words), 2, random)


def _other_clues(passage: Passage, random: np.random.Generator) -> np.ndarray:
    if random.random() < _UNTAUGHT_SHARE:
        return passage_clues(passage, is_taught=False)
    return _with_unknown_words(passage_clues(passage, is_taught=True), 1, random)


def _with_unknown_words(clues: np.ndarray, columns: int, random: np.random.Generator) -> np.ndarray:
    """The first `columns` are the clues that tell a whole word."""
    is_unknown = random.random(len(clues)) < _UNKNOWN_SHARE
    clues[is_unknown, :columns] = random.integers(1, 2**32, (is_unknown.sum(), columns))
    return clues


@torch.enable_grad()
def _fit(tagger: GrammarTagger, texts: list[Labelled], clues_of: Clues, epochs: int) -> GrammarTagger:
    random = np.random.default_rng(0)
    weights = list(tagger.buffers())
    for weight in weights:
        spread = 0.1 if weight is tagger.table else weight.shape[-1] ** -0.5
        weight.copy_(torch.from_numpy(random.normal(0, spread, weight.shape))).requires_grad_()
    optimizer = torch.optim.AdamW(weights, _LEARNING_RATE, weight_decay=0.05, fused=True)

    order = np.concatenate([random.permutation(len(texts)) for _ in range(epochs)])
    batches = np.array_split(order, max(len(order) // _BATCH, 1))
    for step, batch in enumerate(tqdm(batches, desc="Learning parts of speech", unit="step", disable=None)):
        optimizer.param_groups[0]["lr"] = _LEARNING_RATE * (1 - step / len(batches))
        own = [texts[index] for index in batch]
        _loss(tagger, own, [clues_of(text.passage, random) for text in own]).backward()
        optimizer.step()
        optimizer.zero_grad()
    for weight in weights:
        weight.requires_grad_(False)
    return tagger


def _loss(tagger: GrammarTagger, texts: list[Labelled], clues: list[np.ndarray]) -> torch.Tensor:
    logits = tagger(_joined(clues))
    classes = _joined([text.classes for text in texts])
    attached = _joined([text.attached for text in texts]).float()
    class_loss = nn.functional.cross_entropy(logits[:, :-1], classes)
    return class_loss + nn.functional.binary_cross_entropy_with_logits(logits[:, -1], attached)


def _joined(arrays: list[np.ndarray]) -> torch.Tensor:
    """The texts' rows, with a row of zeros after each text."""
    gap = np.zeros_like(arrays[0][:1])
    return torch.from_numpy(np.concatenate([part for array in arrays for part in (array, gap)]))
