"""`run --verify` breaks no program that runs without it, and excuses no real difference."""

import textwrap

import numpy as np
import pytest
from helpers import needs_fork
from hypothesis import given
from hypothesis import strategies as st
from verifying import ROUND_OTHERWISE, totals

from xotwist._accelerate.observers import snapshots


def runs_as_without(verify, program):
    plain, verified = verify(program, "--"), verify(program)
    assert (plain.returncode, verified.returncode) == (0, 0), verified.stderr
    assert verified.stdout == plain.stdout
    return verified


def test_arguments_that_share_memory(verify):
    result = runs_as_without(
        verify,
        """
        import xotwist.random as xr
        rng, ours = np.random.default_rng(1), xr.default_rng(1)
        for count in (5, 3000):
            x = np.full((2, count), 2.0)
            rng.standard_gamma(x[0], out=x[0]), rng.permuted(x[1], out=x[1])
            rng.permuted(x[:, ::2], out=x[:, ::2], axis=1)
            ours.normal(x[0, ::-1], x[0], out=x[0]), ours.normal(x[0, :1], out=x[0])
            ours.normal(x[1, :-1], out=x[1, 1:])
            things = np.arange(2 * count).astype(object).reshape(2, -1)
            rng.permuted(things[0], out=things[0])
            print(x.sum(), things[0, :3])
        """,
    )
    assert totals(result)[0] >= 12 and totals(result)[1] == 0


views = st.tuples(st.integers(0, 23), st.integers(1, 24), st.sampled_from([1, 2, 5, -1, -3]))


@given(st.lists(views, min_size=1, max_size=4))
def test_copies_overlap_as_their_arrays_do(slices):
    whole = np.arange(24.0)
    arrays = [whole[start::step][:length] for start, length, step in slices]
    parts = snapshots.parts_of(arrays)
    copies = snapshots.with_copies(arrays, parts, [part.take() for part in parts])
    copies[0] += 100
    assert whole.tolist() == list(range(24))
    arrays[0] += 100
    assert [each.tolist() for each in copies] == [each.tolist() for each in arrays]


def test_odd_arguments(verify):
    runs_as_without(
        verify,
        """
        class Meta(type):
            __eq__ = None
            __module__ = property(lambda cls: 1 / 0)
        class Hostile(metaclass=Meta):
            __eq__ = __repr__ = __reduce_ex__ = __bool__ = __hash__ = None
        cycle = []
        cycle += [cycle, cycle]
        odd = [Hostile(), Hostile, cycle, threading.Lock(), np.ones(2), float("nan"), iter("a")]
        random.seed(1)
        rng = np.random.default_rng(1)
        random.shuffle(odd), rng.shuffle(odd), random.sample(odd, 3), random.choices(odd, k=9)
        held = np.empty(len(odd), object)
        for i, each in enumerate(odd):
            held[i] = each
        for array in (
            held,
            np.array(["a", "bb", "c" * 99], np.dtypes.StringDType()),
            np.array(["2020", "NaT"], "M8[D]"),
            np.zeros(3, [("a", object), ("b", "u1", 2)]),
            np.zeros(3, []),
            np.zeros((3, 0)),
            np.arange(5, dtype=">i2"),
            np.frombuffer(bytearray(25), "f8", offset=1),
        ):
            rng.choice(array), rng.choice(array, 2), rng.permutation(array), rng.shuffle(array)
        rng.choice(np.broadcast_to(1.0, 10**12))
        for each in odd:
            for draw in (rng.normal, rng.choice, random.gauss, np.random.default_rng):
                try:
                    each is cycle or draw(each)
                except Exception as error:
                    print(type(error))
        print(random.random(), rng.random())
        """,
    )


def test_mocks_at_the_first_draw(verify):
    names = [
        *("builtins.open", "io.open", "os.open", "os.getpid", "os.stat", "os.path.isdir"),
        *("mmap.mmap", "threading.get_ident", "threading.current_thread", "time.perf_counter"),
        *("warnings.catch_warnings", "signal.getsignal", "sys.stderr", "functools.partial"),
    ]
    result = runs_as_without(
        verify,
        f"""
        import contextlib
        from unittest import mock
        rng = np.random.default_rng(1)
        random.seed(1)
        with contextlib.ExitStack() as mocks:
            for name in {names}:
                mocks.enter_context(mock.patch(name, side_effect=OSError))
            if hasattr(os, "fork") and not os.fork():
                random.gauss(), os._exit(0)
            found = random.gauss(), rng.normal(np.ones(2))
        hasattr(os, "fork") and os.wait()
        for name in ("numpy.empty", "builtins.zip", "builtins.isinstance"):
            with mock.patch(name, side_effect=Exception):
                found += (rng.normal(1, 2, 3),)
        print(found)
        """,
    )
    assert totals(result)[0] >= 4 and "the comparison raised" in result.stderr


