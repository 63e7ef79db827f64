"""Ctrl-C, fork, a full disk and a kill. Each runs in a process of its own."""

import signal

import pytest
from distribution_cases import CASES
from helpers import needs_fork, run_python

import xotwist as xt

pytestmark = needs_fork

# The timer's handler looks at the generator, and raises KeyboardInterrupt at the second new state
# that it sees. A call that ignores signals until it ends shows it only one. So nothing is timed.
INTERRUPT = """
import pickle, signal, sys, threading, time, numpy as np, xotwist as xt
items, numbers = [0] * 20_000_000, np.ones(10**8, "u2")
N, few = 400_000_000, np.array([2.5, 30, 0.5, 4])

def look(*_):
    state = pickle.dumps((source.state, emulation.engine.state, np.count_nonzero(big[::100_003])))
    if state not in seen:
        seen.append(state)
    if len(seen) == 3:
        raise KeyboardInterrupt
    signal.setitimer(signal.ITIMER_REAL, 0.002)

for call in sys.argv[2:]:
    big, seen = np.zeros(N if "big" in call else 0), []
    source = engine = eval(sys.argv[1])(1)
    generator, legacy = xt.random.Generator(source), xt.random.RandomState(source)
    rng = xt.stdlib.Random(engine) if isinstance(engine, xt.Engine) else None
    emulation = xt.compat.like("r", 1)
    signal.signal(signal.SIGALRM, look)
    try:
        look()
        eval(compile(call, "call", "eval"))
        time.sleep(0.05)  # for the look at the final state
    except KeyboardInterrupt:
        other = threading.Thread(target=generator.random, daemon=True)
        stopped_at = pickle.loads(seen[-1])[0]
        went_on = repr(source.state["state"]) != repr(stopped_at["state"]) or big[-2:].any()
        other.start(), other.join(30)
        if not went_on and not other.is_alive():
            continue
    signal.signal(signal.SIGALRM, signal.SIG_IGN)
    print(call)
"""

ENGINE_CALLS = [
    "engine.uniform(out=big)",
    "engine.uniform(out=big[::2])",
    "engine.uniform(out=big, workers=2)",
    "engine.next_u32(out=big.view('u4'))",
    "engine.next_u64(N)",
    "engine.gaussian(N)",
    "engine.complex_gaussian(N // 2)",
    "engine.gamma(0.5, size=N)",
    "engine.phase(N)",
    "engine.below(6, size=N)",
    "engine.bit(N)",
    "engine.fill_bytes(big.view('u1'))",
    "engine.fill_bytes(memoryview(big).cast('B'))",
    "engine.shuffle(numbers)",
    "engine.shuffle(items)",
    "xt.streams(1, '', 0, range(1000)).gaussian(out=big.reshape(1000, -1), workers=2)",
    "xt.streams(1, '', 0, [7]).gamma(2, out=big.reshape(1, -1))",
    "rng.randbytes(8 * N)",
    "rng.getrandbits(64 * N)",
    "rng.shuffle(items)",
    "rng.choices(items, k=len(items))",
    "rng.sample(items, len(items))",
    "emulation.uniform(N)",
    "emulation.normal(N)",
]
NUMPY_CALLS = [
    "generator.random(out=big)",
    "generator.standard_normal(N, 'f4')",
    "generator.random(N, workers=2)",
    "generator.gamma(2.5, size=N, workers=2)",
    "generator.integers(5, size=N)",
    "generator.integers([5, 9], size=(N // 2, 2))",
    "generator.normal(few, 1, (N // 4, 4))",
    "generator.poisson(few, (N // 4, 4))",
    "generator.bytes(8 * N)",
    "generator.shuffle(numbers)",
    "generator.permuted(rows := numbers.reshape(-1, 100), axis=1, out=rows)",
    "generator.choice(4, N)",
    "generator.choice(4, N, p=few / few.sum())",
    "generator.choice(len(items), len(items), replace=False)",
    "generator.multinomial(100, few / few.sum(), N // 4)",
    "generator.dirichlet(few, N // 4)",
    "legacy.randn(N)",
    "legacy.randint(5, size=N)",
    "legacy.zipf(1e4)",
]
OTHER_NUMPY_CALLS = [
    "generator.multivariate_hypergeometric([50, 60], 30, N // 2)",
    "legacy.choice(4, N, p=few / few.sum())",
    "legacy.multinomial(100, few / few.sum(), N // 4)",
    "legacy.binomial(100, few / 31, (N // 4, 4))",
    *[
        f"{owner}.{name}(*{cases[len(cases) // 2]}, size=N)"
        for name, cases in CASES.items()
        for owner in ("generator", "legacy")
    ],
]


