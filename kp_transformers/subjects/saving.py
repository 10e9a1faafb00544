"""Between a vocabulary's finders and the folder that they are saved in."""

import math
import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import torch

from ..modeling.errors import UsageError
from ..modeling.text.multilingual import fingerprint
from . import storage
from .encoder import Encoder
from .encoder_settings import EncoderSettings
from .examples import Examples
from .finder import SubjectFinder
from .matching import LabelIndex, Matcher
from .meanings import Meanings
from .rankers import Rankers
from .subject import Subject

MAIN = "main"
FOREIGN = "foreign"  # the finder for the languages that the main one's encoder cannot read
_PROBES = 500  # labels whose keys show that a saved index still holds
_SAME_VECTOR = 0.1  # the distance that rounding and other hardware stay within


def save_finders(folder: Path, finders: Mapping[str, SubjectFinder]) -> None:
    """Saves the `MAIN` finder, and perhaps a `FOREIGN` one. An encoder that came from a folder is copied."""
    main = finders[MAIN]
    folder.mkdir(parents=True, exist_ok=True)
    copy = folder / storage.ENCODER_FOLDER
    if _is_local(main.encoder) and Path(main.encoder.name).resolve() != copy.resolve():
        main.encoder.model.save_pretrained(copy)
        main.encoder.tokenizer.save_pretrained(copy)

    contents = storage.Contents(describe_finders(finders), {"index": main.index._asdict()})
    contents.facts["keys"] = _keys(main.matcher, main.subjects)
    for role, finder in finders.items():
        contents.facts["finders"][role]["encoder"] = None if _is_local(finder.encoder) else finder.encoder.name
        contents.groups[f"{role}.meanings"] = finder.meanings.arrays
        if finder.examples is not None:
            contents.groups[f"{role}.examples"] = finder.examples.to_arrays()
    storage.write(folder, contents)


def describe_finders(finders: Mapping[str, SubjectFinder]) -> dict[str, Any]:
    """What is saved as JSON and does not depend on where the encoder lies."""
    return {
        "language": finders[MAIN].matcher.language,
        "subjects": finders[MAIN].subjects,
        "finders": {
            role: {"settings": finder.encoder.settings._asdict(), "rankers": finder.rankers.to_json()}
            for role, finder in finders.items()
        },
    }


def load_finders(folder: Path, language: str | None, encoder: str | None) -> dict[str, SubjectFinder]:
    """The finders that were saved in the folder.

    Args:
        language: if it is given, it must be the saved one.
        encoder: if it is given, it must be a copy of the main finder's.
    """
    facts, groups = storage.read(folder)
    saved_language = facts["language"]
    if language not in (None, saved_language):
        raise UsageError(f"{folder} was saved with labels in {saved_language!r}, not in the `language` {language!r}.")
    subjects = [
        Subject(name, label, tuple(synonyms), tuple(broader), description)
        for name, label, synonyms, broader, description in facts["subjects"]
    ]
    matcher = Matcher(saved_language)
    index = LabelIndex(**groups["index"]) if facts["keys"] == _keys(matcher, subjects) else matcher.index(subjects)

    finders = {}
    for role, saved in facts["finders"].items():
        name = saved["encoder"] or str(folder / storage.ENCODER_FOLDER)
        loaded = Encoder(encoder if encoder and role == MAIN else name, EncoderSettings(**saved["settings"]))
        arrays = groups[f"{role}.meanings"]
        if not _is_same(loaded.phrases([subjects[0].label])[0], torch.from_numpy(arrays["vectors"][0])):
            raise UsageError(f"{folder} was encoded by another `encoder` than {loaded.name} is now. Make it anew.")
        # Format 1 has the labels' vectors alone.
        meanings = Meanings(arrays) if "qualifiers" in arrays else Meanings.encode(subjects, loaded, arrays["vectors"])
        examples = Examples.from_arrays(groups[f"{role}.examples"]) if f"{role}.examples" in groups else None
        rankers = Rankers.from_json(saved["rankers"])
        finders[role] = SubjectFinder(subjects, matcher, index, loaded, meanings, rankers, examples)
    return finders


def _is_local(encoder: Encoder) -> bool:
    return os.path.isdir(encoder.name)


def _is_same(vector: torch.Tensor, saved: torch.Tensor) -> bool:
    return vector.shape == saved.shape and float(vector.dist(saved.float())) <= _SAME_VECTOR


def _keys(matcher: Matcher, subjects: Sequence[Subject]) -> int:
    labels = [subject.label for subject in subjects[:: math.ceil(len(subjects) / _PROBES)]]
    return fingerprint(matcher.analyzer.phrase_key, [matcher.analyzer.name, *labels])
