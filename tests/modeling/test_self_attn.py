import copy
import itertools

import numpy as np
import pytest
import torch

from kp_transformers import KeyphraseGenerationPipeline
from kp_transformers.modeling.inputs.lexicon import START
from kp_transformers.modeling.ranking.diversity import Similarity
from kp_transformers.modeling.self_attn import layers
from kp_transformers.modeling.self_attn.configuration import SelfAttnKPConfig
from kp_transformers.modeling.self_attn.layers import AttentionLayer, ChannelConvolution, sinusoids
from kp_transformers.modeling.self_attn.losses import option_losses
from kp_transformers.modeling.self_attn.options import relations
from kp_transformers.modeling.self_attn.search import best_sequence
from kp_transformers.modeling.text.words import hash_words

from ..tiny import DOCUMENTS, TRANSFORMER_VARIANTS, build, keys, passage, prepare, rank, space, texts


def softmax(values):
    return np.exp(values) / np.exp(values).sum(-1, keepdims=True)


def test_positional_encodings():
    expected = [[f(place / 10_000 ** (2 * i / 6)) for i in range(3) for f in (np.sin, np.cos)] for place in range(4)]
    np.testing.assert_allclose(sinusoids(4, 6, torch.zeros(())), expected, atol=1e-6)


@pytest.mark.parametrize("length", [1, 4, 9])
def test_the_convolution_equals_torchs(length):
    torch.manual_seed(0)
    layer, states = ChannelConvolution(6, width=5), torch.randn(2, length, 6)
    expected = torch.nn.functional.conv1d(states.mT, layer.weight, layer.bias, padding=2, groups=6).mT
    torch.testing.assert_close(layer(states), expected)


@torch.no_grad()
def test_the_papers_form_equals_its_equations(fitted):
    model = copy.deepcopy(fitted("SelfAttnKP")).double()
    w = {name: value.numpy() for name, value in model.state_dict().items()}
    inputs = prepare(model, [DOCUMENTS[5]])

    def linear(name, x):
        return x @ w[f"{name}.weight"].T + w.get(f"{name}.bias", 0)

    def norm(name, x):
        return (x - x.mean(-1, keepdims=True)) / np.sqrt(x.var(-1, keepdims=True) + 1e-5) * w[f"{name}.weight"] + w[
            f"{name}.bias"
        ]

    def layer(name, x, z):
        queries, (keys, values) = linear(f"{name}.query", x), np.split(linear(f"{name}.key_value", z), 2, axis=1)
        heads = zip(*(np.split(matrix, 4, axis=1) for matrix in (queries, keys, values)), strict=True)
        attended = np.hstack([softmax(q @ k.T / np.sqrt(k.shape[1])) @ v for q, k, v in heads])
        x = norm(f"{name}.attention_norm", x + linear(f"{name}.output", attended))
        hidden = np.maximum(linear(f"{name}.feed_forward.0", x), 0)
        return norm(f"{name}.feed_forward_norm", x + linear(f"{name}.feed_forward.2", hidden))

    def embed(ids):
        return linear("word_projection", w["word_vectors.weight"][ids])

    x = embed(inputs["word_ids"][0])
    x = norm("input_norm", x + sinusoids(*x.shape, like=torch.zeros((), dtype=torch.double)).numpy() / 4)
    z = layer("encoder.0", x, x)
    s = layer("decoder.1", layer("decoder.0", embed(inputs["previous_ids"][0, 1]), z), z)
    logits = linear("phrase_projection", w["phrase_vectors.weight"]) @ s.mean(0) + np.log(model.lexicon.phrase_counts)

    actual = model.log_probabilities(model.encode(inputs), inputs["previous_ids"])[0, 1].exp()
    np.testing.assert_allclose(actual, softmax(logits), rtol=1e-9)


@pytest.mark.parametrize("variant", TRANSFORMER_VARIANTS)
@torch.no_grad()
def test_each_distribution_sums_to_one_over_distinct_keys(fitted, variant):
    model = fitted(variant)
    inputs = prepare(model, DOCUMENTS[3:7])
    encoded = model.encode(inputs)
    probabilities = model.log_probabilities(encoded, inputs["previous_ids"]).exp()
    assert (probabilities * (encoded.options.hashes != 0)[:, None]).sum(-1) == pytest.approx(1, abs=1e-5)
    for hashes in encoded.options.hashes:
        assert len(hashes[hashes != 0].unique()) == (hashes != 0).sum()


