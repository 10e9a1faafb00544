"""The rows of the tables: a model, and the way in which it is run."""

from typing import Any, NamedTuple

from .variants import VARIANTS

CHEN_SETS = ("nus", "semeval", "krapivin")
ABSTRACTS = (*CHEN_SETS, "inspec", "kp20k")
TEST_SETS = (*ABSTRACTS, "duc")
EXTRACTIVE = ("TF-IDF", "TextRank", "SingleRank", "ExpandRank", "TopicRank", "KEA", "Maui")
INVENTORIES = {"ceiling of 10,000": 10_000, "ceiling of 30,000": 30_000, "ceiling of all": None}


class System(NamedTuple):
    model: str  # a variant or a baseline
    arguments: dict[str, Any] = {}  # of the pipeline
    test_sets: tuple[str, ...] = TEST_SETS
    kinds: tuple[str, ...] = ("present", "absent")
    without: str | None = None  # a mechanism that is switched off
    drop_substrings: bool = False


SYSTEMS = {
    **{name: System(name) for name in (*VARIANTS, *EXTRACTIVE)},
    **{name: System("SelfAttnKP") for name in INVENTORIES},
    "CopyRNN_F": System("CopyRNN", drop_substrings=True),
    "CorrRNN": System("CorrRNN", test_sets=(*CHEN_SETS, "duc")),
    "CorrRNN, single search": System("CorrRNN", {"search": "single"}, CHEN_SETS, ("present",)),
    "CorrRNN, coverage off": System("CorrRNN", {}, CHEN_SETS, ("present",), without="coverage"),
    "CorrRNN, review off": System("CorrRNN", {}, CHEN_SETS, ("present",), without="review"),
    "SelfAttnKP+similarity": System("SelfAttnKP", {"diversity": 0.4}),
}
