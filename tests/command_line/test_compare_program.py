"""xotwist compare, with a program."""

import io
import json
import os
import re
import select
import signal
import statistics
import subprocess
import sys

import pytest
from helpers import needs_fork, run_python
from hypothesis import given
from hypothesis import strategies as st

from xotwist._compare import outputs

COMMAND = [sys.executable, "-m", "xotwist", "compare"]
IS_ON = "'xotwist' in sys.modules"
LOG = "import os, sys\ndef log(*words): print(*words, file=open('log', 'a'), flush=True)\n"


@pytest.fixture
def compare(tmp_path, monkeypatch):
    """Runs the source as a script, which may call `log`, and gives the status and the report."""
    monkeypatch.chdir(tmp_path)

    def compare(source, *options, program=("it.py",), **keywords):
        (tmp_path / "it.py").write_text(LOG + source)
        command = [*COMMAND, *options, *program]
        result = subprocess.run(command, capture_output=True, timeout=120, **keywords)
        assert result.stderr == b""
        return result.returncode, result.stdout.decode(errors="replace")

    return compare


def logged():
    with open("log") as log:
        return log.read().splitlines()


def test_it_runs_as_often_as_it_says_and_gives_both_times(compare):
    source = f"import random, time; log({IS_ON}); random.seed(1); print(random.gauss())\n"
    status, report = compare(source + f"time.sleep(0 if {IS_ON} else 0.2)", "--json", "out.json")
    assert status == 0 and report.startswith("The program will run 6 times: 3 plainly, and 3 under")
    assert logged() == ["False", "True", "True", "False", "False", "True"]
    with open("out.json") as file:
        results = json.load(file)
    assert min(results["seconds"]["plainly"]) > 0.2 and results["verdict"] == "equal"
    plain, ours = map(statistics.median, results["seconds"].values())
    assert results["ratio"] == pytest.approx(plain / ours)
    assert re.search(rf"Plainly: +{plain:.3f} s.*\nUnder xotwist: {ours:.3f} s", report)
    assert f"{plain / ours:.2f} times as fast" in report and "the same in every run" in report


@pytest.mark.parametrize("program", [["it.py"], ["--", "it.py"], ["-m", "it"], ["-cimport it"]])
def test_the_programs_arguments_are_its_own(compare, program):
    arguments = ["--json", "-h", "--", "--runs=0", "a b", "", "-m"]
    status, _ = compare("log(sys.argv[1:]); print(1)", "--runs", "1", program=program + arguments)
    assert (status, logged()) == (0, [str(arguments)] * 2)


def test_options_reach_xotwists_runs_alone(compare):
    source = "from xotwist._binding import workers; log(os.getenv('XOTWIST'), workers.chosen())"
    compare(source, "--torch", "--workers", "-1", "--runs=1")
    assert logged() == ["0 None", "torch -1"]


@pytest.mark.parametrize("start", ["", "xotwist.install()"])
def test_the_plain_run_is_never_sped_up(compare, start):
    source = f"import random, xotwist; {start}\nlog(xotwist._native.is_fast(random.Random.gauss))"
    compare(source, "--runs=1", env=os.environ | {"XOTWIST": "1"})
    assert logged() == ["False", "True"]


def test_a_difference_is_shown_in_any_bytes(compare):
    line = f"b'\\xff\\x1b' + str({IS_ON}).encode()"
    status, report = compare(f"sys.stdout.buffer.write(b'same\\n' * 10**5 + {line})", "--runs=2")
    assert status == 1 and "differs under xotwist, first on line 100,001" in report
    assert re.search(r"plainly: +'.*xff\\x1bFalse'\s+under xotwist: '.*True'", report)


@pytest.mark.parametrize(
    ("source", "status", "runs", "words"),
    [
        ("print(' '); print(1, file=sys.stderr)", 2, 4, "it prints nothing"),
        ("print(os.urandom(9))", 2, 4, "differs from itself"),
        ("print(1); 1 / 0", 2, 1, "fails without xotwist, with status 1.*ZeroDivisionError"),
        ("print('2 failed'); sys.exit(5)", 2, 1, "with status 5.*2 failed"),
        ("os.mkdir('out')", 2, 3, "fails when it is run again, without xotwist"),
        (f"assert not {IS_ON}", 1, 3, "fails under xotwist alone.*AssertionError"),
        ("print(set('abcdefghijkl'))", 0, 4, "the same in every run"),
        (f"print({IS_ON}, 'in', os.getpid(), 's')", 1, 4, "differs under xotwist"),
        ("print(3.14, 'in', os.getpid(), 's')", 2, 4, r"never change \(3 of 4\) are the same"),
    ],
)
def test_each_kind_of_program_is_named(compare, source, status, runs, words):
    found, report = compare(f"log()\n{source}", "--runs=2")
    assert (found, len(logged())) == (status, runs) and re.search(words, report, re.DOTALL)


def test_one_plain_run_does_not_prove_a_failure_to_be_ours(compare):
    assert "cannot show whether it can run twice" in compare("os.mkdir('out')", "--runs=1")[1]


def test_each_run_reads_all_of_a_pipe_or_the_rest_of_a_file(compare, tmp_path):
    source, text = "log(len(sys.stdin.buffer.read()))", b"\r\n\x1a" * 10**5
    compare(source, "--runs=2", input=text)
    (tmp_path / "input").write_bytes(text)
    with open("input", "rb", buffering=0) as file:
        file.seek(7)
        compare(source, "--runs=1", stdin=file)
    assert logged() == ["300000"] * 4 + ["299993"] * 2


