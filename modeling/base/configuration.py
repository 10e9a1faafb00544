"""Settings that both models have."""

from typing import Any

from transformers import PreTrainedConfig

from ..checkpoint.migrations import FORMAT_VERSION, migrate_config
from ..errors import UsageError
from ..text.analyzers import ANALYZERS

_USUAL_ANALYZER = "english-3"


class KeyphraseConfig(PreTrainedConfig):
    """
    Args:
        format_version: of the checkpoint's files; a release opens its own version and all earlier ones.
        analyzer: the name of the rules that split a text into words and give them keys; english-3 by default.
        vocab_size: words that have a vector. The lexicon lists them, commonest in keyphrases first.
        lexicon_size: bytes of the packed lexicon in the weights file.
        embedding_size: width of a word vector.
        window_size: words and marks read at once. Training reads a document's first window, and the pipeline all.
        use_features: add frequency, position, spelling and training-set statistics to each word's vector.
        replace_digits: read every number as one and the same word. A copied number keeps its spelling.
        min_word_documents: a word that is in fewer training texts is read as unknown. The vocabulary favours the
            words of keyphrases, so at 0 training teaches that an unknown word is never in one.
        word_dropout: the share of words that training reads as unknown.
        num_phrase_vectors: the commonest inventory phrases, which have a learned vector. CorrRNN has none.
        grammar_rows: of the table of the tagger that tells terms from other runs of words; 0 if it has none.
        grammar_languages: those that the tagger was taught, if it is the one for languages other than English.
        calibration: the weights of the networks that give a phrase its confidence.
        card: what the model card tells: the recipe, the training data and the results.
    """

    pad_token_id = 0  # for Seq2SeqTrainer

    format_version: int = FORMAT_VERSION
    analyzer: str = ""
    vocab_size: int = 50_000
    lexicon_size: int = 0
    embedding_size: int = 150
    hidden_size: int = 300
    window_size: int = 384
    use_features: bool = False
    replace_digits: bool = True
    min_word_documents: int = 0
    dropout: float = 0.1
    word_dropout: float = 0.0
    num_phrase_vectors: int = 0
    grammar_rows: int = 0
    grammar_languages: list[str] | None = None
    calibration: dict[str, Any] | None = None
    card: dict[str, Any] | None = None

    def __post_init__(self, **kwargs: Any) -> None:
        if self.format_version > FORMAT_VERSION:
            raise UsageError(
                f"This checkpoint has format version {self.format_version}, and this release reads up to "
                f"{FORMAT_VERSION}. Upgrade kp_transformers."
            )
        migrate_config(self)
        self.analyzer = self.analyzer or _USUAL_ANALYZER
        if self.analyzer not in ANALYZERS:
            raise UsageError(f"There is no analyzer {self.analyzer!r}. This release has {', '.join(ANALYZERS)}.")
        if ANALYZERS[self.analyzer].is_multilingual and not getattr(self, "use_spans", False):
            raise UsageError(f"The analyzer {self.analyzer!r} needs a self-attn model with `use_spans`.")
        if __name__.startswith("kp_transformers."):
            # The installed package has the pipeline, so loading must not ask for the copy in the checkpoint.
            kwargs.pop("custom_pipelines", None)
        super().__post_init__(**kwargs)

    @property
    def writable_words(self) -> int:
        """How many of the vocabulary's first words the model can use in a phrase that is not in the text."""
        return self.vocab_size

    def fit_lexicon(self, vocab_size: int, num_phrase_vectors: int) -> None:
        """Shrink to what a small training set has."""
        self.vocab_size = vocab_size
        self.num_phrase_vectors = num_phrase_vectors
