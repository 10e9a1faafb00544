"""SKOS, in Turtle, N-Triples or RDF/XML."""

from collections.abc import Iterator
from typing import Any

import regex

from ..formats.file import File
from ..modeling.errors import UsageError
from .subject import Subject

_BY_SUFFIX = {".ttl": "turtle", ".nt": "turtle", ".n3": "turtle", ".rdf": "xml", ".xml": "xml", ".owl": "xml"}


def rdf_format(file: File) -> str | None:
    sample = file.sample()
    if regex.match(r"\s*<(?:\?xml|!DOCTYPE|rdf:RDF)", sample):
        return "xml"
    return "turtle" if regex.search(r"(?mi)^\s*@?prefix\s+\w*:\s*<", sample) else _BY_SUFFIX.get(file.suffix)


def read_skos(file: File, syntax: str, language: str) -> Iterator[Subject]:
    """The concepts that are not deprecated. A label without a language counts in every language."""
    from rdflib import OWL, RDF, SKOS, Graph, Namespace

    extension = Namespace("http://www.w3.org/2008/05/skos-xl#")
    with file.parsing("Turtle" if syntax == "turtle" else "RDF/XML"):
        if syntax == "turtle":
            with file.open_text() as text:
                graph = Graph().parse(data=text.read(), format=syntax, publicID="file:///")
        else:
            graph = Graph().parse(data=file.read_bytes(), format=syntax, publicID="file:///")
    languages: set[str] = set()

    def labels(concept: Any, *kinds: str) -> list[str]:
        paths = [path for kind in kinds for path in (SKOS[kind], extension[kind] / extension.literalForm)]
        found: list[Any] = [label for path in paths for label in graph.objects(concept, path)]
        tagged = [((getattr(one, "language", None) or "").lower(), " ".join(one.split())) for one in found]
        languages.update(tag for tag, _ in tagged)
        tagged.sort(key=lambda pair: (not pair[0], pair))
        return list(dict.fromkeys(text for tag, text in tagged if tag.partition("-")[0] in (language, "")))

    groups = {one for kind in (SKOS.ConceptScheme, SKOS.Collection) for one in graph.subjects(RDF.type, kind)}
    concepts = {*graph.subjects(RDF.type, SKOS.Concept), *graph.subjects(SKOS.prefLabel)} - groups
    subjects = []
    for concept in sorted(concepts, key=str):
        if str(graph.value(concept, OWL.deprecated)).lower() not in ("true", "1"):
            preferred, *others = labels(concept, "prefLabel") or [""]
            broader = sorted(map(str, {*graph.objects(concept, SKOS.broader), *graph.subjects(SKOS.narrower, concept)}))
            synonyms = *others, *labels(concept, "altLabel", "hiddenLabel")
            subjects.append(Subject(str(concept), preferred, synonyms, tuple(broader)))
    if not subjects:
        raise UsageError(f"{file.name} is RDF, but has no SKOS concept.")
    if languages and not any(subject.label for subject in subjects):
        raise UsageError(
            f"{file.name} has labels in {', '.join(sorted(languages))}, not in the `language` {language!r}."
        )
    yield from subjects