def test_a_wide_beam_equals_exhaustive_search():
    table = torch.randn(2, 7, 6, generator=torch.Generator().manual_seed(1)).log_softmax(-1)  # row 6 is the first step
    word_ids = torch.arange(6).expand(2, 6)[..., None]
    barred = torch.tensor([[False] * 6, [False, True, False, False, False, False]])

    def score(previous):
        return table[torch.arange(2)[:, None], previous[..., 0]]

    wide, greedy = (best_sequence(table[:, 6], barred, word_ids, score, beams, 4)[0] for beams in (360, 1))
    for row in range(2):
        sequences = itertools.permutations((~barred[row]).nonzero()[:, 0].tolist(), 4)
        totals = {
            order: sum(table[row, a, b] / n for n, (a, b) in enumerate(itertools.pairwise((6, *order)), start=1))
            for order in sequences
        }
        assert tuple(wide[row].tolist()) == max(totals, key=totals.get)
    assert not torch.equal(wide, greedy)


def test_an_early_step_counts_for_more_than_a_later_one():
    first, after = torch.tensor([[-1.0, -2.0]]), torch.tensor([[0.0, -2.5], [-1.0, 0.0]])
    barred, word_ids = torch.zeros(1, 2, dtype=torch.bool), torch.arange(2)[None, :, None]
    chosen, _ = best_sequence(first, barred, word_ids, lambda previous: after[previous[..., 0]], 2, 2)
    assert chosen.tolist() == [[0, 1]]  # by a plain sum, -3.5 would lose to -3


@pytest.mark.parametrize("variant", TRANSFORMER_VARIANTS)
@torch.no_grad()
def test_scores_equal_teacher_forced_scores(fitted, variant):
    model = copy.deepcopy(fitted(variant)).double()
    document = DOCUMENTS[6]
    found = KeyphraseGenerationPipeline(model)(document, search="sequential", diversity=0, top_k=6)
    encoded = model.encode(prepare(model, [document]))
    phrases = model.lexicon.analyzer.distinct_phrases(texts(found))
    queries = [[START], *(model.builder.phrase_word_ids(words) for words in phrases[:-1])]
    forced = [
        model.log_probabilities(encoded, torch.as_tensor(query)[None, None])[0, 0][
            encoded.options.hashes[0] == hash_words(words)
        ]
        .exp()
        .item()
        for query, words in zip(queries, phrases, strict=True)
    ]
    np.testing.assert_allclose([phrase["score"] for phrase in found], np.minimum.accumulate(forced), rtol=1e-9)


def test_only_spans_can_name_an_unseen_phrase(fitted):
    text = "We study Zürich802.11x."
    assert "Zürich802.11x" in texts(
        KeyphraseGenerationPipeline(fitted("SelfAttnKP+spans"))(text, kind="present", diversity=0)
    )
    assert KeyphraseGenerationPipeline(fitted("SelfAttnKP"))(text, kind="present") == []


@pytest.mark.parametrize("variant", ["SelfAttnKP+spans", "SelfAttnKP+spans+encoder"])
def test_a_candidate_beyond_the_shortlist_is_scored(fitted, variant):
    model = fitted(variant)
    tag = KeyphraseGenerationPipeline(model, search="single", diversity=0, kind="absent", top_k=100)
    usual = tag(DOCUMENTS[0])
    everything = tag(DOCUMENTS[0], candidates=model.lexicon.phrases)
    assert len(everything) > len(usual) == model.config.shortlist_size
    scores = dict(zip(keys(everything), (phrase["score"] for phrase in everything), strict=True))
    assert [scores[key] for key in keys(usual)] == pytest.approx([phrase["score"] for phrase in usual], rel=1e-4)


def test_a_sequence_survives_running_out_of_options(fitted):
    model = fitted("SelfAttnKP+spans")
    spaces = [
        space(model, document, kind="present") for document in ({"title": "", "abstract": "graph mining"}, DOCUMENTS[0])
    ]
    with torch.no_grad():
        assert len(rank(model, spaces)[0].hashes) == 3


