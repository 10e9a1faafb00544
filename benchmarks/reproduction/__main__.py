"""Train both papers' models, score them beside the baselines, and test the papers' claims.

Run the same command again to go on after an interruption. Commands with different --only can share one --output.
"""

import argparse
import json
import logging
from pathlib import Path

from kp_transformers import load_documents

from .curves import plot_curves
from .experiment import Experiment
from .systems import EXTRACTIVE, TEST_SETS
from .tables import report
from .variants import VARIANTS

MODELS = (*VARIANTS, *EXTRACTIVE)
USUAL_MODELS = ("CopyRNN", "CorrRNN", "SelfAttnKP", "TF-IDF", "TextRank", "Maui")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.reproduction", description=__doc__)
    parser.add_argument("--train", nargs="+", required=True, metavar="FILE", help="files, folders or Hub ids")
    parser.add_argument(
        "--unordered", nargs="+", default=[], metavar="FILE", help="those whose keyphrases are in no author's order"
    )
    parser.add_argument("--valid", nargs="+", required=True, metavar="FILE")
    parser.add_argument(
        "--test", required=True, type=Path, metavar="FOLDER", help=f"with files that begin {', '.join(TEST_SETS)}"
    )
    parser.add_argument("--output", required=True, type=Path, metavar="FOLDER")
    length = parser.add_mutually_exclusive_group(required=True)
    length.add_argument("--epochs", type=float, help="train small models, each for this many passes over the data")
    length.add_argument("--paper", action="store_true", help="run the papers' own recipes, which want a GPU")
    parser.add_argument(
        "--only", nargs="*", choices=MODELS, default=USUAL_MODELS, metavar="MODEL", help=", ".join(MODELS)
    )
    parser.add_argument("--plot", type=Path, metavar="FILE", help="draw the learning curves")
    arguments = parser.parse_args()
    logging.basicConfig(format="%(asctime)s %(message)s", datefmt="%H:%M:%S")
    for package in ("kp_transformers.training", "benchmarks"):
        logging.getLogger(package).setLevel(logging.INFO)

    files = {name: sorted(arguments.test.glob(f"{name}*")) for name in TEST_SETS}
    if missing := [name for name, found in files.items() if not found]:
        parser.error(f"{arguments.test} has no file for {', '.join(missing)}")
    if strays := set(arguments.unordered) - set(arguments.train):
        parser.error(f"--unordered names {', '.join(strays)}, which --train does not")
    names = ("train", "unordered", "valid", "test", "epochs")
    identity = json.dumps({name: str(getattr(arguments, name)) for name in names})
    record = arguments.output / "experiment.json"
    if record.exists() and record.read_text() != identity:
        parser.error(f"{arguments.output} holds another experiment: {record.read_text()}")
    arguments.output.mkdir(parents=True, exist_ok=True)
    record.write_text(identity)

    tests = {name: load_documents(found, labelled=True) for name, found in files.items()}
    experiment = Experiment(
        arguments.train, arguments.valid, tests, arguments.output, arguments.epochs, arguments.unordered
    )
    for model in arguments.only:
        experiment.run(model)
    print(report(experiment.results()))
    if arguments.plot:
        plot_curves(experiment.curves(), arguments.plot)


if __name__ == "__main__":
    main()
