"""What the XML formats share. No entity is resolved, and nothing is fetched."""

import html
from collections.abc import Collection, Iterator
from typing import Any, ClassVar

import regex

from .base import Input, Row
from .file import File

_SAFE = {"resolve_entities": False, "no_network": True, "load_dtd": False}
_LINE_BREAKS = ("break", "br")
_ROOT = regex.compile(
    r"\s*+(?:(?><\?.*?\?>|<!--.*?-->|<!DOCTYPE[^\[>]*+(?:\[.*?\]\s*)?>)\s*+)*+<([\w:.-]+)[\s>/]", regex.S | regex.I
)


def root_name(sample: str) -> str | None:
    """The name of a document's first element, without a namespace."""
    return str(found[1]).rpartition(":")[2] if (found := _ROOT.match(sample)) else None


def parse_xml(content: bytes) -> Any:
    """Its root element."""
    from lxml import etree

    return etree.fromstring(content, etree.XMLParser(**_SAFE))


def text_of(element: Any, without: Collection[str] = (), blocks: Collection[str] = ()) -> str:
    """The text in an element, less the elements `without`, and with each of the `blocks` as a paragraph."""

    def pieces(node: Any) -> Iterator[str]:
        if not isinstance(node.tag, str):  # a comment, or an entity, of which only HTML's are known
            yield html.unescape(node.text) if hasattr(node, "name") else ""
        elif (name := node.tag.rpartition("}")[2]) not in without:
            edge = "\0" if name in blocks else " " if name in _LINE_BREAKS else ""
            yield edge + (node.text or "")
            for child in node:
                yield from (*pieces(child), child.tail or "")
            yield edge

    paragraphs = "".join(pieces(element)).split("\0") if element is not None else []
    return "\n\n".join(" ".join(words) for words in map(str.split, paragraphs) if words)


class Xml(Input):
    """A stream of records, which are elements."""

    roots: ClassVar[tuple[str, ...]]
    records: ClassVar[tuple[str, ...]]
    is_table = False

    @classmethod
    def recognises(cls, file: File, sample: str) -> bool:
        return root_name(sample) in cls.roots

    def parts(self, record: Any) -> dict[str, Any]:
        """By role."""
        raise NotImplementedError

    def rows(self) -> Iterator[Row]:
        from lxml import etree

        with self.file.open_binary() as file, self.file.parsing("XML"):
            for number, (_, record) in enumerate(etree.iterparse(file, tag=self.records, **_SAFE), start=1):
                parts = self.parts(record)
                record.clear()
                yield self._row(None, parts, {role: [role] for role in parts}, f"record {number}")
