"""Throughput, latency, memory and F1@5 of the shipped models, YAKE and KeyBERT, on the same documents.

python -m benchmarks.speed LABELLED_FILE... [--plot quality-speed.png]
"""

import argparse
import functools
import statistics
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from .markdown import share, table
from .measuring import in_fresh_process, peak_megabytes, timed
from .peers import Documents, Tagger, load_keybert, load_yake

_ALONE = 20  # documents that warm a tool up and give its latency; they are not among those for throughput


class Run(NamedTuple):
    phrases: list[list[str]]
    per_second: float
    latency: float
    megabytes: float


def load_shipped(name: str, top_k: int, **arguments: Any) -> Tagger:
    from kp_transformers.routing import load_pipeline

    tag = load_pipeline(name, top_k=top_k, **arguments)
    return lambda documents: [[phrase["keyphrase"] for phrase in phrases] for phrases in tag(documents)]


def load_on_one_core(top_k: int) -> Tagger:
    import torch

    torch.set_num_threads(1)
    return load_shipped("self-attn", top_k)


TOOLS: dict[str, Callable[[int], Tagger]] = {
    "self-attn": functools.partial(load_shipped, "self-attn"),
    "self-attn, no workers": functools.partial(load_shipped, "self-attn", num_workers=1),
    "self-attn, one core": load_on_one_core,
    "multilingual": functools.partial(load_shipped, "multilingual"),
    "corr-rnn": functools.partial(load_shipped, "corr-rnn"),
    "YAKE": load_yake,
    "KeyBERT": load_keybert,
}


def measure(tool: str, alone: Documents, documents: Documents) -> Run:
    tag = TOOLS[tool](10)
    latency = statistics.median(timed(tag, [document])[1] for document in alone)
    phrases, seconds = timed(tag, documents)
    return Run(phrases, len(documents) / seconds, latency, peak_megabytes())


def typical(runs: list[Run]) -> Run:
    """The median times of a tool's runs, and their highest peak of memory."""
    phrases, per_second, latency, megabytes = zip(*runs, strict=True)
    return Run(phrases[0], statistics.median(per_second), statistics.median(latency), max(megabytes))


def f1_at_5(run: Run, documents: Documents) -> float:
    from kp_transformers import KeyphraseMetric

    references = [document["keyphrases"] for document in documents]
    return KeyphraseMetric().compute(predictions=run.phrases, references=references, documents=documents)[
        "present_f1@5"
    ]


def plot(points: dict[str, tuple[float, float]], path: Path) -> None:
    from matplotlib import pyplot, ticker

    figure, axes = pyplot.subplots(figsize=(6, 3.4), layout="constrained")
    for place, (tool, point) in enumerate(points.items()):
        axes.scatter(*point, s=60, color="#777777" if tool in ("YAKE", "KeyBERT") else "#1f6fb2")
        rise = -12 if place % 2 else 12  # neighbours' names would overlap on one side
        axes.annotate(tool, point, xytext=(0, rise), textcoords="offset points", ha="center", va="center")
    axes.set(xscale="log", xlabel="abstracts a second", ylabel="present F1@5")
    axes.set_ylim(0, 1.2 * max(f1 for _, f1 in points.values()))
    axes.margins(x=0.12)
    axes.xaxis.set_major_locator(ticker.LogLocator(subs=(1, 3)))
    axes.xaxis.set_major_formatter(ticker.ScalarFormatter())
    axes.xaxis.set_minor_formatter(ticker.NullFormatter())
    axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(path, dpi=130)


def main() -> None:
    from kp_transformers import load_documents

    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("files", nargs="+")
    parser.add_argument("--documents", type=int, default=1000, help="how many to draw from the files (1000)")
    parser.add_argument("--only", nargs="+", choices=TOOLS, default=list(TOOLS), metavar="TOOL")
    parser.add_argument("--rounds", type=int, default=1, help="how often the tools take their turns (1)")
    parser.add_argument("--plot", type=Path)
    arguments = parser.parse_args()
    if arguments.rounds < 1:
        parser.error("--rounds must be at least 1")
    drawn = list(load_documents(arguments.files, labelled=True).shuffle(seed=0))
    if len(drawn) <= _ALONE:
        parser.error(f"the files must hold more than {_ALONE} documents")
    alone = drawn[:_ALONE]
    documents = drawn[_ALONE : _ALONE + arguments.documents]

    rounds: dict[str, list[Run]] = {tool: [] for tool in arguments.only}
    for tool in list(rounds) * arguments.rounds:
        rounds[tool].append(run := in_fresh_process(measure, tool, alone, documents))
        print(f"{tool}: {run.per_second:.1f} documents a second", file=sys.stderr)
    runs = {tool: typical(own) for tool, own in rounds.items()}
    f1 = {tool: f1_at_5(run, documents) for tool, run in runs.items()}
    rows = [
        [tool, f"{run.per_second:.1f}", f"{1000 * run.latency:.0f}", f"{run.megabytes:.0f}", share(f1[tool])]
        for tool, run in runs.items()
    ]
    print(table([f"{len(documents)} documents", "documents a second", "ms for one", "peak MB", "F1@5"], rows))
    if arguments.plot:
        plot({tool: (run.per_second, f1[tool]) for tool, run in runs.items() if "," not in tool}, arguments.plot)


if __name__ == "__main__":
    main()
