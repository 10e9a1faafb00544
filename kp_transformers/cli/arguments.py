"""The command line's arguments. Nothing heavy is imported here, so that --help answers at once."""

import argparse
import json
from pathlib import Path
from typing import Any

from .. import __version__

_ROLES = ("id", "title", "abstract", "keyphrases")
_PIPELINE_ARGUMENTS = (
    "top_k",
    "kind",
    "threshold",
    "diversity",
    "min_words",
    "max_words",
    "num_beams",
    "search",
    "batch_size",
)
_PHRASE_LISTS = {
    "given": "phrases that each document already has",
    "exclude": "phrases never to return",
    "candidates": "the only phrases to rank",
}


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="kp-transformers", description="Give documents their keyphrases.")
    parser.add_argument("--version", action="version", version=__version__)
    commands = parser.add_subparsers(dest="command", required=True)
    for name, summary, add_arguments in (
        ("generate", "tag files, folders or standard input", _generate),
        ("train", "train or fine-tune a model, or go on with a run", _train),
        ("evaluate", "score a model, or another tool's predictions", _evaluate),
        ("explain", "write a page that shows why a document got its phrases", _explain),
        ("push", "upload a checkpoint to the Hugging Face Hub", _push),
    ):
        command = commands.add_parser(name, help=summary, description=f"{summary[0].upper()}{summary[1:]}.")
        add_arguments(command)
        command.add_argument("--debug", action="store_true", help="show an error's traceback")
    return parser


def _generate(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "files", nargs="*", metavar="FILE", help="text, Markdown, JSON Lines, JSON, CSV, TSV, Parquet, a folder, or -"
    )
    parser.add_argument("-o", "--output", type=Path, help="a .jsonl, .csv, .tsv or .parquet file; a killed run resumes")
    table = parser.add_mutually_exclusive_group()
    table.add_argument("--add", metavar="COLUMN", help="write the same table back, with the phrases in a new column")
    table.add_argument(
        "--fill", metavar="COLUMN", help="fill this column's empty cells, and mark them in COLUMN_generated"
    )
    parser.add_argument("--skip-bad-rows", action="store_true", help="record a bad row's error and go on")
    parser.add_argument("--restart", action="store_true", help="discard an unfinished run for this output")
    parser.add_argument(
        "--format",
        choices=("text", "markdown", "jsonl", "json", "csv", "parquet"),
        help="of the input (default: detected)",
    )
    _model(parser)
    _reading(parser)


