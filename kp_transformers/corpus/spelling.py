"""How phrases are spelled in an output."""

import json
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from ..formats.json import json_line
from .journal import Phrases


def spelled_one_way(results: Iterable[Phrases], existing: Iterable[tuple[str, str]]) -> Iterator[Phrases]:
    """Phrases with the same key get its commonest spelling among the `existing` keywords, or else among the results."""
    theirs, ours = defaultdict[str, Counter[str]](Counter), defaultdict[str, Counter[str]](Counter)
    with tempfile.TemporaryFile() as spool:
        for phrases in results:
            spool.write(json_line(phrases))
            for phrase in phrases:
                ours[phrase["key"]][phrase["keyphrase"]] += 1
        for key, label in existing:
            theirs[key][label] += 1
        spelling = {name: (theirs.get(name) or counts).most_common(1)[0][0] for name, counts in ours.items()}
        spool.seek(0)
        for line in spool:
            yield [phrase | {"keyphrase": spelling[phrase["key"]]} for phrase in json.loads(line)]


def with_absent_marked(phrases: Phrases) -> Phrases:
    return [phrase if phrase["present"] else phrase | {"keyphrase": f"{phrase['keyphrase']}*"} for phrase in phrases]
