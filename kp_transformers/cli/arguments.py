"""The command line's arguments. Nothing heavy is imported here, so that --help answers at once."""

import argparse
import contextlib
import json
from pathlib import Path
from typing import Any, get_args

from .. import __version__
from ..modeling.errors import UsageError
from ..modeling.settings import SETTINGS, PhraseList, setting_type
from ..surveying.settings import NUMBERS, Keywords

_LICENSE = "for the model card, as the Hub names licences: apache-2.0, cc-by-4.0, ..."
_ROLES = ("id", "title", "abstract", "keyphrases", "year", "language", "subjects")
_ENCODER = "the vocabulary's sentence encoder: a Hub id or a folder (default: a MiniLM that reads the language)"


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="kp-transformers", description="Give documents their keyphrases.")
    parser.add_argument("--version", action="version", version=__version__)
    commands = parser.add_subparsers(dest="command", required=True)
    for name, summary, add_arguments in (
        ("generate", "tag files, folders or standard input", _generate),
        ("survey", "find the terms, themes and trends of a collection of papers", _survey),
        ("vocabulary", "encode a thesaurus, fit it to documents with subjects, and save it", _vocabulary),
        ("train", "train or fine-tune a model, or go on with a run", _train),
        ("calibrate", "fit a checkpoint's confidence and selection to labelled documents", _calibrate),
        ("evaluate", "score a model, or another tool's predictions", _evaluate),
        ("explain", "write a page that shows why a document got its phrases", _explain),
        ("push", "upload a checkpoint or a saved vocabulary to the Hugging Face Hub", _push),
    ):
        command = commands.add_parser(name, help=summary, description=f"{summary[0].upper()}{summary[1:]}.")
        add_arguments(command)
        command.add_argument("--debug", action="store_true", help="show an error's traceback")
        options = [(action.dest, flag) for action in command._actions for flag in action.option_strings]
        command.set_defaults(flags={name: flag for name, flag in reversed(options) if flag.startswith("--")})
    return parser


