"""Teaching the small grammar tagger by the labels that a spaCy pipeline gives to training texts."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import nn
from tqdm.auto import tqdm

from ..modeling.errors import UsageError
from ..modeling.ranking.grammar import GrammarTagger, WordClass, spelling_clues
from ..modeling.text.analyzer import Analyzer
from ..modeling.text.languages import ENGLISH
from ..modeling.text.passage import Passage
from .examples import Examples

_TABLE_ROWS = 2**15
_DOCUMENTS = 32_000
_OPENING = 800  # characters of each that are labelled
_EPOCHS = 4
_BATCH = 24  # documents
_LEARNING_RATE = 6e-3
_LOWER_CASE_SHARE = 0.1  # of the documents, since queries and notes are often typed so
_UNKNOWN_SHARE = 0.05  # of the words, which are then told by their ending and their neighbours alone
_CLASS_OF_TAG = {
    **dict.fromkeys(["NN", "NNS"], WordClass.NOUN),
    **dict.fromkeys(["NNP", "NNPS"], WordClass.NAME),
    **dict.fromkeys(["JJ", "JJR", "JJS", "VBN"], WordClass.ADJECTIVE),
    **dict.fromkeys(["VB", "VBP", "VBZ", "MD"], WordClass.VERB),
    **dict.fromkeys(["PRP", "PRP$"], WordClass.PRONOUN),
    "CD": WordClass.NUMBER,
    "VBG": WordClass.GERUND,
    "VBD": WordClass.PAST_VERB,
}


class Labelled(NamedTuple):
    """A text's words and their labels. An empty word closes it."""

    words: list[str]
    classes: np.ndarray
    attached: np.ndarray


def train_grammar(labeller: str, analyzer: Analyzer, examples: Examples) -> GrammarTagger:
    """`labeller` names an English spaCy pipeline with a tagger and a parser, such as en_core_web_sm."""
    passages = [
        Passage.read(analyzer, example["abstract"][:_OPENING], example["title"], ENGLISH)
        for example in _sample(examples)
    ]
    return fit_tagger(label_passages(labeller, passages))


def _sample(examples: Examples) -> Iterator[dict[str, Any]]:
    """As many of each field as of any other, as far as they have them."""
    random = np.random.default_rng(0)
    lots = random.random(len(examples)) * np.bincount(examples.fields)[examples.fields]
    return (examples[index] for index in np.argsort(lots)[:_DOCUMENTS])


def label_passages(labeller: str, passages: list[Passage]) -> list[Labelled]:
    try:
        import spacy

        nlp = spacy.load(labeller, exclude=["ner", "lemmatizer"])
    except (ImportError, OSError) as error:
        raise UsageError(f"`grammar` needs spaCy and its pipeline {labeller}: {error}") from error
    parsed = nlp.pipe((passage.plain for passage in passages), batch_size=64)
    progress = tqdm(parsed, desc="Labelling parts of speech", total=len(passages), unit="doc", disable=None)
    return list(map(_labelled, passages, progress))


def _labelled(passage: Passage, parsed: Any) -> Labelled:
    """Each of our words takes the labels of spaCy's token at its first letter."""
    classes = np.array([_CLASS_OF_TAG.get(token.tag_, WordClass.OTHER) for token in parsed] + [WordClass.OTHER])
    chunks = np.arange(len(parsed) + 1)  # for each token, the first of its noun phrase
    for chunk in parsed.noun_chunks:
        chunks[chunk.start : chunk.end] = chunk.start
    # Headings and fragments often have no noun chunk, and their compounds still belong together.
    for token in parsed:
        if token.dep_ in ("compound", "amod") and token.head.i > token.i:
            chunks[token.i : token.head.i + 1] = chunks[token.i]
    tokens = np.searchsorted([token.idx for token in parsed], passage.plain_offsets[:, 0], side="right") - 1
    attached = np.append(False, chunks[tokens[1:]] == chunks[tokens[:-1]])
    return Labelled([*passage.texts, ""], np.append(classes[tokens], WordClass.OTHER), np.append(attached, False))


@torch.enable_grad()
def fit_tagger(texts: list[Labelled], epochs: int = _EPOCHS) -> GrammarTagger:
    random = np.random.default_rng(0)
    tagger = GrammarTagger(_TABLE_ROWS)
    weights = list(tagger.buffers())
    for weight in weights:
        spread = 0.1 if weight is tagger.table else weight.shape[-1] ** -0.5
        weight.copy_(torch.from_numpy(random.normal(0, spread, weight.shape))).requires_grad_()
    optimizer = torch.optim.AdamW(weights, _LEARNING_RATE, weight_decay=0.05, fused=True)

    order = np.concatenate([random.permutation(len(texts)) for _ in range(epochs)])
    batches = np.array_split(order, max(len(order) // _BATCH, 1))
    for step, batch in enumerate(tqdm(batches, desc="Learning parts of speech", unit="step", disable=None)):
        optimizer.param_groups[0]["lr"] = _LEARNING_RATE * (1 - step / len(batches))
        _loss(tagger, [texts[index] for index in batch], random).backward()
        optimizer.step()
        optimizer.zero_grad()
    for weight in weights:
        weight.requires_grad_(False)
    return tagger


def _loss(tagger: GrammarTagger, texts: list[Labelled], random: np.random.Generator) -> torch.Tensor:
    clues = spelling_clues([word for text in texts for word in _varied(text.words, random)])
    is_unknown = (random.random(len(clues)) < _UNKNOWN_SHARE) & (clues[:, 0] != 0)
    clues[is_unknown, :2] = random.integers(1, 2**32, (is_unknown.sum(), 2))
    logits = tagger(torch.from_numpy(clues))
    classes = torch.from_numpy(np.concatenate([text.classes for text in texts]))
    attached = torch.from_numpy(np.concatenate([text.attached for text in texts])).float()
    class_loss = nn.functional.cross_entropy(logits[:, :-1], classes)
    return class_loss + nn.functional.binary_cross_entropy_with_logits(logits[:, -1], attached)


def _varied(words: list[str], random: np.random.Generator) -> Iterable[str]:
    return map(str.lower, words) if random.random() < _LOWER_CASE_SHARE else words
