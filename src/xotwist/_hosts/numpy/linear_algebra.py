"""NumPy's own LAPACK and BLAS calls, for csrc/python/hosts/numpy/covariance.c.

The functions of numpy.linalg take longer to check a small matrix than to factor it, so the C code
calls the ufuncs behind them. Those give NaNs where the functions raise.
"""

from typing import Any

import numpy.linalg
from numpy._core import multiarray, numeric
from numpy.linalg import _linalg, _umath_linalg

from ..._binding import native
from . import own


def _cholesky(cov: Any) -> Any:
    with own.errstate(all="ignore"):  # it is the one that fails for ordinary input
        return _umath_linalg.cholesky_lo(cov)


def _gives_back(cov: Any, values: Any, vectors: Any, tol: float) -> bool:
    """NumPy's own test of a decomposition, for a covariance that the C code cannot clear."""
    with own.errstate(all="ignore"):
        return numeric.allclose(multiarray.dot(vectors.T * values, vectors), cov, tol, tol)


def introduce() -> None:
    ufuncs = vars(_umath_linalg)
    svd = ufuncs.get("svd_f") or ufuncs["svd_n_f"]  # its name before NumPy 2.1
    native.set_linear_algebra(
        vars(numpy.linalg),
        (_linalg.svd, _linalg.eigh, _linalg.cholesky),
        (svd, ufuncs["eigh_lo"], _cholesky),
        _gives_back,
    )
