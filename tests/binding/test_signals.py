"""A signal handler's exception reaches the program, and other threads get their turns."""

import signal

import pytest
from helpers import run_python

pytestmark = pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="needs a timer's signal")

WAYS_IN = {
    "installed": "import random, numpy.random as npr, xotwist; xotwist.install()",
    "swapped": "import xotwist.stdlib as random, xotwist.random as npr",
}
each_way_in = pytest.mark.parametrize("way_in", WAYS_IN.values(), ids=WAYS_IN)

HANDLERS = {
    "plain": "def handler(number, frame): raise ERROR",
    "without its frame": "def handler(number, frame): del number, frame; raise ERROR",
    "once": "def handler(*given): signal.signal(given[0], signal.SIG_IGN); raise ERROR",
    "partial": "handler = functools.partial(lambda error, *_: throw(error), ERROR)",
}


@each_way_in
@pytest.mark.parametrize("handler", HANDLERS.values(), ids=HANDLERS)
@pytest.mark.parametrize("error", ["TimeoutError", "ValueError"])
def test_an_exception_during_a_first_use(way_in, handler, error):
    """The signal comes ever later, until the self-check gets through."""
    run_python(f"""
        import functools, itertools, signal
        {way_in}
        from xotwist._binding import native
        from xotwist._accelerate import self_check
        ERROR = {error}("from the handler")
        def throw(error):
            raise error
        {handler}
        for make, draw, expected in (
            (lambda: random.Random(1), lambda rng: rng.expovariate(1), 0.1442910641095092),
            (lambda: npr.default_rng(42), lambda rng: rng.uniform(), 0.7739560485559633),
        ):
            rng, raised = make(), 0
            for delay in itertools.count(1):
                signal.signal(signal.SIGALRM, handler)
                try:
                    signal.setitimer(signal.ITIMER_REAL, 1e-5 * 1.2**delay)
                    value = draw(rng)
                    while True:
                        pass
                except {error} as caught:
                    assert caught is ERROR
                if "value" in globals() or rng.random() != make().random():
                    break
                rng, raised = make(), raised + 1
            globals().pop("value", None)
            before = native.passed_on()
            assert raised > 3 and draw(make()) == expected and native.passed_on() == before
        assert not self_check.withdrawals
    """)


@each_way_in
@pytest.mark.parametrize("handler", HANDLERS.values(), ids=HANDLERS)
@pytest.mark.parametrize("error", ["TimeoutError", "ValueError"])
def test_a_signal_that_comes_at_every_attempt(way_in, handler, error):
    run_python(f"""
        import functools, signal, sys
        {way_in}
        from xotwist._accelerate import self_check
        ERROR = {error}("from the handler")
        def throw(error):
            raise error
        {handler}
        def log(x):
            signal.signal(signal.SIGALRM, handler)
            signal.raise_signal(signal.SIGALRM)
        host = sys.modules["random"]
        host._log, real = log, host._log
        try:
            random.Random(1).expovariate(1)
        except {error}:
            host._log = real
        assert host._log is real and not self_check.withdrawals
    """)


@each_way_in
def test_an_exception_that_another_thread_sends_during_a_first_use(way_in):
    run_python(f"""
        import sys
        {way_in}
        from xotwist._accelerate import self_check
        def log(x, real=sys.modules["random"]._log, sent=[]):
            if not sent:  # as such an exception is: once, and from no handler
                sent.append(x)
                raise TimeoutError
            return real(x)
        sys.modules["random"]._log = log
        rng = random.Random(1)
        try:
            rng.expovariate(1)
        except TimeoutError:
            assert rng.expovariate(1) == 0.1442910641095092 and not self_check.withdrawals
        else:
            raise SystemExit("swallowed")
    """)


