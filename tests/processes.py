"""Running the command line, or any Python, in other processes."""

import os
import socket
import subprocess
import sys

from .tiny import ROOT


def python(*arguments, env=None, cwd=ROOT, stdin=None):
    environment = os.environ | {"OMP_NUM_THREADS": "1"} | (env or {})
    command = [sys.executable, *map(str, arguments)]
    result = subprocess.run(command, cwd=cwd, env=environment, input=stdin, capture_output=True, text=True, timeout=600)
    assert result.returncode == 0, result.stderr
    return result.stdout


def run_two(*arguments):
    """The command line as two processes that talk over loopback."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    launcher = ["-m", "torch.distributed.run", "--nproc_per_node=2", "--master_addr=127.0.0.1", f"--master_port={port}"]
    return python(*launcher, "-m", "kp_transformers", *arguments, env={"GLOO_SOCKET_IFNAME": "lo"})
