import numpy as np
import pytest
import spacy
from spacy.tokens import Doc

from kp_transformers import UsageError
from kp_transformers.modeling.ranking import grammar
from kp_transformers.modeling.ranking.grammar import WordClass
from kp_transformers.modeling.text.passage import Passage
from kp_transformers.training.grammar import fit_english_tagger
from kp_transformers.training.labelling import label_passages, load_labeller

from ..modeling.test_english_3 import ENGLISH_3

# A word, its tag, its part of speech, its head and its relation to that.
PARSES = {
    "\nHoney bees dance": "_ _SP SPACE 1 dep; Honey NN NOUN 2 compound; bees NNS NOUN 3 nsubj; dance VBP VERB 3 ROOT",
    "\nThe dance ended": "_ _SP SPACE 1 dep; The DT DET 2 det; dance NN NOUN 3 nsubj; ended VBD VERB 3 ROOT",
}


class Labeller:
    """Stands in for a trained spaCy pipeline."""

    def pipe(self, texts, batch_size):
        for text in texts:
            words, tags, pos, heads, deps = map(list, zip(*map(str.split, PARSES[text].split(";")), strict=True))
            parse = {"tags": tags, "pos": pos, "heads": list(map(int, heads)), "deps": deps}
            yield Doc(spacy.blank("en").vocab, ["\n", *words[1:]], [False, True, True, False], **parse)


def test_the_tagger_learns_a_words_class_from_its_neighbours():
    labelled = label_passages(Labeller(), [Passage.read(ENGLISH_3, text.strip()) for text in PARSES])
    found = fit_english_tagger(labelled * 12, epochs=40).read("Honey bees dance  The dance ended".split(" "))
    assert found.classes.argmax(0)[[2, 5, 6]].tolist() == [WordClass.VERB, WordClass.NOUN, WordClass.PAST_VERB]
    assert (found.attached[[1, 2, 5, 6]] > 0.5).tolist() == [True, False, True, False]


def test_a_missing_labeller_is_named():
    with pytest.raises(UsageError, match="needs spaCy and its pipeline no_such_pipeline"):
        load_labeller("no_such_pipeline")


def test_a_text_is_read_the_same_in_parts_and_beside_another(default, monkeypatch):
    words = "The old pump moves water uphill when the sun shines".split()
    alone = default.model.grammar.read(words)
    monkeypatch.setattr(grammar, "_MOST_WORDS", 3)
    together = default.model.grammar.read(["We", "will", "", *words])
    np.testing.assert_allclose(together.classes[:, 3:], alone.classes, atol=1e-5)
