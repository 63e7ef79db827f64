"""install() amid other import hooks, second imports, and tools that rewrite a function's code."""

import os
import textwrap

import pytest
from helpers import run_python

START = "import sys, xotwist as xt; from xotwist._binding import native\n"


def run(code, *arguments, **options):
    return run_python(START + textwrap.dedent(code), *arguments, **options)


@pytest.mark.parametrize("place", [0, 1, 99])
def test_another_finder_that_asks_all_the_others(place):
    run(f"""
        class Asking:
            def find_spec(self, name, path, target=None):
                others = [each for each in sys.meta_path if each is not self]
                specs = (each.find_spec(name, path, target) for each in others)
                return next(filter(None, specs), None)
        xt.install()
        sys.meta_path.insert({place}, Asking())
        import numpy.random
        assert native.is_fast(numpy.random.rand)
    """)


def test_a_spec_has_a_loader_of_the_usual_class():
    run("""
        import copy, importlib.machinery, importlib.util
        xt.install()
        spec = importlib.util.find_spec("numpy.random")
        for loader in (spec.loader, copy.copy(spec.loader), copy.deepcopy(spec.loader)):
            assert type(loader) is importlib.machinery.SourceFileLoader
            assert loader.get_filename("numpy.random") == spec.origin
        module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(module)
        assert native.is_fast(module.rand)
    """)


@pytest.mark.parametrize(
    "first",
    [
        "with mock.patch.dict(sys.modules): import random; random.gauss()",
        "import random; random.gauss(); del sys.modules['random']",
        "import random, importlib; random.gauss(); importlib.reload(random)",
    ],
    ids=["patch.dict", "del", "reload"],
)
def test_random_is_fast_when_it_is_imported_again(first):
    run(f"""
        from unittest import mock
        sys.modules.pop("random", None)
        xt.install()
        {first}
        earlier = random.gauss
        import random
        random.seed(1)
        assert native.is_fast(random.randint) and random.randint(1, 100) == 18
        assert random.gauss() and native.passed_on() == 0
        xt.uninstall()
        assert not native.is_fast(random.randint) and not native.is_fast(earlier)
    """)


def test_no_finder_is_skipped_by_a_walk_during_which_ours_leaves():
    run("""
        others = list(sys.meta_path)
        xt.install()
        walk = iter(sys.meta_path)
        next(walk)
        import numpy.random
        xt.uninstall()
        assert list(walk) == others == sys.meta_path
    """)


@pytest.mark.parametrize(
    "rewritten",
    [
        "code.replace(co_consts=(*code.co_consts, 'more'))",
        "code.replace(co_name='other')",
        "__import__('bytecode').Bytecode.from_code(code).to_code()",
        "__import__('marshal').loads(__import__('marshal').dumps(code))",
    ],
    ids=["a constant", "the name", "bytecode", "marshal"],
)
def test_a_tool_rewrites_a_patched_function(rewritten):
    if "bytecode" in rewritten:
        pytest.importorskip("bytecode")
    run(f"""
        import random
        xt.install()
        code = random.Random.randint.__code__
        random.Random.randint.__code__ = {rewritten}
        for step in (xt.install, xt.uninstall):
            step(), random.seed(1)
            assert random.randint(1, 100) == 18
    """)


@pytest.mark.parametrize("pickler", ["cloudpickle", "dill"])
def test_a_patched_function_that_is_pickled_whole_opens_without_xotwist(pickler, tmp_path):
    run(
        f"""
        import importlib, random, {pickler}
        xt.install()
        uniform = random.Random.uniform
        importlib.reload(random)
        open(sys.argv[1], "wb").write({pickler}.dumps(uniform))
        """,
        tmp_path / "saved",
    )
    opening = """
        import pickle, random, sys
        sys.modules["xotwist"] = None
        assert pickle.load(open(sys.argv[1], "rb"))(random.Random(1), 0, 1) == 0.13436424411240122
    """
    run_python(opening, tmp_path / "saved")


SHOW_FAST = """
    xt.install(), xt.install()
    import random, numpy.random
    print(native.is_fast(random.gauss), native.is_fast(numpy.random.rand), xt.is_installed())
"""


@pytest.mark.parametrize(
    ("setting", "fast"),
    [
        ("", "True True"),
        ("numpy", "True False"),
        (" Random, torch,", "False True"),
        ("numpy,random", "False False"),
    ],
)
def test_hosts_that_are_skipped(setting, fast):
    result = run(SHOW_FAST, env=os.environ | {"XOTWIST_SKIP": setting})
    assert (result.stdout, result.stderr) == (f"{fast} True\n", "")


def test_a_skipped_name_that_is_no_host_gets_one_line():
    result = run(SHOW_FAST, env=os.environ | {"XOTWIST_SKIP": "nunpy,random,jax", "XOTWIST": "1"})
    assert result.stdout == "False True True\n"
    (line,) = result.stderr.splitlines()
    assert line.startswith(
        "xotwist ignores 'jax', 'nunpy' in XOTWIST_SKIP: the hosts are random, numpy"
    )


def test_info_names_the_skipped_hosts_and_does_not_import_them():
    code = """
        from xotwist._command_line.commands import print_info
        print_info()
        assert "torch" not in sys.modules
    """
    assert (
        "skipped: torch, by XOTWIST_SKIP"
        in run(code, env=os.environ | {"XOTWIST_SKIP": "torch"}).stdout
    )
