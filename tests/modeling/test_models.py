"""What holds for every model."""

import copy
import json
import re

import pytest
import safetensors.torch
import torch
from transformers import AutoModel, AutoTokenizer, GenerationConfig

from kp_transformers import KeyphraseCollator, KeyphraseGenerationPipeline
from kp_transformers.modeling.checkpoint.migrations import FORMAT_VERSION
from kp_transformers.modeling.inputs.lexicon import NUMBER, UNKNOWN
from kp_transformers.modeling.inputs.tokenization import wrap_tokenizer

from ..tiny import DOCUMENTS, build, keys, passage, prepare, texts

UNEVEN = [
    DOCUMENTS[0],
    DOCUMENTS[5] | {"abstract": "Cold start.", "keyphrases": ["cold start"]},
    DOCUMENTS[2] | {"title": ""},
]


def tokenizer_of(model):
    return wrap_tokenizer(model.lexicon.tokenizer_json)


def test_every_variant_can_overfit(any_variant):
    model = copy.deepcopy(any_variant)
    model.generation_config.sequence_length = 4
    search = "sequential" if getattr(model.config, "ordered_phrases", True) else "single"
    found = KeyphraseGenerationPipeline(model)(DOCUMENTS[:4], top_k=4, diversity=0, num_beams=4, search=search)
    for document, phrases in zip(DOCUMENTS, found, strict=False):
        assert set(keys(phrases)) == set(map(model.lexicon.analyzer.phrase_key, document["keyphrases"]))


@torch.no_grad()
def test_padding_and_neighbours_change_no_loss(any_variant):
    together = any_variant(prepared=prepare(any_variant, UNEVEN)).document_losses
    alone = torch.cat([any_variant(prepared=prepare(any_variant, [document])).document_losses for document in UNEVEN])
    torch.testing.assert_close(together, alone, rtol=1e-4, atol=1e-5)


@pytest.mark.skipif(not torch.backends.mkldnn.is_available(), reason="this torch has no oneDNN")
def test_no_operation_keeps_a_kernel_for_each_shape(any_variant, capfd):
    """With oneDNN's, memory would grow with the corpus."""
    with torch.backends.mkldnn.verbose(torch.backends.mkldnn.VERBOSE_ON):
        any_variant(prepared=prepare(any_variant, UNEVEN))
        assert not re.search(",exec,cpu,(eltwise|convolution|rnn)", capfd.readouterr().out)
        torch.nn.functional.gelu(torch.ones(4, 4))
        assert ",exec,cpu,eltwise" in capfd.readouterr().out


@pytest.mark.parametrize("search", ["single", "sequential"])
def test_padding_and_neighbours_change_no_phrase(any_variant, search):
    tag = KeyphraseGenerationPipeline(copy.deepcopy(any_variant).double(), search=search, num_beams=4)
    documents = [UNEVEN[0] | {"given": ["anchor text", "web"]}, *UNEVEN[1:]]
    for together, alone in zip(tag(documents), map(tag, documents), strict=True):
        assert together == [phrase | {"score": pytest.approx(phrase["score"], rel=1e-6)} for phrase in alone]


@torch.no_grad()
def test_forward_reads_the_collators_batch(model):
    documents = [*UNEVEN, DOCUMENTS[1] | {"keyphrases": []}]
    batch = KeyphraseCollator(tokenizer_of(model))(documents)
    assert batch["labels"].shape[:2] == (4, 4)
    assert (batch["labels"][1, 1:] == -100).all()
    assert model(**batch).loss == model(prepared=prepare(model, documents)).loss


@pytest.mark.parametrize("variant", ["CorrRNN", "SelfAttnKP+spans"])
def test_a_word_from_a_documents_own_labels_reads_in_training_as_a_new_word_does_later(variant):
    own = {"title": "", "abstract": "quokka of 7.", "keyphrases": ["quokka"]}
    builder = build(variant, documents=[*DOCUMENTS, own], min_word_documents=1).builder
    of, stop = (builder.lexicon.word_keys.index(key) for key in ("of", "."))
    assert "quokka" in builder.lexicon.word_spellings
    for text, training in (("quokka of 7.", True), ("wombat of 7.", False)):
        inputs = builder.labelled([passage(own | {"abstract": text}, builder)], [own["keyphrases"]], training)
        assert inputs["word_ids"].tolist() == [[UNKNOWN, of, NUMBER, stop]]


