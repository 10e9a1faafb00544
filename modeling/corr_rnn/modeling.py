"""CorrRNN (Chen et al. 2018): a GRU encoder and decoder with copying, coverage and review."""

import functools
from collections.abc import Iterator, Sequence

import numpy as np
import torch
from torch import Tensor, nn

from ..base.modeling import Attention, KeyphraseModel
from ..inputs.batch import Tensors
from ..inputs.builder import WORD_FEATURES
from ..inputs.lexicon import PAD, START, Lexicon
from ..ranking.search import Ranking, SearchSpace
from ..settings import DecodingSettings
from ..text.analyzer import Phrases
from ..text.passage import Passage
from .builder import CorrRNNInputBuilder
from .configuration import CorrRNNConfig
from .decoder import MASKED, CorrRNNDecoder, Source, Step
from .encoder import BidirectionalGRU
from .rules import Rules
from .search import Search


class CorrRNNForKeyphraseGeneration(KeyphraseModel):
    """Writes keyphrases word by word. The config's switches also give RNN, CopyRNN, CovRNN, CorrRNN_C and CorrRNN_R."""

    config: CorrRNNConfig
    config_class = CorrRNNConfig
    builder: CorrRNNInputBuilder
    builder_class = CorrRNNInputBuilder
    default_settings = DecodingSettings(num_beams=200)

    def __init__(self, config: CorrRNNConfig) -> None:
        super().__init__(config)
        self.encoder = BidirectionalGRU(
            config.embedding_size + (WORD_FEATURES if config.use_features else 0), config.encoder_size
        )
        self.decoder = CorrRNNDecoder(config)
        self.dropout = nn.Dropout(config.dropout)
        self.post_init()

    def set_word_vectors(self, vectors: Tensor) -> None:
        super().set_word_vectors(vectors)
        self.decoder.generator.weight.data.copy_(vectors[: self.config.output_vocab_size] / 3)

    def adopt_lexicon(self, lexicon: Lexicon, promoted: int) -> Tensor:
        former = super().adopt_lexicon(lexicon, promoted)
        old = self.decoder.generator
        self.config.output_vocab_size += promoted
        rows = former[: self.config.output_vocab_size]
        kept = rows < old.out_features
        new = nn.Linear(old.in_features, len(rows), device=self.device, dtype=self.dtype)
        new.weight.data[:] = self.word_vectors.weight.data[: len(rows)] / 3
        new.bias.data[:] = old.bias.data.median()
        new.weight.data[kept] = old.weight.data[rows[kept]]
        new.bias.data[kept] = old.bias.data[rows[kept]]
        self.decoder.generator = new
        return former

    def encode(self, inputs: Tensors) -> Source:
        words = self.dropout(self.embed_source(inputs["word_ids"]))
        if self.config.use_features:
            words = torch.cat([words, inputs["word_features"].to(words.dtype)], dim=-1)
        states = self.encoder(words, inputs["word_mask"])
        return self.decoder.source(states, inputs["word_mask"], inputs["source_tokens"])

    def follow(self, source: Source, previous_ids: Tensor) -> Iterator[Step]:
        """The steps of Algorithm 1 along streams of phrases, which must be sorted longest first."""
        previous = self.dropout(self.word_vectors(previous_ids))
        return self.decoder.follow(source, previous_ids, previous, self.decoder.empty_memory(source), drop_ended=True)

    def target_log_probabilities(self, inputs: Tensors) -> Tensor:
        """[batch, steps]: the teacher-forced log-probability of each target token, and 0 for padding."""
        order = (inputs["previous_ids"] != PAD).sum(1).argsort(descending=True, stable=True)
        inputs = {name: tensor[order] for name, tensor in inputs.items()}
        source = self.encode(inputs)
        targets = inputs["target_tokens"]
        steps = [step.readout[:, 0] for step in self.follow(source, inputs["previous_ids"])]
        # Stacked, since the gradient of `pad_sequence` copies its whole result once for each step.
        readout = self.dropout(
            torch.stack([nn.functional.pad(step, (0, 0, 0, len(targets) - len(step))) for step in steps], dim=1)
        )

        real = targets != PAD
        generate = self.decoder.generate_logits(readout[real])
        copy = self.decoder.copy_logits(source, readout)[real]
        is_copied = (source.tokens[:, None] == targets[..., None])[real]
        tokens = targets[real][:, None]
        size = self.config.output_vocab_size
        generated = generate.gather(1, tokens.clamp(max=size - 1)).masked_fill(tokens >= size, MASKED)
        right = torch.cat([generated, copy.masked_fill(~is_copied, MASKED)], dim=1).logsumexp(1)
        log_probabilities = right - torch.logaddexp(generate.logsumexp(1), copy.logsumexp(1))
        return log_probabilities.new_zeros(real.shape).masked_scatter(real, log_probabilities)[order.argsort()]

    def document_losses(self, inputs: Tensors) -> Tensor:
        """Eq. 14."""
        phrases = (inputs["previous_ids"] == START).sum(1)
        return -self.target_log_probabilities(inputs).sum(1) / phrases.clamp(min=1)

    def start_search(self, spaces: Sequence[SearchSpace], source: Source | None = None) -> Search:
        """A search that has read each space's given phrases."""
        source = source or self.encode(self.to_device(self.builder.inputs([space.window for space in spaces])))
        rules = Rules(spaces, self.builder, self.device)
        search = Search(self.decoder, self.word_vectors, source, rules)
        if any(space.given for space in spaces):
            for _ in search.read(self.builder.streams([space.given for space in spaces]).to(self.device)):
                pass
        return search

    def rank(self, spaces: Sequence[SearchSpace], inputs: Tensors) -> list[Ranking]:
        source = self.encode(self.to_device(inputs))
        # The attention of every beam over every word is the largest tensor, and it is fastest while it fits the cache.
        width = source.attention_keys[0].numel() * spaces[0].settings.num_beams
        most = max((2**22 if self.device.type == "cpu" else 2**28) // width, 1)
        rankings = []
        for rows in (slice(start, start + most) for start in range(0, len(spaces), most)):
            words = max(len(space.window.passage) for space in spaces[rows])
            rankings += self._search(spaces[rows], source.part(rows, words))
        return rankings

    def _search(self, spaces: Sequence[SearchSpace], source: Source) -> list[Ranking]:
        settings = spaces[0].settings
        search = self.start_search(spaces, source)
        num_beams = settings.num_beams
        if settings.search == "sequential":
            found = search.sequence(num_beams, settings.sequence_length)
        else:
            found = search.single(num_beams, keep=2 * num_beams)
        rows = zip(spaces, *(tensor.cpu().numpy() for tensor in found), strict=True)
        return [
            Ranking.of(hashes, probabilities, functools.partial(self._spell, space.window.passage, hashes, tokens))
            for space, probabilities, hashes, tokens in rows
        ]

    def _spell(self, passage: Passage, hashes: np.ndarray, tokens: np.ndarray, phrase_hash: int) -> str:
        row = tokens[np.argmax(hashes == phrase_hash)]
        return self.lexicon.spell_phrase(phrase_hash) or self.builder.spell(passage, row[row != PAD].tolist())

    def attention(self, space: SearchSpace, phrases: Phrases) -> list[Attention]:
        search = self.start_search([space])
        owners = [index for index, words in enumerate([*space.given, *phrases]) for _ in range(len(words) + 1)]
        results = []
        for index, words in enumerate(phrases, start=len(space.given)):
            coverage = search.memory.coverage[0, 0]
            steps = list(search.read(self.builder.streams([[words]]).to(self.device)))[:-1]
            review = np.zeros(index + 1)
            for step in steps:
                np.add.at(review, owners[: step.review.shape[-1]], step.review[0, 0].float().cpu().numpy() / len(steps))
            attention = torch.stack([step.attention[0, 0] for step in steps]).mean(0)
            has_coverage = self.config.use_coverage and not self.config.restart_coverage
            results.append(
                Attention(
                    attention.tolist(),
                    coverage.tolist() if has_coverage else None,
                    review[:-1].tolist() if self.config.use_review else None,
                )
            )
        return results