def test_a_short_stack_and_a_tracer(verify):
    result = runs_as_without(
        verify,
        """
        random.seed(1), random.gauss()
        def deepest():
            try:
                return deepest()
            except RecursionError:
                return random.gauss()
        entered = []
        sys.setprofile(lambda frame, *_: entered.append(frame.f_code.co_filename))
        random.gauss()
        sys.setprofile(None)
        print(deepest(), [name for name in entered if "xotwist" in name])
        """,
    )
    assert totals(result) == (2, 1)


# The fault comes in the call itself, and is gone when that is repeated.
ONCE = """
from xotwist._accelerate.observers.comparison import Comparison
def verdict(*args, real=Comparison.verdict):
    lib.xt_numpy.fuses = fuses
    return real(*args)
rng = np.random.default_rng(1)
rng.uniform()
fuses, Comparison.verdict = lib.xt_numpy.fuses, verdict
def fail_once(low=0.3):
    lib.xt_numpy.fuses = not fuses
    rng.uniform(low, 1, 5000)
def in_background(work):
    threading.Thread(target=lambda: [work() for _ in iter(int, 1)], daemon=True).start()
"""


@pytest.mark.parametrize(
    "setting",
    [
        "in_background(threading.Event().wait)",
        "in_background(random.random)",
        "in_background(np.random.PCG64(1).random_raw)",
        "signal.signal(signal.SIGTERM, print)",
    ],
)
def test_a_difference_that_does_not_repeat(verify, setting):
    result = verify(f"{ROUND_OTHERWISE}{ONCE}{setting}\nfail_once(np.full(5000, 0.3))")
    assert result.returncode == 1 and "and 1 differed" in result.stderr


def test_a_final_state_that_differs_only_once(verify):
    result = verify("""
        def once(angle, real=random._sin):
            random._sin = real
            return 0.0
        threading.Thread(target=threading.Event().wait, daemon=True).start()
        random.Random(1).gauss()
        random._sin = once
        random.Random(1).gauss()
    """)
    assert result.returncode == 1 and "in the final state" in result.stderr


OTHERS = {
    "draws that we do not see": (
        "rng.bit_generator.random_raw(); rng.bit_generator.random_raw(20_000)",
        "rng.normal(size=3)",
    ),
    "a state that is set": ("rng.bit_generator.advance(9)", "rng.normal(size=3)"),
    "seeds": ("random.seed(0); random.random()", "random.gauss()"),
    "draws within a shuffle": ("random.getrandbits(9)", "random.shuffle(long)"),
    "a list that changes": (
        "short.reverse(); short[4] += 1",
        "random.choice(short)",
    ),
    "a long one": ("long.reverse()", "random.sample(long, 2)"),
    "an array that changes": ("np.negative(means, out=means)", "rng.normal(means)"),
    "an engine": ("engine.uniform(5000)", "on_engine.multivariate_normal([0], [[1]])"),
}


def test_what_others_really_do_is_no_difference(verify):
    cases = "".join(
        f"def other():\n    {other}\ndef draw():\n    {draw}\ntogether(other, draw)\n"
        for other, draw in OTHERS.values()
    )
    result = verify(
        textwrap.dedent("""
        import time, xotwist as xt
        sys.setswitchinterval(1e-5)
        rng, engine = np.random.default_rng(1), xt.Xoshiro256(1)
        on_engine = np.random.Generator(engine)
        short, long, means = list(range(9)), list(range(30_000)), np.arange(2000.0)
        def together(other, draw):
            draw()
            end, is_done = time.monotonic() + 0.15, False
            def repeat():
                while not is_done:
                    other()
            (thread := threading.Thread(target=repeat, daemon=True)).start()
            while time.monotonic() < end:
                draw()
            is_done = True
            thread.join()
        """)
        + cases
    )
    assert result.returncode == 0 and "stepped in" in result.stderr, result.stderr


@needs_fork
def test_a_handler_that_draws_or_raises_within_a_fill(verify):
    result = verify("""
        rng = np.random.default_rng(1)
        rng.gamma(0.3)
        for handler in (lambda *_: rng.random(), lambda *_: int("a")):
            signal.signal(signal.SIGALRM, handler)
            try:
                signal.setitimer(signal.ITIMER_REAL, 0.02)
                rng.gamma(0.3, size=5_000_000)
            except ValueError:
                print("raised")
    """)
    assert (result.returncode, result.stdout) == (0, "raised\n"), result.stderr


@pytest.mark.parametrize(
    "ending", ["draw()", "in_thread()", "in_thread(); file.close(); os._exit(0)"]
)
def test_a_difference_loses_no_file(verify, tmp_path, ending):
    result = verify(f"""{ROUND_OTHERWISE}
def in_thread():
    (thread := threading.Thread(target=draw)).start(), thread.join()
class Last:
    def __del__(self, write=os.write):
        write(1, b"destroyed")
file, last = open("results.txt", "w"), Last()
file.write("all day's work")
break_it()
{ending}
""")
    assert result.returncode == 1 and "and 1 differed" in result.stderr
    assert (tmp_path / "results.txt").read_text() == "all day's work"
    assert result.stdout == ("" if "_exit" in ending else "destroyed")
