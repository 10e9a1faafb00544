"""`load_vocabulary`, and the vocabulary that it gives."""

import functools
import hashlib
import os
import tempfile
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, Self

import regex
from huggingface_hub import snapshot_download

from ..formats.file import File
from ..formats.registry import KNOWN_SUFFIXES
from ..hub.push import uploading
from ..loading import Name
from ..modeling.documents import Document, from_pandas
from ..modeling.errors import UsageError, UsageTypeError
from ..modeling.ranking.selection import Keyphrase
from ..modeling.settings import DecodingSettings
from ..modeling.text.languages import ENGLISH
from ..routing import load_pipeline
from . import storage
from .choosing import Assigned, choose
from .encoder import ENGLISH_ENCODER, MULTILINGUAL_ENCODER, Encoder
from .finder import SubjectFinder
from .fitting import Labelled, fit
from .label_language import detect_label_language
from .matching import Matcher
from .meanings import Meanings
from .rankers import shipped_rankers
from .reading import given_subjects, read_subjects
from .saving import FOREIGN, MAIN, describe_finders, load_finders, save_finders
from .skos import RDF_SUFFIXES
from .subject import Listing
from .training_documents import FEWEST_DOCUMENTS, labelled_documents, training_rows

_DIGESTED_VECTORS = 100
_CARD = """---
library_name: kp_transformers
language: '{language}'
tags: [kp_transformers, subject-indexing]
---

A vocabulary of {subjects:,} subjects, fitted on {documents:,} documents. To tag with it:

```python
import kp_transformers
from transformers import pipeline

pipeline("keyphrase-generation")("A text.", vocabulary=kp_transformers.load_vocabulary("{name}"))
```
"""


class Vocabulary:
    """Subjects to tag with, as `load_vocabulary` gives them.

    Attributes:
        subjects: each with `id`, `label`, `synonyms`, `broader` and `description`.
        language: of the labels.

    Args:
        finder: for every document that its encoder can read.
        foreign: for the others. It is made when the first of them comes, unless it has been fitted.
    """

    def __init__(self, finder: SubjectFinder, foreign: SubjectFinder | None = None) -> None:
        self.finder = finder
        self.subjects = finder.subjects
        self.language = finder.matcher.language
        self._foreign = foreign

    def __len__(self) -> int:
        return len(self.subjects)

    def __repr__(self) -> str:
        return f"<Vocabulary of {len(self):,} subjects in {self.language!r}, fitted on {self._documents:,} documents>"

    def assign(
        self, documents: Sequence[Document], keyphrases: Sequence[list[Keyphrase]], settings: DecodingSettings
    ) -> list[list[Assigned]]:
        """Each document's subjects. The pipeline calls this.

        Args:
            documents: each with its `language`.
            keyphrases: each document's own, by whose meaning subjects are also found.
            settings: of the call. Where they have no `min_confidence`, the usual one for subjects holds.
        """
        if settings.candidates is not None:
            raise UsageError("`candidates` and `vocabulary` both say what may be returned. Give one of them.")
        if settings.seed_keywords:
            raise UsageError("`seed_keywords` steers a text's own keyphrases, so it does not go with `vocabulary`.")
        places: dict[SubjectFinder, list[int]] = {}
        for place, document in enumerate(documents):
            places.setdefault(self._finder_for(document), []).append(place)
        found = {}
        for finder, own in places.items():
            readings = finder.read([documents[place] for place in own], [keyphrases[place] for place in own])
            for place, clues in zip(own, finder.clues(readings), strict=True):
                found[place] = choose(clues, finder, settings)
        return [found[place] for place in range(len(documents))]

    def fit(self, documents: Any, model: Name | None = None, **reading: Any) -> Self:
        """Learn from documents with `subjects`, in place of any earlier ones.

        Args:
            documents: dicts, Annif's training TSV, or anything that `load_documents` takes.
            model: the checkpoint that will tag, if it is not the default.
            reading: arguments of `load_documents`, for anything but dicts.
        """
        labelled = labelled_documents(training_rows(documents, **reading), self.finder)
        pipeline = load_pipeline(model)
        settings = pipeline.settings()
        labelled = [
            Labelled(document._replace(language=pipeline.language_of(document, settings)), subjects)
            for document, subjects in labelled
        ]
        tagger = functools.partial(pipeline.clues_for_subjects, settings=settings)

        readable = sum(self.finder.encoder.reads(one.document.language) for one in labelled)
        finder = self.finder.unfitted(shipped_rankers())
        if readable >= FEWEST_DOCUMENTS:
            finder = fit(finder, labelled, tagger)
        foreign = None
        if readable < FEWEST_DOCUMENTS or len(labelled) - readable >= FEWEST_DOCUMENTS:
            foreign = fit(self._foreign_finder().unfitted(shipped_rankers()), labelled, tagger)
        self.finder = finder
        self._foreign = foreign
        return self

    def save(self, folder: Name) -> None:
        """Writes it into the `folder`, from which `load_vocabulary` encodes and fits nothing again."""
        save_finders(Path(folder), self._lasting_finders)

    def push_to_hub(self, repo_id: str, private: bool | None = None) -> str:
        """Uploads it, and returns the URL. A card that the repository already has stays.

        Args:
            repo_id: such as "your-name/subjects".
            private: a new repository is private unless this is False. If it is True, a public one is refused.
        """
        with tempfile.TemporaryDirectory() as folder, uploading(repo_id, private) as (api, url):
            self.save(folder)
            if not api.file_exists(url.repo_id, "README.md"):
                card = _CARD.format(
                    language=self.language, name=url.repo_id, subjects=len(self), documents=self._documents
                )
                Path(folder, "README.md").write_text(card)
            api.upload_folder(repo_id=url.repo_id, folder_path=folder, commit_message="Upload vocabulary")
        return str(url)

    def digest(self) -> str:
        """A hash that changes whenever its results might."""
        facts = ascii(describe_finders(self._lasting_finders)).encode()
        return hashlib.sha256(facts + self.finder.meanings.labels[:_DIGESTED_VECTORS].numpy().tobytes()).hexdigest()

    @property
    def _lasting_finders(self) -> dict[str, SubjectFinder]:
        """A foreign one that is not fitted can be made again."""
        if self._foreign is None or self._foreign.examples is None:
            return {MAIN: self.finder}
        return {MAIN: self.finder, FOREIGN: self._foreign}

    @property
    def _documents(self) -> int:
        return max(len(finder.examples or ()) for finder in self._lasting_finders.values())

    def _finder_for(self, document: Document) -> SubjectFinder:
        # After a fit on other languages alone, English texts too are best served by what was learned.
        only_foreign_is_fitted = self.finder.examples is None and FOREIGN in self._lasting_finders
        if only_foreign_is_fitted or not self.finder.encoder.reads(document.language):
            return self._foreign_finder()
        return self.finder

    def _foreign_finder(self) -> SubjectFinder:
        if self._foreign is None:
            encoder = Encoder(MULTILINGUAL_ENCODER)
            meanings = Meanings.encode(self.subjects, encoder)
            main = self.finder
            self._foreign = SubjectFinder(self.subjects, main.matcher, main.index, encoder, meanings, shipped_rankers())
        return self._foreign


