"""The batch of each training step. It depends only on the seed and the step, which is what makes resuming exact."""

import functools
import math
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
import torch

from ..modeling.passage import Passage
from ..modeling.reader import Reader, Tensors
from .examples import Examples
from .recipes import Recipe

_BUCKET = 100  # batches that are sorted by length together


class Share(NamedTuple):
    """One process's part of a batch."""

    inputs: Tensors
    weight: float  # of each document in the whole batch's mean; 0 for a stand-in where the batch left this process none


class Batches(torch.utils.data.Dataset[Share]):
    """Length-bucketed batches, indexed by step."""

    def __init__(
        self, examples: Examples, reader: Reader, recipe: Recipe, process: int, processes: int, training: bool
    ) -> None:
        self.examples = examples
        self.reader = reader
        self.recipe = recipe
        self.process = process
        self.processes = processes
        self.training = training
        self.per_epoch = math.ceil(len(examples) / recipe.batch_size)

    def __getitem__(self, step: int) -> Share:
        epoch, place = divmod(step, self.per_epoch)
        batch = _epoch(self.examples, self.recipe.batch_size, self.recipe.seed, epoch)[place]
        mine = batch[self.process :: self.processes]
        passages, keyphrases = zip(*(self._read(index, epoch) for index in mine or batch[:1]), strict=True)
        return Share(self.reader.labelled(passages, keyphrases, self.training), bool(mine) / len(batch))

    def _read(self, index: int, epoch: int) -> tuple[Passage, list[str]]:
        example = self.examples[index]
        random = np.random.default_rng([self.recipe.seed, epoch, index])
        keyphrases = example["keyphrases"]
        if self.recipe.phrase_order == "shuffled":
            random.shuffle(keyphrases)
        return (
            self._vary(example, random) if self.training else Passage.read(example["abstract"], example["title"])
        ), keyphrases

    def _vary(self, example: Mapping[str, Any], random: np.random.Generator) -> Passage:
        """Users' text may lack a marked title, and benchmark text may lack case and hyphens."""
        title, body = example["title"], example["abstract"]
        if random.random() < self.recipe.lower_case:
            title, body = (text.lower().replace("-", " ") for text in (title, body))
        if title and random.random() < self.recipe.hide_title:
            title, body = "", title + random.choice([". ", ". ", " "]) + body
        return Passage.read(body, title)


@functools.lru_cache(maxsize=2)
def _epoch(examples: Examples, batch_size: int, seed: int, epoch: int) -> list[list[int]]:
    random = np.random.default_rng([seed, epoch])
    order = random.permutation(len(examples))
    batches = []
    for start in range(0, len(order), _BUCKET * batch_size):
        bucket = order[start : start + _BUCKET * batch_size]
        bucket = bucket[np.argsort(examples.lengths[bucket], kind="stable")]
        batches += [bucket[first : first + batch_size].tolist() for first in range(0, len(bucket), batch_size)]
    return [batches[index] for index in random.permutation(len(batches))]