@each_way_in
@pytest.mark.parametrize(
    "call",
    [
        "rng.choice(Wrapped())",
        "rng.choice(2, p=Wrapped())",
        "rng.normal(Wrapped())",
        "rng.normal([Wrapped()])",
        "rng.integers(Wrapped())",
        "rng.permutation(Wrapped())",
        "rng.dirichlet(Wrapped())",
        "rng.multinomial(3, Wrapped())",
        "rng.random(2, dtype=WithDtype)",
    ],
)
def test_an_exception_while_an_argument_is_converted(way_in, call):
    run_python(f"""
        import signal, numpy as np
        {way_in}
        def handler(*_):
            signal.signal(signal.SIGALRM, signal.SIG_IGN)
            raise TimeoutError
        class Wrapped:
            def __len__(self):
                return 2
            def __array__(self, dtype=None, copy=None):
                signal.raise_signal(signal.SIGALRM)
                return np.array([0.5, 0.5])
        asked = []
        class Dtype:
            def __get__(self, instance, owner):
                asked.append(True)
                signal.raise_signal(signal.SIGALRM)
                return np.dtype("f4")
        class WithDtype:
            dtype = Dtype()
        def outcome(call):
            signal.signal(signal.SIGALRM, handler)
            try:
                call(npr.default_rng(1))
            except Exception as error:
                return type(error)
        def is_swallowed_by_numpy():
            '''Some releases drop any error of a `dtype` attribute.'''
            return asked and outcome(call) is outcome(lambda rng: np.dtype(WithDtype))
        from xotwist._binding import native
        call = lambda rng: {call}
        assert outcome(call) is native.call_host_only(outcome, call)
        assert outcome(call) is TimeoutError or is_swallowed_by_numpy()
    """)


@each_way_in
def test_a_handler_exits_while_a_changing_class_draws(way_in):
    run_python(f"""
        import signal, sys
        {way_in}
        class Counting(random.Random):
            draws = 0
        rng = Counting(1)
        signal.signal(signal.SIGALRM, lambda *_: sys.exit())
        for _ in range(100):
            try:
                signal.setitimer(signal.ITIMER_REAL, 0.001)
                while signal.getitimer(signal.ITIMER_REAL)[0]:
                    Counting.draws += 1
                    rng.randint(1, 6), rng.gauss()
                for _ in range(10**6):
                    pass
            except SystemExit:
                continue
            raise AssertionError("swallowed")
    """)


LONG_CALLS = [
    "choices('ab', k=N)",
    "choices(items, cum_weights=range(1, N + 1), k=N // 9)",
    "sample(items, N)",
    "sample(range(10**12), N)",
    "shuffle(items * 5)",
]


@each_way_in
def test_a_handler_sees_no_half_filled_list(way_in):
    run_python(f"""
        import gc, signal
        {way_in}
        N, looks = 2 * 10**6, []
        items = [0] * N
        def look(*_):
            looks.extend(each[-1] for each in gc.get_objects() if type(each) is list and each)
            signal.setitimer(signal.ITIMER_REAL, 0.002)
        signal.signal(signal.SIGALRM, look)
        for call in {LONG_CALLS!r}:
            looks.clear()
            signal.setitimer(signal.ITIMER_REAL, 0.002)
            result = eval("random." + call)
            signal.setitimer(signal.ITIMER_REAL, 0)
            assert looks and (result is None or gc.is_tracked(result))
        signal.signal(signal.SIGALRM, signal.SIG_IGN)
    """)


@each_way_in
def test_another_thread_runs_during_a_long_call(way_in):
    """The other thread must see the generator in states between the first and the last."""
    run_python(f"""
        import sys, threading
        {way_in}
        from xotwist._binding import native
        N, rng, seen, done = 4 * 10**6, random.Random(1), set(), []
        items = [0] * N
        def watch():
            while not done:
                seen.add(rng.getstate()[1][0])
        sys.setswitchinterval(0.0002)
        rng.choices("ab"), rng.sample("ab", 1), rng.shuffle([])
        threading.Thread(target=watch, daemon=True).start()
        for call in {LONG_CALLS!r}:
            for attempt in range(20):  # the other thread may find no processor for a while
                seen.clear()
                eval("rng." + call)
                if len(seen) > 4:
                    break
            assert len(seen) > 4, call
        done.append(True)
        assert native.passed_on() == 0
    """)


@each_way_in
def test_a_long_sample_is_of_the_list_as_it_was(way_in):
    run_python(f"""
        import signal, threading
        {way_in}
        items, never = list(range(2 * 10**6)), threading.Event()
        expected = random.Random(1).sample(items, len(items))
        threading.Thread(target=never.wait, daemon=True).start()
        rng = random.Random(1)
        start = rng.getstate()
        def empty_it(*_):
            if rng.getstate() != start:
                items.clear()
        signal.signal(signal.SIGALRM, empty_it)
        signal.setitimer(signal.ITIMER_REAL, 0.002, 0.002)
        found = rng.sample(items, len(items))
        signal.setitimer(signal.ITIMER_REAL, 0)
        assert not items and found == expected
    """)