def test_it_does_not_wait_for_the_end_of_its_input(compare):
    reader, writer = os.pipe()
    os.write(writer, b"first\n")
    status, _ = compare("log(input()); print(1)", "--runs=2", stdin=reader)
    os.close(reader), os.close(writer)
    assert (status, logged()) == (0, ["first"] * 4)


@needs_fork
def test_a_large_output_is_not_held_in_memory(tmp_path):
    program = "import sys\nfor _ in range(100): sys.stdout.buffer.write(bytes(10**6))\n"
    program += f"print({IS_ON})"
    code = """
        import atexit, tracemalloc, xotwist.__main__
        tracemalloc.start()
        atexit.register(lambda: print(tracemalloc.get_traced_memory()[1]))
        xotwist.__main__.main()
    """
    result = run_python(code, "compare", "--runs=1", "-c", program, check=False)
    assert result.returncode == 1 and "first on line 1:" in result.stdout
    assert int(result.stdout.split()[-1]) < 3 * 10**7


@needs_fork
@pytest.mark.parametrize(("name", "status"), [("SIGINT", 130), ("SIGTERM", 143)])
def test_a_signal_ends_the_program_too_once_it_has_saved(compare, name, status):
    """Ctrl-C goes to the whole group, and `kill` to us alone."""
    source = f"""import signal, time
log(); print(1)
if len(open('log').readlines()) == 3:
    signal.signal(signal.{name}, lambda *_: (time.sleep(0.5), log('saved'), sys.exit(1)))
    os.kill({"0" if name == "SIGINT" else "os.getppid()"}, signal.{name}); time.sleep(100)"""

    def as_in_a_terminal():
        os.setsid(), signal.signal(signal.SIGINT, signal.SIG_DFL)

    found, report = compare(source, preexec_fn=as_in_a_terminal)
    assert (found, logged()[3:]) == (status, ["saved"])
    assert ("Stopped after 2 of" in report and "times as fast" in report) == (name == "SIGINT")


@needs_fork
def test_a_terminal_shows_progress_and_is_not_read():
    master, terminal = os.openpty()
    command = [*COMMAND, "--runs=1", "-c", "import sys; print(repr(sys.stdin.read()))"]
    options = {"stdin": terminal, "stderr": terminal, "stdout": subprocess.DEVNULL}
    assert subprocess.run(command, **options, timeout=60).returncode == 0
    shown = b""
    while b"2 of 2: under xotwist" not in shown:
        assert select.select([master], [], [], 5)[0]
        shown += os.read(master, 10**4)
    os.close(master), os.close(terminal)
    assert shown.startswith(b"\r1 of 2: plainly") and b"\n" not in shown


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("gone.py", "there is no script 'gone.py'"),
        ("--json it.py", "it.py is a script"),
        ("--json gone/out.json it.py", "cannot write"),
        ("--runs 0 it.py", "at least 1"),
        ("--workers 0 it.py", "at least 1"),
        ("--call random() it.py", "cannot go with a program"),
        ("--call random(", "not a Python expression"),
        ("--torch", "needs a program"),
        ("-m", "missing after -m"),
        ("-u it.py", "unrecognized"),
    ],
)
def test_bad_arguments_run_nothing(tmp_path, arguments, words):
    (tmp_path / "it.py").write_text("print(1)")
    command = [*COMMAND, *arguments.split()]
    result = subprocess.run(command, capture_output=True, text=True, cwd=tmp_path)
    assert (result.returncode, result.stdout) == (2, "") and words in result.stderr
    assert (tmp_path / "it.py").read_text() == "print(1)"


def judge(plain, ours):
    files = {text: io.BytesIO(text) for text in plain + ours}
    return outputs.judge([files[text] for text in plain], [files[text] for text in ours])


TEXTS = st.lists(st.sampled_from([b"a", b"b", b" ", b"\n", b"\xff"]), max_size=5).map(b"".join)


@given(TEXTS, st.lists(TEXTS, min_size=1, max_size=3))
def test_any_change_to_a_steady_output_is_found_on_its_line(plain, ours):
    verdict = judge([plain] * 2, ours)
    if set(ours) == {plain}:
        assert verdict.kind == ("equal" if plain.split() else "prints nothing")
    else:
        agreeing = min(
            next(i for i in range(6) if plain[i : i + 1] != text[i : i + 1])
            for text in set(ours) - {plain}
        )
        number = plain[:agreeing].count(b"\n") + 1
        assert verdict.kind == "different" and verdict.words.endswith(f"line {number}")


@given(st.lists(TEXTS, min_size=2, max_size=3, unique=True), st.lists(TEXTS, min_size=1))
def test_an_unsteady_output_is_never_called_equal(plain, ours):
    assert judge(plain, ours).kind in ("different", "differs from itself")
    assert judge(plain, plain).kind == "differs from itself"


def test_we_are_not_blamed_for_coins_that_agreed_by_chance():
    verdict = judge([b"H H T", b"H T T"], [b"T H T", b"T H H"])
    assert verdict.kind == "differs from itself" and "the same" not in "".join(verdict.shown)
