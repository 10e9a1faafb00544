"""The settings with which Sphinx builds the manual as a site. CONTRIBUTING.md has the command."""

import re
from pathlib import Path

from sphinx.application import Sphinx

DOCS = Path(__file__).parent
_LINK_OUT_OF_DOCS = re.compile(r"\[([^]]+)\]\((\.\./[^)#]*)[^)]*\)")

project = "kp_transformers"
extensions = ["myst_parser", "sphinx.ext.autodoc", "sphinx.ext.napoleon"]
myst_heading_anchors = 4  # as GitHub makes them, so that one link works in both places
smartquotes = False  # which would turn a flag's two hyphens into a dash

default_role = "code"  # docstrings put code between single backticks
autodoc_member_order = "bysource"
autodoc_typehints = "none"  # they name private aliases, and the docstrings say the same in words
autodoc_inherit_docstrings = False
toc_object_entries_show_parents = "hide"

html_theme = "furo"
html_title = project
html_show_copyright = False
html_static_path = ["style"]
html_css_files = ["outputs.css"]


def unlink_repository(app: Sphinx, page: str, source: list[str]) -> None:
    """The site offers a script for download, but has no page for a folder or a Markdown file outside docs/."""

    def in_site(link: re.Match[str]) -> str:
        target = DOCS / link[2]
        return link[1] if target.is_dir() or target.suffix == ".md" else link[0]

    source[0] = _LINK_OUT_OF_DOCS.sub(in_site, source[0])


def setup(app: Sphinx) -> None:
    app.connect("source-read", unlink_repository)
