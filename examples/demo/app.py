"""A page for trying kp_transformers: a text's keyphrases, its categories, and keywords for an export.

python examples/demo/app.py
"""

import contextlib
import functools
import html
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import gradio as gr
import samples
from exports import SUFFIXES, add_keywords
from marking import STYLE, mark_phrases
from transformers import pipeline

import kp_transformers

LONGEST_TEXT = 20_000  # characters
MOST_CATEGORIES = 200
LARGEST_UPLOAD = "5mb"
HOUR = 3600  # seconds
MODES = [("Add to every record's keywords", "--append"), ("Only fill records that have none", "--fill")]
ENCODINGS = [("UTF-8", "utf-8"), ("Windows, as in Excel's plain CSV", "cp1252")]
Table = list[list[str]]

tag = pipeline("keyphrase-generation")
load_categories = functools.lru_cache(maxsize=2)(kp_transformers.load_vocabulary)


def find_keyphrases(text: str) -> tuple[str, Table]:
    """The text with its phrases marked, and the list of all phrases."""
    with mistakes_shown():
        phrases = tag(checked(text))
    if not phrases:
        gr.Info("No keyphrase was found in this text.")
    rows = [[*name_and_confidence(phrase), "yes" if phrase["present"] else "no"] for phrase in phrases]
    return mark_phrases(text, phrases), rows


def find_categories(text: str, lines: str) -> Table:
    """Those of the categories, given one a line, that the text belongs to."""
    names = tuple(dict.fromkeys(filter(None, map(str.strip, lines.splitlines()))))
    with mistakes_shown():
        if not 0 < len(names) <= MOST_CATEGORIES:
            raise kp_transformers.UsageError(f"Give 1 to {MOST_CATEGORIES} categories, one a line.")
        if len(lines) > LONGEST_TEXT:
            raise kp_transformers.UsageError(f"The categories may have {LONGEST_TEXT:,} characters in all.")
        subjects = tag(checked(text), vocabulary=load_categories(names))
    if not subjects:
        gr.Info("The text fits none of these categories.")
    return [name_and_confidence(subject) for subject in subjects]


def tag_export(
    upload: str | None,
    mode: str,
    top_k: int,
    column: str | None,
    encoding: str,
    skip_bad_rows: bool,
    progress: gr.Progress = gr.Progress(),  # noqa: B008  Gradio passes its tracker where it finds this default
) -> Iterator[tuple[list[str], str]]:
    """The export with keywords, and what the command said about it."""
    flags = [mode, "--one-spelling", f"--top-k={top_k}", f"--encoding={encoding}"]
    if column:
        flags.append(f"--abstract-column={column}")
    if skip_bad_rows:
        flags.append("--skip-bad-rows")

    def show(done: int, total: int) -> None:
        progress((done, total), "Tagging", unit="records")

    with mistakes_shown(), tempfile.TemporaryDirectory() as folder:
        if upload is None:
            raise kp_transformers.UsageError("Upload a file first.")
        progress(0, "Reading the file and loading the model")
        files, messages = add_keywords(Path(upload), flags, Path(folder), show)
        yield list(map(str, files)), messages  # Gradio copies the files before it lets the folder be deleted


def checked(text: str | None) -> str:
    """The text, unless it is empty or too long for a demo."""
    if not text or text.isspace():
        raise kp_transformers.UsageError("Paste a text first.")
    if len(text) > LONGEST_TEXT:
        raise kp_transformers.UsageError(f"The demo reads {LONGEST_TEXT:,} characters, and this has {len(text):,}.")
    return text


def name_and_confidence(phrase: dict[str, Any]) -> list[str]:
    return [phrase["keyphrase"], f"{phrase['confidence']:.0%}"]


@contextlib.contextmanager
def mistakes_shown() -> Iterator[None]:
    """A message may quote the visitor's file, and Gradio would show it as HTML."""
    try:
        yield
    except kp_transformers.UsageError as error:
        raise gr.Error(html.escape(str(error)), duration=30, print_exception=False) from error


def keyphrases_tab() -> None:
    text = gr.Textbox(label="Text", placeholder="An abstract, a news item or a note, in any language", lines=5)
    gr.Examples(list(samples.TEXTS.values()), text, example_labels=list(samples.TEXTS))
    button = gr.Button("Find keyphrases", variant="primary")
    with gr.Row():
        with gr.Column():  # on a phone, columns stand below each other
            marked = gr.HTML(elem_id="marked")
        with gr.Column():
            table = gr.Dataframe(headers=["Keyphrase", "Confidence", "In the text"], buttons=[], elem_id="phrases")
    gr.Markdown("The confidence is the chance that the text's authors would list the phrase as a keyword.")
    button.click(find_keyphrases, text, [marked, table])


def categories_tab() -> None:
    with gr.Row():
        text = gr.Textbox(samples.NEWS, label="Text to sort", lines=8)
        categories = gr.Textbox("\n".join(samples.CATEGORIES), label="Categories, one a line", lines=8)
    button = gr.Button("Find categories", variant="primary")
    table = gr.Dataframe(headers=["Category", "Confidence"], buttons=[], elem_id="categories")
    button.click(find_categories, [text, categories], table)


def export_tab() -> None:
    gr.Markdown(
        f"Upload a table or a bibliography of up to {LARGEST_UPLOAD.upper()}, such as an export from Zotero, Scopus, "
        "Web of Science or PubMed. You get the same file back, with keywords."
    )
    upload = gr.File(label="Export", file_types=SUFFIXES, height=160, elem_id="upload")
    with gr.Row():
        mode = gr.Radio(MODES, value="--append", label="Keywords")
        top_k = gr.Slider(1, 10, value=5, step=1, precision=0, label="New keywords for a record, at most")
    with gr.Accordion("If the file cannot be read", open=False):
        column = gr.Textbox(label="Column that holds the text (--abstract-column)")
        encoding = gr.Radio(ENCODINGS, value="utf-8", label="Encoding (--encoding)")
        skip_bad_rows = gr.Checkbox(label="Pass over bad rows (--skip-bad-rows)")
    button = gr.Button("Add keywords", variant="primary")
    download = gr.File(label="With keywords", file_count="multiple", interactive=False, height=120, elem_id="download")
    messages = gr.Textbox(label="Messages", interactive=False)
    inputs = [upload, mode, top_k, column, encoding, skip_bad_rows]
    button.click(tag_export, inputs, [download, messages], show_progress_on=download)


# Every hour, uploads and results that are an hour old are deleted.
with gr.Blocks(title="kp_transformers", analytics_enabled=False, delete_cache=(HOUR, HOUR)) as demo:
    gr.Markdown("# Keyphrases with kp_transformers")
    with gr.Tab("Keyphrases"):
        keyphrases_tab()
    with gr.Tab("Categories"):
        categories_tab()
    with gr.Tab("Keywords for an export"):
        export_tab()

if __name__ == "__main__":
    # Gradio listens on 127.0.0.1, unless GRADIO_SERVER_NAME names another address, as the Dockerfile does.
    demo.queue(max_size=20)
    demo.launch(max_file_size=LARGEST_UPLOAD, css=STYLE, footer_links=[], run_history=False, ssr_mode=False)
