"""The package as users install it. It is built from the working tree, and its dependencies are this environment's."""

import json
import shutil
import subprocess

import pytest

from .processes import python
from .tiny import ROOT

pytestmark = pytest.mark.slow

PIP = ["-m", "pip", "--quiet", "--disable-pip-version-check"]
OFFLINE = ["--no-index", "--no-deps", "--no-build-isolation"]
RUN_WITHOUT_NETWORK = """
import socket, sys

def refuse(*arguments):
    raise SystemExit(f"It used the network: {arguments}")

socket.socket.connect = socket.getaddrinfo = refuse
from kp_transformers.cli import main

assert main.__file__.startswith(sys.argv[1])
for model in ("self-attn", "corr-rnn", "multilingual"):
    assert main.main(["generate", sys.argv[2], "--model", model]) == 0
"""


def git(folder, *arguments):
    settings = ["-c", "user.name=test", "-c", "user.email=test@example.org", "-c", "commit.gpgsign=false"]
    return subprocess.check_output(["git", "-C", folder, *settings, *arguments], text=True)


@pytest.fixture
def repository(tmp_path):
    """A repository whose one commit is the working tree as it is now."""
    folder = tmp_path / "repository"
    for name in git(ROOT, "ls-files", "-z", "--cached", "--others", "--exclude-standard").split("\0")[:-1]:
        if (ROOT / name).exists():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name, follow_symlinks=False)
    for arguments in (["init"], ["add", "--all", "--force"], ["commit", "--message=The working tree"]):
        git(folder, *arguments)
    return folder


@pytest.mark.skipif(not (ROOT / ".git").exists(), reason="needs a git checkout")
@pytest.mark.parametrize("origin", ["git", "a wheel from a clone without symbolic links"])
def test_an_installed_copy_works_without_the_network(origin, repository, tmp_path):
    source, site = f"git+{repository.as_uri()}", tmp_path / "site"
    if origin != "git":
        git(tmp_path, "clone", "--quiet", "--config", "core.symlinks=false", repository, "clone")
        python(*PIP, "wheel", *OFFLINE, "--wheel-dir", tmp_path, tmp_path / "clone")
        [source] = tmp_path.glob("*.whl")
        assert source.stat().st_size < 100e6  # PyPI's limit
    python(*PIP, "install", *OFFLINE, "--target", site, source)
    assert {path.name for path in site.glob("[!_]*/") if path.suffix != ".dist-info"} == {"bin", "kp_transformers"}

    environment = {"PYTHONPATH": str(site), "HF_HUB_OFFLINE": "0"}
    output = python("-c", RUN_WITHOUT_NETWORK, site, ROOT / "examples/crawling.txt", env=environment, cwd=tmp_path)
    lists = [[phrase["key"] for phrase in json.loads(line)["keyphrases"]] for line in output.splitlines()]
    assert ["monte carlo tree search" in keys for keys in lists] == [True] * 3
    assert (site / "kp_transformers/subjects/ranker.json").is_file()
