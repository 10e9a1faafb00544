"""The rows that a word takes in the table of the tagger for other languages are part of format 4."""

from kp_transformers.modeling.ranking.other_grammar import passage_clues
from kp_transformers.modeling.text.passage import Passage

from ..languages.test_lemmas import ANALYZER

ROWS = 2**15


def test_words_have_the_rows_that_they_had():
    passage = Passage.read(ANALYZER, "Las abejas bailan", language="es")
    assert (passage_clues(passage, is_taught=True) % ROWS).tolist() == [
        [22116, 22266, 9724, 18147, 10938],
        [22865, 8935, 9724, 27627, 32034],
        [32508, 3380, 18725, 23817, 32034],
    ]
    assert (passage_clues(passage, is_taught=False)[2] % ROWS).tolist() == [14568, 21215, 27782, 23817, 32034]
