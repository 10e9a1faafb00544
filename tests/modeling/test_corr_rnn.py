import copy
import itertools

import numpy as np
import pytest
import torch

from kp_transformers import KeyphraseGenerationPipeline
from kp_transformers.modeling.corr_rnn.encoder import BidirectionalGRU
from kp_transformers.modeling.inputs.lexicon import END, PAD, START

from ..tiny import DOCUMENTS, RNN_VARIANTS, build, fit, prepare, rank, space, texts


def softmax(values):
    return np.exp(values) / np.exp(values).sum()


def sigmoid(values):
    return 1 / (1 + np.exp(-values))


def teacher_forced(model, document, phrases):
    """The probability of each phrase, given those before it."""
    inputs = prepare(model, [document | {"keyphrases": phrases}])
    steps = model.target_log_probabilities(inputs)[0].detach()
    owners = (inputs["previous_ids"][0] == START).cumsum(0) - 1
    return torch.zeros(len(phrases), dtype=steps.dtype).index_add(0, owners, steps).exp().tolist()


@torch.no_grad()
def test_the_decoder_and_the_loss_equal_the_papers_equations():
    model = build("CorrRNN", output_vocab_size=20).double()
    document = DOCUMENTS[0] | {"keyphrases": ["harvest rate", "web search", "topic"]}
    inputs = prepare(model, [document])
    source = model.encode(inputs)
    w = {name.removeprefix("decoder."): value.numpy() for name, value in model.state_dict().items()}
    h, x = source.states[0].numpy(), inputs["source_tokens"][0].numpy()
    size = model.config.hidden_size

    coverage, memory, loss = np.zeros(len(h)), [], 0.0
    steps = model.follow(source, inputs["previous_ids"])
    for previous, target, step in zip(inputs["previous_ids"][0], inputs["target_tokens"][0], steps, strict=True):
        if previous == START:
            s = np.tanh(w["bridge.weight"] @ h.mean(0) + w["bridge.bias"])
        y = w["word_vectors.weight"][previous]
        # Eq. 8
        inside = [
            w["attention.key.weight"] @ h_j + w["attention.query.weight"] @ s + w["attention.key.bias"] for h_j in h
        ]
        inside += np.outer(coverage, w["coverage.weight"][:, 0])
        alpha = softmax(np.tanh(inside) @ w["attention.energy.weight"][0])
        source_context = alpha @ h
        # Eq. 9
        inside = [w["review.key.weight"] @ s_j + w["review.query.weight"] @ s for s_j in memory]
        review_context = softmax(np.tanh(inside) @ w["review.energy.weight"][0]) @ memory if memory else np.zeros(size)
        # Eq. 13
        driven = w["cell.inputs.weight"] @ np.r_[y, source_context, review_context] + w["cell.inputs.bias"]
        r = sigmoid(driven[:size] + w["cell.gates.weight"][:size] @ s)
        z = sigmoid(driven[size : 2 * size] + w["cell.gates.weight"][size:] @ s)
        s = (1 - z) * s + z * np.tanh(driven[2 * size :] + w["cell.candidate.weight"] @ (r * s))
        # Eq. 11, 12 and 5
        readout = np.r_[y, s, source_context, review_context]
        generate = np.exp(
            w["generator.weight"] @ np.tanh(w["readout.weight"] @ readout + w["readout.bias"]) + w["generator.bias"]
        )
        copying = np.exp(np.tanh(h @ w["copier.weight"].T) @ readout)
        p = np.r_[generate, np.zeros(len(h))]
        np.add.at(p, x, copying)
        p /= generate.sum() + copying.sum()
        # Eq. 7 and Algorithm 1
        coverage, memory, loss = coverage + alpha, [*memory, s], loss - np.log(p[target])

        np.testing.assert_allclose(step.state[0, 0], s, rtol=1e-10)
        np.testing.assert_allclose(step.memory.coverage[0, 0], coverage, rtol=1e-10)
        np.testing.assert_allclose(model.decoder.probabilities(source, step.readout)[0, 0], p, rtol=1e-10)
    assert model(prepared=inputs).loss.item() == pytest.approx(loss / 3, rel=1e-10)  # Eq. 14


