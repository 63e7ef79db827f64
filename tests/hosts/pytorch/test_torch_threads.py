"""Our kernels need no GIL, and can be swapped while other threads draw."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from helpers import run_python
from torch_pair import torch

# A deadlock then fails the test with every thread's stack, where it would otherwise hang.
PRELUDE = """
        import ctypes, faulthandler, sys, threading, time, torch, xotwist
        faulthandler.dump_traceback_later(200, exit=True)
"""


@pytest.fixture
def extension(tmp_path):
    if not shutil.which("c++"):
        pytest.skip("there is no C++ compiler")
    folder, product = Path(torch.__file__).parent, tmp_path / "extension.so"
    # conda keeps the headers and the libraries beside Python's own.
    places = [f"-I{place}/include" for place in (folder, sys.prefix)]
    places += [f"-L{place}/lib" for place in (folder, sys.prefix)]
    options = ["-std=c++20", "-O0", "-shared", "-fPIC", *["-fopenmp"] * (sys.platform == "linux")]
    source = Path(__file__).with_name("extension.cpp")
    command = ["c++", *options, *places, source, "-o", product, "-ltorch_cpu", "-lc10"]
    subprocess.run(command, check=True)
    return product


def test_an_extension_draws_in_its_threads_while_it_holds_the_gil(extension):
    code = f"""{PRELUDE}
        library = ctypes.PyDLL(sys.argv[1])  # which keeps the GIL during a call
        torch.set_num_threads(2)

        def rows_from(function, length):
            torch.manual_seed(1)
            out = torch.empty(8, length)
            by_others = function(ctypes.c_void_p(out.data_ptr()), 8, length)
            assert by_others or sys.platform != "linux"
            return sorted(out.tolist()), torch.get_rng_state().tolist()

        for function in (library.draw_in_parallel_for, library.draw_in_own_threads):
            for length in (3, 100_000):
                expected = rows_from(function, length)
                with xotwist.install(torch=True):
                    assert rows_from(function, length) == expected
                    with xotwist.profile() as report:
                        assert rows_from(function, length) == expected
                assert [(row.calls, row.passed_on) for row in report.rows] == [(8, 0)]
    """
    run_python(code, extension)


def test_torchscript_draws_while_another_thread_holds_the_gil():
    if not hasattr(torch.jit, "CompilationUnit"):
        pytest.skip("this PyTorch no longer has it")
    run_python(f"""{PRELUDE}
        script = torch.jit.CompilationUnit('''
        def draw(x, flags):
            while bool(flags[0] == 0):
                x.uniform_()
                flags[1] += 1
            return x
        '''.replace("\\\\n        ", "\\\\n"))
        flags = torch.zeros(2, dtype=torch.int64)
        shared = (ctypes.c_int64 * 2).from_address(flags.data_ptr())
        sys.setswitchinterval(1000)  # so this thread gives the GIL away only by sleeping
        with xotwist.install(torch=True), xotwist.profile() as report:
            thread = threading.Thread(target=script.draw, args=(torch.empty(99), flags))
            thread.start()
            while shared[1] < 10:
                time.sleep(0.001)
            enough = shared[1] + 1000
            while shared[1] < enough:
                pass
            shared[0] = 1
            thread.join()
        assert report.rows[0].calls >= enough and not report.rows[0].passed_on
    """)


def test_threads_draw_while_another_switches_the_hook_on_and_off():
    """The first switch runs the self-check, whose wrong variants no other thread may meet."""
    run_python(f"""{PRELUDE}
        def draws(generator):
            x = torch.empty(999)
            for draw in (x.uniform_, x.normal_, x.exponential_, x.bernoulli_, x[:5].normal_):
                yield draw(generator=generator).tolist()
            yield torch.multinomial(x.abs(), 9, True, generator=generator).tolist()

        def keep_drawing(seed):
            while not done:
                rounds[seed] += 1
                faults[seed] += list(draws(torch.Generator().manual_seed(seed))) != expected[seed]

        expected = [list(draws(torch.Generator().manual_seed(seed))) for seed in range(4)]
        done, rounds, faults = False, [0] * 4, [0] * 4
        threads = [threading.Thread(target=keep_drawing, args=(seed,)) for seed in range(4)]
        sys.setswitchinterval(1e-4)
        with xotwist.install(), xotwist.profile() as report:
            [thread.start() for thread in threads]
            for _ in range(200):
                with xotwist.install(torch=True):
                    time.sleep(0.0002)
            done = True
            [thread.join() for thread in threads]
        hooked = sum(row.calls for row in report.rows if row.method == "torch.uniform_")
        assert faults == [0] * 4 and 0 < hooked < sum(rounds)
    """)
