"""SKOS, in Turtle, N-Triples, RDF/XML or JSON-LD."""

import json
from typing import Any

import regex

from ..extras import require
from ..formats.file import File
from ..modeling.errors import UsageError
from .label_language import choose_language, tag_language
from .subject import Listing, Subject

_BY_SUFFIX = {
    ".ttl": "turtle",
    ".nt": "turtle",
    ".n3": "turtle",
    ".rdf": "xml",
    ".xml": "xml",
    ".owl": "xml",
    ".jsonld": "json-ld",
}
_SYNTAX_NAMES = {"turtle": "Turtle", "xml": "RDF/XML", "json-ld": "JSON-LD"}
_SKOS_XL = "http://www.w3.org/2008/05/skos-xl#"
_ISO_THES = "http://purl.org/iso25964/skos-thes#"
RDF_SUFFIXES = tuple(_BY_SUFFIX)


def rdf_syntax(file: File) -> str | None:
    """The file's syntax as rdflib names it, if it is RDF."""
    sample = file.sample()
    if regex.match(r"\s*<(?:\?xml|!DOCTYPE|rdf:RDF)", sample):
        return "xml"
    if regex.match(r"\s*[\[{]", sample) and regex.search(r'"@(?:context|graph|id)"\s*:', sample):
        return "json-ld"
    if regex.search(r"(?mi)^\s*@?prefix\s+\w*:\s*<", sample):
        return "turtle"
    return _BY_SUFFIX.get(file.suffix)


def read_skos(file: File, syntax: str, language: str | None) -> Listing:
    """The concepts that are not deprecated. A label without a language counts in every language.

    Args:
        syntax: from `rdf_syntax`.
        language: of the labels to read, if the user has named one.
    """
    thesaurus = _Thesaurus(_parse(file, syntax))
    concepts = thesaurus.concepts()
    if not concepts:
        raise UsageError(f"{file.name} is RDF, but has no SKOS concept.")
    offered = [_language_of(label) for concept in concepts for label in thesaurus.preferred_labels(concept)]
    language = choose_language(language, offered, file.name)
    return Listing([thesaurus.subject(concept, language) for concept in concepts], language)


def _parse(file: File, syntax: str) -> Any:
    require("subjects", f"Reading {file.name}")
    from rdflib import Graph

    with file.parsing(_SYNTAX_NAMES[syntax]):
        if syntax == "xml":  # which names its own encoding
            return Graph().parse(data=file.read_bytes(), format=syntax, publicID="file:///")
        with file.open_text() as text:
            data = text.read()
        if syntax == "json-ld":
            json.loads(data, object_hook=lambda node: _refuse_outside_context(node, file))
        return Graph().parse(data=data, format=syntax, publicID="file:///")


def _refuse_outside_context(node: dict[str, Any], file: File) -> dict[str, Any]:
    """rdflib would fetch it, from any address or path that the file names."""
    waiting = [node.get("@context"), node.get("@import")]
    while waiting:
        context = waiting.pop()
        if isinstance(context, list):
            waiting += context
        elif isinstance(context, str):
            raise UsageError(
                f"{file.name} takes its `@context` from {context}, which is not fetched. Put the context into the "
                "file, or use the vocabulary's Turtle."
            )
    return node


def _language_of(literal: Any) -> str | None:
    tag = getattr(literal, "language", None)
    return tag_language(tag) if tag else None


class _Thesaurus:
    """The SKOS in an rdflib graph."""

    def __init__(self, graph: Any) -> None:
        from rdflib import OWL, RDF, RDFS, SKOS, Namespace

        self._graph = graph
        self._owl = OWL
        self._rdf = RDF
        self._rdfs = RDFS
        self._skos = SKOS
        self._extension = Namespace(_SKOS_XL)
        self._iso = Namespace(_ISO_THES)

    def concepts(self) -> list[Any]:
        """Whatever is called a concept or has a preferred label, but for schemes and groups of concepts."""
        skos = self._skos
        groups = [skos.ConceptScheme, skos.Collection, skos.OrderedCollection]
        groups += [self._iso.ConceptGroup, self._iso.ThesaurusArray]
        found = self._instances(skos.Concept) | set(self._graph.subjects(skos.prefLabel))
        found = found.difference(*map(self._instances, groups))
        return sorted((concept for concept in found if not self._is_deprecated(concept)), key=str)

    def preferred_labels(self, concept: Any) -> list[Any]:
        """In all languages. Some vocabularies have only the label that any resource may have."""
        return self._labels(concept, "prefLabel") or list(self._graph.objects(concept, self._rdfs.label))

    def subject(self, concept: Any, language: str | None) -> Subject:
        """The concept with its labels in one language."""
        graph = self._graph
        skos = self._skos
        preferred, *others = _in_language(self.preferred_labels(concept), language) or [""]
        synonyms = _in_language(self._labels(concept, "altLabel") + self._labels(concept, "hiddenLabel"), language)
        broader = {*graph.objects(concept, skos.broader), *graph.subjects(skos.narrower, concept)}
        notes = self._notes(concept, skos.definition, language) + self._notes(concept, skos.scopeNote, language)
        return Subject(str(concept), preferred, (*others, *synonyms), tuple(sorted(map(str, broader))), " ".join(notes))

    def _instances(self, kind: Any) -> set[Any]:
        """Also those of the vocabulary's own subclasses."""
        kinds = self._graph.transitive_subjects(self._rdfs.subClassOf, kind)
        return {one for own in kinds for one in self._graph.subjects(self._rdf.type, own)}

    def _is_deprecated(self, concept: Any) -> bool:
        return str(self._graph.value(concept, self._owl.deprecated)).lower() in ("true", "1")

    def _labels(self, concept: Any, kind: str) -> list[Any]:
        as_resource = self._extension[kind] / self._extension.literalForm
        return [*self._graph.objects(concept, self._skos[kind]), *self._graph.objects(concept, as_resource)]

    def _notes(self, concept: Any, kind: Any, language: str | None) -> list[str]:
        """A note is a text, or a resource whose value is one."""
        notes = [*self._graph.objects(concept, kind), *self._graph.objects(concept, kind / self._rdf.value)]
        return _in_language([note for note in notes if hasattr(note, "language")], language)


def _in_language(literals: list[Any], language: str | None) -> list[str]:
    """The distinct texts in the language, and then those that name no language."""
    own = [one for one in literals if _language_of(one) in (language, None)]
    own.sort(key=lambda one: (_language_of(one) is None, getattr(one, "language", None) or "", str(one)))
    return list(dict.fromkeys(" ".join(one.split()) for one in own))
