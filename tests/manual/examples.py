"""The examples in a page of the manual, and the outputs that it shows for them."""

import re
import shlex
from typing import NamedTuple

_BLOCK = re.compile(r"^```(?P<language>\w+)\n(?P<code>(?:.*\n)*?)```\n(?:\n```text\n(?P<shown>(?:.*\n)*?)```)?", re.M)
_FIGURE = re.compile(r"(\d*\.\d+|\d+%)")


class Example(NamedTuple):
    language: str
    code: str
    shown: str | None  # the `text` block directly below it
    place: tuple[int, int]  # of what is shown, in the page


def find_examples(page, *languages):
    blocks = [block for block in _BLOCK.finditer(page) if block["language"] in languages]
    return [Example(block["language"], block["code"], block["shown"], block.span("shown")) for block in blocks]


def commands(code):
    """The words of each command in a shell's block."""
    parts = re.split(r"\n|&&", code.replace("\\\n", " "))
    return [words for part in parts if (words := shlex.split(part, comments=True))]


def is_same_output(shown, printed):
    """Another processor may round a figure's last digit the other way."""
    shown_parts = _FIGURE.split(shown)
    printed_parts = _FIGURE.split(printed)
    if [part.split() for part in shown_parts[::2]] != [part.split() for part in printed_parts[::2]]:
        return False
    return all(map(_is_same_figure, shown_parts[1::2], printed_parts[1::2]))


def _is_same_figure(shown, printed):
    decimals = max(len(figure.rstrip("%").partition(".")[2]) for figure in (shown, printed))
    return abs(float(shown.rstrip("%")) - float(printed.rstrip("%"))) < 1.5 * 10**-decimals


def with_outputs(page, examples, outputs):
    """The page, showing what its examples have printed."""
    for example, printed in reversed(list(zip(examples, outputs, strict=True))):
        if example.shown is not None:
            start, end = example.place
            page = page[:start] + printed + page[end:]
    return page
