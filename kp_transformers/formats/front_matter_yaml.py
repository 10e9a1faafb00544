"""Front matter in YAML. The parser tells where each value stands, and new tags are put in there."""

from typing import Any

import regex
import yaml

from ..modeling.errors import UsageError
from .front_matter import Fields, FrontMatter, quoted, tags_in

_NULL = "tag:yaml.org,2002:null"
_PLAIN = regex.compile(r"\p{L}[\w /-]*(?<! )")
_NO_TEXT = {"y", "n", "yes", "no", "on", "off", "true", "false", "null"}  # to some version of YAML


class YamlFrontMatter(FrontMatter):
    """Values are read as they are written, so that the tag `no` is a word and `1.10` keeps its zero."""

    fence = "---"
    pattern = regex.compile(
        r"\s*---[ \t]*(?:\r\n?|\n)(?<inner>.*?)(?<=[\r\n])(?:---|\.\.\.)[ \t]*(?:\r\n?|\n|\Z)", regex.DOTALL
    )

    def fields(self) -> Fields:
        return {key.value: _field(key.value, value) for key, value in self._pairs()}

    def _pairs(self) -> list[Any]:
        try:
            root = yaml.compose(self.inner, yaml.SafeLoader)
        except (yaml.YAMLError, RecursionError) as error:
            mark = getattr(error, "problem_mark", None)
            line = f" in line {mark.line + 2}" if mark else ""
            cause = getattr(error, "problem", None) or "it has a control character, or is nested too deeply"
            raise UsageError(f"its front matter is not YAML{line} ({cause}).") from error
        if root is None:
            return []
        if not isinstance(root, yaml.MappingNode):
            raise UsageError("its front matter has no lines of the form 'name: value'.")
        return [pair for pair in root.value if isinstance(pair[0], yaml.ScalarNode)]

    def _edited(self, name: str, tags: list[str]) -> str:
        pairs = self._pairs()
        indent = " " * pairs[0][0].start_mark.column if pairs else ""
        node = {key.value: value for key, value in pairs}.get(name)
        if node is None:
            return f"{self.inner}{indent}{_scalar(name)}:{self.ending}{self._lines(f'{indent}  -', tags)}"
        if isinstance(node, yaml.SequenceNode):
            return self._in_brackets(node, tags) if node.flow_style else self._in_lines(node, tags)
        if not isinstance(node, yaml.ScalarNode):
            raise self._unusual(name)
        start = node.start_mark.index
        end = len(self.inner[: node.end_mark.index].rstrip())
        if start == end:
            return self._after_line(end, self._lines(f"{indent}  -", tags))
        items = map(_scalar, tags_in(_field(name, node)) + tags)
        return f"{self.inner[:start]}[{', '.join(items)}]{self.inner[end:]}"

    def _in_brackets(self, node: Any, tags: list[str]) -> str:
        new = ", ".join(map(_scalar, tags))
        if not node.value:
            place = self.inner.index("[", node.start_mark.index) + 1
            return self.inner[:place] + new + self.inner[place:]
        place = node.value[-1].end_mark.index
        return f"{self.inner[:place]}, {new}{self.inner[place:]}"

    def _in_lines(self, node: Any, tags: list[str]) -> str:
        dash = regex.search(r"(?<=[\r\n]) *-", self.inner, pos=node.start_mark.index - node.start_mark.column)
        end = len(self.inner[: node.value[-1].end_mark.index].rstrip())
        return self._after_line(end, self._lines(dash[0] if dash else "-", tags))

    def _lines(self, dash: str, tags: list[str]) -> str:
        return "".join(f"{dash} {_scalar(tag)}{self.ending}" for tag in tags)

    def _after_line(self, place: int, lines: str) -> str:
        line_end = regex.search(r"\r\n?|\n|\Z", self.inner, pos=place)
        assert line_end
        return self.inner[: line_end.end()] + lines + self.inner[line_end.end() :]


def _field(name: str, node: Any) -> Any:
    if isinstance(node, yaml.SequenceNode):
        return [_text(item) for item in node.value]
    text = _text(node)
    if name.lower() == "tags" and isinstance(text, str) and not node.style and "," not in text:
        return text.split()  # as Jekyll and Obsidian read "tags: one two"
    return text


def _text(node: Any) -> Any:
    if not isinstance(node, yaml.ScalarNode):
        return {}  # which holds no title and no tag
    return None if node.tag == _NULL else node.value


def _scalar(text: str) -> str:
    return text if _PLAIN.fullmatch(text) and text.lower() not in _NO_TEXT else quoted(text)
