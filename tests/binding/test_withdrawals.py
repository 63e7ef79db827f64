"""On a host that is not as we expect, its own code runs, and `info` says why."""

import sys

import pytest
from helpers import run_python

from xotwist._hosts.numpy.host import GENERATOR, RANDOM_STATE

# It ends by printing the methods that passed their calls on, and then `info`.
COMPARE = """
import random, sys, numpy as np, xotwist.stdlib as xs, xotwist.random as xr
from xotwist._binding import native
from xotwist._command_line.commands import main

# These have tests of their own, and are slow to import.
sys.modules["torch"] = sys.modules["scipy"] = sys.modules["numba"] = None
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


def withdrawn_after(arrangement, notes=False):
    slow, *info = run_python(arrangement + COMPARE).stdout.splitlines()
    first = next(i for i, line in enumerate(info) if line.startswith("withdrawn:"))
    return set(slow.split()), [line.strip() for line in info[5 if notes else first :]]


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
        "from xotwist._hosts.stdlib import states as checks\n"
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
from xotwist._binding import layouts
real = layouts.memory_of
layouts.memory_of = lambda probe: bytes(64) if type(probe).__name__ == {name!r} else real(probe)
""")
    assert slow == both_methods(*(f"{name}/{kind}" for kind in KINDS))
    reason = f"the layout of numpy.random.{name}: the bit generator is in 0 places"
    assert info == ["withdrawn: 1", reason]


OTHER_VALUES = "uniform(1.3, 4) gives other values than the host's"


@pytest.mark.parametrize(
    ("formula", "reason"),
    [
        ("b - (b - a) * self.random()", OTHER_VALUES),
        ("a + (b - a) * self.random() + (self.random() == 2)", OTHER_VALUES),
        ("a + (b - a) * (self.random() or 0.5)", OTHER_VALUES),
        (
            "setattr(self, 'gauss_next', 0.5) or a + (b - a) * self.random()",
            "uniform(1.3, 4) leaves another state than the host's",
        ),
        ("a + (b - a) * self.random() + {1: 0}[a]", "it raised KeyError(1.3)"),
        ("a + (b - a) * self.random() + 0 / (a - 1.3)", "it raised ZeroDivisionError("),
    ],
    ids=["formula", "words used", "rare branch", "final state", "any error", "a sampler's error"],
)
def test_another_algorithm_in_cpython(formula, reason):
    slow, info = withdrawn_after(f"""
import random
random.Random.uniform.__code__ = (lambda self, a, b: {formula}).__code__
import xotwist.stdlib
from xotwist._accelerate.self_check import withdrawals
xotwist.stdlib.randint(1, 2)
assert not withdrawals, "it is checked at its own first use"
""")
    assert slow == {"Random.uniform", "module.uniform"}
    assert len(info) == 2 and info[1].startswith(f"random.Random.uniform: {reason}")


@pytest.mark.parametrize(
    ("formula", "reason"),
    [
        ("-real(self, *a, **k)", "gives other values"),
        ("(real(self, *a, **k), k.get('size') and self.random())[0]", "leaves another state"),
    ],
    ids=["formula", "final state"],
)
def test_another_algorithm_in_numpy(formula, reason):
    slow, info = withdrawn_after(f"""
from xotwist._hosts.numpy.host import GENERATOR
real = GENERATOR.functions["triangular"]
GENERATOR.functions["triangular"] = lambda self, *a, **k: {formula}
""")
    assert slow == {f"Generator/{kind}.triangular" for kind in KINDS}
    assert info[0] == "withdrawn: 1"
    assert (
        info[1].startswith("numpy.random.Generator.triangular: triangular(") and reason in info[1]
    )