# A generator, a long call and a short one. `items` is a list to shuffle.
SHARED = {
    "numpy.random": ("np.random.RandomState(1)", "rng.randn(N)", "rng.rand()"),
    "Generator": ("np.random.default_rng(1)", "rng.gamma(0.3, size=N)", "rng.random()"),
    "an engine": ("xt.MT19937(1)", "rng.gaussian(N)", "rng.uniform()"),
    "an irregular out": (
        "xt.Xoshiro256(1)",
        "rng.gaussian(out=np.empty(2 * N)[::2])",
        "rng.uniform()",
    ),
    "a list": ("xt.Xoshiro256(1)", "rng.shuffle(items) or items", "rng.uniform()"),
    "streams": ("xt.streams(1, '', 0, range(9))", "rng.gaussian(N // 9)", "rng.uniform()"),
    "compat": ("xt.compat.like('r', 1)", "rng.uniform(3 * N)", "rng.uniform()"),
}


@pytest.mark.parametrize(("make", "long_call", "short_call"), SHARED.values(), ids=SHARED)
def test_a_handler_joins_a_thread_that_needs_the_generator(make, long_call, short_call):
    run_python(f"""
        import faulthandler, signal, threading, numpy as np, xotwist as xt
        faulthandler.dump_traceback_later(60, exit=True)
        xt.install(workers=1)
        N, rng = 2 * 10**7, {make}
        items = [*range(N // 2)] if "items" in {long_call!r} else []
        expected = {long_call}
        {short_call}
        rng, stop, items = {make}, threading.Event(), [*range(len(items))]
        worker = threading.Thread(target=lambda: (stop.wait(), {short_call}))
        worker.start()
        signal.signal(signal.SIGALRM, lambda *_: (stop.set(), worker.join()))
        signal.setitimer(signal.ITIMER_REAL, 0.02)
        values = {long_call}
        if not np.array_equal(values, expected):  # on a slow machine the worker may come first
            rng, items = {make}, [*range(len(items))]
            {short_call}
            expected = {long_call}
        assert stop.is_set() and np.array_equal(values, expected), "one unbroken stretch"
    """)


@pytest.mark.parametrize("has_thread", [False, True])
def test_plain_ctrl_c_is_answered_with_or_without_other_threads(has_thread):
    run_python(f"""
        import faulthandler, os, signal, subprocess, threading, numpy as np, xotwist as xt
        faulthandler.dump_traceback_later(60, exit=True)
        signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job ignores it
        xt.install()
        rng = np.random.RandomState(1)
        rng.zipf(2)
        if {has_thread}:
            threading.Thread(target=threading.Event().wait, daemon=True).start()
        try:
            subprocess.Popen(f"sleep 0.3; kill -INT {{os.getpid()}}", shell=True)
            rng.zipf(1e4)  # which never ends
        except KeyboardInterrupt:
            rng.rand()
    """)


def test_a_handler_joins_a_thread_while_its_own_waits_for_the_lock():
    run_python("""
        import faulthandler, signal, threading, xotwist as xt
        faulthandler.dump_traceback_later(60, exit=True)
        rng, stop, holds = xt.Xoshiro256(1), threading.Event(), threading.Event()
        def work():
            with rng.lock:
                holds.set(), stop.wait()
            rng.uniform()
        (worker := threading.Thread(target=work)).start()
        holds.wait()
        signal.signal(signal.SIGALRM, lambda *_: (stop.set(), worker.join()))
        signal.setitimer(signal.ITIMER_REAL, 0.1)
        rng.uniform()
    """)


def test_an_exception_while_a_list_for_scipy_is_converted():
    """NumPy runs handlers as it walks a list. With `map`, no bytecode can run them earlier."""
    run_python("""
        import _thread, operator, signal, pytest
        from functools import partial
        from xotwist._binding import native
        def handler(*_):
            raise ValueError("from the handler")
        signal.signal(signal.SIGALRM, handler)
        native.import_numpy()
        assert native.plain_doubles([[1], [1, 1]], 0, 2) is None
        send_signal = partial(_thread.interrupt_main, signal.SIGALRM)
        convert = partial(native.plain_doubles, [[1]], 0, 2)
        with pytest.raises(ValueError, match="from the handler"):
            list(map(operator.call, [send_signal, convert]))
    """)