def _train(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("recipe", help="corr-rnn, self-attn, fine-tune, corr-rnn-paper, self-attn-paper, ...")
    parser.add_argument("--train", nargs="+", required=True, metavar="FILE", help="files, folders or Hub ids")
    parser.add_argument("--valid", nargs="+", required=True, metavar="FILE")
    parser.add_argument("--test", nargs="+", metavar="FILE", help="documents to keep out of training")
    parser.add_argument("--output", required=True, type=Path, metavar="FOLDER")
    parser.add_argument(
        "--from", dest="start_from", metavar="MODEL", help="a shipped name, a folder or a Hub id to fine-tune"
    )
    parser.add_argument("--credit", help="who made the training data, and its terms, for the model card")
    parser.add_argument(
        "--set", action="append", default=[], type=_setting, metavar="KEY=VALUE", help="such as time_limit=30 (minutes)"
    )
    _reading(parser)


def _evaluate(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", metavar="FILE", help="labelled documents; each file is scored apart")
    parser.add_argument(
        "--predictions", metavar="FILE", help="JSON Lines with `id` and `keyphrases`, in place of a model"
    )
    parser.add_argument("--k", nargs="+", type=int, default=[5, 10], help="cut-offs for present phrases (5 10)")
    parser.add_argument(
        "--absent-k", nargs="+", type=int, default=[10, 50], metavar="K", help="for absent phrases (10 50)"
    )
    parser.add_argument("--plain", action="store_true", help="give the model title and abstract as one string")
    parser.add_argument("--json", action="store_true", help="print every measure as JSON")
    parser.add_argument("--record", action="store_true", help="write the results into the card of the model's folder")
    protocol = parser.add_argument_group("protocol")
    protocol.add_argument(
        "--count-empty", action="store_true", help="a document without gold phrases of a kind scores 0"
    )
    protocol.add_argument("--f1-of-means", action="store_true", help="F1 of mean precision and mean recall")
    protocol.add_argument(
        "--no-padding", action="store_true", help="precision divides by the phrases predicted, not by k"
    )
    protocol.add_argument(
        "--ideal", choices=("gold", "own"), default="gold", help="the list that normalises alpha-nDCG"
    )
    protocol.add_argument("--drop-substrings", action="store_true", help="the filter of CopyRNN_F")
    _model(parser)
    _reading(parser)


def _explain(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE")
    parser.add_argument("-o", "--output", required=True, type=Path, metavar="PAGE.html")
    parser.add_argument("--row", type=int, default=1, help="which document of a table (1)")
    _model(parser)
    _reading(parser)


def _push(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", help="a checkpoint's folder, or a shipped name")
    parser.add_argument("repo_id", help="such as owner/name")
    parser.add_argument("--private", action="store_true")


def _model(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("model")
    group.add_argument("--model", help="self-attn (the default), corr-rnn, a folder or a Hub id")
    group.add_argument("--device", help="such as cpu or cuda:0 (default: a GPU if there is one)")
    group.add_argument("--top-k", type=int, metavar="K", help="how many phrases at most (10)")
    group.add_argument("--kind", choices=("all", "present", "absent"))
    group.add_argument("--threshold", type=float, help="the lowest score returned")
    group.add_argument("--diversity", type=float, help="0 is the model's own ranking; 1 is strictest about repeats")
    for name, meaning in _PHRASE_LISTS.items():
        group.add_argument(
            f"--{name}", action="append", metavar="PHRASES", help=f"{meaning}: 'a;b', or a file with one a line"
        )
    group.add_argument("--min-words", type=int, metavar="N")
    group.add_argument("--max-words", type=int, metavar="N")
    group.add_argument("--num-beams", type=int, metavar="N")
    group.add_argument("--search", choices=("sequential", "single"))
    group.add_argument("--batch-size", type=int, metavar="N")


def _reading(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("reading")
    for role in _ROLES:
        aliases = ["--text-column"] if role == "abstract" else []
        group.add_argument(f"--{role}-column", *aliases, metavar="NAME")
    group.add_argument("--encoding", default="utf-8", help="such as cp1252 or utf-16 (default: utf-8)")
    group.add_argument("--separator", default=";", help="between the keyphrases in a cell (default: ;)")


def _setting(text: str) -> tuple[str, Any]:
    name, equals, value = text.partition("=")
    if not equals:
        raise argparse.ArgumentTypeError(f"{text!r} is not KEY=VALUE")
    try:
        return name, json.loads({"True": "true", "False": "false", "None": "null"}.get(value, value))
    except ValueError:
        return name, value


def reading_options(arguments: argparse.Namespace) -> dict[str, Any]:
    columns = {role: name for role in _ROLES if (name := getattr(arguments, f"{role}_column"))}
    return {"columns": columns, "encoding": arguments.encoding, "separator": arguments.separator}


def pipeline_options(arguments: argparse.Namespace) -> dict[str, Any]:
    options = {name: getattr(arguments, name) for name in _PIPELINE_ARGUMENTS}
    for name in _PHRASE_LISTS:
        if values := getattr(arguments, name):
            options[name] = [phrase for value in values for phrase in _phrases(name, value)]
    return {name: value for name, value in options.items() if value is not None}


def _phrases(name: str, value: str) -> list[str]:
    if ";" not in value and (Path(value).is_file() or value.lower().endswith((".txt", ".csv"))):
        try:
            value = Path(value).read_text("utf-8-sig")
        except UnicodeError as error:
            raise ValueError(f"--{name}: {value} is not UTF-8 text. Save it as UTF-8.") from error
    return [phrase.strip() for line in value.splitlines() for phrase in line.split(";") if phrase.strip()]
