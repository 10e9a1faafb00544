"""The papers' tables and a test of each claim, from every system's scores for each document."""

import itertools
from collections.abc import Iterator, Mapping, Sequence

from kp_transformers.evaluation.scores import Scores

from ..markdown import share, table
from .published import PUBLISHED
from .uncertainty import estimate, paired_p_value

Results = Mapping[str, Mapping[str, Sequence[Scores]]]  # by system, then by test set
Column = tuple[str, str]  # a test set, or "mean" for all of ABSTRACTS, and a measure

ABSTRACTS = ("semeval", "nus", "krapivin", "inspec", "kp20k")
TEST_SETS = (*ABSTRACTS, "duc")
_SET_NAMES = dict(zip(TEST_SETS, ("SemEval", "NUS", "Krapivin", "Inspec", "KP20k", "DUC"), strict=True))
_MEASURE_NAMES = {"present_f1": "F1", "present_ndcg": "N", "absent_recall": "R", "absent_ndcg": "N"}
_EXTRACTIVE = ("TF-IDF", "TextRank", "SingleRank", "ExpandRank", "TopicRank", "YAKE", "KeyBERT", "KEA", "Maui")
_RNNS = ("RNN", "CopyRNN", "CopyRNN_F", "CorrRNN_C", "CorrRNN_R", "CorrRNN")
_TRANSFORMERS = ("SelfAttnKP", "SelfAttnKP+similarity", "SelfAttnKP+spans", "SelfAttnKP+spans+encoder")
_SHIPPED = ("shipped corr-rnn", "shipped self-attn")


def _chen(*measures: str) -> list[Column]:
    return list(itertools.product(("nus", "semeval", "krapivin"), measures))


_TABLES = {
    "Present phrases: F1 (Chen et al., Tables 2 and 6)": (
        (*_EXTRACTIVE, *_RNNS, *_SHIPPED),
        [*_chen("present_f1@5", "present_f1@10"), ("duc", "present_f1@10")],
    ),
    "Present phrases: α-nDCG (Chen et al., Table 3)": ((*_RNNS, *_SHIPPED), _chen("present_ndcg@5", "present_ndcg@10")),
    "Absent phrases: recall and α-nDCG (Chen et al., Table 4)": (
        (*_RNNS, *_SHIPPED),
        _chen("absent_recall@10", "absent_ndcg@10"),
    ),
    "Present F1 and absent recall (Yang et al.)": (
        ("TF-IDF", "TextRank", "YAKE", "KeyBERT", "Maui", "RNN", "CopyRNN", "CovRNN", *_TRANSFORMERS, *_SHIPPED),
        [
            *itertools.product(["kp20k"], ("present_f1@4", "present_f1@8")),
            *itertools.product(["mean"], ("present_f1@5", "absent_recall@10", "absent_recall@50")),
        ],
    ),
}
_CLAIMS = (
    ("copying", "CopyRNN", "RNN"),
    ("coverage within a phrase", "CovRNN", "CopyRNN"),
    ("coverage", "CorrRNN_C", "CopyRNN"),
    ("review", "CorrRNN_R", "CopyRNN"),
    ("coverage and review", "CorrRNN", "CopyRNN"),
    ("searching phrase by phrase", "CorrRNN", "CorrRNN, single search"),
    ("the substring filter", "CopyRNN_F", "CopyRNN"),
    ("self-attention", "SelfAttnKP+similarity", "CovRNN"),
    ("the similarity module", "SelfAttnKP+similarity", "SelfAttnKP"),
    ("the same, with spans", "SelfAttnKP+spans+similarity", "SelfAttnKP+spans"),
    ("spans", "SelfAttnKP+spans", "SelfAttnKP"),
    ("a pretrained encoder", "SelfAttnKP+spans+encoder", "SelfAttnKP+spans"),
)
_CLAIM_MEASURES = {
    "present_f1@10": "present F1@10",
    "present_ndcg@10": "present N@10",
    "absent_recall@10": "absent R@10",
}


def report(results: Results) -> str:
    """Markdown. A system that has not been run yet has only its published figures."""
    sections = {title: _figures(results, *layout) for title, layout in _TABLES.items()}
    sections["What helps"] = table(["change", *_CLAIM_MEASURES.values()], _claims(results))
    return "\n\n".join(f"### {title}\n\n{body}" for title, body in sections.items()) + "\n"


def _figures(results: Results, systems: Sequence[str], columns: Sequence[Column]) -> str:
    header = ["", *map(_heading, columns)]
    return table(header, ([system, *(_cell(results, system, column) for column in columns)] for system in systems))


def _heading(column: Column) -> str:
    measure, _, k = column[1].partition("@")
    return f"{_SET_NAMES.get(column[0], column[0])} {_MEASURE_NAMES[measure]}@{k}"


def _cell(results: Results, system: str, column: Column) -> str:
    """The mean, half the width of its interval, and in brackets the published figure."""
    test_set, measure = column
    groups = [
        [scores[measure] for scores in results.get(system, {}).get(name, []) if measure in scores]
        for name in (ABSTRACTS if test_set == "mean" else [test_set])
    ]
    parts = []
    if all(groups) and not (system in _EXTRACTIVE and measure.startswith("absent")):
        mean, low, high = estimate(groups)
        parts.append(f"{share(mean)} ±{share((high - low) / 2)}")
    if (system, *column) in PUBLISHED:
        parts.append(f"({share(PUBLISHED[system, test_set, measure])})")
    return " ".join(parts)


def _claims(results: Results) -> Iterator[list[str]]:
    for change, system, baseline in _CLAIMS:
        one = results.get(system, {})
        other = results.get(baseline, {})
        shared = [name for name in ABSTRACTS if name in one and name in other]
        pairs = [pair for name in shared for pair in zip(one[name], other[name], strict=True)]
        differences = ([a[measure] - b[measure] for a, b in pairs if measure in a] for measure in _CLAIM_MEASURES)
        yield [f"{change}: {system} − {baseline}", *map(_difference, differences)]


def _difference(differences: Sequence[float]) -> str:
    if not differences:
        return ""
    mean, low, high = estimate([differences])
    p_value = paired_p_value(differences)
    significance = "p < .001" if p_value < 0.001 else f"p = {share(p_value)}"
    return f"{'+' if mean >= 0 else ''}{share(mean)} [{share(low)}, {share(high)}], {significance}"
