"""Front matter in TOML, which Hugo puts between lines of plus signs."""

import tomllib

import regex

from ..extras import require
from ..modeling.errors import UsageError
from .front_matter import Fields, FrontMatter, quoted, tags_in


class TomlFrontMatter(FrontMatter):
    """tomlkit edits a list, and keeps its layout and its comments."""

    fence = "+++"
    pattern = regex.compile(
        r"\s*\+\+\+[ \t]*(?:\r\n?|\n)(?<inner>.*?)(?<=[\r\n])\+\+\+[ \t]*(?:\r\n?|\n|\Z)", regex.DOTALL
    )

    def fields(self) -> Fields:
        require("files", "Front matter in TOML")
        try:
            return tomllib.loads(self.inner)
        except (tomllib.TOMLDecodeError, RecursionError) as error:
            raise UsageError(f"its front matter is not TOML ({error}).") from error

    def _edited(self, name: str, tags: list[str]) -> str:
        import tomlkit

        old = self.fields().get(name)
        if old is None:
            line = f"{tomlkit.key(name).as_string()} = [{', '.join(map(quoted, tags))}]{self.ending}"
            place = self._end_of_top_fields()
            return self.inner[:place] + line + self.inner[place:]
        if not isinstance(old, str | list):
            raise self._unusual(name)
        value = tomlkit.parse(self.inner)[name]
        written = value.as_string()
        if isinstance(value, tomlkit.items.Array):
            value.extend(tomlkit.value(quoted(tag)) for tag in tags)
            new = regex.sub(r"\r?\n", self.ending, value.as_string())
        else:
            new = f"[{', '.join(map(quoted, tags_in(old) + tags))}]"
        # Only the value is taken from tomlkit, which may reorder tables when it writes a whole document.
        field = rf"""(?m)(?<=^[ \t]*["']?{regex.escape(name)}["']?[ \t]*=[ \t]*){regex.escape(written)}"""
        return str(regex.sub(field, lambda _: new, self.inner, count=1))

    def _end_of_top_fields(self) -> int:
        """Before the first table, to which a later field would belong, and before the comments above that."""
        for table in regex.finditer(r"(?m)^(?:[ \t]*(?:#[^\n]*)?\r?\n)*[ \t]*\[", self.inner):
            try:
                tomllib.loads(self.inner[: table.start()])
            except tomllib.TOMLDecodeError:  # the bracket is within a value
                continue
            return int(table.start())
        return len(self.inner)