@pytest.mark.parametrize("way_in", ["import xotwist.stdlib as rng", "xt.install(); rng = random"])
def test_a_self_check_that_raises_is_tried_again_ever_less_often(way_in):
    run_python(f"""
        import random, sys, xotwist as xt
        real, tries = random._log, []
        def log(x):
            if "xotwist" in sys._getframe(2).f_code.co_filename:
                tries.append(x)
                raise LookupError("broken")
            return real(x)
        random._log = log
        {way_in}
        from xotwist._accelerate.self_check import withdrawals
        from xotwist._binding import native
        def passed_on(calls):
            before = native.passed_on()
            for _ in range(calls):
                rng.seed(1)
                assert rng.expovariate(1) == 0.1442910641095092
            return native.passed_on() - before
        assert passed_on(1) == 1
        assert list(withdrawals.values()) == ["it raised LookupError('broken')"]
        each_time = len(tries)
        assert passed_on(99) == 99 and len(tries) == 7 * each_time
        random._log = real
        assert passed_on(100) == 27 and not withdrawals
    """)


@pytest.mark.parametrize("installed", [False, True])
@pytest.mark.parametrize("imported", ["before", "inside"])
@pytest.mark.parametrize(
    ("target", "result", "draw", "expected"),
    [
        (
            "numpy.random.PCG64",
            "npr.PCG64(42)",
            "ours.Generator(npr.PCG64(7)).random()",
            0.7739560485559633,
        ),
        (
            "numpy.random.RandomState",
            "npr.RandomState(1)",
            "npr.RandomState(7).rand() + 0 * ours.rand()",
            0.417022004702574,
        ),
        (
            "random.Random",
            "random.Random(1)",
            "random.Random(7).uniform(0, 1) + 0 * std.gauss()",
            0.13436424411240122,
        ),
        ("random.Random.uniform", "0.25", "random.Random(7).uniform(0, 1) + 0 * std.gauss()", 0.25),
        (
            "random.Random.random",
            "0.25",
            "random.Random(7).uniform(0, 1) + 0 * std.randint(1, 2)",
            0.25,
        ),
    ],
    ids=lambda value: value if type(value) is str and "(" not in value else "",
)
def test_a_first_draw_inside_a_mock(target, result, draw, expected, imported, installed):
    way_in = (
        "import xotwist; xotwist.install(); ours, std = npr, random"
        if installed
        else "import xotwist.random as ours, xotwist.stdlib as std"
    )
    run_python(f"""
        import random, numpy.random as npr
        from unittest import mock
        {way_in if imported == "before" else ""}
        with mock.patch({target!r}, return_value={result}) as mocked:
            {way_in if imported == "inside" else ""}
            assert {draw} == {expected}
        assert mocked.call_count == 1
        from xotwist._binding import native
        from xotwist._accelerate import self_check
        before = native.passed_on()
        assert std.Random(1).uniform(0, 1) == 0.13436424411240122
        expected = native.call_host_only(npr.default_rng(1).uniform, 0.3, 1, 99)
        assert (ours.default_rng(1).uniform(0.3, 1, 99) == expected).all()
        assert not self_check.withdrawals and native.passed_on() == before
    """)


NEWER_NUMPY = "import numpy; numpy.__version__ = '2.99.0.dev1'\n"
NEWER_CPYTHON = "from xotwist._hosts.stdlib import host; host.HOST.is_tested = False\n"
LONGER_CHECK = "is newer than any that xotwist was tested on"


def test_the_long_check_withdraws_nothing_and_starts_no_thread():
    _, info = withdrawn_after(
        NEWER_NUMPY + NEWER_CPYTHON + "from xotwist._accelerate import hosts\n"
        # numba has no long check, and refuses to be imported beside this NumPy.
        "for name in ('random', 'numpy', 'scipy'): hosts.load(name).check()\n"
        "from xotwist._binding import lib; assert not lib.xt_threads_so_far().started",
        notes=True,
    )
    assert info[0].startswith("Python 3.") and LONGER_CHECK in info[0]
    assert info[2].startswith(f"NumPy 2.99.0.dev1 {LONGER_CHECK}")
    assert info[4:] == ["withdrawn: nothing"]


