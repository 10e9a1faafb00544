"""The package as users install it. It is built from the last commit, and its dependencies are this environment's."""

import json
import subprocess

import pytest

from .processes import python
from .tiny import ROOT

PIP = ["-m", "pip", "--quiet", "--disable-pip-version-check"]
OFFLINE = ["--no-index", "--no-deps", "--no-build-isolation"]
RUN_WITHOUT_NETWORK = """
import socket, sys

def refuse(*arguments):
    raise SystemExit(f"It used the network: {arguments}")

socket.socket.connect = socket.getaddrinfo = refuse
from kp_transformers.cli import main

assert main.__file__.startswith(sys.argv[1])
for model in ("self-attn", "corr-rnn"):
    assert main.main(["generate", sys.argv[2], "--model", model]) == 0
"""


@pytest.mark.skipif(not (ROOT / ".git").exists(), reason="needs a git checkout")
@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_an_installed_copy_works_without_the_network(origin, tmp_path):
    source, site = f"git+{ROOT.as_uri()}", tmp_path / "site"
    if origin == "wheel":
        subprocess.run(["git", "clone", "--quiet", ROOT, tmp_path / "clone"], check=True)
        python(*PIP, "wheel", *OFFLINE, "--wheel-dir", tmp_path, tmp_path / "clone")
        [source] = tmp_path.glob("*.whl")
    python(*PIP, "install", *OFFLINE, "--target", site, source)
    assert {path.name for path in site.glob("*/") if path.suffix != ".dist-info"} == {"bin", "kp_transformers"}

    environment = {"PYTHONPATH": str(site), "HF_HUB_OFFLINE": "0"}
    output = python("-c", RUN_WITHOUT_NETWORK, site, ROOT / "examples/crawling.txt", env=environment, cwd=tmp_path)
    first, second = ([phrase["key"] for phrase in json.loads(line)["keyphrases"]] for line in output.splitlines())
    assert "mont carlo tree search" in set(first) & set(second)
