"""No tool can tell our methods from the host's: under install(), or with swapped imports."""

import _random
import contextlib
import inspect
import random
import warnings
from unittest import mock

import joblib
import numpy as np
import pytest
from helpers import fingerprint, run_python
from observations import EXACT, SHARED, differences, error_of, observe

import xotwist as xt
import xotwist.random as xr
import xotwist.stdlib as xs
from xotwist._binding import native
from xotwist._hosts.numpy.host import GENERATOR, RANDOM_STATE
from xotwist.stdlib._drop_in import RANDOM

# Each class's module and name, what it is made from, and its methods.
CLASSES = {
    "Random": (random, xs, lambda: 1, RANDOM),
    "Generator": (np.random, xr, lambda: np.random.PCG64(1), GENERATOR),
    "RandomState": (np.random, xr, lambda: 1, RANDOM_STATE),
}
each_class = pytest.mark.parametrize("name", CLASSES)


def forms(module, name):
    """Each fast method from its class, from an instance and from the module."""
    _, _, source, host = CLASSES[name]
    cls = getattr(module, name)
    owners = {"class": cls, "instance": cls(source())}
    owners |= {} if name == "Generator" else {"module": module}
    return {
        f"{title}.{method.name}": getattr(owner, method.name)
        for title, owner in owners.items()
        for method in host.methods.values()
        if hasattr(owner, method.name) and (title != "module" or method.name in module.__all__)
    }


@each_class
def test_install_changes_no_observation(name):
    functions = forms(CLASSES[name][0], name)
    observe(functions, EXACT)  # which fills the attributes that are made on demand
    before = observe(functions, EXACT)
    with xt.install():
        slow = {title.partition(".")[2] for title, f in functions.items() if not native.is_fast(f)}
        assert slow <= {"random", "getrandbits", "seed"}
        assert not differences(before, observe(functions, EXACT))
    assert not differences(before, observe(functions, EXACT))
    for observation in EXACT.keys() - {"source", "closure", "weak method"}:  # NumPy's refuse these
        results = [value for (_, each), value in before.items() if each == observation]
        assert not all(
            isinstance(value, type) and issubclass(value, Exception) for value in results
        )


@each_class
def test_a_drop_ins_methods_look_like_the_hosts(name):
    hosts, ours = (forms(module, name) for module in CLASSES[name][:2])
    hosts.pop("module.seed", None)  # in NumPy no method, but a function
    found = differences(observe(hosts, SHARED), observe(ours, SHARED))
    # A built-in method shows the name of its class, which is ours.
    assert not {
        key: pair
        for key, pair in found.items()
        if repr(pair[0]).replace("_random.", "") != repr(pair[1]).replace("SharedRandom", "Random")
    }
    for title, function in hosts.items():
        assert ours[title].__doc__.startswith(inspect.cleandoc(function.__doc__ or "")[:20]) or (
            ours[title].__doc__ == function.__doc__
        )
        if name != "Random":
            assert ours[title].__module__ == function.__module__


def test_a_signature_is_the_hosts_with_our_additions():
    for name, (host, ours, _, described) in CLASSES.items():
        for method in described.methods.values():
            theirs, found = (
                list(
                    inspect.signature(
                        getattr(getattr(module, name), method.name)
                    ).parameters.values()
                )
                for module in (host, ours)
            )
            added = method.additions if name == "Generator" else []
            assert found[: len(theirs)] == theirs
            assert [each.name for each in found[len(theirs) :]] == added
            assert [each.name for each in theirs[1:]] == list(method.defaults)


@pytest.fixture(params=["installed", "swapped"])
def modules(request):
    """`random` and `numpy.random`, made fast in one of the two ways."""
    with xt.install() if request.param == "installed" else contextlib.nullcontext():
        yield (random, np.random) if request.param == "installed" else (xs, xr)


def test_joblibs_cache_tells_two_seeds_apart(modules, tmp_path):
    memory = joblib.Memory(tmp_path, verbose=0)
    values = [memory.cache(modules[1].default_rng(seed).normal)(0, 1) for seed in (1, 2)]
    assert values == [0.345584192064786, 0.18905338179353307]


