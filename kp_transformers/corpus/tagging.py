"""Tagging many documents with progress and a journal."""

import dataclasses
import functools
import hashlib
import itertools
import logging
from collections.abc import Collection, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

import torch
from accelerate import Accelerator
from accelerate.utils import broadcast_object_list, gather_object
from tqdm.auto import tqdm

from .. import __version__
from ..files import locked
from ..modeling.documents import as_document
from ..modeling.errors import UsageError
from ..modeling.pipeline import CHUNK_SIZE, KeyphraseGenerationPipeline
from ..modeling.workers import usual_workers
from .journal import Journal, Phrases
from .neighbours import with_neighbours_language

logger = logging.getLogger(__name__)


def tag_documents(
    documents: Collection[Mapping[str, Any]], tagger: KeyphraseGenerationPipeline, journal: Path | None = None
) -> list[Phrases]:
    """Each document's phrases, for a list or a `Dataset`.

    They collect in the file `journal`, which stays: the same call goes on where a killed one stopped, and after a whole
    one it tags nothing. With other documents, another model or other settings it starts again. Of two calls at once,
    the second waits for the first one's phrases.
    """
    if journal is None:
        return list(tag_stream(documents, len(documents), tagger))
    texts = hashlib.sha256()
    for document in documents:
        texts.update(ascii(as_document(document)).encode())
    identity = run_identity(texts.hexdigest(), tagger)
    with locked(journal, wait=True):
        try:
            kept = Journal(journal, identity, restart=False)
        except UsageError:
            logger.info("%s is of another run, so tagging starts again.", journal)
            kept = Journal(journal, identity, restart=True)
        return list(tag_stream(documents, len(documents), tagger, kept))


def run_identity(content: Any, tagger: KeyphraseGenerationPipeline, *options: Any) -> dict[str, Any]:
    """All that decides a run's phrases, in parts that a message can name."""
    weights = hashlib.sha256()
    for tensor in tagger.model.state_dict().values():
        weights.update(tensor.cpu().flatten().view(torch.uint8).numpy())
    settings = dataclasses.replace(tagger.settings(), batch_size=None, num_workers=None)
    vocabulary = None if tagger.vocabulary is None else tagger.vocabulary.digest()
    model = {
        "weights": weights.hexdigest(),
        "calibration": tagger.model.config.calibration,
        "pipeline": type(tagger).__name__,
        "release": __version__,  # which also stands for the checkpoint that other languages go to
    }
    return {"input": content, "model": model, "vocabulary": vocabulary, "options": (settings, *options)}


def tag_stream(
    documents: Iterable[Mapping[str, Any] | None],
    total: int,
    tagger: KeyphraseGenerationPipeline,
    journal: Journal | None = None,
    processes: Accelerator | None = None,
) -> Iterator[Phrases]:
    """Each document's phrases, and none for None. Of several processes, each tags a chunk in each round."""
    done = journal.rows if journal else 0
    start = processes.process_index if processes else 0
    size = processes.num_processes if processes else 1
    if size > 1:
        [done] = broadcast_object_list([done])
    if journal and done:
        if done > total:
            raise UsageError(
                f"{journal.path} is damaged: it has more rows than the input. Add `restart` to discard it."
            )
        logger.info("Resuming after row %d.", done)
        yield from journal
    language_of = functools.partial(tagger.language_of, settings=tagger.settings())
    documents = with_neighbours_language(map(_without_empty_title, documents), language_of)
    waiting = itertools.islice(documents, done, None)
    from_workers = None
    workers = tagger.settings().num_workers or usual_workers(total - done)
    if size == 1 and workers > 1:  # one call, so that they start only once
        waiting, ahead = itertools.tee(waiting)  # type: ignore[assignment]
        from_workers = tagger(filter(None, ahead), num_workers=workers)
    with tqdm(initial=done, total=total, unit="doc", delay=2, mininterval=1, disable=start > 0) as progress:
        while shared := list(itertools.islice(waiting, CHUNK_SIZE * size)):
            mine = shared[start * CHUNK_SIZE :][:CHUNK_SIZE]
            found = from_workers or iter(tagger([document for document in mine if document]))
            phrases: list[Phrases] = [next(found) if document else [] for document in mine]
            phrases = gather_object(phrases) if size > 1 else phrases
            if journal:
                journal.append(phrases)
            progress.update(len(phrases))
            yield from phrases


def _without_empty_title(document: Mapping[str, Any] | None) -> Mapping[str, Any] | None:
    """Every reader gives a title, if only an empty one, and the spans of a plain text must index that text alone."""
    if document and document.get("title") == "" and "abstract" in document:
        return {name: value for name, value in document.items() if name != "title"}
    return document
