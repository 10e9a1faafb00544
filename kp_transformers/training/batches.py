"""The batch of each training step. It depends only on the seed and the step, which is what makes resuming exact."""

import math
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from ..lexicon.near_misses import related_forms, whole_terms
from ..modeling.inputs.batch import Tensors, pad
from ..modeling.inputs.builder import InputBuilder
from ..modeling.text.languages import ENGLISH, detect_language
from ..modeling.text.other_language import UNTRAINED
from ..modeling.text.passage import Passage
from .examples import Examples
from .recipes import Recipe

_BUCKET = 100  # batches that are sorted by length together
_HIDDEN_BELOW = (0.2, 0.7)  # powers of the number of documents: from a field nearby to one that shares only plain words


class Share(NamedTuple):
    """One process's part of a batch."""

    inputs: Tensors
    weight: float  # of each document in the whole batch's mean; 0 for a stand-in where the batch left this process none


class Lesson(NamedTuple):
    """One document, as a step reads it."""

    passage: Passage
    keyphrases: list[str]
    hide_below: int  # as for `Window`
    excused: np.ndarray  # the hashes of phrases that count as neither right nor wrong


class Batches:
    """Length-bucketed batches, indexed by step."""

    def __init__(
        self, examples: Examples, builder: InputBuilder, recipe: Recipe, process: int, processes: int, training: bool
    ) -> None:
        self.examples = examples
        self.builder = builder
        self.recipe = recipe
        self.process = process
        self.processes = processes
        self.training = training
        self._most = recipe.max_per_field if training else None
        self._epoch: tuple[int, list[list[int]]] = -1, []
        self.per_epoch = math.ceil(
            np.bincount(examples.fields).clip(max=self._most or len(examples)).sum() / recipe.batch_size
        )

    def __getitem__(self, step: int) -> Share:
        epoch, place = divmod(step, self.per_epoch)
        if self._epoch[0] != epoch:
            self._epoch = epoch, self._draw(epoch)
        batch = self._epoch[1][place]
        mine = batch[self.process :: self.processes]
        lessons = [self._read(index, epoch) for index in mine or batch[:1]]
        inputs = self.builder.labelled(
            [lesson.passage for lesson in lessons],
            [lesson.keyphrases for lesson in lessons],
            self.training,
            [lesson.hide_below for lesson in lessons],
        )
        if self.recipe.excuse_whole_terms:
            inputs["excused_hashes"] = pad([lesson.excused for lesson in lessons])
        return Share(inputs, 1 / len(batch) if mine else 0.0)

    def _read(self, index: int, epoch: int) -> Lesson:
        example = self.examples[index]
        has_tags = self.examples.has_tags[index]
        random = np.random.default_rng([self.recipe.seed, epoch, index])
        keyphrases = example["keyphrases"]
        if self.recipe.phrase_order == "shuffled":
            random.shuffle(keyphrases)

        analyzer = self.builder.lexicon.analyzer
        title = example["title"]
        body = example["abstract"]
        language = detect_language(title, body, example["language"]) if analyzer.is_multilingual else ENGLISH
        hide_below = 0
        if self.training:
            title, body = self._vary(example, random)
            hide_below = self._hide_below(has_tags, random)
            if random.random() < self.recipe.hide_language:
                language += UNTRAINED
        passage = Passage.read(analyzer, body, title, language)

        if self.recipe.credit_related_forms:
            keyphrases += related_forms(passage, keyphrases)
        is_excusing = self.recipe.excuse_whole_terms and has_tags
        return Lesson(passage, keyphrases, hide_below, whole_terms(passage, keyphrases if is_excusing else []))

    def _hide_below(self, has_tags: bool, random: np.random.Generator) -> int:
        """A site's own counts give its tags away, and a user's texts come from another site."""
        share = max(self.recipe.hide_counts, self.recipe.hide_tag_counts) if has_tags else self.recipe.hide_counts
        is_unfamiliar = random.random() < share
        floor = int(len(self.examples) ** random.uniform(*_HIDDEN_BELOW))
        return floor if is_unfamiliar else 0

    def _vary(self, example: Mapping[str, Any], random: np.random.Generator) -> tuple[str, str]:
        """Users' text may lack a marked title, and benchmark text may lack case and hyphens."""
        title = example["title"]
        body = example["abstract"]
        if random.random() < self.recipe.lower_case:
            title = title.lower().replace("-", " ")
            body = body.lower().replace("-", " ")
        if title and random.random() < self.recipe.hide_title:
            body = title + random.choice([". ", ". ", " "]) + body
            title = ""
        return title, body

    def _draw(self, epoch: int) -> list[list[int]]:
        examples = self.examples
        size = self.recipe.batch_size
        random = np.random.default_rng([self.recipe.seed, epoch])
        order = random.permutation(self._balanced(epoch) if self._most else len(examples))
        lengths = examples.tokens if self.recipe.sort_by == "tokens" else examples.characters
        batches = []
        for start in range(0, len(order), _BUCKET * size):
            bucket = order[start : start + _BUCKET * size]
            bucket = bucket[np.argsort(lengths[bucket], kind="stable")]
            batches += [bucket[first : first + size].tolist() for first in range(0, len(bucket), size)]
        return [batches[index] for index in random.permutation(len(batches))]

    def _balanced(self, epoch: int) -> np.ndarray:
        """A large field gives each epoch the next part of its documents."""
        random = np.random.default_rng(self.recipe.seed)
        fields = self.examples.fields
        parts = []
        for field in range(fields.max() + 1):
            members = random.permutation(np.flatnonzero(fields == field))
            size = min(len(members), self._most or len(members))
            parts.append(members.take(np.arange(size) + epoch * size, mode="wrap"))
        return np.concatenate(parts)
