"""The settings at the top of a Markdown file, as Obsidian, Hugo and Jekyll read them."""

import json
from typing import Any, ClassVar

import regex

from ..modeling.errors import UsageError
from .labels import split_labels

Fields = dict[str, Any]  # texts, lists of texts, and other values that are only compared


class FrontMatter:
    """The lines between two fences. An edit changes one field, and no other byte."""

    fence: ClassVar[str]
    pattern: ClassVar[regex.Pattern[str]]  # of the whole block, with the lines between the fences as `inner`

    def __init__(self, inner: str, ending: str) -> None:
        self.inner = inner
        self.ending = ending  # of a line

    def fields(self) -> Fields:
        """By name. A `UsageError` says why they cannot be read."""
        raise NotImplementedError

    def with_tags(self, name: str, tags: list[str]) -> str:
        """The lines with these tags after those of the field `name`. They are read again, so that no edit harms."""
        before = self.fields()
        inner = self._edited(name, tags)
        try:
            after = type(self)(inner, self.ending).fields()
        except UsageError:
            after = {}
        has_tags = tags_in(after.pop(name, None)) == tags_in(before.pop(name, None)) + tags
        if not has_tags or repr(after) != repr(before):
            raise self._unusual(name)
        return inner

    def _edited(self, name: str, tags: list[str]) -> str:
        raise NotImplementedError

    @staticmethod
    def _unusual(name: str) -> UsageError:
        return UsageError(f"its front matter has {name!r} in a form that cannot be added to. Make it a plain list.")


def tags_in(value: Any) -> list[str]:
    """Those of a field, which is a list, or a text that is divided by commas."""
    if isinstance(value, dict):
        return []
    return split_labels(value, ",")


def quoted(tag: str) -> str:
    """A string as both YAML and TOML write it."""
    text = json.dumps(tag, ensure_ascii=False)
    return str(regex.sub(r"[\x7f-\x9f\ufeff\ufffe\uffff]", lambda control: f"\\u{ord(control[0]):04x}", text))
