"""No word is handed out twice, and the lock neither starves nor deadlocks."""

import random as cpython_random
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from helpers import run_python

import xotwist as xt
from xotwist import random, stdlib


@pytest.fixture(autouse=True)
def frequent_switches():
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    yield
    sys.setswitchinterval(interval)


def together(tasks):
    barrier = threading.Barrier(len(tasks))

    def start(task):
        barrier.wait()
        return task()

    with ThreadPoolExecutor(len(tasks)) as pool:
        return list(pool.map(start, tasks))


def test_threads_share_out_exactly_the_serial_stream(cls, small_pieces):
    engine = cls(1)
    calls = [
        (20_000, engine.uniform),
        (300, lambda: engine.uniform(7)),
        (30, lambda: engine.uniform(20_001)),
        (10, lambda: engine.uniform(1000, workers=2)),
        (30, lambda: engine.uniform(out=np.empty(600)[::2])),
        (2000, np.random.Generator(engine).random),
        (30, lambda: np.random.Generator(engine).random(5001)),
        (30, lambda: np.random.RandomState(engine).rand(5001)),
        (30, lambda: random.Generator(engine).random(5001)),
        (20_000, stdlib.Random(engine).random),
    ]
    serial = cls(1)
    assert_serial(calls, serial.uniform)
    assert engine == serial


def test_random_raw_takes_the_lock(cls):
    engine = cls(1)
    parts = together([lambda: [engine.random_raw(9001) for _ in range(40)]] * 3)
    assert np.array_equal(np.sort(np.ravel(parts)), np.sort(cls(1).random_raw(9001 * 120)))


def test_threads_spawn_different_children(cls):
    engine = cls(1)
    parts = together([lambda: [engine.spawn(1)[0].next_u64() for _ in range(30)]] * 3)
    assert sorted(word for part in parts for word in part) == sorted(
        child.next_u64() for child in cls(1).spawn(90)
    )


def test_threads_share_out_streams():
    trials = xt.streams(1, "t", 0, range(50))
    parts = together([lambda: np.hstack([trials.uniform(500) for _ in range(20)])] * 3)
    expected = xt.streams(1, "t", 0, range(50)).uniform(30_000)
    assert np.array_equal(np.sort(np.hstack(parts)), np.sort(expected))


def test_threads_share_out_legacy_normals():
    state = random.RandomState(1)
    parts = together(
        [lambda n=n: np.ravel([state.randn(n) for _ in range(99)]) for n in (1, 101, 2001)]
    )
    drawn = np.sort(np.concatenate(parts))
    assert np.array_equal(drawn, np.sort(np.random.RandomState(1).randn(len(drawn))))


def test_a_busy_filler_does_not_starve_another_thread():
    engine, done, out = xt.Xoshiro256(1), threading.Event(), np.empty(10**6)

    def hog():
        fills = 0
        while not done.is_set() and fills < 20_000:
            engine.uniform(out=out)
            fills += 1
        return fills

    def modest():
        for _ in range(5):
            done.wait(0.005)
            engine.uniform()
        done.set()

    assert together([hog, modest])[0] < 20_000


def test_the_lock_is_reentrant_and_owned(cls):
    lock = cls(1).lock
    with lock, lock:
        assert (
            together([lambda: lock.acquire(False), lambda: lock.acquire(timeout=0.01)])
            == [False] * 2
        )
        with pytest.raises(RuntimeError):
            together([lock.release])
    with pytest.raises(RuntimeError):
        lock.release()
    assert together([lambda: lock.acquire(False)]) == [True]


def test_a_users_code_may_draw_in_the_middle_of_a_call(cls):
    engine = cls(1)

    class Greedy:
        def __index__(self):
            return 1 + engine.below(5)

    class Watched(list):
        def __setitem__(self, index, value):
            engine.uniform()
            super().__setitem__(index, value)

    assert 1 <= len(engine.uniform(Greedy())) <= 5
    engine.seed(Greedy())
    assert 0 <= stdlib.Random(engine).randrange(Greedy()) < 5
    for shuffler in (engine, random.Generator(engine), stdlib.Random(engine)):
        items = Watched(range(9))
        shuffler.shuffle(items)
        assert sorted(items) == list(range(9))


def test_a_list_that_shrinks_under_us_never_crashes():
    result = run_python("""
        import signal, threading, xotwist as xt, xotwist.random, xotwist.stdlib
        rng, items = xt.stdlib.Random(1), []
        calls = [
            rng.shuffle, xt.MT19937(1).shuffle, xt.random.default_rng(1).shuffle,
            lambda items: rng.sample(items, len(items)),
            lambda items: rng.choices(items, cum_weights=items, k=10**6),
        ]
        for call in calls:
            items[:] = map(float, range(10**6))
            if hasattr(signal, "setitimer"):
                signal.signal(signal.SIGALRM, lambda *_: items.clear())
                signal.setitimer(signal.ITIMER_REAL, 0.001)
            try:
                call(items)
            except (IndexError, ValueError):
                pass

        items[:] = range(100)
        with rng.engine.lock:
            chooser = threading.Thread(target=rng.choice, args=[items])
            chooser.start()
            chooser.join(0.05)
            items.clear()
        chooser.join()
        print("survived")
    """)
    assert result.stdout == "survived\n"
    assert "IndexError" in result.stderr