@pytest.mark.parametrize("variant", RNN_VARIANTS)
@torch.no_grad()
def test_each_distribution_sums_to_one(fitted, variant):
    model = fitted(variant)
    inputs = prepare(model, [document | {"keyphrases": ["web search", "graph"]} for document in DOCUMENTS[:3]])
    source = model.encode(inputs)
    for time, step in enumerate(model.follow(source, inputs["previous_ids"])):
        assert model.decoder.probabilities(source, step.readout).sum(-1) == pytest.approx(1, abs=1e-5)
        assert (step.attention[:, 0] * inputs["word_mask"]).sum(-1) == pytest.approx(1, abs=1e-5)
        assert step.review.sum(-1) == pytest.approx(float(model.config.use_review and time > 0), abs=1e-5)


@pytest.mark.parametrize("variant", ["CorrRNN", "CovRNN"])
@torch.no_grad()
def test_a_wide_beam_equals_exhaustive_search(variant):
    labelled = {"title": "", "abstract": "red fox, green hen", "keyphrases": ["red fox", "owl"]}
    model = build(variant, documents=[labelled], output_vocab_size=8).double()
    document = {"title": "", "abstract": "red fox, blue cat"}
    words = ["red", "fox", "owl", "blue", "cat"]
    phrases = [" ".join(order) for length in range(1, 6) for order in itertools.permutations(words, length)]
    inputs = prepare(model, [document | {"keyphrases": ["green hen", phrase]} for phrase in phrases])
    exact = model.target_log_probabilities(inputs)[:, 3:].sum(1).exp()

    [ranking] = rank(model, [space(model, document, ["green hen"], search="single", num_beams=5**5)])
    best = exact.argsort(descending=True)
    assert [ranking.spell(key) for key in ranking.hashes] == [phrases[index] for index in best]
    np.testing.assert_allclose(ranking.scores, exact[best], rtol=1e-9)


@pytest.mark.parametrize("variant", RNN_VARIANTS)
@torch.no_grad()
def test_scores_equal_teacher_forced_scores(fitted, variant):
    model = copy.deepcopy(fitted(variant)).double()
    documents, givens = DOCUMENTS[2:5], [["text clustering", "k-means"], [], ["recall"]]
    spaces = [space(model, document, given) for document, given in zip(documents, givens, strict=True)]
    single, sequence = model.start_search(spaces).single(6, keep=4), model.start_search(spaces).sequence(6, length=4)

    for row, (document, given) in enumerate(zip(documents, givens, strict=True)):
        hypotheses, chosen = (
            [
                model.builder.spell(spaces[row].window.passage, tokens[tokens != PAD].tolist())
                for tokens in found.tokens[row, :4]
            ]
            for found in (single, sequence)
        )
        apart = [teacher_forced(model, document, [*given, phrase])[-1] for phrase in hypotheses]
        np.testing.assert_allclose(single.probabilities[row], apart, rtol=1e-9)
        np.testing.assert_allclose(
            sequence.probabilities[row, :4], teacher_forced(model, document, given + chosen)[-4:], rtol=1e-9
        )


def test_an_unknown_word_is_copied_with_its_spelling():
    def document(name):
        return {"title": "", "abstract": f"We present {name} here.", "keyphrases": [name]}

    documents = [document(name) for name in ("Alpha", "Beta", "Gamma")]
    model = fit(build("CorrRNN", documents=documents, vocab_size=5), documents)
    assert model.lexicon.analyzer.phrase_key("Zürich802.11x") not in model.lexicon.word_keys
    assert texts(KeyphraseGenerationPipeline(model)(document("Zürich802.11x"), top_k=1, num_beams=3)) == [
        "Zürich802.11x"
    ]


def test_targets_end_each_phrase_and_use_copy_tokens(fitted):
    model = fitted("CorrRNN")
    inputs = prepare(model, [{"title": "", "abstract": "on Quux and Quux", "keyphrases": ["quux", "quuxes"]}])
    assert inputs["target_tokens"].tolist() == [[model.config.output_vocab_size + 1, END]]


def test_the_encoder_trains_with_the_states_and_gradients_of_torchs_own_gru():
    torch.manual_seed(0)
    encoder = BidirectionalGRU(5, 4).double()
    inputs = torch.randn(3, 7, 5, dtype=torch.double, requires_grad=True)
    mask = torch.arange(7) < torch.tensor([[7], [2], [5]])
    direction = torch.randn(3, 7, 8, dtype=torch.double)

    def states_and_gradients():
        states = encoder(inputs, mask)
        return states, *torch.autograd.grad(states, [inputs, *encoder.parameters()], direction)

    ours = states_and_gradients()
    encoder.eval()
    torch.testing.assert_close(ours, states_and_gradients())
