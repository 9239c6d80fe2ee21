"""Watches system calls, since a library's native code could open a socket that Python never sees."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif(not shutil.which("strace"), reason="needs strace")


def network_sockets(folder, *arguments):
    trace = folder / "trace"
    environment = {name: value for name, value in os.environ.items() if "TELEMETRY" not in name}
    watch = ["strace", "-f", "--seccomp-bpf", "-qq", "-e", "trace=socket", "-o", trace]
    run = subprocess.run(
        [*watch, sys.executable, *arguments], cwd=folder, env=environment, capture_output=True
    )
    assert run.returncode == 0, run.stderr.decode()
    return [line for line in trace.read_text().splitlines() if "AF_INET" in line]


def test_the_watch_sees_a_socket(tmp_path):
    assert network_sockets(tmp_path, "-c", "import socket; socket.socket().close()")


@pytest.mark.parametrize(
    "arguments",
    [
        [Path(__file__).with_name("window_tour.py")],
        ["-m", "kitwright", "train", "car", "-o", "car.onnx"],
        ["-m", "kitwright", "study", "food", "--methods", "prefilter", "-o", "study.html"],
    ],
    ids=["the app", "training", "a study"],
)
def test_no_network_socket_is_opened(tmp_path, arguments):
    assert network_sockets(tmp_path, *arguments) == []
