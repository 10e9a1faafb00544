"""`kp-transformers survey`."""

import argparse
import logging
import os
from pathlib import Path

from ..corpus.checks import check_rows, refuse_file_as_folder, refuse_overwriting
from ..formats.base import Input
from ..formats.phrase_lists import read_phrase_list
from ..surveying.exports import read_exports
from ..surveying.report import FILES, PAGE, SYNONYMS
from ..surveying.run import TITLE, survey_exports
from ..surveying.settings import NUMBERS
from ..surveying.thesaurus import read_synonyms
from .arguments import pipeline_options
from .sources import open_inputs

logger = logging.getLogger(__name__)
_SIGNS_OF_A_SURVEY = (PAGE, "terms.csv", "documents.csv")


def run(arguments: argparse.Namespace) -> None:
    """Surveys the files, and writes the report's folder."""
    output: Path = arguments.output
    refuse_file_as_folder(output)
    synonyms = arguments.synonyms or []
    keep_apart = arguments.keep_apart or []
    settings = {setting.name: getattr(arguments, setting.name) for setting in NUMBERS}
    settings |= pipeline_options(arguments)
    settings |= {
        "keywords": arguments.keywords,
        "synonyms": read_synonyms(_lines("synonyms", synonyms)),
        "keep_apart": _lines("keep_apart", keep_apart),
        "device": arguments.device,
    }
    # The user may have edited the likely synonyms where they lie, and new ones must not replace that work.
    is_edited = os.path.realpath(output / SYNONYMS) in map(os.path.realpath, synonyms)
    kept = [SYNONYMS] if is_edited else []
    with open_inputs(arguments.files, arguments) as found:
        inputs = _without_earlier_survey(found, output, arguments.files)
        for name in FILES:
            if name not in kept:
                refuse_overwriting(output / name, [*inputs, *synonyms, *keep_apart])
        check_rows(inputs, arguments.skip_bad_rows, whole_files=False)
        exports = read_exports(inputs, arguments.skip_bad_rows)
    survey = survey_exports(exports, arguments.model, arguments.title or TITLE, **settings)
    survey.save(output, keep=kept)
    logger.info("Found %d terms and %d themes. Open %s.", len(survey.terms), len(survey.themes), output / PAGE)
    if survey.likely_synonyms and not is_edited:
        logger.info("%s lists terms that you may want to join.", output / SYNONYMS)


def _without_earlier_survey(inputs: list[Input], output: Path, named: list[str]) -> list[Input]:
    """The output may lie in a folder of exports, and what an earlier survey wrote there is no export."""
    if not all((output / name).is_file() for name in _SIGNS_OF_A_SURVEY):
        return inputs
    ours = {(output / name).resolve() for name in FILES} - {Path(name).resolve() for name in named}
    return [source for source in inputs if Path(source.name).resolve() not in ours]


def _lines(name: str, values: list[str]) -> list[str]:
    return [line for value in values for line in read_phrase_list(name, value)]
