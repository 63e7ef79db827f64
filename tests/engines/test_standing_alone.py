"""Making, drawing from, saving and loading an engine imports no host and patches nothing."""

from helpers import run_python


def test_no_host_is_imported_and_nothing_is_patched():
    run_python("""
        import copy, ctypes, io, pickle, sys, numpy.random as npr
        classes = npr.SeedSequence, npr.MT19937, npr.PCG64, npr.Generator, npr.RandomState
        members = [each for cls in classes for each in vars(cls).values()]
        kinds = "getset_descriptor", "wrapper_descriptor", "cython_function_or_method"
        members = [each for each in members if type(each).__name__ in kinds]
        def memory():
            sizes = [type(each).__basicsize__ - object.__basicsize__ for each in members]
            starts = [id(each) + object.__basicsize__ for each in members]
            return list(map(ctypes.string_at, starts, sizes)), list(sys.meta_path)
        before = memory()
        import xotwist as xt, xotwist.mtwist
        trials = xt.streams(1, "a", 0, [1, 2])
        for rng in (xt.Xoshiro256(), xt.MT19937(1), xt.mtwist.State(), trials):
            rng.gaussian(10**5), copy.deepcopy(rng), pickle.loads(pickle.dumps(rng))
            xt.save(file := io.StringIO(), {"rng": rng})
            assert xt.load(io.StringIO(file.getvalue()))["rng"] == rng
        xt.Xoshiro256(1).spawn(2)[0].save(io.StringIO())
        above = "xotwist._hosts.", "xotwist._accelerate", "xotwist.random", "xotwist.stdlib"
        loaded = [name for name, module in sys.modules.items() if type(module) is type(sys)]
        assert not [name for name in loaded if name.startswith(above)]
        assert memory() == before
        import xotwist.random
        assert memory() != before, "the test can see a patch"
    """)
