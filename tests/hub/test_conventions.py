"""What users of transformers expect of any model."""

import copy

import pytest
import torch
from transformers import GenerationConfig, Seq2SeqTrainer, Seq2SeqTrainingArguments, pipeline

from kp_transformers import KeyphraseCollator, KeyphraseGenerationPipeline, KeyphraseMetric, UsageError
from kp_transformers.loading import load_model
from kp_transformers.modeling.inputs.tokenization import wrap_tokenizer

from ..tiny import DOCUMENTS, keys, texts

UNEVEN = [document | {"keyphrases": document["keyphrases"][: n % 4 + 1]} for n, document in enumerate(DOCUMENTS[:5])]


@pytest.fixture(scope="module")
def generate(fitted):
    model = fitted("SelfAttnKP+spans")
    tokenizer = wrap_tokenizer(model.lexicon.tokenizer_json)
    inputs = tokenizer([DOCUMENTS[0]["abstract"]], return_tensors="pt")
    return lambda **arguments: tokenizer.batch_decode(model.generate(**inputs, **arguments), skip_special_tokens=True)


def test_generate_takes_top_k(generate):
    three = generate(num_return_sequences=3)
    assert generate(top_k=3) == three
    assert generate(top_k=2, num_return_sequences=3) == [*three[:2], ""]
    assert generate(generation_config=GenerationConfig(top_k=3)) == three
    assert generate(generation_config=GenerationConfig(top_k=2), num_return_sequences=3) == three


def test_generate_follows_a_passed_configs_own_settings(generate):
    config = GenerationConfig(kind="absent", diversity=0.9, num_beams=4, num_return_sequences=4)
    assert generate(generation_config=config) == generate(kind="absent", diversity=0.9, top_k=4) != generate(top_k=4)
    assert generate(generation_config=config, kind="all", diversity=0) == generate(top_k=4)


def test_generate_takes_the_stock_arguments_that_ask_for_nothing_else(generate):
    stock = {"max_new_tokens": 2, "do_sample": False, "output_scores": True, "pad_token_id": 0, "temperature": 1.0}
    assert generate(top_k=3, **stock) == generate(top_k=3)
    for argument in ({"do_sample": True}, {"temperature": 0.5}, {"num_beam": 2}):
        with pytest.raises(TypeError, match=f"takes no `{next(iter(argument))}`"):
            generate(**argument)
    with pytest.warns(UserWarning, match="`do_sample` has no effect"):
        generate(generation_config=GenerationConfig(do_sample=True))


def test_generate_pads_with_the_id_given(fitted):
    assert fitted("RNN").generate(torch.zeros(1, 1, dtype=torch.long), pad_token_id=7).unique().tolist() == [7]


@pytest.mark.parametrize("with_generate", [False, True])
def test_a_trainer_predicts_and_computes_metrics(model, with_generate, tmp_path):
    model = copy.deepcopy(model)
    collator, settings = KeyphraseCollator(wrap_tokenizer(model.lexicon.tokenizer_json)), model.decoding_settings()
    arguments = Seq2SeqTrainingArguments(
        tmp_path, per_device_eval_batch_size=2, predict_with_generate=with_generate, remove_unused_columns=False
    )
    trainer = Seq2SeqTrainer(model, arguments, collator, compute_metrics=lambda output: {"n": len(output.predictions)})
    output = trainer.predict(UNEVEN)
    assert output.metrics["test_n"] == 5
    assert collator.decode(output.label_ids) == [document["keyphrases"] for document in UNEVEN]
    assert model.decoding_settings() == settings
    if with_generate:
        expected = KeyphraseGenerationPipeline(model)(UNEVEN, diversity=0)
        assert collator.decode(output.predictions) == list(map(texts, expected))
    else:
        assert output.predictions == pytest.approx(model(**collator(UNEVEN)).document_losses.tolist(), rel=1e-3)


def test_a_replica_as_data_parallel_makes_it_gives_the_loss(model, tmp_path):
    """`torch.nn.parallel.replicate` needs GPUs. Like this one, its replicas hold weights as plain attributes."""

    def replicate(module):
        replica = module._replicate_for_data_parallel()
        replica._modules = {name: child and replicate(child) for name, child in module._modules.items()}
        for name, weight in module._parameters.items():
            setattr(replica, name, None if weight is None else weight.clone())
        return replica

    model.save_pretrained(tmp_path)
    loaded, batch = load_model(tmp_path), KeyphraseCollator(wrap_tokenizer(model.lexicon.tokenizer_json))(UNEVEN)
    replica = replicate(loaded)
    assert replica(**batch).loss.item() == pytest.approx(model(**batch).loss.item())
    assert replica.builder is loaded.builder


def test_the_metric_adds_a_document_under_either_names():
    metric = KeyphraseMetric()
    metric.add(predictions=["pruning"], references=["pruning"], documents="On pruning")
    metric.add(prediction=["trees"], reference=["pruning"], document="On pruning")
    assert metric.compute()["present_recall@5"] == 0.5
    with pytest.raises(UsageError, match="`documents` is needed"):
        metric.add(predictions=["pruning"], references=["pruning"])


def test_a_pipeline_takes_its_device_under_a_distributed_launch(tiny_folder, tmp_path, monkeypatch):
    monkeypatch.setenv("GLOO_SOCKET_IFNAME", "lo")
    torch.distributed.init_process_group("gloo", (tmp_path / "store").as_uri(), world_size=1, rank=0)
    try:
        tag = pipeline(
            "keyphrase-generation", tiny_folder, device="meta"
        )  # the one other device that all machines have
    finally:
        torch.distributed.destroy_process_group()
    assert tag.device.type == tag.model.device.type == "meta"


@pytest.mark.parametrize("device", ["cuda:99", "gpu"])
def test_a_device_that_is_not_there_is_named(cli, tiny_folder, device):
    status, _, messages = cli("evaluate", "examples/valid.jsonl", "--model", tiny_folder, "--device", device)
    assert status == 1
    assert f"--device is {device}, which cannot be used here" in messages


@pytest.mark.parametrize("dtype", [torch.bfloat16, torch.float16, torch.float32])
@pytest.mark.parametrize(
    "device",
    ["cpu", pytest.param("cuda", marks=pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU"))],
)
def test_a_pipeline_computes_in_the_type_asked_for(tag, dtype, device):
    other = pipeline("keyphrase-generation", tag.model.name_or_path, dtype=dtype, device=device)
    types = set()
    for layer in (module for module in other.model.modules() if isinstance(module, torch.nn.Linear)):
        layer.register_forward_hook(lambda _layer, _inputs, output: types.add(output.dtype))
    assert set(keys(tag(DOCUMENTS[0], top_k=2))) <= set(keys(other(DOCUMENTS[0], top_k=4)))
    assert types == {dtype}
