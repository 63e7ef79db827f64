"""`run --verify` passes right programs unchanged, and catches a broken sampler."""

import re
import sys

import numpy as np
import pytest
from helpers import START_METHODS, needs_fork
from verifying import ROUND_OTHERWISE, totals

import xotwist as xt

EVERYTHING = """
import xotwist as xt, xotwist.random as xr, xotwist.stdlib as xs
from distribution_cases import CASES
from xotwist._binding import native
from xotwist._accelerate.examples import examples_in
from xotwist._hosts.numpy.host import GENERATOR, RANDOM_STATE
from xotwist._hosts.numpy.classes import examples_of
from xotwist.stdlib._drop_in import RANDOM

calls = 0
def call(rng, name, *args, **kwargs):
    global calls
    before = native.passed_on()
    result = getattr(rng, name)(*args, **kwargs)
    calls += native.passed_on() == before and native.is_fast(getattr(rng, name))
    print(name, result, args)

random.seed(1), np.random.seed(1)
for rng in (random, xs, xs.Random(1), xs.Random(xt.Xoshiro256(1)), xs.Random(xt.MT19937(1))):
    for method in RANDOM.methods.values():
        for example in [each for each in examples_in(method.examples) if not each.sweeps][:3] * 2:
            if method.name != "paretovariate" and 709 not in (arguments := example.arguments)()[0]:
                call(rng, method.name, *arguments()[0], **arguments()[1])
kinds = np.random.PCG64, np.random.PCG64DXSM, np.random.MT19937, xt.Xoshiro256, xt.MT19937
for host, name in ((GENERATOR, "Generator"), (RANDOM_STATE, "RandomState")):
    for module, kind in zip([np.random, xr] * 3, kinds):
        rng = getattr(module, name)(kind(1))
        for method in host.methods.values():
            if method.name != "seed":
                for example in examples_of(method, variant=1):
                    call(rng, method.name, *example.arguments()[0], **example.arguments()[1])
rng, x = xr.default_rng(1), np.arange(2000.0)
fields = np.zeros(5, [("a", "u1"), ("b", "f8")])
call(rng, "normal", x, 2, out=x, workers=2)
call(rng, "standard_gamma", x**2, out=np.empty(2000))
call(rng, "uniform", 1, 2, 9, dtype=np.float32)
call(rng, "permuted", x, out=x)
call(rng, "shuffle", x[::-3])
call(rng, "shuffle", fields[["b"]])
call(rng, "choice", np.array([None, "a", 1.5], object), 5)
call(rng, "choice", np.array([1, np.nan], np.longdouble))
call(rng, "choice", fields)
call(np.random, "rand", 2, 3)
call(np.random.RandomState(1), "seed", 5)
call(random, "shuffle", [int, {}, print])
call(random, "choices", [int, {}], cum_weights=(1, 2.5), k=3)
try:
    random.lognormvariate(800, 1)
except OverflowError:
    print(calls + 1)
"""


def test_every_method_agrees_and_the_output_is_unchanged(verify):
    plain, verified = verify(EVERYTHING, "--"), verify(EVERYTHING)
    assert (verified.returncode, verified.stdout) == (0, plain.stdout), verified.stderr
    assert verified.stderr.startswith(plain.stderr + "xotwist compared")
    compared, skipped = totals(verified)
    assert "all were equal" in verified.stderr and skipped == 0
    assert compared >= int(plain.stdout.split()[-1]) > 1500


@pytest.mark.parametrize(("action", "shown"), [("always", 3), ("default", 1)])
def test_a_warning_is_not_repeated(verify, action, shown):
    result = verify(f"""
        import warnings
        with warnings.catch_warnings():
            warnings.simplefilter({action!r})
            for _ in range(3):
                np.random.multivariate_normal([0, 0], [[1, 2], [2, 1]])
    """)
    assert (result.stderr.count("RuntimeWarning"), totals(result)) == (shown, (3, 0))


def test_every_bit_generator_and_container_is_compared(verify):
    result = verify("""
        for kind in (np.random.SFC64, np.random.Philox):
            np.random.Generator(kind(1)).normal(size=9)
        queue = collections.deque(range(9))
        random.shuffle(queue), random.choices(queue, dict.fromkeys(queue, 1).values())
    """)
    assert (result.returncode, totals(result)) == (0, (8, 0))  # with the seeding


def test_what_has_code_of_its_own_is_not_repeated(verify):
    result = verify("""
        class Noisy:
            def __array__(self, dtype=None, copy=None):
                print("converted")
                return np.ones(2)
        rng = np.random.default_rng(1)
        rng.choice(Noisy()), rng.normal([Noisy()]), rng.normal()
        random.choice(collections.UserList("a"))
        for _ in range(2):
            random.choices("ab", cum_weights=[fractions.Fraction(1), 2])
    """)
    assert (result.returncode, result.stdout, totals(result)) == (0, "converted\n" * 2, (3, 4))
    words = "Random.choices: cum_weights involves a Fraction, which has code of its own"
    assert f"  2 of {words}\n" in result.stderr


def test_it_says_if_nothing_was_compared(verify):
    result = verify("random.random(); sys.exit(3)")
    assert result.returncode == 3 and result.stderr.startswith("xotwist compared nothing")


