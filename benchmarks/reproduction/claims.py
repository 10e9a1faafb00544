"""Each claim of the papers, as a difference between two systems, with the papers' figure and ours."""

from collections.abc import Mapping, Sequence
from statistics import fmean
from typing import NamedTuple

from kp_transformers.evaluation.scores import Scores

from ..markdown import share, table
from .published import PUBLISHED
from .systems import ABSTRACTS, CHEN_SETS
from .uncertainty import Estimate, estimate

Results = Mapping[str, Mapping[str, Sequence[Scores]]]  # by system, then by test set


class Claim(NamedTuple):
    """That `system` has a higher `measure` than `baseline`, as a mean over the test sets."""

    text: str
    system: str
    baseline: str
    measure: str
    test_sets: tuple[str, ...] = CHEN_SETS


_CLAIMS = (
    Claim("Chen: generating beats extracting", "CopyRNN", "Maui", "present_f1@10"),
    Claim("Chen: copying helps", "CopyRNN", "RNN", "present_f1@10"),
    Claim("Chen: coverage helps", "CorrRNN_C", "CopyRNN", "present_f1@10"),
    Claim("Chen: review helps", "CorrRNN_R", "CopyRNN", "present_f1@10"),
    Claim("Chen: CorrRNN is more accurate", "CorrRNN", "CopyRNN", "present_f1@5"),
    Claim("Chen: CorrRNN is more accurate", "CorrRNN", "CopyRNN", "present_f1@10"),
    Claim("Chen: its lists are more diverse", "CorrRNN", "CopyRNN", "present_ndcg@5"),
    Claim("Chen: its lists are more diverse", "CorrRNN", "CopyRNN", "present_ndcg@10"),
    Claim("Chen: so are its absent phrases", "CorrRNN", "CopyRNN", "absent_ndcg@10"),
    Claim("Chen: filtering duplicates costs accuracy", "CopyRNN", "CopyRNN_F", "present_f1@10"),
    Claim("Chen: CorrRNN is better on news", "CorrRNN", "CopyRNN", "present_f1@10", ("duc",)),
    Claim("Chen: on news it beats TextRank", "CorrRNN", "TextRank", "present_f1@10", ("duc",)),
    Claim("Yang: self-attention beats RNNs", "SelfAttnKP+similarity", "CopyRNN", "present_f1@8", ("kp20k",)),
    Claim("Yang: it finds more absent phrases", "SelfAttnKP+similarity", "CopyRNN", "absent_recall@10", ABSTRACTS),
    Claim("Yang: it finds more absent phrases", "SelfAttnKP+similarity", "CopyRNN", "absent_recall@50", ABSTRACTS),
    Claim("Yang: the similarity module helps", "SelfAttnKP+similarity", "SelfAttnKP", "present_f1@8", ABSTRACTS),
)
_MEASURE_NAMES = {"present_f1": "F1", "present_ndcg": "N", "absent_recall": "absent R", "absent_ndcg": "absent N"}


def measure_name(measure: str) -> str:
    name, at, k = measure.partition("@")
    return _MEASURE_NAMES.get(name, name.replace("_", " ")) + at + k


def claims_table(results: Results) -> str:
    """A claim whose systems have not been run is left out."""
    rows = []
    for claim in _CLAIMS:
        if ours := difference(results, claim.system, claim.baseline, claim.measure, claim.test_sets):
            compared = f"{claim.system} − {claim.baseline}, {measure_name(claim.measure)}"
            rows.append([claim.text, compared, _published(claim), with_interval(ours), _verdict(ours)])
    return table(["claim", "difference", "in the paper", "here", "holds"], rows)


def difference(results: Results, system: str, baseline: str, measure: str, test_sets: Sequence[str]) -> Estimate | None:
    """Paired by document, and None unless both systems have been scored on all the sets."""
    groups = []
    for name in test_sets:
        pairs = zip(results.get(system, {}).get(name, ()), results.get(baseline, {}).get(name, ()), strict=False)
        groups.append([one[measure] - other[measure] for one, other in pairs if measure in one and measure in other])
    return estimate(groups) if all(groups) else None


def with_interval(change: Estimate) -> str:
    return f"{_signed(change.mean)} [{_signed(change.low)}, {_signed(change.high)}]"


def _published(claim: Claim) -> str:
    """Yang et al. give their absent recall only as a mean over the sets."""
    for names in (claim.test_sets, ["mean"]):
        keys = [[(system, name, claim.measure) for name in names] for system in (claim.system, claim.baseline)]
        if all(key in PUBLISHED for own in keys for key in own):
            system, baseline = (fmean(PUBLISHED[key] for key in own) for own in keys)
            return _signed(system - baseline)
    return "not given"


def _verdict(change: Estimate) -> str:
    if change.low > 0:
        return "yes"
    return "no, the opposite" if change.high < 0 else "no effect seen"


def _signed(value: float) -> str:
    return f"{'−' if round(value, 3) < 0 else '+'}{share(abs(value))}"
