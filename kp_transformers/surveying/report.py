"""What `survey` returns."""

import contextlib
import functools
import json
import logging
import os
from collections.abc import Collection
from html import escape
from pathlib import Path

from ..files import locked, replacing
from ..modeling.tagging import without_collecting
from . import captions, page, tables
from .findings import Findings
from .thesaurus import write_synonyms
from .vosviewer import FEWEST_ITEMS, vosviewer_map

logger = logging.getLogger(__name__)
PAGE = "index.html"
SYNONYMS = "likely-synonyms.txt"
FILES = (PAGE, "terms.csv", "documents.csv", "themes.csv", "duplicates.csv", SYNONYMS, "vosviewer.json")


class Survey:
    """What `survey` returns. A notebook displays it. Its tables are lists of dicts, fit for a `DataFrame`.

    Attributes:
        duplicates: how many records were merged into others.
    """

    def __init__(self, findings: Findings, title: str) -> None:
        self._findings = findings
        self.title = title
        self.duplicates = len(findings.collection.duplicates)

    @functools.cached_property
    def terms(self) -> list[tables.Row]:
        """The rows of terms.csv."""
        return tables.term_rows(self._findings)

    @functools.cached_property
    def documents(self) -> list[tables.Row]:
        """The rows of documents.csv."""
        return tables.document_rows(self._findings)

    @functools.cached_property
    def themes(self) -> list[tables.Row]:
        """As themes.csv, with the ids of each theme's `documents`, and its `shares` by year."""
        return tables.theme_rows(self._findings)

    @functools.cached_property
    def merged(self) -> list[tables.Row]:
        """The rows of duplicates.csv."""
        return tables.duplicate_rows(self._findings)

    @functools.cached_property
    def files(self) -> list[tables.Row]:
        """For each `file`, its `records`, and how many were `bad_rows`, `duplicates` and new `papers`."""
        return [counts._asdict() for counts in self._findings.collection.files]

    @functools.cached_property
    def likely_synonyms(self) -> list[tables.Row]:
        """Each `variant` that may be a synonym of a `term`, and the `reason`. They have not been joined."""
        return tables.synonym_rows(self._findings)

    @without_collecting()
    def save(self, folder: str | os.PathLike[str], *, keep: Collection[str] = ()) -> None:
        """Writes the page and the other files. None is replaced until all are complete.

        Args:
            folder: where they go. It is made if need be.
            keep: the names of files not to write, such as a "likely-synonyms.txt" that you have edited.
        """
        network = vosviewer_map(self._findings)
        contents = [
            page.render(self._findings, self.title),
            tables.as_csv(self.terms, tables.TERM_COLUMNS),
            tables.as_csv(self.documents, tables.DOCUMENT_COLUMNS),
            tables.themes_as_csv(self.themes),
            tables.as_csv(self.merged, tables.DUPLICATE_COLUMNS),
            write_synonyms(self.likely_synonyms),
            json.dumps(network) if network else None,
        ]
        wanted = {name: content for name, content in zip(FILES, contents, strict=True) if name not in keep}
        folder = Path(folder)
        folder.mkdir(parents=True, exist_ok=True)
        with locked(folder):
            with contextlib.ExitStack() as drafts:
                for name, content in wanted.items():
                    if content is not None:
                        drafts.enter_context(replacing(folder / name)).write_bytes(content.encode(errors="replace"))
            for name, content in wanted.items():
                if content is None:
                    (folder / name).unlink(missing_ok=True)  # it would be an earlier survey's
                    logger.info("There is no %s, because VOSviewer needs %d terms.", name, FEWEST_ITEMS)

    def __repr__(self) -> str:
        return f"Survey({captions.summary(self._findings)})"

    def _repr_html_(self) -> str:
        content = escape(page.render(self._findings, self.title))
        return f'<iframe title="Survey" style="width:100%;height:900px;border:0" srcdoc="{content}"></iframe>'
