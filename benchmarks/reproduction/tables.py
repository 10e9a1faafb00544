"""The experiment's tables, from every system's scores for each document."""

import itertools
from collections.abc import Sequence

from ..markdown import share, table
from .claims import Results, claims_table, difference, measure_name, with_interval
from .published import PUBLISHED
from .systems import ABSTRACTS, CHEN_SETS, EXTRACTIVE, INVENTORIES, TEST_SETS
from .uncertainty import estimate
from .variants import VARIANTS

Column = tuple[str, str]  # a test set or one of `_MEANS`, and a measure

_MEANS = {"mean": ABSTRACTS, "three sets": CHEN_SETS}
_SET_NAMES = dict(zip(TEST_SETS, ("NUS", "SemEval", "Krapivin", "Inspec", "KP20k", "DUC"), strict=True))
_SWITCHED = ("CorrRNN, coverage off", "CorrRNN, review off")
_UNFILTERED = ("identical", "duplicates", "topics_covered")

_FIGURES: dict[str, tuple[Sequence[str], Sequence[Column]]] = {
    "Each system": (
        (*EXTRACTIVE, *VARIANTS, "CopyRNN_F", "SelfAttnKP+similarity"),
        [*itertools.product(TEST_SETS, ["present_f1@10"]), ("three sets", "absent_recall@10")],
    ),
    "Five phrases, written without a filter": (
        ("CopyRNN", "CorrRNN", *_SWITCHED),
        list(itertools.product(["three sets"], _UNFILTERED)),
    ),
    "Where CorrRNN attends while it writes a phrase": (
        ("CorrRNN",),
        list(itertools.product(["three sets"], ("attention_on_its_words", "their_share_of_the_text"))),
    ),
    "What an inventory allows: present phrases": (
        (*INVENTORIES, "SelfAttnKP", "CopyRNN"),
        list(itertools.product(ABSTRACTS, ["present_f1@8"])),
    ),
    "What an inventory allows: absent phrases": (
        (*INVENTORIES, "SelfAttnKP", "CopyRNN"),
        list(itertools.product(ABSTRACTS, ["absent_recall@50"])),
    ),
}


def report(results: Results) -> str:
    """Markdown. A system that has not been run has no row."""
    sections = {"The claims": claims_table(results), "Switching CorrRNN's memory off": _changes(results)}
    sections |= {title: _figures(results, *layout) for title, layout in _FIGURES.items()}
    return "\n\n".join(f"### {title}\n\n{body}" for title, body in sections.items()) + "\n"


def _figures(results: Results, systems: Sequence[str], columns: Sequence[Column]) -> str:
    header = ["", *(f"{measure_name(measure)}, {_SET_NAMES.get(name, name)}" for name, measure in columns)]
    rows = [[one, *(_cell(results, one, column) for column in columns)] for one in systems if results.get(one)]
    return table(header, rows)


def _cell(results: Results, system: str, column: Column) -> str:
    """The mean, half the width of its interval, and in brackets the published figure."""
    test_set, measure = column
    groups = [
        [scores[measure] for scores in results[system].get(name, []) if measure in scores]
        for name in _MEANS.get(test_set, [test_set])
    ]
    if not all(groups) or (system in EXTRACTIVE and measure.startswith("absent")):
        return ""
    mean, low, high = estimate(groups)
    ours = f"{share(mean)} ±{share((high - low) / 2)}"
    published = PUBLISHED.get((system, test_set, measure))
    return ours if published is None else f"{ours} ({share(published)})"


def _changes(results: Results) -> str:
    measures = ("present_f1@10", "present_ndcg@10", "repeats")
    rows = []
    for system in (*_SWITCHED, "CorrRNN, single search", "CopyRNN"):
        changes = [difference(results, system, "CorrRNN", measure, CHEN_SETS) for measure in measures]
        if all(changes):
            rows.append([system, *(with_interval(change) for change in changes if change)])
    return table(["difference from CorrRNN", *map(measure_name, measures)], rows)
