"""Whether a forked child reseeds NumPy's global generator. Each test has a process of its own."""

import numpy as np
import pytest
from helpers import needs_fork, run_python

pytestmark = needs_fork


@pytest.mark.parametrize("parent", ["pass", "xr.seed(0)", "xr.rand()"])
def test_forked_workers_that_seed_numpy(parent):
    printed = run_python(f"""
        import os, numpy as np, xotwist.random as xr
        {parent}
        for worker in range(3):
            if not os.fork():
                np.random.seed(worker)
                print(xr.randint(1000), flush=True)
                os._exit(0)
            os.wait()
    """).stdout.split()
    assert printed == [str(np.random.RandomState(worker).randint(1000)) for worker in range(3)]


OTHER_STATE = "np.random.set_state(np.random.RandomState(np.random.MT19937()).get_state())"


@pytest.mark.parametrize(
    ("parent", "child", "repeats"),
    [
        ("xr.rand(10**7); xr.randn()", "xr.randn()", False),
        ("np.random.rand(10**5)", "xr.rand()", False),
        ("TWISTER._legacy_seeding(1); TWISTER.state", "xr.rand()", True),
        ("xr.seed(1); xt._native.call_host_only(lambda: TWISTER.state)", "xr.rand()", True),
        ("TWISTER.state = TWISTER.state", "xr.rand()", True),
        ("xr.seed(1); xr.seed(); xr.rand(9999)", "xr.sample()", False),
        ("pass", "xr.multivariate_normal([0], [[1]])[0]", False),
        ("pass", "(np.random.rand(), xr.rand())[1]", False),
        ("xr.rand()", "np.random.rand()", True),
        ("xr.rand(); np.random.seed(1)", "xr.rand()", True),
        (f"xr.rand(); {OTHER_STATE}", "xr.rand()", True),
        ("np.random.set_bit_generator(np.random.MT19937())", "xr.rand()", True),
        ("np.random.rand(10**7)", "xr.rand()", False),
        ("np.random.seed(1); np.random.seed()", "xr.rand()", False),
        ("np.random.seed(1); np.random.seed(seed=None)", "xr.get_state()[1][1]", False),
        ("xr.seed(1); GLOBAL.__init__()", "xr.rand()", False),
        ("xr.seed(1); TWISTER._legacy_seeding(None)", "xr.rand()", False),
        ("np.random.set_bit_generator(np.random.PCG64(1)); np.random.seed()", "xr.rand()", False),
        ("xr.set_bit_generator(xt.MT19937(1)); xr.seed()", "xr.rand()", False),
        (
            "np.random.RandomState(1).seed(2); np.random.MT19937().state = TWISTER.state",
            "xr.rand()",
            False,
        ),
        ("xt.install(); xt.uninstall(); xr.seed(1); np.random.seed()", "xr.rand()", False),
        ("state = np.random.get_state()", "(np.random.set_state(state), xr.rand())[1]", True),
        ("pass", "(setattr(TWISTER, 'state', TWISTER.state), xr.rand())[1]", True),
        ("GLOBAL.seed([1, 2])", "xr.rand()", True),
        ("GLOBAL.__init__(1)", "xr.rand()", True),
        ("GLOBAL.__setstate__(GLOBAL.__getstate__())", "xr.rand()", True),
        ("TWISTER.__init__(seed=1)", "xr.rand()", True),
        ("TWISTER._legacy_seeding(1)", "xr.rand()", True),
        ("xr.RandomState(TWISTER).seed(1)", "xr.rand()", True),
        ("xr.seed(); xr.RandomState(TWISTER).seed(1)", "xr.rand()", True),
        ("np.random.set_bit_generator(TWISTER)", "xr.rand()", True),
        ("xr.set_bit_generator(e := xt.MT19937(1)); xr.seed(); e.seed(2)", "xr.rand()", True),
        (
            "xr.set_bit_generator(e := xt.MT19937(1)); xr.seed(); e.state = e.state",
            "xr.rand()",
            True,
        ),
        ("with xt.install(): np.random.seed(); np.random.seed(1)", "xr.rand()", True),
        ("xt.install(); xt.uninstall(); np.random.seed(1)", "xr.rand()", True),
        ("xt.install()", "xr.rand()", True),
        ("xt.install()", "np.random.rand()", True),
    ],
)
def test_whether_forked_children_repeat_their_parent(parent, child, repeats):
    printed = run_python(f"""
        import os, numpy as np, xotwist as xt, xotwist.random as xr
        GLOBAL, TWISTER = np.random.mtrand._rand, np.random.get_bit_generator()
        {parent}
        for _ in range(2):
            if not os.fork():
                break
            os.wait()
        print({child})
    """).stdout.split()
    assert (len(printed), len(set(printed))) == (3, 1 if repeats else 3)


@pytest.mark.parametrize(
    ("before", "repeats"),
    [
        ("pass", False),
        ("np.random.rand(10**7)", False),
        ("np.random.seed(1)", True),
        (OTHER_STATE, True),
        ("np.random.set_bit_generator(np.random.MT19937(1))", True),
        ("np.random.set_bit_generator(np.random.PCG64())", True),
    ],
)
def test_what_happened_before_our_import_is_inferred(before, repeats):
    printed = run_python(f"""
        import os, numpy as np
        {before}
        import xotwist.random as xr
        for _ in range(2):
            if not os.fork():
                break
            os.wait()
        print(xr.rand())
    """).stdout.split()
    assert (len(printed), len(set(printed))) == (3, 1 if repeats else 3)


def test_a_child_is_reseeded_once_and_its_own_children_again():
    printed = run_python("""
        import os, numpy as np, xotwist.random as xr
        xr.rand(), xr.randint(9)
        for generation in range(2):
            if os.fork():
                os.wait()
                break
            first = xr.rand()
            twin = np.random.RandomState()
            twin.set_state(np.random.get_state())
            assert xr.randint(10**9) == twin.randint(10**9)
        print(xr.rand(), flush=True)
    """).stdout.split()
    assert len(set(printed)) == 3


def test_the_import_accepts_a_global_bit_generator_without_a_seed_sequence():
    run_python("""
        import types, numpy as np
        inner = np.random.PCG64(1)
        np.random.set_bit_generator(types.SimpleNamespace(capsule=inner.capsule, lock=inner.lock))
        import xotwist.random
        assert xotwist.random.rand() == np.random.default_rng(1).random()
    """)
