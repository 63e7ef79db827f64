"""install() and uninstall(). Each test has a process of its own."""

import textwrap

import pytest
from helpers import run_python

IS_FAST = "from xotwist._binding import native; is_fast = native.is_fast\n"


def run(code, *arguments):
    return run_python(IS_FAST + textwrap.dedent(code), *arguments).stdout


def test_no_number_changes_and_the_fast_paths_run():
    program = """
        import random, sys, numpy as np, xotwist as xt
        from random import gauss
        from numpy.random import randn
        class Dice(random.Random):
            def roll(self):
                return super().randint(1, 6)
        random.seed(1), np.random.seed(1)
        def made():
            return random.Random(2), Dice(3), np.random.default_rng(4), np.random.RandomState(5)
        def draw(rng, dice, generator, legacy):
            print(gauss(), random.gauss(), random.random(), random.sample(range(99), 3))
            print(randn(), np.random.randn(2), np.random.randint(9), np.random.ranf())
            print(rng.gauss(), rng.choice("abc"), dice.roll(), legacy.randn(), legacy.poisson(20))
            print(generator.integers(9), generator.gamma(2, size=3), generator.spawn(1)[0].random())
        early = made()
        draw(*early)
        for step in (xt.install, xt.install, xt.uninstall, xt.uninstall, xt.install):
            if sys.argv[1:]:
                step()
                methods = gauss, randn, random.gauss, early[0].gauss, early[2].gamma
                assert all(is_fast(method) == (step is xt.install) for method in methods)
            draw(*early), draw(*made())
        assert native.passed_on() == 0
    """
    assert run(program, "install") == run(program)


def test_no_name_changes_and_uninstall_restores_the_code():
    run("""
        import copy, random, sys, numpy.random as npr, xotwist as xt
        owners = random, random.Random, npr, npr.mtrand, npr.Generator, npr.RandomState, copy
        def look():
            tables = *map(vars, owners), copy._deepcopy_dispatch
            return [{name: id(item) for name, item in table.items()} for table in tables]
        def fast():
            functions = random.gauss, npr.rand, npr.Generator.normal, npr.RandomState.seed
            return set(map(is_fast, functions))
        before, code = look(), random.Random.gauss.__code__
        import xotwist.stdlib, xotwist.random
        assert look() == before and fast() == {False}, "importing changes nothing"
        with xt.install():
            with xt.install():
                pass
            assert look() == before and fast() == {True}
        try:
            with xt.install():
                raise KeyError
        except KeyError:
            assert look() == before and fast() == {False}
        assert random.Random.gauss.__code__ is code
        assert not is_fast(random.random), "numba knows it by a hash of what it runs"
    """)


def test_installing_again_and_again_takes_no_memory():
    run("""
        import gc, random, sys, numpy as np, xotwist as xt
        def blocks_after(times):
            for _ in range(times):
                with xt.install():
                    random.gauss(), np.random.rand()
            gc.collect()
            return sys.getallocatedblocks()
        warm = blocks_after(5)
        assert blocks_after(500) - warm < 50
    """)


def test_a_users_own_code_and_defaults_are_kept():
    run("""
        import random, xotwist as xt
        xt.install()
        for _ in range(50):
            random.uniform(0, 1), random.gauss()
        random.Random.uniform.__code__ = (lambda self, a, b: "mine").__code__
        random.Random.gauss.__defaults__ = (5.0, 0.0)
        for step in (xt.install, xt.uninstall, xt.install):
            step()
            assert (random.uniform(0, 1), random.gauss()) == ("mine", 5.0)
    """)


def test_a_class_that_keeps_changing_is_examined_without_python_code():
    run("""
        import random, sys, xotwist as xt, xotwist.stdlib as xs
        xt.install()
        for base in (random.Random, xs.Random):
            generators = [type("Counting", (base,), {"draws": 0})(1) for _ in range(40)]
            generators[0].randint(1, 6), generators[0].gauss()
            entered = set()
            sys.setprofile(lambda frame, event, _: entered.add(frame.f_code.co_name))
            for rng in generators * 3:
                type(rng).draws += 1
                rng.randint(1, 6), rng.gauss()
            sys.setprofile(None)
            assert entered <= {"<module>", "randint", "gauss"} and native.passed_on() == 0
    """)


def test_a_programs_own_module_named_random(tmp_path):
    (tmp_path / "random.py").write_text("mine = 1")
    run_python(
        f"""
        import sys, xotwist as xt
        sys.modules.pop("random", None)
        xt.install()
        sys.path.insert(0, {str(tmp_path)!r})
        import random
        assert random.mine == 1
        """
    )


def test_a_users_own_replacements_are_kept():
    run("""
        import random, xotwist as xt
        from unittest import mock
        random.randint = before = lambda a, b: 4
        xt.install()
        random.choice = after = lambda items: 5
        with mock.patch.object(random.Random, "random", return_value=0.25):
            assert random.uniform(0, 4) == random.Random().uniform(0, 4) == 1
        xt.uninstall()
        assert (random.randint, random.choice) == (before, after)
    """)


