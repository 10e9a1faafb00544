"""The decoding settings. The pipeline, `generate`, generation configs, recipes and flags all derive from this class."""

import math
import numbers
from dataclasses import dataclass, field, fields, replace
from typing import Any, Literal, get_args

from .documents import as_phrases
from .errors import UsageError, UsageTypeError
from .text.languages import LANGUAGES, language_code
from .text.patterns import LONGEST_PHRASE

PhraseList = tuple[str, ...]
USUAL_COUNT = 10


def _setting(default: Any, meaning: str, low: float = 0, high: float = math.inf, stored: bool = False) -> Any:
    """A checkpoint's generation config may hold its own default for a setting that is `stored`."""
    return field(default=default, metadata={"meaning": meaning, "limits": (low, high), "stored": stored})


@dataclass(frozen=True)
class DecodingSettings:
    top_k: int | None = _setting(USUAL_COUNT, "how many phrases at most, unless a confidence is asked for", low=1)
    kind: Literal["all", "present", "absent"] = _setting("all", "whether the text must have the phrases, or lack them")
    threshold: float = _setting(0.0, "the lowest score returned", high=1)
    min_confidence: float | None = _setting(None, "the lowest confidence returned", high=1, stored=True)
    given: PhraseList = _setting((), "phrases that each document already has")
    exclude: PhraseList = _setting((), "phrases never to return")
    stop_words: PhraseList = _setting((), "words that no phrase may contain")
    candidates: PhraseList | None = _setting(None, "the only phrases to rank")
    seed_keywords: PhraseList = _setting((), "phrases near these are favoured")
    min_words: int = _setting(1, "the fewest words in a phrase", low=1)
    max_words: int | None = _setting(None, "the most words in a phrase", low=1)
    batch_size: int | None = _setting(None, "windows of text that the model reads at once", low=1)
    diversity: float = _setting(0.0, "0 is the model's own ranking; 1 is strictest about repeats", high=1, stored=True)
    diversity_ramp: int = _setting(0, "over how many places diversity sets in", stored=True)
    alike_cosine: float | None = _setting(None, "above it, two phrases mean much the same", low=-1, high=1, stored=True)
    search: Literal["sequential", "single"] = _setting("sequential", "or one search for all phrases", stored=True)
    num_beams: int = _setting(4, "beam width", low=1, high=10_000, stored=True)
    sequence_length: int = _setting(10, "phrases that a sequential search chooses one by one", stored=True)
    known_absent_only: bool = _setting(False, "an absent phrase must have been a keyphrase in training", stored=True)
    min_absent_confidence: float = _setting(0.0, "what an absent phrase needs in a mixed list", high=1, stored=True)
    inherited_absent: bool = _setting(False, "a fine-tuned model also offers its start's absent phrases", stored=True)
    language: str | None = _setting(None, "of all documents, as an ISO 639-1 code (default: detected for each)")
    num_workers: int | None = _setting(None, "processes that tag on a CPU (default: one a core, for many documents)")

    def update(self, **arguments: Any) -> "DecodingSettings":
        """A copy with other values. An argument that is None changes nothing."""
        settings = replace(self, **check_settings(arguments))
        if settings.language is not None and settings.language not in LANGUAGES:
            if not (code := language_code(settings.language)):
                raise UsageError(f"`language` must be one of {', '.join(LANGUAGES)}, not {settings.language!r}.")
            settings = replace(settings, language=code)
        if settings.min_words > (most := settings.max_words or LONGEST_PHRASE):
            raise UsageError(f"`min_words` is {settings.min_words}, above `max_words` ({most}).")
        return settings

    def for_call(self, **arguments: Any) -> "DecodingSettings":
        """As `update` of a checkpoint's defaults, whose limits give way to the caller's own."""
        defaults = self
        if arguments.get("min_confidence") is not None:
            defaults = replace(self, top_k=None, min_absent_confidence=0.0)
        elif arguments.get("candidates") is not None:
            defaults = replace(self, min_confidence=None, min_absent_confidence=0.0)
        return defaults.update(**arguments)

    @property
    def absent_floor(self) -> float:
        """An absent phrase needs more confidence than a present one, unless absent ones are what is asked for."""
        return self.min_absent_confidence if self.kind == "all" else 0.0

    def allows_kind(self, is_present: bool) -> bool:
        return self.kind in ("all", "present" if is_present else "absent")

    @property
    def limits_length(self) -> bool:
        return self.min_words > 1 or self.max_words is not None

    def allows_length(self, words: Any) -> Any:
        """For a count or an array of counts of words, as spaces divide them: "k-means" is one."""
        return (words >= self.min_words) & (words <= (self.max_words or math.inf))


SETTINGS = {setting.name: setting for setting in fields(DecodingSettings)}
STORED_SETTINGS = [name for name, setting in SETTINGS.items() if setting.metadata["stored"]]


def setting_type(name: str) -> Any:
    """A setting's type, less the None that means that it is not set."""
    hint = SETTINGS[name].type
    return get_args(hint)[0] if type(None) in get_args(hint) else hint


def check_settings(arguments: dict[str, Any]) -> dict[str, Any]:
    """The arguments that are not None, as their settings' types."""
    if unknown := sorted(set(arguments) - set(SETTINGS)):
        raise UsageTypeError(f"Unknown argument {', '.join(unknown)}. The arguments are: {', '.join(SETTINGS)}.")
    return {
        name: check_value(name, value, setting_type(name), *SETTINGS[name].metadata["limits"])
        for name, value in arguments.items()
        if value is not None
    }


def check_value(name: str, value: Any, hint: Any, low: float, high: float = math.inf) -> Any:
    from huggingface_hub.dataclasses import type_validator  # slow to import, and --help reads this module

    if hint == PhraseList:
        return as_phrases(name, value)
    if isinstance(value, numbers.Real) and not isinstance(value, bool):  # NumPy's numbers too
        is_integer = isinstance(value, numbers.Integral) and float not in (hint, *get_args(hint))
        value = int(value) if is_integer else float(value)  # type: ignore[call-overload]
    try:
        type_validator(name, value, hint)
    except TypeError as error:
        raise UsageTypeError(f"{str(error).replace(f'Field {name!r}', f'`{name}`')}.") from None
    if isinstance(value, int | float) and not low <= value <= high:
        limits = f"at least {low}" if high == math.inf else f"between {low} and {high}"
        raise UsageError(f"`{name}` must be {limits}, not {value}.")
    return value