def test_a_method_mocked_with_autospec(modules):
    std = modules[0]
    with mock.patch.object(std.Random, "randint", autospec=True, side_effect=lambda self, a, b: b):
        assert std.Random(1).randint(1, 7) == 7
        with pytest.raises(TypeError):
            std.Random(1).randint(1)
    assert std.Random(1).randint(1, 100) == 18


class Core(_random.Random):
    def random(self):
        return super().random() / 2

    def getrandbits(self, k):
        return super().getrandbits(k) | 1

    def seed(self, n):
        super().seed(n + 1)


def test_a_class_between_random_and_the_built_in_generator(modules):
    def draws(base):
        class Mixed(base, Core):
            pass

        class Deferring(base, Core):
            def random(self):
                return super().random()

        return [
            (rng.random(), rng.getrandbits(8), rng.uniform(0, 1), rng.gauss(), rng.randint(0, 99))
            for rng in (Mixed(1), Deferring(1))
        ]

    expected = native.call_host_only(draws, random.Random)
    assert expected[0][0] == random.Random(2).random() / 2
    assert draws(modules[0].Random) == expected


def test_borrowed_methods(modules):
    class Borrower:
        uniform, randint = modules[0].Random.uniform, modules[0].Random.randint

        def random(self):
            return 0.25

        def randrange(self, start, stop):
            return start

        def _randbelow(self, n):
            return 0

    assert (Borrower().uniform(0, 8), Borrower().randint(3, 9)) == (2, 3)
    assert modules[0].Random.uniform(self=random.Random(1), a=0, b=1) == 0.13436424411240122
    assert modules[1].Generator.random(np.random.default_rng(42)) == 0.7739560485559633


@pytest.mark.parametrize("name", ["rand", "randn", "normal"])
def test_the_errors_of_cythons_own_calling(modules, name):
    def errors(cls):
        function, instance = getattr(cls, name), cls(1)
        calls = [((), {}), ((), {"self": instance}), ((instance,), {"a": 1}), ((instance, "a"), {})]
        return [error_of(function, *arguments, **keywords) for arguments, keywords in calls]

    with xt.install():
        xt.uninstall()
        expected = errors(np.random.RandomState)
        if modules[1] is np.random:
            xt.install()
        assert errors(modules[1].RandomState) == expected


def test_warnings_and_tracebacks_name_the_hosts_lines(modules):
    def complaints(std, numpy):
        rng = std.Random(1)
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            errors = [
                error_of(lambda: rng.randrange(10.0)),
                error_of(lambda: rng.randrange(1.5, 3)),
                error_of(lambda: rng.choices("ab", 5)),
                error_of(lambda: rng.choices([], k=1)),
                error_of(lambda: rng.sample("ab", 3)),
                error_of(lambda: rng.shuffle((1, 2))),
                error_of(lambda: numpy.RandomState(1).shuffle(np.eye(3).view(Unusual)[0].flat)),
                error_of(lambda: numpy.normal(0, -1)),
                fingerprint(rng.triangular(1, 1, 1)),
                fingerprint(rng.sample("ab", 2, counts=[2, 1])),
            ]
        return errors, [(each.category, each.filename, each.lineno) for each in caught]

    class Unusual(np.ndarray):
        pass

    found = complaints(*modules)
    xt.uninstall()
    assert found == complaints(random, np.random)
    assert found[1] and {filename for _, filename, _ in found[1]} == {__file__}


def test_torch_compiles_a_function_that_calls_random():
    pytest.importorskip("torch")
    run_python("""
        import random, numpy as np, torch, xotwist as xt
        def shifted(x):
            return x + random.randint(1, 100) + random.uniform(0, 1) + random.randrange(9)
        def results():
            torch.compiler.reset()
            compiled = torch.compile(shifted, backend="eager", fullgraph=True)
            compiled(torch.zeros(1))
            random.seed(1)
            return [compiled(torch.zeros(1)).item() for _ in range(3)]
        expected = results()
        xt.install()
        assert results() == expected
    """)
