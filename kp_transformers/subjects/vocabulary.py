"""`load_vocabulary`, and the vocabulary that it gives."""

import hashlib
import os
import tempfile
import warnings
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, Self

import regex
import torch
from huggingface_hub import snapshot_download

from ..formats.file import File
from ..formats.registry import KNOWN_SUFFIXES
from ..hub.push import uploading
from ..loading import Name
from ..modeling.documents import Document, from_pandas
from ..modeling.errors import UsageError, UsageTypeError
from ..modeling.ranking.confidence import ConfidenceNetwork
from ..modeling.ranking.selection import Keyphrase
from ..modeling.settings import DecodingSettings
from ..modeling.text.languages import ENGLISH
from ..modeling.text.multilingual import fingerprint
from ..routing import load_pipeline
from . import storage
from .choosing import Assigned, choose
from .encoder import ENGLISH_ENCODER, MULTILINGUAL_ENCODER, Encoder
from .examples import Examples
from .fitting import fit, labelled_documents
from .matching import LabelIndex, Matcher
from .ranking import SubjectFinder, shipped_ranker
from .reading import given_subjects, read_subjects
from .subject import Subject

_PROBES = 500  # labels whose keys show that a saved index still holds
_CARD = """---
library_name: kp_transformers
language: {language}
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
    """Subjects to tag with. `subjects` lists them, each with `id`, `label`, `synonyms` and `broader`."""

    def __init__(self, finder: SubjectFinder, ranker: ConfidenceNetwork) -> None:
        self.finder = finder
        self.ranker = ranker
        self.subjects = finder.subjects
        self.language = finder.matcher.language
        self.fitted: tuple[Examples, ConfidenceNetwork] | None = None
        self._has_warned = False

    def __len__(self) -> int:
        return len(self.subjects)

    def __repr__(self) -> str:
        return f"<Vocabulary of {len(self):,} subjects in {self.language!r}, fitted on {self._documents:,} documents>"

    def assign(
        self, documents: Sequence[Document], keyphrases: Sequence[list[Keyphrase]], settings: DecodingSettings
    ) -> list[list[Assigned]]:
        """The pipeline calls this, with the keyphrases by whose meaning subjects are also found."""
        if settings.candidates is not None:
            raise UsageError("`candidates` and `vocabulary` both say what may be returned. Give one of them.")
        self._check_language(documents, settings)
        results = []
        for document, clues in zip(documents, self.finder.clues(documents, keyphrases), strict=True):
            if self.fitted:
                examples, ranker = self.fitted
                candidates = self.finder.with_examples(document, clues, self.ranker, examples)
            else:
                ranker = self.ranker
                candidates = self.finder.candidates(clues)
            results.append(choose(document, candidates, ranker(candidates.columns), self.finder, settings))
        return results

    def fit(self, documents: Any, model: Name | None = None, **reading: Any) -> Self:
        """Learn from documents with `subjects`, in place of any earlier ones.

        Args:
            documents: dicts, or anything that `load_documents` takes.
            reading: arguments of `load_documents`, for anything but dicts.
            model: the checkpoint that will tag, if it is not the default.
        """
        items = (
            documents if isinstance(documents, str | os.PathLike) or hasattr(documents, "shape") else list(documents)
        )
        if not (isinstance(items, list) and all(isinstance(item, Mapping) for item in items)):
            from ..corpus.documents import load_documents  # `datasets` takes seconds to import

            items = load_documents(items, **reading)
        self.fitted = fit(labelled_documents(items, self.finder), self.finder, self.ranker, load_pipeline(model))
        return self

    def save(self, folder: Name) -> None:
        """`load_vocabulary(folder)` then encodes and fits nothing again."""
        folder = Path(folder)
        finder = self.finder
        encoder = self.finder.encoder
        folder.mkdir(parents=True, exist_ok=True)
        is_local = os.path.isdir(encoder.name)
        if is_local and Path(encoder.name).resolve() != (folder / storage.ENCODER_FOLDER).resolve():
            encoder.model.save_pretrained(folder / storage.ENCODER_FOLDER)
            encoder.tokenizer.save_pretrained(folder / storage.ENCODER_FOLDER)
        facts = self._facts() | {"encoder": None if is_local else encoder.name}
        facts["keys"] = _fingerprint(finder.matcher, self.subjects)
        arrays = {"index": finder.index._asdict(), "labels": {"vectors": finder.vectors.half().numpy()}}
        storage.write(folder, facts, arrays | ({"examples": self.fitted[0].to_arrays()} if self.fitted else {}))

    def push_to_hub(self, repo_id: str, private: bool | None = None) -> str:
        """Returns the URL. A card that the repository already has stays.

        A new repository is private unless `private` is False. If it is True, a public one is refused.
        """
        with tempfile.TemporaryDirectory() as folder, uploading(repo_id, private) as (api, url):
            self.save(folder)
            if not api.file_exists(url.repo_id, "README.md"):
                sizes = {"subjects": len(self), "documents": self._documents}
                Path(folder, "README.md").write_text(_CARD.format(language=self.language, name=url.repo_id, **sizes))
            api.upload_folder(repo_id=url.repo_id, folder_path=folder, commit_message="Upload vocabulary")
        return str(url)

    def digest(self) -> str:
        """Changes whenever its results might."""
        return hashlib.sha256(ascii(self._facts()).encode() + self.finder.vectors[:100].numpy().tobytes()).hexdigest()

    def _facts(self) -> dict[str, Any]:
        rankers = [self.ranker.to_json(), *([self.fitted[1].to_json()] if self.fitted else [])]
        return {"language": self.language, "subjects": self.subjects, "rankers": rankers}

    @property
    def _documents(self) -> int:
        return self.fitted[0].counts.shape[0] if self.fitted else 0

    def _check_language(self, documents: Sequence[Document], settings: DecodingSettings) -> None:
        if self.finder.encoder.name == ENGLISH_ENCODER and not self._has_warned:
            self._has_warned = any((settings.language or one.find_language()) != ENGLISH for one in documents)
            if self._has_warned:
                advice = f"Load the vocabulary with the encoder {MULTILINGUAL_ENCODER}."
                warnings.warn(f"A document is not in English, which alone the encoder reads. {advice}", stacklevel=2)


def load_vocabulary(
    source: Name | Iterable[Any], language: str | None = None, encoder: Name | None = None, encoding: str = "utf-8"
) -> Vocabulary:
    """A vocabulary for the pipeline's `vocabulary` argument.

    Args:
        source: a file of SKOS, Annif's TSV, a table with `label` or a list of labels; a list of labels or of such
            rows; or a saved vocabulary's folder or Hub id.
        language: of the labels, as an ISO 639-1 code. It is English unless given.
        encoder: a sentence encoder's Hub id or folder. By default all-MiniLM-L6-v2 for English labels, and else
            paraphrase-multilingual-MiniLM-L12-v2, with which a text also finds labels of another language.
    """
    code = DecodingSettings().update(language=language).language
    if not isinstance(source, str | os.PathLike):
        if isinstance(source, Mapping) or not isinstance(source, Iterable):
            raise UsageTypeError(f"A vocabulary is a file, a folder or a list, not a {type(source).__name__}.")
        subjects = given_subjects(from_pandas(source))
    elif Path(source).is_file() and Path(source).name != storage.FILE:
        subjects = read_subjects(Path(source), code or ENGLISH, encoding)
    else:
        return _load_saved(_saved_folder(source), code, encoder)
    usual = ENGLISH_ENCODER if code in (None, ENGLISH) else MULTILINGUAL_ENCODER
    return new_vocabulary(subjects, code or ENGLISH, Encoder(str(encoder or usual)), shipped_ranker())


def new_vocabulary(subjects: list[Subject], language: str, encoder: Encoder, ranker: ConfidenceNetwork) -> Vocabulary:
    matcher = Matcher(language)
    vectors = encoder.labels([subject.label for subject in subjects])
    return Vocabulary(SubjectFinder(subjects, matcher, matcher.index(subjects), encoder, vectors), ranker)


def _saved_folder(source: Name) -> Path:
    path = Path(source)
    if path.exists():
        return path if path.is_dir() else path.parent
    is_file = File(path).suffix in (*KNOWN_SUFFIXES, ".ttl", ".rdf", ".nt") or path.parent.exists()
    if is_file or not regex.fullmatch(r"\w[\w.-]*/[\w.-]+", str(source)):
        raise FileNotFoundError(f"The vocabulary {source} does not exist.")
    return Path(snapshot_download(str(source), allow_patterns=[storage.FILE, f"{storage.ENCODER_FOLDER}/*"]))


def _load_saved(folder: Path, language: str | None, encoder: Name | None) -> Vocabulary:
    """An `encoder` may only be a copy of the one that it was saved with."""
    facts, arrays = storage.read(folder)
    if language not in (None, facts["language"]):
        raise UsageError(
            f"{folder} was saved with labels in {facts['language']!r}, not in the `language` {language!r}."
        )
    subjects = [Subject(name, label, tuple(synonyms), tuple(up)) for name, label, synonyms, up in facts["subjects"]]
    matcher = Matcher(facts["language"])
    vectors = torch.from_numpy(arrays["labels"]["vectors"])
    loaded = Encoder(str(encoder or facts["encoder"] or folder / storage.ENCODER_FOLDER))
    first = loaded([subjects[0].label])[0]
    if first.shape != vectors[0].shape or first.dist(vectors[0].float()) > 0.1:
        raise UsageError(f"{folder} was encoded by another `encoder` than {loaded.name} is now. Make it anew.")
    holds = facts["keys"] == _fingerprint(matcher, subjects)
    index = LabelIndex(**arrays["index"]) if holds else matcher.index(subjects)
    ranker, *fitted = map(ConfidenceNetwork.from_json, facts["rankers"])
    vocabulary = Vocabulary(SubjectFinder(subjects, matcher, index, loaded, vectors), ranker)
    if fitted:
        vocabulary.fitted = Examples.from_arrays(arrays["examples"]), fitted[0]
    return vocabulary


def _fingerprint(matcher: Matcher, subjects: Sequence[Subject]) -> int:
    labels = [subject.label for subject in subjects[:: -(-len(subjects) // _PROBES)]]
    return fingerprint(matcher.analyzer.phrase_key, [matcher.analyzer.name, *labels])
