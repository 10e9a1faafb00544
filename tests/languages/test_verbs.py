"""Verbs stay out of the lists in languages other than English."""

import numpy as np
import pytest
import spacy
from spacy.tokens import Doc

from kp_transformers.modeling.inputs.batch import Batch, Window
from kp_transformers.modeling.ranking.grammar import WordClass
from kp_transformers.modeling.ranking.other_grammar import passage_clues
from kp_transformers.modeling.text.passage import Passage
from kp_transformers.modeling.text.words import Role
from kp_transformers.training.grammar import fit_other_tagger
from kp_transformers.training.labelling import label_passages

from ..tiny import texts
from .test_lemmas import ANALYZER

# A word, its part of speech, its head and its relation to that.
PARSE = "_ SPACE 1 dep; abejas NOUN 3 nsubj; salvajes ADJ 1 amod; bailan VERB 3 ROOT"


class SpanishLabeller:
    """Stands in for a trained spaCy pipeline."""

    def pipe(self, texts, batch_size):
        words, pos, heads, deps = map(list, zip(*map(str.split, PARSE.split(";")), strict=True))
        parse = {"pos": pos, "heads": list(map(int, heads)), "deps": deps}
        return [Doc(spacy.blank("es").vocab, ["\n", *words[1:]], [False, True, True, False], **parse) for _ in texts]


@pytest.mark.parametrize(
    ("language", "verbs", "nouns"),
    [
        ("es", "comen durmió construir", "mujeres lugar azúcar"),
        ("fr", "dansent finit reçoit", "cahiers avenir données"),
        ("de", "druckt ändert streiken", "Garten Leben Fragen"),
        ("it", "riduce mangia", "mare cantieri"),
        ("sv", "bygger köpte", "skola kyrka kvinnor"),
    ],
)
def test_the_dictionary_tells_verbs_from_nouns_with_their_endings(language, verbs, nouns):
    words = ANALYZER.for_language(language).phrase_words(f"{verbs} {nouns}")
    assert [word.text for word in words if word.traits >> Role.VERB & 1] == verbs.split()


def test_what_the_tagger_learns_in_one_language_carries_over_to_another():
    labelled = label_passages(SpanishLabeller(), [Passage.read(ANALYZER, "abejas salvajes bailan", language="es")])
    assert labelled[0].attached.tolist() == [False, True, False]
    tagger = fit_other_tagger(labelled * 24, epochs=40)
    italian = Passage.read(ANALYZER, "formiche selvatiche ballano", language="it")
    classes = tagger.tag(passage_clues(italian, is_taught=False)).classes.argmax(0)
    assert tagger.languages == ["es"]
    assert classes.tolist() == [WordClass.NOUN, WordClass.ADJECTIVE, WordClass.VERB]


def test_a_text_is_parsed_the_same_beside_one_in_another_language(default):
    model = default.model_of_language("fr")
    french = Window(Passage.read(model.lexicon.analyzer, "Les pêcheurs réparent leurs filets", "", "fr"), model.lexicon)
    chinese = Window(Passage.read(model.lexicon.analyzer, "渔民修补渔网", "", "zh"), model.lexicon)
    alone = model.grammar.parse(Batch([french])).classes
    together = model.grammar.parse(Batch([french, chinese])).classes
    np.testing.assert_allclose(together[:, : alone.shape[1]], alone, atol=1e-5)
    assert (together[WordClass.NOUN, alone.shape[1] :] == 1).all()


@pytest.mark.parametrize(
    ("text", "wanted", "verbs"),
    [
        ("Les pêcheurs réparent leurs filets pendant que la tempête faiblit.", "tempête", ["réparent", "faiblit"]),
        ("Los agricultores riegan los olivos y temen la sequía.", "sequía", ["riegan", "temen"]),
        ("Die Heizung klappert, seit der Monteur das Ventil getauscht hat.", "Ventil", ["klappert", "getauscht"]),
        ("I pescatori riparano le reti mentre la tempesta si avvicina.", "pescatori", ["riparano", "avvicina"]),
        ("Os agricultores regam as oliveiras e temem a estiagem.", "estiagem", ["regam", "temem"]),
        ("Rybacy naprawiają sieci, a burza zbliża się do portu.", "Rybacy", ["naprawiają", "zbliża"]),
        ("漁師が網を直すと、台風が港に近づいて屋根が壊れた。", "台風", ["直す", "壊"]),
    ],
)
def test_no_phrase_has_a_verb(default, text, wanted, verbs):
    found = texts(default(text))
    assert wanted in found
    assert [phrase for phrase in found if any(verb in phrase for verb in verbs)] == []
