"""Settings of SelfAttnKP (Yang et al. 2019)."""

from typing import Any

from ..base.configuration import KeyphraseConfig


class SelfAttnKPConfig(KeyphraseConfig):
    """The defaults are the paper's form. See also `KeyphraseConfig`.

    Args:
        num_phrase_vectors: inventory phrases with a learned vector; without spans, these are all that it can name.
        num_convolution_layers: gated convolutions below the encoder's attention layers.
        attend_to_content: the attention layers pass over stop words, numbers and punctuation.
        use_spans: the softmax also ranges over the document's own spans, and takes a shortlist of the inventory.
        shortlist_size: absent phrases in that shortlist.
        num_retrieved: the shortlist is drawn from so many common phrases near the text's topic, and from the phrases
            whose rarest word is in the text. At 0 it is drawn from the whole inventory.
        num_rivals: with spans, so many of the best present phrases, and of the absent ones, are scored again together.
        binary_loss_share: of the loss over options, the share that asks of each alone whether it is a keyphrase.
        word_loss_weight: of a side task in training: telling which words open, close or stand in a keyphrase.
        pretrained_encoder: the config of a BERT-like model whose output is added to the word vectors.
        num_pieces: sub-word pieces with a vector, which is what remains of an encoder that was cut to no layers.
        piece_size: if not 0, those vectors have this width and are never trained, so that they mean the same in a
            language without training data. Only their projection is.
        distinct_unknown_words: the second look at the best options does not take two unknown words for the same.
        ordered_phrases: train on each phrase given the one before it. If false, keyphrases are a set: all of them are
            the target of the first step, and all but the first are the target given the first.
    """

    model_type = "self-attn-kp"

    embedding_size: int = 256
    hidden_size: int = 256
    intermediate_size: int = 1024
    num_attention_heads: int = 4
    num_convolution_layers: int = 0
    attend_to_content: bool = False
    num_encoder_layers: int = 2
    num_decoder_layers: int = 2
    num_phrase_vectors: int = 10_000
    use_spans: bool = False
    shortlist_size: int = 128
    num_retrieved: int = 0
    num_rivals: int = 0
    binary_loss_share: float = 0.0
    word_loss_weight: float = 0.0
    pretrained_encoder: dict[str, Any] | None = None
    num_pieces: int = 0
    piece_size: int = 0
    distinct_unknown_words: bool = False
    ordered_phrases: bool = True
