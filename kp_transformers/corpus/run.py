"""From input files to an output."""

import contextlib
import itertools
import sys
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

from ..files import file_digest, locked, replacing
from ..formats.base import Input, Output, numbered_rows
from ..formats.json import JsonLines
from ..formats.registry import RESULT_WRITERS
from ..formats.text import Text
from ..loading import Name
from ..modeling.documents import as_document
from ..modeling.errors import UsageError
from ..modeling.pipeline import KeyphraseGenerationPipeline, Vocabulary
from ..processes import make_accelerator
from ..routing import load_pipeline
from .checks import Target, check_rows, results_target, write_back_targets
from .journal import Journal, Phrases
from .spelling import spelled_one_way, with_absent_marked
from .tagging import run_identity, tag_stream
from .write_back import Editor, WriteBack


@dataclass(frozen=True)
class RunOptions:
    output: Path | None = None  # None is standard output
    write_back: WriteBack | None = None  # None writes one result a row
    skip_bad_rows: bool = False
    restart: bool = False
    one_spelling: bool = False
    mark_absent: bool = False
    device: str | None = None


class Run:
    """Checks all that it can when it is made, and loads a model only in `tag`."""

    def __init__(self, inputs: list[Input], options: RunOptions, vocabulary: Vocabulary | None = None) -> None:
        self.inputs, self.options, output, request = inputs, options, options.output, options.write_back
        self.targets = write_back_targets(output, inputs) if request else [results_target(output, inputs)]
        self.vocabulary, with_ids = vocabulary, vocabulary is not None
        self.editors = {source: Editor(source, request, with_ids) for source in inputs} if request else {}
        self.contents = self._contents()
        self.total, self.columns = check_rows(inputs, options.skip_bad_rows, whole_files=bool(request))
        self.columns |= {"subjects": list[str]} if with_ids else {}

    def tag(self, model: Name | None, **settings: Any) -> None:
        processes, options, journal = make_accelerator(), self.options, None
        output = options.output if processes.is_main_process else None
        with contextlib.ExitStack() as stack:
            if output:
                if self.targets[0].path != output:
                    output.mkdir(exist_ok=True)
                stack.enter_context(locked(output))
            tagger = load_pipeline(
                model, device=options.device or processes.device, vocabulary=self.vocabulary, **settings
            )
            if output:
                identity = run_identity(self.contents, tagger, self.inputs[0].options, options.write_back)
                path = output / ".partial" if output.is_dir() else output.with_name(f"{output.name}.partial")
                journal = Journal(path, identity, options.restart)
            phrases = tag_stream(self._documents(), self.total, tagger, journal, processes)
            if not processes.is_main_process:
                deque(phrases, maxlen=0)  # it takes its share, and writes nothing
            else:
                if options.one_spelling and self.vocabulary is None:  # whose labels are spelled one way already
                    phrases = spelled_one_way(phrases, self._existing(tagger))
                self._write_all(map(with_absent_marked, phrases) if options.mark_absent else phrases)
            if journal:
                journal.path.unlink()
        processes.wait_for_everyone()

    def _contents(self) -> list[tuple[str, str]]:
        return [(source.name, file_digest(source.file.path)) for source in self.inputs] if self.options.output else []

    def _documents(self) -> Iterator[dict[str, Any] | None]:
        if self.editors:
            return (editor.document(row) for source, editor in self.editors.items() for row in source if row.counts)
        return (row.document for _, row in numbered_rows(self.inputs))

    def _existing(self, tagger: KeyphraseGenerationPipeline) -> Iterator[tuple[str, str]]:
        """The key and spelling of the keywords that will stand beside ours."""
        settings = tagger.settings()
        for source, editor in self.editors.items():
            for row in source:
                if labels := editor.existing(row):
                    analyzer = tagger.analyzer_for(as_document(row.document or ""), settings)
                    yield from ((analyzer.phrase_key(label), label) for label in labels)

    def _write_all(self, phrases: Iterator[Phrases]) -> None:
        """No file is replaced until all are whole, since an output may be an input."""
        with contextlib.ExitStack() as drafts:
            try:
                for target in self.targets:
                    if target.path is None:
                        self._write(target, phrases, sys.stdout.buffer)
                        sys.stdout.flush()
                        continue
                    with drafts.enter_context(replacing(target.path)).open("wb") as file:
                        self._write(target, phrases, file)
                deque(phrases, maxlen=0)  # which closes the inputs, as Windows needs
            except Exception:
                self._check_unchanged()  # the likeliest cause
                raise
            self._check_unchanged()

    def _check_unchanged(self) -> None:
        if changed := [name for name, _ in set(self._contents()) - set(self.contents)]:
            raise UsageError(f"{changed[0]} changed while it was being tagged. Run again with `restart`.")

    def _write(self, target: Target, phrases: Iterator[Phrases], file: IO[bytes]) -> None:
        if self.editors:
            editors = [self.editors[source] for source in target.inputs]
            edits = itertools.chain.from_iterable(editor.edits(phrases) for editor in editors)
            target.inputs[0].write_back(edits, Output(file, target.suffix, editors[0].columns("error" in self.columns)))
            return
        results = (
            {"id": identifier, "keyphrases": found}
            | ({"subjects": [one["id"] for one in found]} if self.vocabulary is not None else {})
            | ({"error": row.error} if row.error else {})
            for (identifier, row), found in zip(numbered_rows(self.inputs), phrases, strict=True)
        )
        writer = RESULT_WRITERS.get(target.suffix, (Text if file.isatty() else JsonLines).write_results)
        writer(results, Output(file, target.suffix, self.columns))
