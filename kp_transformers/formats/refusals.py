"""Files that have a structure which we do not read. Tagging them as prose would give rubbish."""

import regex

from ..modeling.errors import UsageError
from .file import File
from .xml import root_name

_EXPORT_INSTEAD = "Export the records as RIS, BibTeX or CSV instead."
_DOCUMENT = "is a document of a kind that cannot be read. Save it as .docx, .pdf or .txt instead."
_SUFFIXES = {
    **dict.fromkeys([".ods", ".numbers", ".xlsb"], "is a workbook of a kind that cannot be read. Save it as .xlsx."),
    **dict.fromkeys([".doc", ".odt", ".rtf", ".epub", ".pages", ".ppt", ".pptx", ".mht", ".mhtml"], _DOCUMENT),
    **dict.fromkeys([".enw", ".enl", ".enlx", ".rdf", ".ovd"], f"is a library of another kind. {_EXPORT_INSTEAD}"),
    **dict.fromkeys([".yaml", ".yml", ".toml", ".ttl", ".sql"], "is data of another kind. Save it as CSV or JSON."),
    **dict.fromkeys([".tar", ".tgz", ".7z", ".rar"], "is an archive, but no zip. Unpack it, and name the folder."),
}
_LABELLED = r"(?:{0})(?: *[:-]| {{2}}|\t|$)"
_TITLE = regex.compile(rf"^ *(?:{_LABELLED.format('TI|T1|T[Ii][Tt][Ll][Ee]')}|%T |T[I1] )", regex.M)
_OTHER_FIELD = regex.compile(
    rf"^ *(?:{_LABELLED.format('AU|A1|SO|(?i:authors?|author names|source)')}|%A |A[U1] )", regex.M
)
_EXPORT = regex.compile(r"\A\s*(?:Scopus\s+EXPORT DATE|%0 [A-Z]|RT [A-Z]\w+ ?\w*\n[A-Z][A-Z0-9] |FN .*\nVR )")
_RECORD_END = regex.compile(
    r"^(?:PMID: \d+|(?:doi|DOI): ?10\.\S+\n(?:keywords|Abstract): |URL: https?://ieeexplore)", regex.M
)


class UnknownFormat(UsageError):
    """In a folder, such a file is passed over with a warning."""


def refuse_by_suffix(file: File) -> None:
    if file.suffix in _SUFFIXES and not file.options.format:
        raise UnknownFormat(f"{file.name} {_SUFFIXES[file.suffix]}")


def refuse_by_content(file: File, sample: str) -> None:
    """For a file that no format recognises, and whose suffix promises nothing but text."""
    root = root_name(sample)
    sample = sample.replace("\r\n", "\n").replace("\r", "\n")
    if file.is_zip or file.start.startswith(b"{\\rtf"):
        raise UnknownFormat(f"{file.name} {_DOCUMENT}")
    if root and (file.suffix == ".xml" or sample.lstrip().startswith(("<?xml", "<xml"))):
        raise UnknownFormat(f"{file.name} is XML (<{root}>), but neither PubMed's nor JATS. {_EXPORT_INSTEAD}")
    if file.suffix == ".xml":
        raise UnknownFormat(f"{file.name} is not XML.")
    has_fields = min(len(_TITLE.findall(sample)), len(_OTHER_FIELD.findall(sample))) > 1
    if has_fields or _EXPORT.match(sample) or len(_RECORD_END.findall(sample)) > 1:
        raise UnknownFormat(
            f"{file.name} holds records in a form that is not known. {_EXPORT_INSTEAD} "
            "If it is one document, say so with `format` text."
        )
