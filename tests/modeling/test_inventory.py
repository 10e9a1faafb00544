import torch

from kp_transformers.modeling.self_attn.inventory import InventoryScorer, Topic

from ..tiny import DOCUMENTS, build, passage


def test_training_does_not_count_a_documents_own_labels():
    """Or a phrase that only this document has would give itself away by being in the inventory."""
    model = build("SelfAttnKP+spans", documents=[*DOCUMENTS, DOCUMENTS[1] | {"keyphrases": ["quokka"]}])
    entry = torch.tensor([[model.lexicon.phrases.index("quokka")]] * 2)
    for training, expected in ((False, [[1], [1]]), (True, [[0], [1]])):
        inputs = model.builder.labelled(
            [passage(DOCUMENTS[1], model)] * 2, [["quokka"], DOCUMENTS[1]["keyphrases"]], training
        )
        table = torch.zeros(2, 1)
        topic = Topic(table, torch.zeros(inputs["word_parts"].shape), table, table, table)
        scorer = InventoryScorer(model.builder.inventory, inputs, topic, model.inventory_options.prior)
        assert scorer.counts(entry).tolist() == expected
