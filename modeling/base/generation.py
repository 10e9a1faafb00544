"""`generate`, on the terms of transformers: ids in, ids out, and the arguments that other models take."""

import warnings
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np
import torch
from torch import Tensor
from transformers import GenerationConfig
from transformers.utils import ModelOutput

from ..errors import UsageError, UsageTypeError
from ..inputs.batch import pad
from ..inputs.tokenization import PAD_ID, PHRASE_SEPARATOR, decode_documents
from ..settings import SETTINGS, USUAL_COUNT, DecodingSettings
from ..tagging import Model, tag

_OF_THE_OUTPUT = ("num_return_sequences", "return_dict_in_generate", "pad_token_id")
# A search ends by itself, cuts no phrase short, and always has scores, so these change nothing.
_WITHOUT_EFFECT = set(
    "labels synced_gpus max_length max_new_tokens early_stopping output_scores use_cache cache_implementation "
    "bos_token_id eos_token_id decoder_start_token_id transformers_version".split()
)
# Arguments of transformers that ask for something which is not done, unless they have these values.
_NEUTRAL = {
    **dict.fromkeys("do_sample output_attentions output_hidden_states output_logits".split(), False),
    **dict.fromkeys("temperature top_p typical_p repetition_penalty length_penalty num_beam_groups".split(), 1),
    **dict.fromkeys("min_length no_repeat_ngram_size encoder_no_repeat_ngram_size diversity_penalty".split(), 0),
    **dict.fromkeys("bad_words_ids suppress_tokens forced_bos_token_id forced_eos_token_id min_p".split(), None),
}


@dataclass
class KeyphraseGenerationOutput(ModelOutput):
    """`sequences_scores` holds the logarithm of each row's score, and minus infinity for a row of padding."""

    sequences: Tensor | None = None
    sequences_scores: Tensor | None = None


class Generator(Model, Protocol):
    generation_config: GenerationConfig

    def decoding_settings(self, **arguments: Any) -> DecodingSettings: ...


def generate(
    model: Generator, input_ids: Tensor, attention_mask: Tensor | None, config: GenerationConfig | None, **given: Any
) -> Tensor | KeyphraseGenerationOutput:
    is_for_trainer = "labels" in given and "synced_gpus" in given  # as only Seq2SeqTrainer calls it
    arguments = _merge_arguments(model.generation_config, config, given)
    count = arguments.pop("num_return_sequences", None)
    wants_scores = arguments.pop("return_dict_in_generate", None)
    pad_id = arguments.pop("pad_token_id", None)
    if count is not None and (type(count) is not int or count < 1):
        raise UsageError(f"`num_return_sequences` must be a positive integer, not {count!r}.")
    rows_wanted = count or (USUAL_COUNT if is_for_trainer else 1)
    settings = model.decoding_settings(diversity=0, min_confidence=0, top_k=rows_wanted).update(**arguments)
    top_k = settings.top_k or 1
    count = count or top_k
    settings = settings.update(top_k=min(count, top_k))

    tokenizer = model.builder.lexicon.tokenizer
    found = tag(model, decode_documents(tokenizer, input_ids, attention_mask), settings)
    if is_for_trainer:
        # It wants one row for each document. It also fills in its own defaults where a model's are unset.
        model.generation_config.num_beams = model.decoding_settings().num_beams
        rows = [PHRASE_SEPARATOR.join(phrase["keyphrase"] for phrase in phrases) for phrases in found]
    else:
        padded = [phrase for phrases in found for phrase in [*phrases, *[None] * (count - len(phrases))]]
        rows = [phrase["keyphrase"] if phrase else "" for phrase in padded]
    ids = [np.array(encoding.ids, dtype=np.int64) for encoding in tokenizer.encode_batch(rows)]
    sequences = pad(ids, PAD_ID if pad_id is None else pad_id).to(model.device)
    if is_for_trainer or not wants_scores:
        return sequences
    scores = torch.tensor([phrase["score"] if phrase else 0.0 for phrase in padded], device=model.device)
    return KeyphraseGenerationOutput(sequences, scores.log())


def _merge_arguments(own: GenerationConfig, passed: GenerationConfig | None, given: dict[str, Any]) -> dict[str, Any]:
    """Those given, over the passed config's. The model's own config has its say on the rest of the search later."""
    configured = {name: getattr(own, name, None) for name in _OF_THE_OUTPUT} if passed is None else passed.to_dict()
    if configured["num_return_sequences"] == 1:  # the default of transformers, which must not override `top_k`
        configured["num_return_sequences"] = None
    if unknown := _unsupported(given):
        raise UsageTypeError(
            f"generate searches for the best phrases, and takes no {unknown}. It takes "
            f"{', '.join([*_OF_THE_OUTPUT, *SETTINGS])}."
        )
    if unknown := _unsupported({name: configured.get(name) for name in _NEUTRAL}):
        warnings.warn(f"The generation config's {unknown} has no effect on a search for phrases.", stacklevel=4)
    if given.get("num_return_sequences") or given.get("top_k"):
        configured |= {"num_return_sequences": None, "top_k": None}
    merged = configured | {name: value for name, value in given.items() if value is not None}
    return {name: value for name, value in merged.items() if name in SETTINGS or name in _OF_THE_OUTPUT}


def _unsupported(arguments: dict[str, Any]) -> str:
    """The names that ask for something that is not done. A stock argument at its default asks for nothing."""
    known = {*SETTINGS, *_OF_THE_OUTPUT, *_WITHOUT_EFFECT}
    return ", ".join(
        f"`{name}`"
        for name, value in arguments.items()
        if name not in known and not name.startswith("_") and value is not None and value != _NEUTRAL.get(name)
    )
