"""How time and memory grow with a corpus and with a document, and what starting up costs.

python -m benchmarks.scale FILE...    # at least 20,000 documents
"""

import argparse
import functools
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from .markdown import table
from .measuring import in_fresh_process, peak_megabytes, timed

_CORPORA = (2_000, 20_000)  # documents
_LONG_DOCUMENTS = (100, 1_000)  # abstracts joined into one text
_ONE_FILE = Path(__file__).parents[1] / "examples/crawling.txt"


def tag_corpus(path: Path) -> tuple[float, float]:
    """The `generate` command, from loading the model to the finished output."""
    from kp_transformers.cli.main import main

    status, seconds = timed(main, ["generate", str(path), "--output", str(path.with_suffix(".out.jsonl"))])
    if status:
        raise RuntimeError(f"generate failed on {path}.")
    return seconds, peak_megabytes()


def tag_text(text: str) -> tuple[float, float]:
    from kp_transformers.loading import SHIPPED
    from kp_transformers.routing import load_pipeline

    tag = load_pipeline(SHIPPED[0])
    tag("A first call builds the indices.")
    return timed(tag, text)[1], peak_megabytes()


def start_up() -> dict[str, float]:
    """The median seconds of two programs that take turns."""
    programs = {
        "importing `PreTrainedModel`": ["-c", "from transformers import PreTrainedModel"],
        "the command on one file": ["-m", "kp_transformers", "generate", str(_ONE_FILE)],
    }
    run = functools.partial(subprocess.run, check=True, capture_output=True)
    rounds = [[timed(run, [sys.executable, *words])[1] for words in programs.values()] for _ in range(3)]
    return dict(zip(programs, map(statistics.median, zip(*rounds, strict=True)), strict=True))


def main() -> None:
    from kp_transformers import load_documents

    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("files", nargs="+")
    documents = load_documents(parser.parse_args().files).shuffle(seed=0)
    if len(documents) < max(_CORPORA):
        parser.error(f"the files must hold at least {max(_CORPORA):,} documents")

    results = {}
    with tempfile.TemporaryDirectory() as scratch:
        for size in _CORPORA:
            path = Path(scratch) / f"{size}.jsonl"
            documents.take(size).to_json(path)
            results[f"{size:,} documents"] = in_fresh_process(tag_corpus, path)
    for size in _LONG_DOCUMENTS:
        text = "\n\n".join(documents[:size]["abstract"])
        results[f"one text of {len(text):,} characters"] = in_fresh_process(tag_text, text)
    rows = [[name, f"{seconds:.2f}", f"{megabytes:.0f}"] for name, (seconds, megabytes) in results.items()]
    rows += [[name, f"{seconds:.2f}", ""] for name, seconds in start_up().items()]
    print(table(["work", "seconds", "peak MB"], rows))


if __name__ == "__main__":
    main()