@pytest.mark.parametrize("kind", [np.random.PCG64, np.random.PCG64DXSM, np.random.MT19937])
def test_threads_share_one_of_numpys_bit_generators_with_numpy(kind, small_pieces):
    source = kind(1)
    ours, hosts = random.Generator(source), np.random.Generator(source)
    calls = [
        *[(20_000, ours.random)] * 2,
        (5000, hosts.random),
        (3000, lambda: ours.random(7)),
        (30, lambda: ours.random(20_001)),
        (10, lambda: ours.random(1000, workers=2)),
        (30, lambda: hosts.random(20_001)),
        (5000, random.RandomState(source).rand),
    ]
    assert_serial(calls, np.random.Generator(kind(1)).random)


def assert_serial(calls, serial_fill):
    parts = together(
        [lambda n=n, call=call: np.ravel([call() for _ in range(n)]) for n, call in calls]
    )
    drawn = np.sort(np.concatenate(parts))
    assert np.array_equal(drawn, np.sort(serial_fill(len(drawn))))


def test_threads_share_numpys_global_generator():
    random.seed(1)
    calls = [(9000, random.rand), (9000, np.random.rand), (9000, random.uniform)]
    calls += [(30, lambda: random.rand(9001)), (30, lambda: np.random.rand(9001))]
    assert_serial(calls, np.random.RandomState(1).rand)


@pytest.mark.parametrize("shared", ["object", "module"])
def test_threads_share_a_random_with_cpython(shared):
    ours = stdlib.Random() if shared == "object" else stdlib
    hosts = cpython_random.Random.__base__.getrandbits.__get__(
        ours if shared == "object" else cpython_random._inst
    )
    ours.seed(1)
    calls = [
        *[(30_000, lambda: ours.getrandbits(32))] * 2,
        (30_000, lambda: hosts(32)),
        (30, lambda: np.frombuffer(ours.randbytes(40_000), "<u4")),
        (3000, lambda: np.frombuffer(ours.randbytes(40), "<u4")),
    ]
    assert_serial(calls, lambda n: np.frombuffer(cpython_random.Random(1).randbytes(4 * n), "<u4"))


@pytest.mark.parametrize("shared", ["object", "module"])
def test_threads_never_get_the_same_spare(shared):
    ours = stdlib.Random() if shared == "object" else stdlib
    ours.seed(1)
    drawn = np.ravel(together([lambda: [ours.gauss() for _ in range(40_000)]] * 3))
    serial = cpython_random.Random(1)
    assert len(set(drawn)) == len(drawn)
    assert set(drawn) <= {serial.gauss() for _ in range(2 * len(drawn))}


def test_threads_that_make_first_calls_reseed_and_install_at_once_never_crash():
    run_python("""
        import random, sys, threading, numpy as np, xotwist as xt
        import xotwist.random as xr, xotwist.stdlib as xs
        from concurrent.futures import ThreadPoolExecutor
        sys.setswitchinterval(1e-5)
        rng, generator, items = xs.Random(1), xr.default_rng(1), list(range(99))
        calls = [
            xs.gauss, random.gauss, rng.gauss, lambda: xs.seed(2), lambda: rng.seed(2),
            lambda: rng.shuffle(items), lambda: xs.sample(items, 9), lambda: rng.engine.uniform(),
            lambda: xs.betavariate(2, 3), xr.randn, np.random.randn, lambda: xr.seed(2),
            lambda: generator.poisson(50, 2000), lambda: generator.choice(items),
            lambda: (xt.install(), xt.uninstall()) if random.random() < 0.01 else None,
        ]
        def work(seed):
            for call in random.Random(seed).choices(calls, k=6000):
                call()
        list(ThreadPoolExecutor(4).map(work, range(4)))
        assert sorted(items) == list(range(99))
        from xotwist._accelerate.self_check import withdrawals
        assert not withdrawals
    """)


def test_a_timeout_is_kept_beside_a_busy_thread():
    """Each nap ends with a wait for the GIL, which must count towards the timeout."""
    sys.setswitchinterval(0.005)
    lock, done = xt.Xoshiro256(1).lock, threading.Event()

    def spin():
        while not done.is_set():
            pass

    def wait():
        times = []
        while len(times) < 5 and min(times, default=1) > 0.3:  # the machine may be busy too
            start = time.monotonic()
            taken = lock.acquire(timeout=0.1)
            times.append(time.monotonic() - start)
        done.set()
        return taken, min(times)

    with lock:
        taken, seconds = together([spin, wait])[1]
    assert not taken and 0.099 <= seconds <= 0.3
