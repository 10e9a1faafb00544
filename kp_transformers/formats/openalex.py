"""OpenAlex's works, whose JSON holds an abstract as the places of its words."""

import json
from collections.abc import Mapping
from typing import Any

from ..modeling.errors import UsageError

INVERTED_ABSTRACT = "abstract_inverted_index"
LOCATION = "primary_location"


def abstract_text(index: Any) -> str:
    """From an inverted index, which a table holds as JSON."""
    try:
        index = json.loads(index) if isinstance(index, str) else index
        words = {int(place): word for word, places in (index or {}).items() for place in places or ()}
        return " ".join(words[place] for place in sorted(words))
    except (ValueError, TypeError, AttributeError, OverflowError, RecursionError) as error:
        raise UsageError(f"{INVERTED_ABSTRACT!r} does not hold words and their places.") from error


def journal_name(location: Any) -> Any:
    """That of the source in which a work appeared, or None."""
    source = location.get("source") if isinstance(location, Mapping) else None
    return source.get("display_name") if isinstance(source, Mapping) else None


def is_page(value: Any) -> bool:
    """Whether this is an answer of the API, which has its works under `results`."""
    return isinstance(value, dict) and "meta" in value and isinstance(value.get("results"), list)
