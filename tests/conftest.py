import logging
import os
import tempfile

# Before any library reads them: the tests use no network, and leave the user's caches alone.
os.environ |= {"HF_HUB_OFFLINE": "1", "HF_HOME": tempfile.mkdtemp(prefix="kp-tests-")}
os.environ["ACCELERATE_USE_CPU"] = "true"  # exact comparisons need a CPU; the GPU tests ask for theirs
os.environ.pop("HF_TOKEN", None)

import pytest
import torch
from hypothesis import HealthCheck, settings
from transformers import BertConfig, BertModel, BertTokenizer, pipeline

import kp_transformers
from kp_transformers.cli.main import main

from .subjects.samples import save_sentence_encoder
from .tiny import DOCUMENTS, VARIANTS, build, fit

settings.register_profile(
    "quick", max_examples=25, derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("quick")
torch.set_num_threads(1)  # tiny tensors gain nothing from more


@pytest.fixture(autouse=True)
def _one_thread():
    """Numba, which BERTopic uses, sets OpenMP's threads back to the number of cores."""
    yield
    torch.set_num_threads(1)


@pytest.fixture(scope="session")
def encoder(tmp_path_factory):
    """A folder with a tiny random BERT, which stands in for a pretrained one."""
    folder = tmp_path_factory.mktemp("bert")
    letters = "abcdefghijklmnopqrstuvwxyz0123456789"
    words = sorted({word for document in DOCUMENTS for word in document["abstract"].lower().split() if word.isalpha()})
    pieces = dict.fromkeys(
        ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", ".", *letters, *(f"##{c}" for c in letters), *words]
    )
    BertTokenizer(vocab={piece: index for index, piece in enumerate(pieces)}).save_pretrained(folder)
    torch.manual_seed(0)
    sizes = {"hidden_size": 16, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 32}
    BertModel(BertConfig(vocab_size=len(pieces), **sizes)).save_pretrained(folder)
    return str(folder)


@pytest.fixture(scope="session")
def sentence_encoder(tmp_path_factory):
    return save_sentence_encoder(tmp_path_factory.mktemp("sentence-encoder"))


@pytest.fixture(scope="session")
def fitted(encoder):
    """A variant's name to a tiny model that has learned the first four sample documents. Tests must not change it."""
    models = {}

    def get(variant):
        if variant not in models:
            models[variant] = fit(build(variant, encoder), DOCUMENTS[:4])
        return models[variant]

    return get


@pytest.fixture(params=VARIANTS)
def any_variant(request, fitted):
    return fitted(request.param)


@pytest.fixture(params=["CorrRNN", "SelfAttnKP", "SelfAttnKP+spans+encoder"])
def model(request, fitted):
    return fitted(request.param)


@pytest.fixture(scope="session")
def tiny_folder(fitted, tmp_path_factory):
    folder = tmp_path_factory.mktemp("tiny")
    fitted("SelfAttnKP+spans").save_pretrained(folder)
    return str(folder)


@pytest.fixture(scope="session", params=["self-attn", "corr-rnn"])
def tag(request):
    """The pipeline with each shipped checkpoint."""
    return pipeline("keyphrase-generation", model=kp_transformers.checkpoint(request.param), device="cpu")


@pytest.fixture(scope="session")
def default():
    return pipeline("keyphrase-generation", device="cpu")


@pytest.fixture
def cli(capfd, monkeypatch):
    """Runs the command line in this process, and returns its exit status, output and messages."""
    monkeypatch.setattr(logging.getLogger("kp_transformers"), "handlers", [])  # its stream closes with the test

    def run(*arguments):
        capfd.readouterr()
        status = main([str(argument) for argument in arguments])
        return status, *capfd.readouterr()

    return run


@pytest.fixture
def generate(cli, tiny_folder):
    return lambda *arguments: cli("generate", "--model", tiny_folder, "--top-k", 2, "--num-beams", 1, *arguments)
