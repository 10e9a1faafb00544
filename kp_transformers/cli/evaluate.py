"""`kp-transformers evaluate`."""

import argparse
import dataclasses
import json
from pathlib import Path
from statistics import fmean

import datasets
from tqdm.auto import tqdm

from ..corpus.documents import load_documents
from ..evaluation.protocol import Protocol
from ..evaluation.runs import read_predictions, score_model, score_predictions, score_vocabulary
from ..evaluation.scores import Scores, average
from ..hub.record import record_results
from ..loading import checkpoint
from ..modeling.errors import UsageError
from ..routing import load_pipeline
from .arguments import pipeline_options, reading_options


def run(arguments: argparse.Namespace) -> None:
    datasets.disable_progress_bars()
    model = arguments.model
    settings = pipeline_options(arguments)
    if arguments.predictions and (arguments.model or arguments.record or settings):
        raise UsageError("--predictions takes the place of a model, so it goes with none of a model's options.")
    if arguments.record and not (arguments.model and Path(checkpoint(model)).is_dir()):
        raise UsageError("--record needs --model with a local folder.")
    if arguments.record and arguments.vocabulary:
        raise UsageError("--record writes a model's own results, so it does not go with --vocabulary.")
    protocol = Protocol(**{field.name: getattr(arguments, field.name) for field in dataclasses.fields(Protocol)})
    options = reading_options(arguments)
    files = _named(arguments.files)
    sets = {
        name: load_documents(file, split="test", labelled=not arguments.vocabulary, **options) for name, file in files
    }
    if arguments.predictions:
        predictions = read_predictions(Path(arguments.predictions))
        scored = {name: score_predictions(predictions, documents, protocol) for name, documents in sets.items()}
    elif vocabulary := settings.get("vocabulary"):
        tagger = load_pipeline(model, device=arguments.device, **settings)
        known = vocabulary.finder.numbers
        scored = {name: score_vocabulary(tagger, documents, known, protocol) for name, documents in sets.items()}
    else:
        tagger = load_pipeline(model, device=arguments.device, **settings)
        scored = {name: score_model(tagger, documents, protocol, arguments.plain) for name, documents in sets.items()}
    results = {
        name: average(tqdm(scores, desc=name, total=len(sets[name]), unit="doc", disable=None, leave=False), protocol)
        for name, scores in scored.items()
    }
    if arguments.record:
        record_results(Path(checkpoint(model)), results, protocol, settings | {"plain": arguments.plain})
    if len(results) > 1:
        shared = [name for name in next(iter(results.values())) if all(name in row for row in results.values())]
        results["mean"] = {measure: fmean(row[measure] for row in results.values()) for measure in shared}
    method = "subjects by id, with F1 and nDCG as Annif defines them" if arguments.vocabulary else str(protocol)
    if arguments.json:
        print(json.dumps({"protocol": method, "results": results}, indent=2))
    else:
        print(_table(results), f"Protocol: {method}.", sep="\n\n")


def _named(files: list[str]) -> list[tuple[str, str]]:
    names = [Path(file).name.partition(".")[0] for file in files]
    return list(zip(names if len({*names, "mean", ""}) == len(names) + 2 else files, files, strict=True))


def _table(results: dict[str, Scores]) -> str:
    kinds = ("subject", "present", "absent", "mixed", "repeats", "calibration")
    found = dict.fromkeys(measure for row in results.values() for measure in row)
    measures = sorted(found, key=lambda measure: kinds.index(measure.partition("_")[0]))
    lines = [["", *results]]
    lines += [[name, *(f"{row[name]:.3f}" if name in row else "-" for row in results.values())] for name in measures]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    return "\n".join("  ".join([line[0].ljust(widths[0]), *map(str.rjust, line[1:], widths[1:])]) for line in lines)
