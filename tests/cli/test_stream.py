import json
import signal
import subprocess
import sys

import pytest

import deixis


def test_actions_come_before_the_input_ends_and_an_interrupt_saves(tmp_path, command):
    arguments = ["resolve", "--stream", "--state", "state.json"]
    with subprocess.Popen(
        [sys.executable, "-m", "deixis", *arguments],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        cwd=tmp_path,
    ) as process:
        process.stdin.write("\ufeffDaniel phoned his sister.\r\n".encode())
        process.stdin.flush()
        link = json.loads(process.stdout.readline())
        process.send_signal(signal.SIGINT)
        assert process.wait(60) == 0
    assert (link["action"], link["antecedent"]) == (
        "link",
        {"text": "Daniel", "start": 0, "end": 6},
    )

    result = command(*arguments, "-o", "all.json", stdin="He was worried")
    append = json.loads(result.stdout)
    assert (append["action"], append["entity"]) == ("append", link["entity"])
    assert len(deixis.read(tmp_path / "all.json")[0].chains[0].mentions) == 3


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "cp1252"])
def test_bytes_that_are_not_utf8_are_named(encoding):
    arguments = [sys.executable, "-m", "deixis", "resolve", "--stream"]
    result = subprocess.run(arguments, input="A café.".encode(encoding), capture_output=True)
    assert result.returncode == 2
    assert b"must be UTF-8" in result.stderr
