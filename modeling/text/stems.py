"""Porter's stems of English words. They are the keys of the frozen analyzers, so they may not change."""

import functools
import threading
from typing import Any

import snowballstemmer

# Plurals that the Porter stemmer leaves apart from their singular.
SINGULARS = dict(
    pair.split(":")
    for pair in """analyses:analysis automata:automaton biases:bias buses:bus children:child corpora:corpus
    criteria:criterion diagnoses:diagnosis feet:foot hypotheses:hypothesis indices:index matrices:matrix men:man
    mice:mouse phenomena:phenomenon polyhedra:polyhedron prostheses:prosthesis schemata:schema spectra:spectrum
    stimuli:stimulus syntheses:synthesis teeth:tooth vertices:vertex viruses:virus women:woman""".split()
)
_UNSTEMMED = frozenset({"news", "ios"})


def stem(word: str) -> str:
    word = SINGULARS.get(word, word)
    if len(word) < 3 or word in _UNSTEMMED:
        return word
    return str(_stemmer(threading.get_ident()).stemWord(word))


@functools.lru_cache(maxsize=64)
def _stemmer(thread: int) -> Any:
    """A stemmer keeps state while it works, so threads cannot share one."""
    return snowballstemmer.stemmer("porter")