def test_how_rivals_are_related():
    sensor_network, wireless_sensor_network, neural_network, routing = [6, 7, 0], [5, 6, 7], [8, 7, 0], [9, 0, 0]
    found = relations(torch.tensor([[sensor_network, wireless_sensor_network, neural_network, routing, [0, 0, 0]]]))[0]
    inside, around, sharing = (relation.nonzero().tolist() for relation in found)
    assert (inside, around, sharing) == ([[0, 1]], [[1, 0]], [[0, 2], [1, 2], [2, 0], [2, 1]])


@torch.no_grad()
def test_rivals_change_the_best_options_of_each_kind_and_no_other(fitted):
    model = copy.deepcopy(fitted("SelfAttnKP+spans+encoder"))
    inputs, start = prepare(model, [DOCUMENTS[5]]), torch.tensor([[[START]]])
    after = model.logits(model.encode(inputs), start)[0, 0]
    count, model.config.num_rivals = model.config.num_rivals, 0
    before = model.logits(model.encode(inputs), start)[0, 0]
    for kind in torch.arange(len(before)).tensor_split([inputs["key_hashes"].shape[1]]):
        assert kind[after[kind] != before[kind]].tolist() == sorted(kind[before[kind].topk(count).indices].tolist())


def test_the_loss_over_options():
    logits, options = torch.tensor([[[1.0, 3.0, 0.5]]]).log(), torch.tensor([[11, 12, 13]])
    inputs = {"target_hashes": torch.tensor([[12, 99, 11]]), "is_target": torch.ones(1, 1, 3, dtype=torch.bool)}
    by_softmax, by_option = -np.log([1 / 4.5, 3 / 4.5]).mean(), -np.log([1 / 2, 3 / 4, 2 / 3]).sum() / 3
    losses = [option_losses(logits, options, inputs, share).item() for share in (0, 0.25)]
    assert losses == pytest.approx([by_softmax, 0.75 * by_softmax + 0.25 * by_option])


def test_the_roles_of_words(fitted):
    document = {"title": "", "abstract": "Web graphs of the web.", "keyphrases": ["web crawling", "large graph"]}
    inputs = prepare(fitted("SelfAttnKP+spans+encoder"), [document])
    opens, closes, inside = inputs["word_roles"][0].T.int().tolist()
    assert (opens, closes, inside) == ([1, 0, 0, 0, 1, 0], [0, 1, 0, 0, 0, 0], [1, 1, 0, 0, 1, 0])
    assert inputs["word_shares"].tolist() == [[0.5, 1, 1, 1, 0.5, 0]]


@pytest.mark.parametrize(
    ("text", "attended"),
    [("Web graphs of the web, in 2020.", [0, 1, 4]), ("The web", [0, 1]), ("of the", [0]), ("", [0])],
)
def test_attention_passes_over_what_is_no_content(fitted, text, attended):
    model = fitted("SelfAttnKP+spans+encoder")
    searched = space(model, {"title": "", "abstract": text})
    weights = np.array(model.attention(searched, [model.lexicon.analyzer.phrase_words("web")])[0].text)
    assert len(weights) == len(searched.window.passage)
    assert np.flatnonzero(weights).tolist() == attended
    assert weights.sum() == pytest.approx(1)


@pytest.mark.parametrize("training", [False, True])
def test_retrieved_phrases_score_as_in_the_whole_inventory(fitted, training):
    model = copy.deepcopy(fitted("SelfAttnKP+spans")).double()
    inputs = model.builder.labelled(
        [passage(d, model) for d in DOCUMENTS[:3]], [d["keyphrases"] for d in DOCUMENTS[:3]], training
    )
    words = model.embed_source(inputs["word_ids"])
    states, vectors = model.encode_words(inputs, words)[0], (model.word_vectors.weight, model.phrase_vectors.weight)
    scorer = model.inventory_options.scorer(model.builder.inventory, inputs, states[:, 0], states, words, *vectors)
    torch.testing.assert_close(scorer.score(scorer.everything()), scorer.score_all())
    for retrieved, in_text in zip(scorer.retrieve(3).tolist(), inputs["entries_in_text"].tolist(), strict=True):
        entries = [entry for entry in retrieved if entry >= 0]
        assert set(in_text) - {-1} < set(entries)
        assert len(entries) == len(set(entries)) < len(model.lexicon.phrases) / 2


