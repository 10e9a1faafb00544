import torch

from kp_transformers.lexicon.near_misses import related_forms, whole_terms
from kp_transformers.modeling.self_attn.losses import option_losses
from kp_transformers.modeling.text.passage import Passage
from kp_transformers.modeling.text.words import hash_phrases

from ..modeling.test_english_3 import ENGLISH_3


def test_a_label_credits_the_texts_related_form_only_where_the_text_lacks_it():
    passage = Passage.read(ENGLISH_3, "Models of fishing. A fish, and more models.")
    assert related_forms(passage, ["modeling", "fishing", "birds"]) == ["Models"]


def test_the_whole_terms_of_a_tag_end_in_it():
    passage = Passage.read(ENGLISH_3, "With dark rye bread crumbs, and of bread.")
    expected = hash_phrases(map(ENGLISH_3.phrase_words, ["rye bread", "dark rye bread"]))
    assert set(whole_terms(passage, ["bread"])) == set(expected)


def test_an_excused_option_is_neither_right_nor_wrong():
    logits = torch.zeros(1, 1, 3, requires_grad=True)
    inputs = {"target_hashes": torch.tensor([[7]]), "is_target": torch.ones(1, 1, 1, dtype=torch.bool)}
    inputs["excused_hashes"] = torch.tensor([[7, 8]])
    option_losses(logits, torch.tensor([[7, 8, 9]]), inputs, binary_share=0.5).backward()
    assert logits.grad.sign().flatten().tolist() == [-1, 0, 1]
