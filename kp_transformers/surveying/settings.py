"""What a user may ask of a survey, besides the pipeline's arguments. Changing these never tags a paper again."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import Any

from ..modeling.errors import UsageTypeError
from ..modeling.settings import PhraseList, check_value


def _setting(default: float, meaning: str, low: float, high: float) -> Any:
    return field(default=default, metadata={"meaning": meaning, "limits": (low, high)})


@dataclass(frozen=True)
class SurveySettings:
    min_documents: int = _setting(2, "the fewest papers that a term must have", 1, 10**9)
    min_keyphrase_share: float = _setting(0.15, "the least share of a term's papers that have it as a keyphrase", 0, 1)
    map_terms: int = _setting(150, "how many terms the map shows", 2, 1000)
    resolution: float = _setting(1.0, "higher gives more and smaller themes", 0.01, 100)
    exclude: PhraseList = ()
    synonyms: Mapping[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        for setting in NUMBERS:
            check_value(setting.name, getattr(self, setting.name), setting.type, *setting.metadata["limits"])
        object.__setattr__(self, "exclude", check_value("exclude", self.exclude, PhraseList, 0))
        pairs = self.synonyms.items() if isinstance(self.synonyms, Mapping) else [(None, None)]
        if not all(isinstance(text, str) for pair in pairs for text in pair):
            raise UsageTypeError("`synonyms` must be a dict from each variant to the name of its term.")


NUMBERS = [setting for setting in fields(SurveySettings) if setting.metadata]