def test_a_phrase_is_filed_under_its_rarest_word():
    document = {"title": "", "abstract": "Text.", "keyphrases": ["red fox", "red hen", "red", "owl"]}
    builder = build("SelfAttnKP+spans", documents=[document]).builder
    words = np.array([builder.lexicon.word_keys.index(key) for key in ("red", "hen", "red", "owl")])
    filed = zip(*builder.inventory.filed_under(words, np.array([0, 0, 0, 1])), strict=True)
    assert sorted((builder.lexicon.phrases[entry], text) for entry, text in filed) == [
        ("owl", 1),
        ("red", 0),
        ("red hen", 0),
    ]


def test_the_convolutions_gradient():
    layer = ChannelConvolution(3, width=5).double()
    states, weight = torch.randn(2, 4, 3, dtype=torch.double, requires_grad=True), layer.weight
    assert torch.autograd.gradcheck(lambda x, w: torch.func.functional_call(layer, {"weight": w}, x), (states, weight))


def test_the_pretrained_encoder_is_cut_and_copied(encoder):
    from transformers import AutoModel

    cut, whole = build("SelfAttnKP+spans+encoder", encoder).pretrained, AutoModel.from_pretrained(encoder)
    assert len(cut.encoder.layer) == 1
    assert all(torch.equal(tensor, whole.state_dict()[name]) for name, tensor in cut.state_dict().items())


def test_similarity_is_the_cosine_of_mean_word_vectors(fitted):
    lexicon = fitted("SelfAttnKP").lexicon
    table = np.zeros((len(lexicon.word_spellings), 2))
    table[[lexicon.word_keys.index(key) for key in ("web", "search", "text")]] = [[1, 0], [0, 1], [0.6, 0.8]]
    one, other = (
        Similarity(lexicon, table).phrase_vector(lexicon.analyzer.phrase_words(text))
        for text in ("Web search", "texts")
    )
    assert one @ other == pytest.approx(1.4 / 2**0.5)


@pytest.mark.skipif(not torch.backends.mkldnn.is_available(), reason="torch has no oneDNN")
@pytest.mark.parametrize("rows", [(256,), (3, 1500), (2, 7)])
@pytest.mark.parametrize("has_bias", [True, False])
def test_a_linear_layer_in_blocks_gives_what_torchs_own_gives(rows, has_bias, monkeypatch):
    monkeypatch.setattr(layers, "_is_onednn_faster", lambda: True)
    torch.manual_seed(0)
    layer = layers.Linear(9, 5, bias=has_bias)
    inputs = torch.randn(*rows, 18)[..., ::2]
    with torch.no_grad():
        torch.testing.assert_close(layer(inputs), torch.nn.functional.linear(inputs, layer.weight, layer.bias))


def test_without_spans_a_phrase_starts_at_the_mean_of_its_words(fitted):
    model = copy.deepcopy(fitted("SelfAttnKP"))
    vectors = torch.randn_like(model.word_vectors.weight)
    model.set_word_vectors(vectors)
    lexicon = model.lexicon
    row = int(lexicon.phrase_lengths[lexicon.common_phrases].argmax())
    words = lexicon.analyzer.phrase_words(lexicon.phrases[lexicon.common_phrases[row]])
    torch.testing.assert_close(model.phrase_vectors.weight[row], vectors[model.builder.phrase_word_ids(words)].mean(0))


def test_a_single_query_attends_as_one_among_several_does():
    torch.manual_seed(0)
    layer = AttentionLayer(SelfAttnKPConfig(hidden_size=16, intermediate_size=8)).eval()
    mask = torch.arange(7) < torch.tensor([[7], [3]])
    context = layer.context(torch.randn(2, 7, 16), mask)
    queries = torch.randn(2, 3, 16)
    torch.testing.assert_close(layer(queries[:, :1], context), layer(queries, context)[:, :1])