@pytest.mark.parametrize(
    "statement",
    [
        "import numpy",
        "from numpy.random import rand",
        "import numpy.random.mtrand",
        "import importlib.util; importlib.util.find_spec('numpy.random')",
        "import xotwist.random",
        "import xotwist.mtwist",
        "import xotwist.compat",
        "import xotwist._command_line.commands",
        "xt.Xoshiro256(1)",
        "xt.load",
        "sys.modules.pop('random', None); import xotwist._hosts.stdlib.host",
    ],
)
def test_numpy_is_patched_however_it_is_imported(statement):
    run(f"""
        import sys, xotwist as xt
        xt.install()
        assert "numpy" not in sys.modules
        {statement}
        import numpy as np
        assert is_fast(np.random.rand) and is_fast(np.random.default_rng().normal)
        assert np.random.default_rng(42).random() == 0.7739560485559633
        assert is_fast(sys.modules["random"].gauss)
        assert vars(np.random.__loader__).keys() == {{"name", "path"}}
        assert native.passed_on() == 0
    """)


def test_uninstall_before_numpy_is_imported():
    run("""
        import sys, xotwist as xt
        finders = list(sys.meta_path)
        xt.install(), xt.uninstall()
        assert sys.meta_path == finders
        import numpy as np
        assert not is_fast(np.random.rand)
    """)


def test_our_own_classes_under_install():
    run("""
        import random, xotwist as xt
        xt.install()
        import xotwist.stdlib as xs
        rng, engine = xs.Random(xt.Xoshiro256(1)), xt.Xoshiro256(1)
        assert [rng.random(), random.Random.uniform(rng, 0, 1)] == engine.uniform(2).tolist()
        xs.seed(1)
        assert random.random() == xs.Random(1).random() == 0.13436424411240122
    """)


def test_system_random_draws_only_from_the_operating_system():
    run("""
        import _random, random, secrets, xotwist as xt
        xt.install()
        asked, real = [], random._urandom
        random._urandom = lambda count: asked.append(count) or real(count)
        rng = random.SystemRandom()
        for call in (
            "rng.random(); rng.getrandbits(9); rng.randbytes(3); rng.randrange(9); "
            "rng.randint(1, 9); "
            "rng.choice('abc'); rng.choices('abc'); rng.sample('abc', 2); rng.shuffle([1, 2]); "
            "rng.uniform(0, 1); rng.triangular(); rng.gauss(); rng.normalvariate(); "
            "rng.lognormvariate(0, 1); rng.expovariate(1); rng.paretovariate(1); "
            "rng.weibullvariate(1, 1); rng.vonmisesvariate(0, 1); rng.gammavariate(2, 1); "
            "rng.betavariate(2, 2); secrets.choice('abc'); secrets.randbelow(9); "
            "secrets.randbits(9); secrets.token_bytes()"
            + "; rng.binomialvariate(9, 0.3)" * hasattr(rng, "binomialvariate")
        ).split("; "):
            asked.clear()
            eval(call)
            assert asked, call
        assert not any(_random.Random.getstate(rng) + _random.Random.getstate(secrets._sysrand))
    """)


def test_pickles_open_without_xotwist(tmp_path):
    draws = "print([item() if callable(item) else item.random() for item in model])"
    expected = run(
        f"""
        import pickle, random, sys, numpy as np, xotwist as xt
        xt.install()
        model = [random.Random(1), np.random.RandomState(1), np.random.default_rng(1).spawn(1)[0]]
        model += [random.Random(2).gauss, np.random.default_rng(2).normal, np.random.randn]
        open(sys.argv[1], "wb").write(pickle.dumps(model))
        {draws}
        """,
        tmp_path / "model",
    )
    opened = run_python(
        f"""
        import pickle, sys
        sys.modules["xotwist"] = None
        model = pickle.load(open(sys.argv[1], "rb"))
        {draws}
        """,
        tmp_path / "model",
    )
    assert opened.stdout == expected


def test_a_deep_copy_of_a_method_has_its_own_generator():
    run("""
        import copy, random, numpy as np, xotwist as xt
        xt.install()
        for draw in (random.Random(1).gauss, np.random.default_rng(1).normal, np.random.randn):
            assert copy.deepcopy(draw)() == draw()
    """)


def test_the_spare_of_a_random_with_other_attributes():
    program = """
        import random, sys, xotwist as xt
        if sys.argv[1:]:
            xt.install()
        class Early(random.Random):
            def __init__(self):
                self.first = 0.5
                super().__init__(1)
        plain, more, replaced, deleted = (random.Random(1) for _ in range(4))
        more.other = 0.5
        replaced.__dict__ = {"other": 0.5, "gauss_next": None}
        del deleted.gauss_next
        for rng in (plain, more, replaced, Early(), deleted):
            try:
                print([rng.gauss() for _ in range(5)], rng.gauss_next, vars(rng))
            except AttributeError as error:
                print(error)
    """
    assert run(program, "install") == run(program)


@pytest.mark.parametrize(
    "statement", ["import xotwist.stdlib", "import xotwist; xotwist.install()"]
)
def test_little_is_imported_beyond_random(statement):
    printed = run_python(f"""
        import importlib, random, sys
        before = set(sys.modules)
        {statement}
        sys.modules.get("xotwist.stdlib", random).gauss()
        print(*(name for name in set(sys.modules) - before if not name.startswith("xotwist")))
    """).stdout
    light = "__future__ _cffi_backend _collections _types _weakrefset copy copyreg types weakref"
    assert set(printed.split()) <= set(light.split())