def _generate(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("files", nargs="*", metavar="FILE", help="tables, exports, documents, folders or zips of them, or -")
    add("-o", "--output", type=Path, help="a .jsonl, .csv, .tsv or .parquet file; a killed run resumes")
    group = parser.add_argument_group("writing the input back, to a file or a folder")
    mode = group.add_mutually_exclusive_group().add_argument
    mode("--add", metavar="COLUMN", help="put the phrases into a new column")
    mode("--append", nargs="?", const="", metavar="COLUMN", help="add to each record's keywords, repeating none")
    mode("--fill", nargs="?", const="", metavar="COLUMN", help="give keywords only to records that have none")
    add("--one-spelling", action="store_true", help="spell each term one way throughout")
    add("--no-spaces", action="store_true", help="join each phrase's words with hyphens, as Obsidian's tags need")
    add("--mark-absent", action="store_true", help="put a * after each phrase that the text lacks")
    add("--skip-bad-rows", action="store_true", help="record a bad row's error and go on")
    add("--restart", action="store_true", help="discard an unfinished run for this output")
    _model(parser)
    _reading(parser)


def _survey(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("files", nargs="+", metavar="FILE", help="exports, tables, documents, folders or zips of them, or -")
    add("-o", "--output", required=True, type=Path, metavar="FOLDER", help="for index.html, its tables and a map")
    add("--title", help="of the page")
    add("--keywords", choices=get_args(Keywords), help="whose keyphrases become terms (generated)")
    for setting in NUMBERS:
        meaning = f"{setting.metadata['meaning']} ({setting.default})"
        add(f"--{setting.name.replace('_', '-')}", type=type(setting.default), metavar="N", help=meaning)
    add("--synonyms", action="append", metavar="PAIRS", help="'variant=term;...', or a file with one pair a line")
    add("--keep-apart", action="append", metavar="PHRASES", help="variants to count as terms of their own: 'a;b'")
    add("--skip-bad-rows", action="store_true", help="pass over a bad row and go on")
    _model(parser)
    _reading(parser)


def _vocabulary(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("vocabulary", metavar="FILE", help="SKOS, Annif's TSV, a table with `label`, a list, or a saved vocabulary")
    add("--train", nargs="+", metavar="FILE", help="documents with `subjects`, a list of ids, or Annif's TSV")
    add("-o", "--output", required=True, type=Path, metavar="FOLDER")
    add("--language", metavar="CODE", help="of the labels (default: their own, or en among several)")
    add("--encoder", metavar="MODEL", help=_ENCODER)
    add("--model", help="the checkpoint that will tag, if it is not the default")
    _reading(parser)


def _train(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("recipe", help="fine-tune, self-attn, corr-rnn, multilingual, corr-rnn-paper, self-attn-paper, ...")
    add("--train", nargs="+", required=True, metavar="FILE", help="files, folders or Hub ids")
    add("--valid", nargs="+", metavar="FILE", help="(default: a part of --train)")
    add("--test", nargs="+", metavar="FILE", help="documents to keep out of training")
    add("--output", required=True, type=Path, metavar="FOLDER")
    add("--from", dest="start_from", metavar="MODEL", help="a shipped name, a folder or a Hub id to fine-tune")
    add("--credit", help="who made the training data, and its terms, for the model card")
    add("--license", help=_LICENSE)
    add(
        "--set", action="append", default=[], type=_setting, metavar="KEY=VALUE", help="such as time_limit=30 (minutes)"
    )
    _reading(parser)


def _calibrate(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("folder", type=Path, help="a checkpoint's folder, whose configs are rewritten")
    add(
        "--valid",
        nargs="+",
        required=True,
        metavar="FILE",
        help="labelled documents that the model was not trained on; one file or folder for each kind of text",
    )
    add("--max-repeats", type=float, metavar="SHARE", help="also fit diversity, to at most this share in each file")
    _reading(parser)


def _evaluate(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("files", nargs="+", metavar="FILE", help="labelled documents; each file is scored apart")
    add("--predictions", metavar="FILE", help="JSON Lines with `id` and `keyphrases`, in place of a model")
    add("--k", nargs="+", type=int, default=[5, 10], help="cut-offs for present phrases (5 10)")
    add("--absent-k", nargs="+", type=int, default=[10, 50], metavar="K", help="for absent phrases (10 50)")
    add("--plain", action="store_true", help="give the model title and abstract as one string")
    add("--json", action="store_true", help="print every measure as JSON")
    add("--record", action="store_true", help="write the results into the card of the model's folder")
    add = parser.add_argument_group("protocol").add_argument
    add("--count-empty", action="store_true", help="a document without gold phrases of a kind scores 0")
    add("--f1-of-means", action="store_true", help="F1 of mean precision and mean recall")
    add("--no-padding", dest="pad", action="store_false", help="precision divides by the phrases predicted, not by k")
    add("--ideal", choices=("gold", "own"), default="gold", help="the list that normalises alpha-nDCG")
    add("--drop-substrings", action="store_true", help="the filter of CopyRNN_F")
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
    visibility = parser.add_mutually_exclusive_group().add_argument
    visibility("--private", action="store_const", const=True, help="refuse a repository that exists and is public")
    visibility("--public", action="store_const", const=False, dest="private", help="make a new repository public")
    parser.add_argument("--license", help=_LICENSE)


def _model(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("model")
    group.add_argument("--model", help="self-attn, corr-rnn, multilingual, a folder or a Hub id (default: by language)")
    group.add_argument("--device", help="such as cpu or cuda:0 (default: a GPU if there is one)")
    group.add_argument("--vocabulary", metavar="FILE", help="tag with its subjects: a file, a saved folder or a Hub id")
    group.add_argument("--vocabulary-language", metavar="CODE", help="of its labels (default: --language, or theirs)")
    group.add_argument("--encoder", metavar="MODEL", help=_ENCODER)
    for name, setting in SETTINGS.items():
        hint = setting_type(name)
        meaning = setting.metadata["meaning"]
        form: dict[str, Any] = (
            {"choices": get_args(hint)} if get_args(hint) else {"type": hint, "metavar": "CODE" if hint is str else "N"}
        )
        if hint == PhraseList:
            form = {"action": "append", "metavar": "PHRASES"}
            meaning += ": 'a;b', or a file with one a line"
        elif hint is bool:
            form = {"action": argparse.BooleanOptionalAction}
        elif setting.default and not setting.metadata["stored"]:
            meaning += f" ({setting.default})"
        group.add_argument(f"--{name.replace('_', '-')}", help=meaning, **form)


def _reading(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("reading")
    for role in _ROLES:
        group.add_argument(f"--{role}-column", dest=f"columns[{role!r}]", metavar="NAME")
    group.add_argument("--format", metavar="NAME", help="such as text, csv, jsonl or ris (default: detected)")
    group.add_argument("--encoding", default="utf-8", help="such as cp1252, unless the file marks its own (utf-8)")
    group.add_argument("--separator", help="between the keyphrases in a cell (default: ; or a table's own commas)")


def _setting(text: str) -> tuple[str, Any]:
    name, equals, value = text.partition("=")
    if not equals:
        raise argparse.ArgumentTypeError(f"{text!r} is not KEY=VALUE")
    try:
        return name, json.loads({"True": "true", "False": "false", "None": "null"}.get(value, value))
    except ValueError:
        return name, value


def reading_options(arguments: argparse.Namespace) -> dict[str, Any]:
    columns = {role: name for role in _ROLES if (name := getattr(arguments, f"columns[{role!r}]"))}
    return {"columns": columns} | {name: getattr(arguments, name) for name in ("encoding", "separator", "format")}


def phrase_list_arguments(arguments: argparse.Namespace) -> list[str]:
    lists = [getattr(arguments, name) or () for name in SETTINGS if setting_type(name) == PhraseList]
    return [*(value for values in lists for value in values), arguments.vocabulary or ""]


def pipeline_options(arguments: argparse.Namespace) -> dict[str, Any]:
    from ..formats.phrase_lists import read_phrase_list

    options = {name: getattr(arguments, name) for name in SETTINGS}
    for name, values in options.items():
        if values and setting_type(name) == PhraseList:
            options[name] = [phrase for value in values for phrase in read_phrase_list(name, value)]
    options["vocabulary"] = _vocabulary_option(arguments)
    return {name: value for name, value in options.items() if value is not None}


def _vocabulary_option(arguments: argparse.Namespace) -> Any:
    if not arguments.vocabulary:
        if arguments.encoder or arguments.vocabulary_language:
            raise UsageError("`encoder` and `vocabulary_language` go only with a `vocabulary`.")
        return None
    from ..subjects.label_language import MissingLanguageError
    from ..subjects.vocabulary import load_vocabulary

    try:
        if arguments.language and not arguments.vocabulary_language and Path(arguments.vocabulary).is_file():
            with contextlib.suppress(MissingLanguageError):  # the texts' language is only the first choice
                return load_vocabulary(arguments.vocabulary, arguments.language, arguments.encoder)
        return load_vocabulary(arguments.vocabulary, arguments.vocabulary_language, arguments.encoder)
    except UsageError as error:
        raise UsageError(str(error).replace("`language`", "`vocabulary_language`")) from error
