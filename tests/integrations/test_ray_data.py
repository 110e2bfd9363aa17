import json
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

PRIVATE = {
    # Despite its name, this keeps Ray on loopback, and from finding its address by a public host.
    "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
    "RAY_USAGE_STATS_ENABLED": "0",
    "RAY_DATA_USAGE_DISABLED": "1",
    "ORT_DISABLE_TELEMETRY": "1",
    "RAY_AUTH_MODE": "token",
    "RAY_enable_metrics_collection": "0",
    # A busy machine is no reason to kill or starve the workers here.
    "RAY_worker_niceness": "0",
    "RAY_memory_monitor_refresh_ms": "0",
}


@pytest.fixture
def cluster(monkeypatch):
    # The paths of Ray's sockets have to be short.
    with tempfile.TemporaryDirectory() as folder:
        for name, value in (PRIVATE | {"RAY_TMPDIR": folder, "HOME": folder}).items():
            monkeypatch.setenv(name, value)
        script = [sys.executable, Path(__file__).with_name("ray_cluster.py")]
        with psutil.Popen(
            script, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
        ) as nodes:
            nodes.address = nodes.stdout.readline().strip()
            assert nodes.address.startswith("127.0.0.1:")
            yield nodes
            ours = nodes.children(recursive=True)
        for process in psutil.wait_procs(ours, timeout=5)[1]:
            with suppress(psutil.NoSuchProcess):
                process.kill()


def busy_workers(cluster):
    for process in cluster.children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            if "_resolve_block" in " ".join(process.cmdline()):
                yield process, process.ppid()


def test_two_nodes_give_the_single_process_output_though_a_worker_is_killed(
    cluster, command, tmp_path
):
    # The padding makes many blocks, and two waves, out of little work.
    text = "Noor sold her {} vans 🙂. She smiled at the buyers, and they paid her. " * 2
    lines = [
        json.dumps({"id": n, "text": text.format(n, n), "pad": "x" * 9000}) for n in range(280)
    ]
    lines[100] = '{"id": "broken", "text": null}'
    (tmp_path / "in.jsonl").write_text("\n".join(lines))

    arguments = [sys.executable, "-m", "deixis", "resolve", "in.jsonl", "--ray", cluster.address]
    output, nodes, killed = tmp_path / "out.jsonl", set(), None
    with (
        output.open("w") as out,
        (tmp_path / "errors").open("w") as errors,
        subprocess.Popen(arguments, cwd=tmp_path, stdout=out, stderr=errors) as job,
    ):
        deadline = time.monotonic() + 500
        while job.poll() is None and time.monotonic() < deadline:
            for worker, node in busy_workers(cluster):
                nodes.add(node)
                if not killed and len(nodes) == 2 and output.stat().st_size:
                    worker.kill()
                    killed = output.stat().st_size
            time.sleep(0.2 if killed else 0.02)
        job.kill()

    alone = command("resolve", "in.jsonl")
    assert job.returncode == alone.returncode == 2
    assert alone.stderr in (tmp_path / "errors").read_text()
    assert "in.jsonl:101: record 'broken'" in alone.stderr
    assert output.read_text("utf-8") == alone.stdout
    assert 0 < killed < output.stat().st_size

    refused = command("resolve", "-t", "Hi.", "--scheme", "other", "--ray", cluster.address)
    assert "deixis: on a Ray node: the model has no scheme 'other'" in refused.stderr


def test_a_wrong_address_fails_at_once(command):
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        finished = command("resolve", "-t", "Hi.", "--ray", f"127.0.0.1:{silent.getsockname()[1]}")
    assert finished.returncode == 2
    assert finished.stderr.startswith("deixis: cannot join Ray at 127.0.0.1:")
