"""`kp-transformers generate`."""

import argparse
import hashlib
import io
import itertools
import logging
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import IO, Any, NamedTuple

import torch
from accelerate import Accelerator
from accelerate.utils import broadcast_object_list, gather_object
from tqdm.auto import tqdm

from ..data import outputs
from ..data.inputs import Input, Row, numbered_rows
from ..data.journal import Journal
from ..data.outputs import Result
from ..data.write_back import WriteBack
from ..files import file_digest, replacing
from ..loading import SHIPPED, load_pipeline
from ..modeling.pipeline import CHUNK_SIZE, KeyphraseGenerationPipeline
from ..processes import make_accelerator
from .arguments import pipeline_options
from .sources import open_inputs

logger = logging.getLogger(__name__)


class Survey(NamedTuple):
    """What a first pass over the inputs finds. It costs little, and a bad row then stops the run before any work."""

    rows: int
    bad_rows: int
    integer_ids: bool


def run(arguments: argparse.Namespace) -> None:
    with open_inputs(arguments.files, arguments) as inputs:
        table = _write_back(inputs, arguments)
        _check_output(arguments.output, inputs, table)
        survey = _survey(inputs, arguments.skip_bad_rows)
        processes = make_accelerator()
        device = arguments.device or processes.device
        tagger = load_pipeline(arguments.model or SHIPPED[0], device=device, **pipeline_options(arguments))

        journal = None
        if arguments.output and processes.is_main_process:
            journal = Journal(arguments.output, _identity(inputs, tagger, arguments), arguments.restart)
        [done] = broadcast_object_list([journal.rows if journal else 0])
        if done:
            logger.info("Resuming after row %d.", done)
        rounds = _tag_rows(itertools.islice(numbered_rows(inputs), done, None), tagger, table, processes)
        if not processes.is_main_process:
            for _ in rounds:
                pass
        elif journal is None:
            _write(
                itertools.chain.from_iterable(_with_progress(rounds, done, survey.rows)),
                sys.stdout.buffer,
                None,
                table,
                survey,
            )
        else:
            for results in _with_progress(rounds, done, survey.rows):
                journal.append(results)
            with replacing(arguments.output) as draft, draft.open("wb") as file:
                _write(iter(journal), file, arguments.output.suffix.lower(), table, survey)
            journal.path.unlink()
        processes.wait_for_everyone()


def _write_back(inputs: list[Input], arguments: argparse.Namespace) -> WriteBack | None:
    if arguments.add is None and arguments.fill is None:
        return None
    if len(inputs) != 1:
        raise ValueError(f"--add and --fill write one table back, but there are {len(inputs)} inputs.")
    suffix = arguments.output.suffix.lower() if arguments.output else None
    return WriteBack(inputs[0], arguments.add or arguments.fill or "", arguments.fill is not None, suffix)


def _check_output(output: Path | None, inputs: list[Input], table: WriteBack | None) -> None:
    if output is None:
        return
    suffixes = (*outputs.OUTPUT_SUFFIXES, *((".json", ".txt", ".tab") if table else ()))
    if output.suffix.lower() not in suffixes or output.is_dir():
        raise ValueError(f"--output must be a file that ends in one of {', '.join(suffixes)}, not {output}.")
    if not output.parent.is_dir():
        raise FileNotFoundError(f"--output: the folder {output.parent} does not exist.")
    if not table and output.exists() and any(output.samefile(source.path) for source in inputs):
        raise ValueError(f"--output would overwrite the input {output}. Choose another name, or use --add.")


def _survey(inputs: list[Input], skip_bad_rows: bool) -> Survey:
    rows, bad_rows, integer_ids = 0, 0, True
    for identifier, row in numbered_rows(inputs):
        if row.error and not skip_bad_rows:
            raise ValueError(f"{row.error} To pass over bad rows, add --skip-bad-rows.")
        if row.error:
            logger.warning("Passing over %s", row.error)
        rows, bad_rows = rows + 1, bad_rows + bool(row.error)
        integer_ids &= type(identifier) is int and abs(identifier) < 2**63
    return Survey(rows, bad_rows, integer_ids)


def _identity(
    inputs: list[Input], tagger: KeyphraseGenerationPipeline, arguments: argparse.Namespace
) -> dict[str, str]:
    model = hashlib.sha256(tagger.model.generation_config.to_json_string().encode())
    for tensor in tagger.model.state_dict().values():
        model.update(tensor.cpu().flatten().view(torch.uint8).numpy())
    options = pipeline_options(arguments) | {"batch_size": None}
    parts = {
        "input": [(source.name, file_digest(source.path)) for source in inputs],
        "model": model.hexdigest(),
        "options": (sorted(options.items()), inputs[0].options, arguments.add, arguments.fill),
    }
    return {name: hashlib.sha256(ascii(value).encode()).hexdigest() for name, value in parts.items()}


def _tag_rows(
    rows: Iterable[tuple[Any, Row]],
    tagger: KeyphraseGenerationPipeline,
    table: WriteBack | None,
    processes: Accelerator,
) -> Iterator[list[Result]]:
    """In each round, every process tags one chunk, and all get the round's results in order."""
    for chunks in outputs.batched(outputs.batched(rows, CHUNK_SIZE), processes.num_processes):
        mine = chunks[processes.process_index] if processes.process_index < len(chunks) else []
        results = [{"id": name, "keyphrases": []} | ({"error": row.error} if row.error else {}) for name, row in mine]
        wanted = [
            place for place, (_, row) in enumerate(mine) if row.document and (not table or table.needs_phrases(row))
        ]
        for place, phrases in zip(wanted, tagger([mine[place][1].document for place in wanted]), strict=True):
            results[place]["keyphrases"] = phrases
        yield gather_object(results)


def _with_progress(rounds: Iterable[list[Result]], done: int, total: int) -> Iterator[list[Result]]:
    with tqdm(initial=done, total=total, unit="doc", delay=2, mininterval=1) as bar:
        for results in rounds:
            bar.update(len(results))
            yield results


def _write(
    results: Iterator[Result], file: IO[bytes], suffix: str | None, table: WriteBack | None, survey: Survey
) -> None:
    with_errors = survey.bad_rows > 0
    if table:
        table.write(results, file, with_errors)
    elif suffix == ".parquet":
        outputs.write_parquet(results, file, survey.integer_ids, with_errors)
    else:
        text = io.TextIOWrapper(file, "utf-8", errors="replace", newline="", line_buffering=suffix is None)
        if suffix in (".csv", ".tsv"):
            outputs.write_csv(results, text, "\t" if suffix == ".tsv" else ",", with_errors)
        else:
            (outputs.write_for_terminal if file.isatty() else outputs.write_json_lines)(results, text)
        text.detach()
    file.flush()
