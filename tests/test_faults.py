"""Ctrl-C, fork, a full disk and a kill. Each runs in a process of its own."""

import signal

import pytest
from helpers import needs_fork, run_python

import xotwist as xt

pytestmark = needs_fork

# None of these can end within the few milliseconds before the signal.
LONG_CALLS = [
    "engine.uniform(out=big)",
    "engine.uniform(out=big[::2])",
    "engine.uniform(out=big, workers=2)",
    "engine.next_u32(out=big.view('u4'))",
    "engine.next_u64(out=big.view('u8'))",
    "engine.gaussian(out=big)",
    "engine.complex_gaussian(out=big.view('c16'))",
    "engine.gamma(0.5, out=big)",
    "engine.phase(out=big)",
    "engine.below(6, out=big.view('i8'))",
    "engine.bit(out=big.view('i8'))",
    "engine.fill_bytes(big.view('u1'))",
    "engine.fill_bytes(memoryview(big).cast('B'))",
    "engine.shuffle(numbers)",
    "engine.shuffle(items)",
    "engine.advance(3**12000)",
    "xt.streams(1, '', 0, range(1000)).gaussian(out=big.reshape(1000, -1), workers=2)",
    "xt.streams(1, '', 0, [7]).gamma(2, out=big.reshape(1, -1))",
    "generator.standard_normal(out=big)",
    "generator.exponential(out=big)",
    "generator.gamma(0.5, out=big)",
    "generator.integers(5, out=big.view('i8'))",
    "generator.bytes(big.nbytes)",
    "generator.shuffle(numbers)",
    "legacy.randn(big.size)",
    "legacy.randint(5, size=big.size)",
    "rng.randbytes(big.nbytes)",
    "rng.getrandbits(8 * big.nbytes)",
    "rng.shuffle(items)",
    "rng.choices(items, k=len(items))",
    "rng.sample(items, len(items))",
    "compat.like('r', 1).uniform(big.size)",
]


@pytest.mark.large
def test_ctrl_c_stops_every_long_call_and_leaves_the_engine_usable():
    """A call counts as stopped if it ends with most of its work undone, so nothing is timed."""
    result = run_python(
        """
        import signal, sys, threading, numpy as np, xotwist as xt
        signal.signal(signal.SIGALRM, signal.default_int_handler)
        items, numbers = [0] * 20_000_000, np.ones(10**8, "u2")
        for call in sys.argv[1:]:
            big = np.zeros(400_000_000)
            engine = xt.MT19937(1)
            generator, legacy = xt.random.Generator(engine), xt.random.RandomState(engine)
            rng, compat = xt.stdlib.Random(engine), xt.compat
            try:
                signal.setitimer(signal.ITIMER_REAL, 0.005)
                eval(compile(call, "call", "eval"))
                print("not interrupted:", call)
            except KeyboardInterrupt:
                pass
            signal.setitimer(signal.ITIMER_REAL, 0)
            other = threading.Thread(target=engine.uniform, daemon=True)
            other.start()
            other.join(30)
            if other.is_alive() or big[-2:].any():
                print("finished or stuck:", call)
        """,
        *LONG_CALLS,
    )
    assert result.stdout == ""


def test_ctrl_c_ends_a_wait_for_the_lock():
    result = run_python("""
        import signal, threading, xotwist as xt
        signal.signal(signal.SIGALRM, signal.default_int_handler)
        engine = xt.Xoshiro256(1)
        holder = threading.Thread(target=engine.lock.acquire)
        holder.start(); holder.join()
        for call in (engine.uniform, lambda: engine.uniform(10**5), engine.copy):
            try:
                signal.setitimer(signal.ITIMER_REAL, 0.02)
                call()
            except KeyboardInterrupt:
                print("stopped")
    """)
    assert result.stdout.split() == ["stopped"] * 3


def test_the_child_of_a_fork_during_a_fill_can_draw(cls):
    run_python(
        """
        import os, signal, sys, threading, numpy as np, xotwist as xt
        engine, trials = getattr(xt, sys.argv[1])(1), xt.streams(1, "", 0, [1])
        numpys, out = np.random.Generator(engine), np.empty(10**6)
        def fill(call):
            while True:
                call()
        for call in (
            lambda: engine.gaussian(out=out), lambda: numpys.random(out=out),
            lambda: trials.gaussian(10**6), lambda: xt.random.randn(10**6),
            lambda: xt.stdlib.randbytes(10**7),
        ):
            call()
            threading.Thread(target=fill, args=[call], daemon=True).start()
        for _ in range(10):
            if (child := os.fork()) == 0:
                signal.alarm(60)
                engine.uniform(), engine.uniform(10**6, workers=2), numpys.random()
                trials.uniform(), xt.random.rand(), xt.stdlib.random()
                os._exit(0)
            assert os.waitpid(child, 0)[1] == 0
        os._exit(0)
        """,
        cls.__name__,
    )


def test_a_lock_held_across_a_fork_is_still_the_forking_threads():
    run_python("""
        import os, xotwist as xt
        engine = xt.Xoshiro256(1)
        with engine.lock:
            child = os.fork()
            engine.uniform(10**5)
        if child == 0:
            os._exit(0)
        assert os.waitpid(child, 0)[1] == 0
    """)


@pytest.mark.parametrize(
    ("module", "setup", "same"),
    [
        ("stdlib", "pass", False),
        ("stdlib", "random.seed(1)", False),
        ("random", "pass", False),
        ("random", "random.seed(1)", True),
        ("random", "random.set_state(random.get_state())", True),
        ("random", "random.set_bit_generator(random.PCG64(1))", True),
        ("random", "random.seed(1); random.seed()", False),
    ],
)
def test_which_module_functions_reseed_after_a_fork(module, setup, same):
    result = run_python(f"""
        import os, xotwist.{module} as random
        {setup}
        if os.fork():
            os.wait()
        print(random.random())
    """)
    child, parent = result.stdout.split()
    assert (child == parent) == same


@pytest.mark.parametrize("format", ["json", "mtwist"])
@pytest.mark.parametrize("killed", [False, True], ids=["full disk", "kill"])
def test_the_earlier_file_outlives_a_failed_save(format, killed, tmp_path):
    """A limit on file size fails the write part way, by an error or by a fatal signal."""
    path = tmp_path / "state"
    xt.MT19937(1).save(path, format)
    result = run_python(
        f"""
        import resource, signal, sys, xotwist as xt
        signal.signal(signal.SIGXFSZ, signal.{"SIG_DFL" if killed else "SIG_IGN"})
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))
        xt.MT19937(2).save(sys.argv[1], {format!r})
        """,
        path,
        check=False,
    )
    if killed:
        assert result.returncode == -signal.SIGXFSZ
    else:
        assert "OSError" in result.stderr
        assert list(tmp_path.iterdir()) == [path]
    assert xt.load(path, format) == xt.MT19937(1)
