"""The ways of drawing that a profile cannot see. Its report names those that are in use."""

import os
import sys
from collections.abc import Callable, Container

from ..hosts import MODULES
from ..import_hook import call_after_import
from ..install import is_patched, is_requested, skipped
from . import kernels

_TORCH = "torch.random"  # the import of torch itself may have a callback already

# The words for each library, by the module whose import shows that it is in use.
_LIBRARIES = {
    "jax": "JAX",
    "tensorflow": "TensorFlow",
    "cupy": "CuPy",
    "mlx.core": "MLX",
    "paddle": "PaddlePaddle",
    "mxnet": "MXNet",
    "taichi": "Taichi",
    "warp": "Warp",
    "dpnp": "dpnp",
    "numba.cuda.random": "numba on a GPU",
    "pycuda.curandom": "PyCUDA",
    "pyopencl.clrandom": "PyOpenCL",
    "scipy.stats.sampling": "scipy.stats.sampling",
    "mkl_random": "mkl_random",
    "randomgen": "randomgen's own methods",
    "randompack": "randompack",
    "fastrand": "fastrand",
    "parallel_numpy_rng": "parallel_numpy_rng",
    "openturns": "OpenTURNS",
    "pygsl": "GSL",
    "rpy2": "R",
    "juliacall": "Julia",
    "cmdstanpy": "Stan",
    "stan": "Stan",
    "distributed": "Dask workers that this program did not start",
    "ray": "Ray workers that this program did not start",
    "ipyparallel": "ipyparallel engines that this program did not start",
    "pyspark": "Spark",
}
_HOSTS = ("random", "numpy", "numba")  # without SciPy as a host, NumPy's calls are still seen

OLDER_CHILDREN = "child processes that were started before the profile"
UNREACHED_CHILDREN = "child processes that xotwist could not enter"


def watch_imports(note: Callable[[str], None]) -> None:
    """A child notes each import at once, since it may be killed before its end."""
    for module in (*_LIBRARIES, _TORCH, *(MODULES[name] for name in skipped() & {*_HOSTS})):
        call_after_import(module, note)


def described(in_children: Container[str], saw_torch: bool) -> list[str]:
    """Return what this process has loaded, or its children have noted."""

    def is_loaded(module: str) -> bool:
        return module in in_children or sys.modules.get(module) is not None

    found = [words for module, words in _LIBRARIES.items() if is_loaded(module)]
    if is_loaded(_TORCH):
        found.append(_words_for_torch(saw_torch))
    found += [
        f"{MODULES[name]}, which xotwist leaves alone here"
        for name in _HOSTS
        if MODULES[name] in in_children or (is_loaded(MODULES[name]) and not is_patched(name))
    ]
    if kernels.may_lack_some:
        found.append("kernels that numba compiled or loaded while xotwist was off")
    return list(dict.fromkeys(found))


def _words_for_torch(saw_torch: bool) -> str:
    if saw_torch or is_patched("torch"):
        return "PyTorch's operators that xotwist leaves alone, such as randperm or any on a GPU"
    if "torch" in skipped() or is_requested("torch"):
        return "PyTorch"
    return "PyTorch. To see it and speed it up, add --torch, or call install(torch=True)"


def has_children() -> bool:
    """loky's workers are among those that multiprocessing knows."""
    return bool(getattr(sys.modules.get("multiprocessing"), "active_children", list)())


def seconds_of_ended_children() -> float:
    times = os.times()
    return times.children_user + times.children_system