def not_stopped(source, calls):
    return run_python(INTERRUPT, source, *calls).stdout.splitlines()


@pytest.mark.large
@pytest.mark.parametrize(
    ("source", "calls"),
    [
        ("xt.MT19937", ENGINE_CALLS),
        ("np.random.MT19937", NUMPY_CALLS),
        ("np.random.PCG64", NUMPY_CALLS + OTHER_NUMPY_CALLS),
    ],
    ids=["ours", "MT19937", "PCG64"],
)
def test_ctrl_c_stops_every_long_call_and_leaves_the_generator_usable(source, calls):
    assert not_stopped(source, calls) == []


def test_a_call_that_ignores_ctrl_c_until_it_ends_is_noticed():
    deaf = ["np.random.Generator(source).gamma(2, size=10**7)"]
    assert not_stopped("np.random.PCG64", deaf) == deaf


def test_ctrl_c_stops_a_long_jump_and_a_state_of_zeros():
    run_python("""
        import random, signal, time, numpy as np, xotwist as xt
        import xotwist.random as xr, xotwist.stdlib as xs
        signal.signal(signal.SIGALRM, signal.default_int_handler)
        engine = xt.MT19937(1)
        random.setstate((3, (0,) * 625, None))
        np.random.set_state(("MT19937", [0] * 624, 0))
        rng = xr.Generator(np.random.get_bit_generator())
        for call in (
            "engine.advance(3**12000); xs.normalvariate(); xs.gammavariate(2, 1); "
            "xs.sample(range(999), 2); xr.randn(); xr.randn(10**5); xr.gamma(2); xr.gumbel(); "
            "xr.poisson(100, 9); xr.choice(9, 3, False, [1 / 9] * 9); rng.integers(3); "
            "rng.integers(3, size=10**5); rng.integers(3, size=9, dtype='u1'); "
            "rng.integers([3, 2**40 + 1]); rng.choice(999, 5, replace=False); "
            "rng.poisson(100, 10**6, workers=2)"
        ).split("; "):
            try:
                signal.setitimer(signal.ITIMER_REAL, 0.03)
                eval(compile(call, "call", "eval"))
                while True:  # some of them do end
                    time.sleep(0.01)
            except KeyboardInterrupt:
                pass
        assert engine == xt.MT19937(1)
        xs.seed(1), xr.seed(1)
        assert (random.random(), np.random.rand()) == (0.13436424411240122, 0.417022004702574)
    """)


@pytest.mark.parametrize("kind", ["np.random.PCG64", "np.random.MT19937", "xt.Xoshiro256"])
def test_a_signal_handler_may_draw_during_a_fill(kind):
    run_python(f"""
        import signal, numpy as np, xotwist as xt
        source = {kind}(1)
        ours, hosts, drawn = xt.random.Generator(source), np.random.Generator(source), []
        def draw(*_):
            drawn.extend([ours.random(), hosts.random(), *ours.random(2000), *hosts.random(9)])
            signal.setitimer(signal.ITIMER_REAL, 0.002)
        signal.signal(signal.SIGALRM, draw)
        serial = np.random.Generator({kind}(1))
        ours.random()
        for size in (10**7, 4 * 10**7, 16 * 10**7):  # until a fill is long enough to be entered
            serial.bit_generator.state, drawn[:] = source.state, []
            signal.setitimer(signal.ITIMER_REAL, 0.002)
            filled = ours.random(size)
            signal.signal(signal.SIGALRM, signal.SIG_IGN)
            expected = serial.random(size + len(drawn))
            total = lambda values: int(np.asarray(values, float).view("u8").sum())
            assert (total(filled) + total(drawn)) % 2**64 == total(expected)
            if filled[0] == expected[0] and filled[-1] != expected[size - 1]:
                break
            signal.signal(signal.SIGALRM, draw)
        else:
            raise AssertionError("the handler never ran during a fill")
    """)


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