@pytest.mark.parametrize(
    ("name", "changed", "is_new_regime"),
    [
        ("vonmises", "(1e5 < last) & (last <= 1e6)", False),
        ("poisson", "(last >= 9.999) & (last < 10)", False),
        ("standard_gamma", "last == 1", False),
        ("poisson", "(3000 < last) & (last < 3100)", True),
        ("weibull", "last > 1e9", True),
    ],
)
def test_a_numpy_that_differs_for_some_parameters(name, changed, is_new_regime):
    change = f"""
from xotwist._hosts.numpy.host import GENERATOR
real = GENERATOR.functions[{name!r}]
def changed(self, *parameters, **options):
    last, values = parameters[-1], real(self, *parameters, **options)
    return values + ({changed})
GENERATOR.functions[{name!r}] = changed
print(GENERATOR.check({name!r}))
"""
    assert run_python(NEWER_NUMPY + change).stdout == "None\n"
    if GENERATOR.host.is_tested:
        assert run_python(change).stdout == ("0\n" if is_new_regime else "None\n")


def test_a_cpython_with_a_new_regime():
    slow, _ = withdrawn_after(
        NEWER_CPYTHON + "import random; random.Random.uniform.__code__ = "
        "(lambda self, a, b: a + (b - a) * self.random() + (1e4 < b < 1e5)).__code__"
    )
    assert slow == {"Random.uniform", "module.uniform"}


def test_every_method_with_parameters_sweeps_them():
    methods = [method for host in (GENERATOR, RANDOM_STATE) for method in host.methods.values()]
    assert [each.name for each in methods if each.limits and "sweep(" not in each.examples] == []


@pytest.mark.skipif(sys.version_info < (3, 12), reason="has no binomialvariate")
@pytest.mark.parametrize("draws_again", [(), ("log2",), ("log2", "division")])
def test_binomialvariate_with_each_of_cpythons_fixes(draws_again):
    """CPython's own source is given, or loses, the handlers that draw again after a 0."""
    run_python(f"""
        import ast, inspect, random, textwrap
        class Rewriter(ast.NodeTransformer):
            def visit_Try(self, node):
                return self.visit(node.body[0])
            def visit_Assign(self, node):
                text = ast.unparse(node)
                fix = "log2" if "_log2(random())" in text else "division" * ("a / us" in text)
                if fix not in {draws_again}:
                    return node
                errors = "ValueError, ZeroDivisionError"
                return ast.parse(f"try: {{text}}\\nexcept ({{errors}}): continue").body
            visit_AugAssign = visit_Assign
        tree = ast.parse(textwrap.dedent(inspect.getsource(random.Random.binomialvariate)))
        made = {{}}
        exec(ast.unparse(Rewriter().visit(tree)), vars(random), made)
        random.Random.binomialvariate.__code__ = made["binomialvariate"].__code__

        import xotwist.stdlib
        from xotwist._binding import native
        def outcome(rng, n):
            rng.setstate((3, (0, 0, *range(2**31, 2**32, 2**21 + 12345)[:622], 0), None))
            try:
                return rng.binomialvariate(n, 0.25), rng.random()
            except (ValueError, ZeroDivisionError) as error:
                return repr(error)
        before = native.passed_on()
        ours = [outcome(xotwist.stdlib.Random(), n) for n in (9, 100)]
        assert ours == [outcome(random.Random(), n) for n in (9, 100)]
        assert sum(type(each) is tuple for each in ours) == {len(draws_again)}
        assert native.passed_on() == before
    """)


@pytest.mark.parametrize(
    "first", ["gamma(2.5)", "f(3, 4)", "dirichlet([2, 3])", "multivariate_normal([0], [[1]])"]
)
def test_what_builds_on_a_withdrawn_sampler_is_withdrawn(first):
    run_python(f"""
        import numpy as np, xotwist as xt
        from xotwist._accelerate.self_check import withdrawals
        from xotwist._binding import native
        from xotwist._hosts.numpy.host import GENERATOR
        GENERATOR.host.is_tested = False
        real = GENERATOR.functions["standard_normal"]
        xt.install()
        GENERATOR.functions["standard_normal"] = lambda *args, **kwargs: -real(*args, **kwargs)
        rng = np.random.default_rng(1)
        rng.random()
        assert native.passed_on() == 0
        rng.{first}
        assert native.passed_on() >= 1
        reason = withdrawals["numpy.random.Generator.{first.partition("(")[0]}"]
        assert reason.startswith("it builds on")
    """)