def load_vocabulary(
    source: Name | Iterable[Any], language: str | None = None, encoder: Name | None = None, encoding: str = "utf-8"
) -> Vocabulary:
    """A vocabulary for the pipeline's `vocabulary` argument.

    Args:
        source: a list of labels, or of dicts with `label` and perhaps `id`, `synonyms` and `description`; a file with
            such a list or table, with SKOS or with Annif's TSV; or a saved vocabulary's folder or Hub id.
        language: of the labels, as an ISO 639-1 code. By default it is the one that they are in, or English among
            several.
        encoder: a sentence encoder's Hub id or folder. By default all-MiniLM-L6-v2 reads English texts for English
            labels, and paraphrase-multilingual-MiniLM-L12-v2 all others.
        encoding: of a text file.
    """
    language = DecodingSettings().update(language=language).language
    if not isinstance(source, str | os.PathLike):
        if isinstance(source, Mapping) or not isinstance(source, Iterable):
            raise UsageTypeError(f"A vocabulary is a file, a folder or a list, not a {type(source).__name__}.")
        return _new_vocabulary(Listing(given_subjects(from_pandas(source)), language), encoder)
    if Path(source).is_file() and Path(source).name != storage.FILE:
        return _new_vocabulary(read_subjects(Path(source), language, encoding), encoder)
    finders = load_finders(_saved_folder(source), language, None if encoder is None else str(encoder))
    return Vocabulary(finders[MAIN], finders.get(FOREIGN))


def _new_vocabulary(listing: Listing, encoder_name: Name | None) -> Vocabulary:
    subjects = listing.subjects
    matcher = Matcher(listing.language or detect_label_language(subjects))
    usual_name = ENGLISH_ENCODER if matcher.language == ENGLISH else MULTILINGUAL_ENCODER
    encoder = Encoder(str(encoder_name or usual_name))
    meanings = Meanings.encode(subjects, encoder)
    return Vocabulary(SubjectFinder(subjects, matcher, matcher.index(subjects), encoder, meanings, shipped_rankers()))


def _saved_folder(source: Name) -> Path:
    path = Path(source)
    if path.exists():
        return path if path.is_dir() else path.parent
    is_file = File(path).suffix in (*KNOWN_SUFFIXES, *RDF_SUFFIXES) or path.parent.exists()
    if is_file or not regex.fullmatch(r"\w[\w.-]*/[\w.-]+", str(source)):
        raise FileNotFoundError(f"The vocabulary {source} does not exist.")
    return Path(snapshot_download(str(source), allow_patterns=[storage.FILE, f"{storage.ENCODER_FOLDER}/*"]))
