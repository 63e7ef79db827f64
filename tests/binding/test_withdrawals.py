"""On a host that is not as we expect, its own code runs, and `info` says why."""

import pytest
from helpers import run_python

# It ends by printing the methods that passed their calls on, and then `info`.
COMPARE = """
import random, sys, numpy as np, xotwist.stdlib as xs, xotwist.random as xr
from xotwist._binding import native
from xotwist._command_line.commands import main

pairs = {"Random": (xs.Random(1), random.Random(1)), "module": (xs, random.Random(2))}
random.seed(2)
for kind in (np.random.PCG64, np.random.PCG64DXSM, np.random.MT19937):
    for name in ("Generator", "RandomState"):
        pairs[f"{name}/{kind.__name__}"] = [getattr(m, name)(kind(1)) for m in (xr, np.random)]
for title, pair in pairs.items():
    for name, arguments in (("uniform", (1, 2)), ("triangular", (1, 2, 2))):
        before = native.passed_on()
        ours, hosts = ([getattr(side, name)(*arguments) for _ in range(9)] for side in pair)
        assert ours == hosts, (title, name)
        if native.passed_on() > before:
            print(f"{title}.{name}", end=" ")
print()
sys.argv[1:] = ["info"]
main()
"""
KINDS = ("PCG64", "PCG64DXSM", "MT19937")


def withdrawn_after(arrangement):
    slow, *info = run_python(arrangement + COMPARE).stdout.splitlines()
    return set(slow.split()), [line.strip() for line in info[3:]]


def both_methods(*titles):
    return {f"{title}.{name}" for title in titles for name in ("uniform", "triangular")}


def test_nothing_is_withdrawn_unless_arranged():
    assert withdrawn_after("") == (set(), ["withdrawn: nothing"])


@pytest.mark.parametrize(
    ("words", "reason"),
    [
        ("lambda generator: [0] * 625", "its state is not where we read it"),
        ("lambda generator: list(real(generator))", "its state is not where we write it"),
    ],
)
def test_another_layout_of_random(words, reason):
    slow, info = withdrawn_after(
        "from xotwist._hosts.stdlib import self_check as checks\n"
        f"real = checks.state_words; checks.state_words = {words}"
    )
    assert slow == both_methods("Random", "module")
    assert info == ["withdrawn: 1", f"the layout of random.Random: {reason}"]


@pytest.mark.parametrize("kind", KINDS)
def test_another_layout_of_a_bit_generator(kind):
    slow, info = withdrawn_after(f"""
from xotwist._hosts.numpy import layouts
real = layouts._callbacks
def shifted(probe):
    found = real(probe)
    is_probe = type(probe).__name__ == {kind!r} and sys._getframe(1).f_code.co_name.endswith("view")
    return [found[0] - 8] if is_probe else found
import sys
layouts._callbacks = shifted
""")
    assert slow == both_methods(f"Generator/{kind}", f"RandomState/{kind}")
    assert info[0] == f"withdrawn: {1 + (kind == 'MT19937')}"  # `seed` serves no other
    assert info[1].startswith(f"the layout of numpy.random.{kind}: its state ")


@pytest.mark.parametrize("name", ["Generator", "RandomState"])
def test_another_layout_of_a_class(name):
    slow, info = withdrawn_after(f"""
from xotwist._hosts.numpy import layouts
real = layouts.memory_of
layouts.memory_of = lambda probe: bytes(64) if type(probe).__name__ == {name!r} else real(probe)
""")
    assert slow == both_methods(*(f"{name}/{kind}" for kind in KINDS))
    reason = f"the layout of numpy.random.{name}: the bit generator is in 0 places"
    assert info == ["withdrawn: 1", reason]


@pytest.mark.parametrize(
    ("formula", "reason"),
    [
        ("b - (b - a) * self.random()", "gives other values than the host's"),
        ("real(self, a, b) + (self.random() == 2)", "gives other values than the host's"),
        ("a + (b - a) * (self.random() or 0.5)", "gives other values than the host's"),
    ],
    ids=["formula", "words used", "rare branch"],
)
def test_another_algorithm_in_cpython(formula, reason):
    slow, info = withdrawn_after(f"""
import random
real = random.Random.uniform
random.Random.uniform = lambda self, a, b: {formula}
import xotwist.stdlib
from xotwist._binding.self_check import withdrawals
xotwist.stdlib.randint(1, 2)
assert not withdrawals, "it is checked at its own first use"
""")
    assert slow == {"Random.uniform", "module.uniform"}
    assert info == ["withdrawn: 1", f"random.Random.uniform: uniform(1.3, 4) {reason}"]


def test_another_algorithm_in_numpy():
    slow, info = withdrawn_after("""
import numpy as np
from xotwist._binding import native
real = np.random.Generator.triangular
native.set_class_attribute(np.random.Generator, "triangular", lambda *a, **k: -real(*a, **k))
""")
    assert slow == {f"Generator/{kind}.triangular" for kind in KINDS}
    assert info[0] == "withdrawn: 1"
    assert info[1].startswith("numpy.random.Generator.triangular: triangular(")
