"""Training the word-level tokenizer."""

from collections.abc import Iterable

from tokenizers import Regex, Tokenizer, decoders, models, pre_tokenizers, processors, trainers

from ..modeling.inputs.tokenization import PAD_TOKEN, TITLE_END_TOKEN
from ..modeling.text.words import DIGIT

_PIECE = rf" ?(?:{DIGIT}|[\p{{L}}\p{{N}}\p{{M}}]+(?:[.'’&_][\p{{L}}\p{{N}}]+)*[+#]*|\S)|\s"


def train_tokenizer(texts: Iterable[str], vocab_size: int) -> Tokenizer:
    """A lossless tokenizer: a common word, with the space before it, is one id, and any other word is its bytes."""
    splitter = pre_tokenizers.Split(Regex(_PIECE), behavior="isolated")
    counter = Tokenizer(models.WordLevel())
    counter.pre_tokenizer = splitter
    counter.train_from_iterator(texts, trainers.WordLevelTrainer(vocab_size=vocab_size, show_progress=False))
    words = sorted(counter.get_vocab(), key=counter.get_vocab().__getitem__)

    tokens = [PAD_TOKEN, TITLE_END_TOKEN, *(f"<0x{byte:02X}>" for byte in range(256)), *words]
    vocab = {token: index for index, token in enumerate(tokens)}
    tokenizer = Tokenizer(models.BPE(vocab, [], byte_fallback=True, ignore_merges=True))
    tokenizer.pre_tokenizer = splitter
    tokenizer.decoder = decoders.Sequence([decoders.ByteFallback(), decoders.Fuse()])
    tokenizer.post_processor = processors.TemplateProcessing(
        single="$A", pair=f"$A {TITLE_END_TOKEN} $B", special_tokens=[(TITLE_END_TOKEN, vocab[TITLE_END_TOKEN])]
    )
    tokenizer.add_special_tokens([PAD_TOKEN, TITLE_END_TOKEN])
    return tokenizer
