"""Telling the user of `candidates` that a model can never return."""

import warnings

from ..ranking.settings import DecodingSettings
from ..text.languages import ENGLISH
from ..text.words import LONGEST_PHRASE
from .modeling import KeyphraseModel

_SHOWN = 3


def warn_of_unscored(model: KeyphraseModel, settings: DecodingSettings) -> None:
    analyzer = model.lexicon.analyzer.for_language(settings.language or ENGLISH)
    words = {phrase: analyzer.phrase_words(phrase) for phrase in settings.candidates or ()}
    fitting = {phrase: own for phrase, own in words.items() if 0 < len(own) <= LONGEST_PHRASE}
    nameable = dict(zip(fitting, model.builder.can_name(list(fitting.values())), strict=True))
    problems = {
        f"cannot be scored, having no word or more than {LONGEST_PHRASE}": [one for one in words if one not in fitting],
        "are unknown to the model, and are found only in a text that spells them out": [
            one for one in fitting if not nameable[one] and settings.kind != "present"
        ],
    }
    sentences = [
        f"{len(phrases)} of {len(words)} candidates {problem}: {', '.join(map(repr, phrases[:_SHOWN]))}."
        for problem, phrases in problems.items()
        if phrases
    ]
    if sentences:
        advice = "To tag with a thesaurus by meaning, use kp_transformers.load_vocabulary, or --vocabulary."
        warnings.warn(" ".join([*sentences, advice]), stacklevel=3)
