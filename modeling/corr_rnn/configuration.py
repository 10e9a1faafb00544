"""Settings of CorrRNN (Chen et al. 2018) and of its baselines."""

from ..base.configuration import KeyphraseConfig


class CorrRNNConfig(KeyphraseConfig):
    """The defaults are the paper's (Section 4.1). See also `KeyphraseConfig`.

    Args:
        hidden_size: width of the decoder's state.
        encoder_size: width of each direction of the encoder.
        attention_size: width of v in Eq. 8 and 9.
        output_vocab_size: the decoder generates only this many of the vocabulary's first words; others it must copy.
        use_copy: Eq. 5 and 12.
        use_coverage: Eq. 7 and 8.
        restart_coverage: begin each phrase with zero coverage, as CovRNN does.
        use_review: Eq. 9.
    """

    model_type = "corr-rnn"

    encoder_size: int = 300
    attention_size: int = 300
    output_vocab_size: int = 50_000
    use_copy: bool = True
    use_coverage: bool = True
    restart_coverage: bool = False
    use_review: bool = True
    dropout: float = 0.5

    @property
    def writable_words(self) -> int:
        return self.output_vocab_size

    def fit_lexicon(self, vocab_size: int, num_phrase_vectors: int) -> None:
        super().fit_lexicon(vocab_size, num_phrase_vectors)
        self.output_vocab_size = min(self.output_vocab_size, vocab_size)
