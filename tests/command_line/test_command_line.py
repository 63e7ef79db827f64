"""python -m xotwist, and the choice of backend."""

import importlib.util
import os
import shlex
import subprocess
import sys

import pytest
from helpers import model_of, needs_fork

import xotwist as xt

COMMAND = [sys.executable, "-m", "xotwist"]


def run(*arguments, backend="", stdout=subprocess.PIPE, **variables):
    environment = os.environ | {"XOTWIST_BACKEND": backend} | variables
    return subprocess.run(
        [*COMMAND, *arguments], stdout=stdout, stderr=subprocess.PIPE, env=environment, timeout=60
    )


@pytest.mark.parametrize("forced", ["", *xt.backends()])
def test_info(forced):
    lines = run("info", backend=forced).stdout.decode().splitlines()
    assert lines.pop(3).startswith("libm: ")
    assert lines.pop(3).startswith("workers: ")
    if importlib.util.find_spec("torch"):
        assert lines.pop(3).startswith("torch: ")
    assert lines == [
        f"xotwist {xt.__version__}",
        f"backend: {forced or xt.backends()[-1]}",
        f"usable: {', '.join(xt.backends())}",
        "withdrawn: nothing",
    ]


def test_an_unusable_backend_is_an_error():
    result = run("info", backend="mmx")
    assert result.returncode != 0
    assert b"XOTWIST_BACKEND is 'mmx', but this processor runs only portable" in result.stderr


@pytest.mark.parametrize("count", [0, 2**20 + 13])
def test_bytes(cls, count):
    result = run("bytes", "--engine", cls.__name__.lower(), "--seed", "0x2a", "--count", str(count))
    assert (result.returncode, result.stderr) == (0, b"")
    assert result.stdout == model_of(cls, 42).bytes(count)


@needs_fork
def test_a_closed_pipe_ends_it_quietly():
    pipe = subprocess.PIPE
    with subprocess.Popen([*COMMAND, "bytes", "--seed", "1"], stdout=pipe, stderr=pipe) as process:
        assert process.stdout.read(16) == model_of(xt.Xoshiro256, 1).bytes(16)
        process.stdout.close()
        assert process.stderr.read() == b""
    assert process.returncode == 0


COMMANDS_THAT_PRINT = ["info", "--help", "run --help", "compare --help", "bytes --seed 1 --count 8"]


@needs_fork
@pytest.mark.parametrize("unbuffered", ["", "1"])
@pytest.mark.parametrize("command", COMMANDS_THAT_PRINT)
def test_a_reader_that_has_left_ends_any_command_quietly(command, unbuffered):
    reader, writer = os.pipe()
    os.close(reader)
    result = run(*command.split(), stdout=writer, PYTHONUNBUFFERED=unbuffered)
    os.close(writer)
    assert (result.returncode, result.stderr) == (0, b"")


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
@pytest.mark.parametrize("command", COMMANDS_THAT_PRINT)
@pytest.mark.parametrize(
    ("redirection", "words"),
    [("> /dev/full", "No space left on device"), (">&-", "standard output is closed")],
)
def test_output_that_cannot_be_written_costs_one_line(command, redirection, words):
    line = f"{shlex.join(COMMAND)} {command} {redirection}"
    environment = os.environ | {"PYTHONUNBUFFERED": ""}
    result = subprocess.run(line, shell=True, capture_output=True, text=True, env=environment)
    assert (result.returncode, result.stderr) == (1, f"xotwist: cannot write: {words}\n")


@needs_fork
def test_a_terminal_is_refused():
    ends = os.openpty()
    result = run("bytes", "--seed", "1", "--count", "8", stdout=ends[1])
    for end in ends:
        os.close(end)
    assert result.returncode == 2
    assert b"terminal" in result.stderr


@pytest.mark.parametrize(
    "arguments",
    ["", "--seed x", "--seed 1 --count -1", "--engine mt19937 --seed 4294967296 --count 1"],
)
def test_bad_arguments(arguments):
    result = run("bytes", *arguments.split())
    assert (result.returncode, result.stdout) == (2, b"")
    assert b"error:" in result.stderr and b"Traceback" not in result.stderr
