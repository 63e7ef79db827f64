"""Builds extensions as their authors would, and says what Python draws for each C function."""

import importlib.util
import re
import sys
import sysconfig

import numpy as np
from helpers import ROOT, run_python

import xotwist as xt

HERE = ROOT / "tests" / "from_c"

# Parameters on each side of a sampler's boundaries. An int stands for an int64_t.
ENGINES = {
    **{name: [()] for name in ("next_u64", "next_u32", "uniform", "bit", "phase", "gaussian")},
    "below": [(10,), (1,), (2**32,)],
    "complex_gaussian": [(2.5,), (-0.0,)],
    "gamma": [(2.5, 3.0), (0.3, 1.0), (1.0, -0.0)],
}
GENERATORS = {
    "integers": [(-3, 10), (5, 6), (0, 2**32), (0, 2**31 + 1), (1, 2**40), (-(2**63), 2**63 - 1)],
    "generator_uniform": [(-1.3, 4.1), (2.0, 2.0)],
    "standard_normal": [()],
    "normal": [(1.3, 2.1), (np.inf, 0.0)],
    "lognormal": [(0.3, 1.7)],
    "standard_exponential": [()],
    "exponential": [(3.1,), (0.0,)],
    "standard_gamma": [(2.5,), (0.3,), (1.0,), (0.0,)],
    "generator_gamma": [(2.5, 3.1), (0.3, 0.7)],
    "beta": [(2.3, 7.1), (0.3, 0.7), (1e-100, 1e-100)],
    "chisquare": [(3.5,), (0.5,)],
    "standard_t": [(4.5,)],
    "binomial": [(10, 0.3), (1000, 0.7), (0, 0.5), (5, -0.0), (2**50, 0.3), (2**50, 1e-15)],
    "poisson": [(3.5,), (500.0,), (0.0,), (-0.0,), (9.2e18,)],
    "geometric": [(0.5,), (0.01,), (1.0,)],
}
DRAWS = ENGINES | GENERATORS


def in_python(engine, name, parameters, count):
    """NumPy's draws come from NumPy's own Generator."""
    if name == "complex_gaussian":
        return engine.complex_gaussian(count, variance=parameters[0])
    owner = engine if name in ENGINES else np.random.Generator(engine)
    return getattr(owner, name.removeprefix("generator_"))(*parameters, size=count)


def manuals_code(language):
    page = (ROOT / "docs" / "c.md").read_text(encoding="utf-8")
    return "\n".join(re.findall(rf"(?ms)^```{language}\n(.*?)^```", page))


def build(folder, name, sources, **options):
    """Return the imported module. setuptools runs Cython on a .pyx."""
    options["include_dirs"] = [xt.get_include(), str(HERE)]
    code = f"""
        from setuptools import Extension, setup
        setup(ext_modules=[Extension({name!r}, {list(map(str, sources))}, **{options})])
    """
    run_python(code, "build_ext", "--build-lib", ".", cwd=folder)
    path = folder / f"{name}{sysconfig.get_config_var('EXT_SUFFIX')}"
    spec = importlib.util.spec_from_file_location(name, path)
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    sys.modules.pop(name, None)
    return module
