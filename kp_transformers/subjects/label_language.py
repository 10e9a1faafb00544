"""Which language a vocabulary's labels are read in."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence

from ..modeling.errors import UsageError
from ..modeling.text.languages import ENGLISH, LANGUAGES, detect_language, language_code
from .matching import Matcher
from .subject import Subject

_SAMPLED = 40  # labels, which fill the opening that the detector reads


class MissingLanguageError(UsageError):
    """A vocabulary has no labels in the language that was asked for."""


def tag_language(tag: str) -> str:
    """The language of a tag such as "en-GB" or "nb", as `language` names it."""
    return language_code(tag) or tag.lower().partition("-")[0]


def choose_language(wanted: str | None, offered: Iterable[str | None], name: str) -> str | None:
    """The language in which to read a file's labels, or None if neither the user nor the file names one.

    Args:
        wanted: the user's `language`.
        offered: the language of each label, or of each column of labels. It is None for one that names no language.
        name: of the file.
    """
    counts = Counter(offered)
    named = sorted(language for language in counts if language)
    if wanted is not None:
        if named and wanted not in counts and None not in counts:
            raise MissingLanguageError(f"{name} has labels in {', '.join(named)}, not in the `language` {wanted!r}.")
        return wanted
    if not named or counts[None] > max(counts[language] for language in named):
        return None
    # A few English labels do not make a Finnish thesaurus English.
    complete = [language for language in named if 2 * counts[language] > max(counts.values())]
    if ENGLISH in complete:
        return ENGLISH
    if len(complete) > 1:
        raise UsageError(f"{name} has labels in {', '.join(named)}. Choose one with `language`.")
    if complete[0] not in LANGUAGES:
        raise UsageError(f"{name} has labels in {complete[0]!r}, and the languages are {', '.join(LANGUAGES)}.")
    return complete[0]


def detect_label_language(subjects: Sequence[Subject]) -> str:
    """The language of labels that name none. Codes, names and other doubtful labels count as English."""
    sample = subjects[:: math.ceil(len(subjects) / _SAMPLED)]
    text = " ".join(f"{subject.label} {subject.description}" for subject in sample)
    language = detect_language("", text, known=Matcher(ENGLISH).analyzer.known_words)
    return language if language in LANGUAGES else ENGLISH
