"""`kp-transformers survey`."""

import argparse
import logging
from pathlib import Path

from ..corpus.checks import check_rows, refuse_file_as_folder, refuse_overwriting
from ..formats.base import Input, numbered_rows
from ..formats.phrase_lists import read_phrase_list
from ..modeling.errors import UsageError
from ..surveying.report import FILES
from ..surveying.run import TITLE, survey_records
from ..surveying.settings import NUMBERS
from .arguments import pipeline_options
from .sources import open_inputs

logger = logging.getLogger(__name__)


def run(arguments: argparse.Namespace) -> None:
    output: Path = arguments.output
    refuse_file_as_folder(output)
    settings = {setting.name: getattr(arguments, setting.name) for setting in NUMBERS} | pipeline_options(arguments)
    settings |= {"synonyms": _synonyms(arguments.synonyms or []), "device": arguments.device}
    with open_inputs(arguments.files, arguments) as found:
        inputs = _without_earlier_survey(found, output, arguments.files)
        for name in FILES:
            refuse_overwriting(output / name, inputs)
        check_rows(inputs, arguments.skip_bad_rows, whole_files=False)
        records = (row.document | {"id": identifier} for identifier, row in numbered_rows(inputs) if row.document)
        survey = survey_records(records, arguments.model, arguments.title or TITLE, **settings)
    survey.save(output)
    logger.info("Found %d terms and %d themes. Open %s.", len(survey.terms), len(survey.themes), output / FILES[0])


def _without_earlier_survey(inputs: list[Input], output: Path, named: list[str]) -> list[Input]:
    """The output may lie in a folder of exports, and what an earlier survey wrote there is no export."""
    ours = {(output / name).resolve() for name in FILES}
    if not all(path.is_file() for path in ours):
        return inputs
    ours -= {Path(name).resolve() for name in named}
    return [source for source in inputs if Path(source.name).resolve() not in ours]


def _synonyms(values: list[str]) -> dict[str, str]:
    pairs = [line.partition("=") for value in values for line in read_phrase_list("synonyms", value)]
    if bad := [variant for variant, _, name in pairs if not (variant.strip() and name.strip())]:
        raise UsageError(f"`synonyms`: {bad[0]!r} is not VARIANT=TERM.")
    return {variant.strip(): name.strip() for variant, _, name in pairs}
