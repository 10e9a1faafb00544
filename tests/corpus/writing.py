"""Writing a file back with set phrases, and so without a model."""

import io

from kp_transformers.corpus.checks import check_rows
from kp_transformers.corpus.write_back import Editor, WriteBack
from kp_transformers.formats.base import Output
from kp_transformers.formats.file import File, ReadingOptions
from kp_transformers.formats.registry import open_input


def written_back(path, mode, column="", phrases=("new", "terms"), suffix=None, skip_bad_rows=False, **options):
    source = open_input(File(path, ReadingOptions(**options)))
    editor = Editor(source, WriteBack(mode, column))
    _, columns = check_rows([source], skip_bad_rows, True)
    found = [{"keyphrase": phrase} for phrase in phrases]
    results = (found if editor.document(row) else [] for row in source if row.counts)
    output = Output(io.BytesIO(), suffix or path.suffix.lower(), editor.columns("error" in columns))
    source.write_back(editor.edits(results), output)
    return output.file.getvalue()