def test_a_broken_sampler(verify, tmp_path):
    result = verify(f"{ROUND_OTHERWISE}break_it()\nprint('before')\ndraw()\nprint('after')")
    assert (result.returncode, result.stdout) == (1, "before\n")
    call, caller, place, ours, hosts, versions, total, _ = result.stderr.splitlines()
    assert call == "xotwist differs from the host in Generator.uniform(0.3, high=1, size=99)"
    assert caller == f"  called at {tmp_path / 'program.py'}:11"
    expected = np.random.default_rng(1).uniform(0.3, 1, 99)[int(place.split()[-1])]
    assert place.startswith("  in the result at item") and hosts == f"  the host: {expected!r}"
    assert ours.startswith("  xotwist:  np.float64(") and ours[12:] != hosts[12:]
    assert all(
        each in versions for each in (xt.__version__, np.__version__, sys.version.split()[0])
    )
    assert total == "xotwist compared 6 fast calls with the host's, and 1 differed."


@pytest.mark.parametrize(
    ("call", "change", "place"),
    [
        ("shuffle(list(range(5000)))", "random.reversed = iter", "in x, after the call, at item 0"),
        ("gauss()", "random._sin = abs", "in the final state"),
        ("expovariate(1)", "random._log = lambda x: 1 / 0", "the host: raised ZeroDivisionError"),
        (
            "expovariate(1)",
            "random._log = lambda x, log=random._log: np.float64(log(x))",
            "the host: np.float64(",
        ),
    ],
)
def test_each_kind_of_difference(verify, call, change, place):
    result = verify(f"random.Random(1).{call}\n{change}\nrandom.Random(1).{call}")
    assert result.returncode == 1 and place in result.stderr


@pytest.mark.parametrize(
    "where",
    [
        "try:\n        draw()\n    except BaseException:\n        sys.exit(0)",
        "threading.Thread(target=draw).start()",
        "signal.signal(signal.SIGTERM, print); draw()",
    ],
    ids=["caught", "in a thread", "beside a handler"],
)
def test_a_difference_always_fails_the_run(verify, where):
    result = verify(f"{ROUND_OTHERWISE}if True:\n    break_it()\n    {where}")
    assert result.returncode == 1 and "and 1 differed" in result.stderr


@pytest.mark.parametrize("method", START_METHODS)
@pytest.mark.parametrize("broken", [False, True])
def test_the_children_of_a_pool(verify, method, broken):
    """Leaving the pool's block kills its workers."""
    result = verify(f"""{ROUND_OTHERWISE}
if __name__ == "__main__":
    draw()
    with multiprocessing.get_context({method!r}).Pool(1, break_it if {broken} else None) as pool:
        print(len(pool.map(draw, range(7))))
""")
    assert (result.returncode, result.stdout) == (broken, "7\n")
    assert totals(result)[0] >= 8 and ("and 7 differed" in result.stderr) == broken
    assert result.stderr.count("xotwist differs") == broken


def test_a_subprocess(verify):
    result = verify("""
        child = [sys.executable, "-c", "import random; random.gauss(); random.gauss()"]
        print(subprocess.run(child, capture_output=True).stderr)
    """)
    assert (result.returncode, result.stdout, totals(result)) == (0, "b''\n", (2, 0))


@needs_fork
def test_threads_and_handlers_that_share_a_generator_are_no_difference(verify):
    result = verify("""
        sys.setswitchinterval(1e-5)
        def work():
            for _ in range(2000):
                random.random(), random.gauss(), np.random.randn(3)
        signal.signal(signal.SIGALRM, lambda *_: random.random())
        signal.setitimer(signal.ITIMER_REAL, 0.001, 0.001)
        other = threading.Thread(target=work)
        other.start(), work(), other.join()
        signal.setitimer(signal.ITIMER_REAL, 0)
    """)
    assert result.returncode == 0 and sum(totals(result)) == 8000, result.stderr
    assert "another thread or a signal handler stepped in" in result.stderr


def test_beside_a_profile(verify):
    result = verify("random.gauss(), np.random.rand()", "--profile", "--verify")
    assert totals(result) == (2, 0) and re.search(r"Random.gauss +1 ", result.stderr)


MAKING = """
import copy, pickle
legacy = np.random.RandomState(np.random.MT19937(np.random.SeedSequence(entropy=None)))
legacy.set_state(legacy.get_state())
copy.deepcopy(legacy), pickle.loads(pickle.dumps(np.random.default_rng().spawn(2)))
"""


def test_making_and_copying_generators_is_counted_and_compared(verify):
    result = verify(MAKING, "--profile", "--verify")
    assert result.returncode == 0 and totals(result)[0] > 15 and totals(result)[1] == 0
    for row in (
        "SeedSequence.__init__",
        "SeedSequence.generate_state",
        "MT19937.__init__",
        "MT19937.state",
    ):
        assert re.search(rf"{row} +[1-9]\d* +[\d.]+ +0\n", result.stderr), result.stderr


@pytest.mark.parametrize("make", ["default_rng(2**32)", "default_rng()", "MT19937(2**32)"])
def test_a_seed_sequence_that_differs(verify, make):
    result = verify(f"""
        np.random.{make}
        np.random.bit_generator._int_to_uint32_array = lambda n: np.array([n % 1000], "u4")
        np.random.{make}
    """)
    assert (
        result.returncode == 1 and "differs from the host in SeedSequence.__init__" in result.stderr
    )


def test_tensors_among_the_arguments_of_another_host(verify):
    pytest.importorskip("torch")
    result = verify(
        """
        import torch
        random.choice([torch.ones(2), torch.ones(2, device="meta"), torch.ones(2).to_sparse()])
        np.random.choice(2, p=torch.tensor([0.5, 0.5], dtype=torch.float64))
    """,
        "--torch",
        "--verify",
    )
    assert result.returncode == 0 and totals(result)[1] == 1, result.stderr
