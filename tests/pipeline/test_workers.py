"""Several cores: the same lists, and no process that hangs or outlives its parent."""

import os
import signal
import subprocess
import sys

import pytest
import torch

from kp_transformers.modeling.workers import in_workers

from ..processes import python
from ..tiny import DOCUMENTS, keys

pytestmark = [pytest.mark.slow, pytest.mark.skipif(sys.platform != "linux", reason="only there are workers forked")]

FORKING_AFTER_A_CALL = """
import multiprocessing, torch
torch.set_num_threads(2)
import datasets, kp_transformers, transformers

tag = transformers.pipeline("keyphrase-generation")
texts = ["Honey bees dance to share news of flowers. " * 20] * 60
tag(texts)

def first(text):
    torch.ones(10**6).exp()  # the user's own work hangs too, if the parent has run torch's threads
    return tag(text)[0]["key"]

with multiprocessing.Pool(2) as pool:
    assert len(pool.map_async(first, texts[:4]).get(timeout=120)) == 4
print(len(datasets.Dataset.from_dict({"text": texts[:4]}).map(lambda row: {"key": first(row["text"])}, num_proc=2)))
"""
BUSY_WORKERS = """
import itertools, os, time
from kp_transformers.modeling.workers import in_workers

for _ in in_workers(time.sleep, itertools.chain([0], itertools.repeat(600)), 2):
    print("started", flush=True)
"""


def test_workers_give_the_same_lists_in_the_same_order(default):
    documents = [f"{document['abstract']} It is on quokka{place}." for place, document in enumerate(DOCUMENTS * 7)]
    expected = list(map(keys, default(documents)))
    torch.set_num_threads(2)
    assert list(map(keys, default(documents, num_workers=2))) == expected
    assert torch.get_num_threads() == 2


def test_many_documents_go_to_other_processes_by_default(default, monkeypatch):
    monkeypatch.setattr(default, "generate", lambda documents, _: [[os.getpid()]] * len(documents))

    def uses_others(count, **arguments):
        torch.set_num_threads(2)
        return any(process != os.getpid() for [process] in default(["A text."] * count, **arguments))

    assert uses_others(600)
    assert not uses_others(20)
    assert not uses_others(600, num_workers=1)
    with pytest.raises(TypeError, match=r"inputs\[150\]"):
        default(["A text."] * 150 + [7], num_workers=2)


def test_a_program_can_fork_after_a_call():
    assert python("-c", FORKING_AFTER_A_CALL).split() == ["4"]


@pytest.mark.parametrize("kill", ["SIGTERM", "SIGKILL"])
def test_workers_end_with_their_parent(kill):
    with subprocess.Popen([sys.executable, "-c", BUSY_WORKERS], stdout=subprocess.PIPE) as parent:
        assert parent.stdout.readline() == b"started\n"
        parent.send_signal(getattr(signal, kill))
        assert parent.communicate(timeout=60)[0] == b""  # the pipe closes only when the workers have ended


def test_a_killed_worker_gives_one_line_on_how_to_go_on():
    with pytest.raises(OSError, match="A worker process was killed.*goes on where it stopped"):
        list(in_workers(lambda _: os.kill(os.getpid(), signal.SIGKILL), range(4), 2))