def test_generate_gives_one_phrase_a_row(model):
    tokenizer, documents = tokenizer_of(model), DOCUMENTS[:2]
    inputs = tokenizer(
        [d["title"] for d in documents], [d["abstract"] for d in documents], padding=True, return_tensors="pt"
    )
    output = model.generate(**inputs, num_return_sequences=5, num_beams=3, return_dict_in_generate=True)
    expected = KeyphraseGenerationPipeline(model)(documents, top_k=5, num_beams=3, diversity=0)
    assert tokenizer.batch_decode(output.sequences, skip_special_tokens=True) == texts(expected[0] + expected[1])
    assert output.sequences_scores.exp().tolist() == pytest.approx(
        [phrase["score"] for phrase in expected[0] + expected[1]], rel=1e-4
    )
    configured = model.generate(**inputs, generation_config=GenerationConfig(num_beams=3, num_return_sequences=2))
    assert len(configured) == 4


def test_generate_pads_when_phrases_run_out(model):
    tokenizer = tokenizer_of(model)
    output = model.generate(
        **tokenizer(["", "pruning"], padding=True, return_tensors="pt"),
        num_return_sequences=2,
        kind="present",
        return_dict_in_generate=True,
    )
    assert tokenizer.batch_decode(output.sequences, skip_special_tokens=True) == ["", "", "pruning", ""]
    assert output.sequences_scores.isinf().tolist() == [True, True, False, True]


def test_save_and_load_change_nothing(model, tmp_path):
    model.save_pretrained(tmp_path)
    loaded = AutoModel.from_pretrained(tmp_path)
    assert type(loaded) is type(model)
    torch.testing.assert_close(loaded.state_dict(), model.state_dict(), rtol=0, atol=0)
    before, after = (KeyphraseGenerationPipeline(copy.deepcopy(one))(UNEVEN, num_beams=3) for one in (model, loaded))
    assert before == after
    assert AutoTokenizer.from_pretrained(tmp_path)("a", "web").data == tokenizer_of(model)("a", "web").data
    assert {file.suffix for file in tmp_path.iterdir()} == {".json", ".safetensors", ".py", ".md"}


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda file: file.write_bytes(file.read_bytes()[:-100]), "damaged: model.safetensors cannot be read"),
        (
            lambda file: file.write_text("version https://git-lfs.github.com/spec/v1"),
            "damaged: model.safetensors cannot be read",
        ),
        (lambda file: safetensors.torch.save_file({"other": torch.zeros(1)}, file), "damaged: it lacks .*word_vectors"),
    ],
)
def test_a_damaged_checkpoint_is_refused(fitted, tmp_path, damage, message):
    fitted("CorrRNN").save_pretrained(tmp_path)
    damage(tmp_path / "model.safetensors")
    with pytest.raises(OSError, match=message):
        AutoModel.from_pretrained(tmp_path)


def test_a_later_format_is_refused(fitted, tmp_path):
    fitted("CorrRNN").save_pretrained(tmp_path)
    config = json.loads((tmp_path / "config.json").read_text())
    assert config["format_version"] == FORMAT_VERSION
    (tmp_path / "config.json").write_text(json.dumps(config | {"format_version": FORMAT_VERSION + 1}))
    with pytest.raises(ValueError, match="Upgrade kp_transformers"):
        AutoModel.from_pretrained(tmp_path)


needs_gpu = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")


@pytest.mark.parametrize("device", ["cpu", pytest.param("cuda", marks=needs_gpu)])
@pytest.mark.parametrize("precision", [torch.bfloat16, torch.float16])
def test_mixed_precision_trains_and_generates(model, device, precision):
    model, expected = copy.deepcopy(model).to(device), model(prepared=prepare(model, DOCUMENTS[4:8])).loss.item()
    with torch.autocast(device, precision):
        loss = model(prepared=prepare(model, DOCUMENTS[4:8])).loss
        found = KeyphraseGenerationPipeline(model, device=device)(DOCUMENTS[0], top_k=1, num_beams=3)
    loss.backward()
    assert loss.item() == pytest.approx(expected, rel=0.05)
    assert all(parameter.grad.isfinite().all() for parameter in model.parameters())
    assert keys(found)[0] in map(model.lexicon.analyzer.phrase_key, DOCUMENTS[0]["keyphrases"])
