"""NumPy's own LAPACK and BLAS calls, for csrc/python/hosts/numpy/covariance.c.

The functions of numpy.linalg take longer to check a small matrix than to factor it, so the C code
calls the ufuncs behind them. Those give NaNs where the functions raise.
"""

import functools
import itertools
from ctypes import CDLL, c_void_p, cast
from typing import Any

import numpy.linalg

from ..._binding import native
from ..._binding.layouts import MismatchError
from . import own

_NAMES = vars(numpy.linalg)
_NO_THREADS, _OWN_THREADS = 0, 1  # from openblas_get_parallel
_allclose, _dot = own.find("_core.numeric", "allclose"), own.find("_core.multiarray", "dot")


def _private(module: str, *names: str) -> Any:
    for name in names:
        if found := getattr(_NAMES.get(module), name, None):
            return found
    raise MismatchError(f"this NumPy has no linalg.{module}.{names[0]}")


def _gives_back(cov: Any, values: Any, vectors: Any, tol: float) -> bool:
    """NumPy's own test of a decomposition, for a covariance that the C code is unsure of."""
    with own.errstate(all="ignore"):
        return bool(_allclose(_dot(vectors.T * values, vectors), cov, tol, tol))


def _thread_counter() -> int:
    """Return the address of the function that counts the threads of NumPy's OpenBLAS, or else 0.

    Under OpenMP, and in other libraries, no one number says how the work will be shared out.
    """
    library = CDLL(_private("_umath_linalg", "__file__"))  # this also finds its BLAS's symbols
    for prefix, suffix in itertools.product(("scipy_", ""), ("64_", "")):
        threading, counter = (
            getattr(library, f"{prefix}openblas_get_{name}{suffix}", None)
            for name in ("parallel", "num_threads")
        )
        if threading and counter and threading() in (_NO_THREADS, _OWN_THREADS):
            return cast(counter, c_void_p).value or 0
    return 0


@functools.cache
def hand_to_c() -> None:
    svd = _private("_umath_linalg", "svd_f", "svd_n_f")  # the second before NumPy 2.1
    eigh, cholesky = (_private("_umath_linalg", name) for name in ("eigh_lo", "cholesky_lo"))

    def quiet_cholesky(cov: Any) -> Any:
        with own.errstate(all="ignore"):  # it is the one that fails for ordinary input
            return cholesky(cov)

    functions = tuple(_private("_linalg", name) for name in ("svd", "eigh", "cholesky"))
    ufuncs = svd, eigh, quiet_cholesky
    views = tuple(
        cls(own.PCG64(1)).multivariate_normal([0], [[1]], check_valid="ignore").base is not None
        for cls in (own.Generator, own.RandomState)
    )
    native.set_linear_algebra(_NAMES, functions, ufuncs, _gives_back, views, _thread_counter())
