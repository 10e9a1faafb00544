"""Telling a verb by a dictionary that gives only lemmas.

A lemma is a verb's if the dictionary leads back to it from a form that only a verb has: "comer" from "comiendo",
whereas "mujiendo" does not lead to "mujer". Where verbs take a prefix, a form is a verb's if its lemma lacks that.
"""

from collections.abc import Callable

import regex

from .words import Role, Trait, pack

# By language, pairs of a lemma's ending and what replaces it in such a form.
_CONJUGATIONS = {
    "bg": "м:хме м:ше м:ме а:ехме а:ихме я:ехме я:ихме",
    "ca": "r:ria re:ria r:nt",
    "cs": "t:li ít:ili ít:eli át:ali out:uli",
    "da": "e:ede e:ende e:te",
    "de": "en:st en:test en:t ln:lst rn:rst",
    "el": "ω:ουμε ώ:ούμε ομαι:εται ούμαι:είται",
    "eo": "i:as",
    "es": "r:ría ar:aba er:ía ir:ía",
    "et": "ma:vad ma:sid",
    "fa": "ن:ند",
    "fi": "a:nut ä:nyt da:nut dä:nyt la:lut lä:lyt ta:nnut tä:nnyt",
    "fr": "er:ez ir:irait re:rait ir:ez oir:ez",
    "hi": "ना:ता ना:ते",
    "hr": "ti:li ći:kli ći:šli",
    "hu": ":ni :ani :eni ik:ni",
    "it": "re:vano rre:cevano",
    "lt": "ti:davo",
    "lv": "t:tu ties:tos",
    "nl": "en:ende en:end",
    "no": "e:ende e:te",
    "pl": "ć:ła eć:ała ąć:ęła eść:osła eźć:azła c:gła",
    "pt": "r:ndo r:ria r:ram",
    "ro": "a:ând i:ind e:ând ea:ând",
    "ru": "ть:ла ться:лась сти:ла ти:ла йти:шла чь:гла",
    "sk": "ť:li",
    "sl": "ti:li",
    "sr": "ti:li ći:kli ći:šli ти:ли",
    "sv": "a:ade a:er a:it",
    "tr": ":mak :mek mak:dı mek:di",
    "uk": "ти:ла тися:лася",
}
CONJUGATED_LANGUAGES = frozenset(_CONJUGATIONS)
_INFINITIVE_IS_OFTEN_NOUN = ("da", "hi", "no", "sv")  # "skole" is to school, and a school

# What only a verb's form adds to its lemma. Arabic verbal nouns, such as تعليم and تحلية, start as some verbs do.
_VERB_AFFIX = {
    "ar": regex.compile("^ي|^ت(?!..ي.|.*(?:ة|ات|ته|تها)$)|(?<!ا)ت$|وا$"),
    "he": regex.compile("^[יתל]"),
    "id": regex.compile("^(?:me|di|ber)"),
}
_BEFORE_A_VERB = {"ar": regex.compile("^[وف]?(?:س(?=[يت]))?"), "he": regex.compile("^[וש]")}  # "and", "will", "that"
# An Indonesian verb may describe the noun before it, as in "penyakit menular". One in "-kan" needs an object.
_MAY_END_A_TERM = 1 << Role.CONTINUES | 1 << Role.FINAL

LookUp = Callable[[str], str | None]  # from a form to its lemma, without guessing


def verb_roles(form: str, language: str, lemma_of: LookUp) -> int:
    """The bits of `Word.traits` that say that a form is a verb's, or that keep it out of terms where no tagger does."""
    if language in _VERB_AFFIX and _has_verb_affix(form, language, lemma_of):
        return _MAY_END_A_TERM if language == "id" and not form.endswith("kan") else 1 << Trait.STOP
    lemma = lemma_of(form) if language in _CONJUGATIONS else None
    if lemma is None or not _is_verb(lemma, language, lemma_of):
        return 0
    is_conjugated = lemma != form.lower()
    return pack({Role.VERB: is_conjugated or language not in _INFINITIVE_IS_OFTEN_NOUN, Role.CONJUGATED: is_conjugated})


def _has_verb_affix(form: str, language: str, lemma_of: LookUp) -> bool:
    if language in _BEFORE_A_VERB and lemma_of(form) is None:
        form = _BEFORE_A_VERB[language].sub("", form)
    affix = _VERB_AFFIX[language].search(form)
    lemma = lemma_of(form) if affix else None
    if affix is None or lemma is None:
        return False
    return not (lemma.startswith(affix[0]) if affix.start() == 0 else lemma.endswith((affix[0], "ة")))


def _is_verb(lemma: str, language: str, lemma_of: LookUp) -> bool:
    for pair in _CONJUGATIONS[language].split():
        ending, other = pair.split(":")
        if lemma.endswith(ending) and lemma_of(lemma.removesuffix(ending) + other) == lemma:
            return True
    return False
