"""What a user may ask of a survey, besides the pipeline's arguments. Changing these never tags a paper again."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import Any, Literal, get_args

from ..modeling.errors import UsageError, UsageTypeError
from ..modeling.settings import PhraseList, check_value

Keywords = Literal["generated", "authors", "both"]


def _setting(default: float, meaning: str, low: float, high: float) -> Any:
    return field(default=default, metadata={"meaning": meaning, "limits": (low, high)})


@dataclass(frozen=True)
class SurveySettings:
    """docs/survey.md describes each."""

    min_documents: int = _setting(2, "the fewest papers that a term must have", 1, 10**9)
    min_keyphrase_share: float = _setting(0.15, "the least share of a term's papers that have it as a keyphrase", 0, 1)
    map_terms: int = _setting(150, "how many terms the map shows", 2, 1000)
    resolution: float = _setting(1.0, "higher gives more and smaller themes", 0.01, 100)
    seed: int = _setting(0, "of the search for themes", 0, 2**32 - 1)
    keywords: Keywords = "generated"
    exclude: PhraseList = ()
    keep_apart: PhraseList = ()
    synonyms: Mapping[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        for setting in NUMBERS:
            value = check_value(setting.name, getattr(self, setting.name), setting.type, *setting.metadata["limits"])
            object.__setattr__(self, setting.name, value)
        for name in ("exclude", "keep_apart"):
            object.__setattr__(self, name, check_value(name, getattr(self, name), PhraseList, 0))
        if self.keywords not in get_args(Keywords):
            raise UsageError(f"`keywords` must be one of {', '.join(get_args(Keywords))}, not {self.keywords!r}.")
        is_mapping = isinstance(self.synonyms, Mapping)
        if not is_mapping or not all(isinstance(text, str) for text in (*self.synonyms, *self.synonyms.values())):
            raise UsageTypeError("`synonyms` must be a dict from each variant to the name of its term.")


NUMBERS = [setting for setting in fields(SurveySettings) if setting.metadata]
