"""Every command, when it is stopped or cannot write."""

import os
import shutil
import signal
import subprocess
import sys
import time
from functools import partial
from pathlib import Path

import pytest

import deixis

EXAMPLES = Path(__file__).parents[2] / "examples"
# Each command, the file that it reads and one that it can write.
COMMANDS = {
    "resolve": ("letter.txt", "out.jsonl"),
    "resolve --stream": ("letter.txt", None),
    "rewrite": ("letter.txt", "out.txt"),
    "convert": ("key.jsonl", "out.json"),
    "score key.jsonl": ("key.jsonl", None),
    "stats": ("key.jsonl", None),
    "chat": ("talk.txt", "out.jsonl"),
    "events": ("news/ferry-1.txt", "out.jsonl"),
    "recipe": ("pasta.md", "out.jsonl"),
    "view": ("key.jsonl", "out.html"),
}
WRITERS = [name for name, (_, output) in COMMANDS.items() if output]


@pytest.fixture
def start(tmp_path):
    shutil.copytree(EXAMPLES, tmp_path, dirs_exist_ok=True)
    (tmp_path / "talk.txt").write_text("Ana: My brother Bob called.\nBen: How is he?\n")
    key = deixis.Document.from_chains("Ana said she won. " * 9, [[(0, 3), (9, 12)]])
    deixis.write(key, tmp_path / "key.jsonl")
    # Buffered output fails later than unbuffered, as late as at exit.
    environment = {**os.environ, "PYTHONUNBUFFERED": "", "PYTHONDONTWRITEBYTECODE": "1"}

    def run(name, *arguments, **settings):
        command = [sys.executable, "-m", "deixis", *name.split(), *arguments]
        settings = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | settings
        return subprocess.Popen(command, cwd=tmp_path, env=environment, text=True, **settings)

    return run


def ending(process):
    errors = process.communicate(timeout=120)[1]
    return process.returncode, errors.splitlines()


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
@pytest.mark.parametrize("name", [*COMMANDS, "--help"])
def test_full_standard_output_gets_one_line(start, name):
    with Path("/dev/full").open("w") as full:
        code, (line,) = ending(start(name, *COMMANDS.get(name, ())[:1], stdout=full))
    assert code == 2
    assert "No space left" in line


@pytest.mark.parametrize("name", COMMANDS)
def test_a_closed_pipe_ends_quietly(start, name):
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer, "w") as pipe:
        assert ending(start(name, COMMANDS[name][0], stdout=pipe)) == (1, [])


@pytest.mark.parametrize("name", WRITERS)
def test_a_full_disk_leaves_the_old_file_and_nothing_else(start, tmp_path, name):
    resource = pytest.importorskip("resource")

    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (64, 64))

    source, output = COMMANDS[name]
    (tmp_path / output).write_text("old")
    before = set(tmp_path.iterdir())
    code, (line,) = ending(start(name, source, "-o", output, preexec_fn=limit))
    assert code == 2
    assert output in line
    assert (set(tmp_path.iterdir()), (tmp_path / output).read_text()) == (before, "old")


@pytest.mark.parametrize(
    ("name", "number"),
    [
        *((name, signal.SIGTERM) for name in COMMANDS),
        ("convert", signal.SIGINT),
        ("convert", signal.SIGHUP),
        ("convert --to brat", signal.SIGTERM),
    ],
)
def test_a_signal_leaves_nothing(start, tmp_path, name, number):
    output = COMMANDS.get(name, (None, "folder"))[1]
    os.mkfifo(tmp_path / "slow")
    before = set(tmp_path.iterdir())
    # A test run in the background, or under nohup, hands down an ignored signal.
    heed = partial(signal.signal, number, signal.SIG_DFL)
    process = start(name, "slow", *(["-o", output] if output else []), preexec_fn=heed)
    # This opens only once the command is reading.
    with (tmp_path / "slow").open("w"):
        # Python misses a signal that comes in the instant before a blocking call.
        time.sleep(0.3)
        process.send_signal(number)
        assert ending(process) == (128 + number, [])
    assert set(tmp_path.iterdir()) == before


def test_the_version_is_the_package_s(command):
    assert command("--version").stdout == f"deixis {deixis.__version__}\n"


@pytest.mark.parametrize("name", ["resolve", "resolve --stream", "chat", "chat -", "chat --live"])
def test_closed_standard_input_gets_one_line(start, name):
    code, (line,) = ending(start(name, preexec_fn=partial(os.close, 0)))
    assert code == 2
    assert "standard input is closed" in line


def test_a_full_disk_or_a_damaged_checkpoint_ends_training_with_one_line(start, tmp_path):
    resource = pytest.importorskip("resource")
    limit = partial(resource.setrlimit, resource.RLIMIT_FSIZE, (10**6, 10**6))
    arguments = ("train", "key.jsonl", "-o", "model", "--epochs", "1")
    code, (line,) = ending(start(*arguments, preexec_fn=limit))
    assert (code, list((tmp_path / "model").iterdir())) == (2, [])
    assert "check the free space" in line
    (tmp_path / "model/checkpoint.safetensors").write_text("damaged")
    code, (line,) = ending(start(*arguments))
    assert code == 2
    assert "remove checkpoint.safetensors" in line
