"""What `survey` returns."""

import contextlib
import functools
import json
import os
from html import escape
from pathlib import Path

from ..files import locked, replacing
from . import page, tables
from .findings import Findings

FILES = ("index.html", "terms.csv", "documents.csv", "vosviewer.json")


class Survey:
    """A notebook displays it. `terms`, `documents` and `themes` are lists of dicts, fit for a `DataFrame`."""

    def __init__(self, findings: Findings, title: str) -> None:
        self._findings, self.title, self.duplicates = findings, title, findings.duplicates

    @functools.cached_property
    def terms(self) -> list[tables.Row]:
        return tables.term_rows(self._findings)

    @functools.cached_property
    def documents(self) -> list[tables.Row]:
        return tables.document_rows(self._findings)

    @functools.cached_property
    def themes(self) -> list[tables.Row]:
        return tables.theme_rows(self._findings)

    def save(self, folder: str | os.PathLike[str]) -> None:
        """Writes index.html, terms.csv, documents.csv and vosviewer.json. None is replaced until all are whole."""
        contents = (
            page.render(self._findings, self.title),
            tables.as_csv(self.terms, tables.TERM_COLUMNS),
            tables.as_csv(self.documents, tables.DOCUMENT_COLUMNS),
            json.dumps(tables.vosviewer_map(self._findings)),
        )
        folder = Path(folder)
        folder.mkdir(parents=True, exist_ok=True)
        with locked(folder), contextlib.ExitStack() as drafts:
            for name, content in zip(FILES, contents, strict=True):
                drafts.enter_context(replacing(folder / name)).write_bytes(content.encode(errors="replace"))

    def __repr__(self) -> str:
        return f"Survey({page.summary(self._findings)})"

    def _repr_html_(self) -> str:
        content = escape(page.render(self._findings, self.title))
        return f'<iframe title="Survey" style="width:100%;height:900px;border:0" srcdoc="{content}"></iframe>'
