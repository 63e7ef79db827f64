"""Draws from the multivariate distributions, with SciPy's own calls of NumPy and BLAS.

Each takes a plain generator and size, and the parameters as the program gave them. For any that are
not clearly valid it returns NotImplemented, before it draws.
"""

import functools
from math import prod, sqrt
from typing import Any

from numpy import add, arange, diag, eye, float64, frombuffer, int64, ndarray, tri, zeros
from numpy import sqrt as array_sqrt
from numpy.linalg import LinAlgError
from scipy.linalg import cholesky
from scipy.linalg.blas import dtrmm, dtrsm

from ..._binding import native
from .states import GENERATOR_CLASSES

LARGEST = 1e90  # products of three such numbers do not overflow
FEW_DIMENSIONS = 32  # up to here a factor does not depend on the number of BLAS threads
MOST_DIMENSIONS = 512  # of a diagonal that is made into a matrix
CLOSE_TO_ONE = 7e-16  # nearer than any release of SciPy asks of a sum of chances
WHOLE_TYPES = frozenset((int, int64))
REAL_TYPES = WHOLE_TYPES | {float, float64}

_RandomState = GENERATOR_CLASSES[1]
_plain_doubles = native.plain_doubles
_BELOW_DIAGONAL: dict[int, Any] = {}  # the flat indices below the diagonal, for each small size


def _squeezed(values: Any) -> Any:
    values = values.squeeze()
    return values if values.ndim else values[()]


def _as_matrix(given: Any, dimensions: int) -> Any:
    """A number or a vector stands for a diagonal. Return None unless it is square and plain."""
    matrix = _plain_doubles(given, -LARGEST, LARGEST)
    if matrix is None:
        return None
    if matrix.ndim == 0:
        return matrix * eye(dimensions)
    if matrix.ndim == 1:
        return diag(matrix) if len(matrix) <= MOST_DIMENSIONS else None
    return matrix if len(matrix) == matrix.shape[1] else None


def _mean_and_covariance(rng: Any, mean: Any, cov: Any) -> Any:
    if mean is None:
        cov = _plain_doubles(cov, -LARGEST, LARGEST)
        if cov is None or cov.ndim == 1:
            return None
        cov = _as_matrix(cov, 1)
        mean = None if cov is None else zeros(len(cov))
    else:
        mean = _plain_doubles(mean, -LARGEST, LARGEST)
        if mean is None or mean.ndim > 1 or mean.size > MOST_DIMENSIONS:
            return None
        mean = mean if mean.ndim else mean.reshape(1)
        cov = _as_matrix(cov, len(mean))
    is_clear = (
        cov is not None
        and len(cov) == len(mean)
        and native.is_clear_covariance(cov, isinstance(rng, _RandomState))
    )
    return (mean, cov) if is_clear else None


def normal(rng: Any, size: Any, mean: Any, cov: Any) -> Any:
    if not (plain := _mean_and_covariance(rng, mean, cov)):
        return NotImplemented
    return _squeezed(rng.multivariate_normal(plain[0], plain[1], size))


def student(rng: Any, size: Any, loc: Any, shape: Any, df: Any) -> Any:
    # With fewer degrees of freedom the divisor is too often 0.
    if type(df) not in REAL_TYPES or not 1 <= df <= 1e15:
        return NotImplemented
    if not (plain := _mean_and_covariance(rng, loc, shape)):
        return NotImplemented
    loc, shape = plain
    divisors = array_sqrt(rng.chisquare(df, size) / df)
    normals = rng.multivariate_normal(zeros(len(loc)), shape, size)
    return _squeezed(loc + normals / divisors[..., None])


def dirichlet(rng: Any, size: Any, alpha: Any) -> Any:
    alpha = _plain_doubles(alpha, 1e-300, 1e15)
    if alpha is None or alpha.ndim != 1:
        return NotImplemented
    return rng.dirichlet(alpha, size)


def multinomial(rng: Any, size: Any, n: Any, p: Any) -> Any:
    """Some releases replace the last chance with the remainder. No draw depends on it."""
    if type(n) not in WHOLE_TYPES or not 0 < n < 2**31:
        return NotImplemented
    p = _plain_doubles(p, 0.0, 1.0)
    if p is None or p.ndim != 1 or abs(float(add.reduce(p)) - 1) > CLOSE_TO_ONE:
        return NotImplemented
    if p[-1] < 1e-12 and add.reduce(p[:-1]) > 1:
        return NotImplemented
    return rng.multinomial(n, p, size)


def _root_of(scale: Any) -> Any:
    try:
        return cholesky(scale, lower=True)
    except LinAlgError:
        return None


@functools.lru_cache(maxsize=32)
def _remembered_root_of(scale: bytes, dimensions: int) -> Any:
    return _root_of(frombuffer(scale).reshape(dimensions, dimensions))


def from_scale(rng: Any, size: Any, df: Any, scale: Any, draw: Any) -> Any:
    """`draw` is one of the two Wishart draws, which take the scale's Cholesky factor."""
    if (scale := _as_matrix(scale, 1)) is None:
        return NotImplemented
    is_small = len(scale) <= FEW_DIMENSIONS
    root = _remembered_root_of(scale.tobytes(), len(scale)) if is_small else _root_of(scale)
    return NotImplemented if root is None else draw(rng, size, df, root)


def is_plain_root(root: Any, dimensions: Any) -> bool:
    """Check a frozen distribution's factor. It is not copied, since its layout matters to BLAS."""
    return (
        type(root) is ndarray
        and type(dimensions) is int
        and root.shape == (dimensions, dimensions)
        and root.dtype == float64
        and _plain_doubles(root.T if root.flags.fnc else root, -LARGEST, LARGEST) is not None
    )


def _stack_of_triangles(rng: Any, size: Any, df: Any, dimensions: int) -> Any:
    """Return matrices with normals below the diagonal, or None for a call that is not plain."""
    if type(df) not in REAL_TYPES or not dimensions - 0.999 < df <= 1e15 or size is None:
        return None
    shape = size if type(size) is tuple else (size,)
    places = _BELOW_DIAGONAL.get(dimensions)
    if places is None:
        places = tri(dimensions, k=-1).ravel().nonzero()[0]
        if dimensions <= FEW_DIMENSIONS:
            _BELOW_DIAGONAL[dimensions] = places
    stack, count = zeros((*shape, dimensions, dimensions)), prod(shape)
    if count == 1:
        stack.put(places, rng.normal(size=len(places)))
    else:
        stack.reshape(count, -1)[:, places] = rng.normal(size=(count, len(places)))
    return stack


def wishart(rng: Any, size: Any, df: Any, root: Any) -> Any:
    """By Bartlett's decomposition."""
    dimensions = len(root)
    if (stack := _stack_of_triangles(rng, size, df, dimensions)) is None:
        return NotImplemented
    matrices = stack.reshape(-1, dimensions, dimensions)
    for i in range(dimensions):
        freedom = df - (i + 1) + 1  # which rounds as in SciPy
        if len(matrices) == 1:
            matrices[0, i, i] = sqrt(rng.chisquare(freedom))
        else:  # SciPy assigns these with the first axis running fastest
            stack.T[i, i] = array_sqrt(rng.chisquare(freedom, stack.T.shape[2:]))
    for k in range(len(matrices)):
        half = root.dot(matrices[k])
        matrices[k] = half.dot(half.T)
    return _squeezed(stack)


def inverse_wishart(rng: Any, size: Any, df: Any, root: Any) -> Any:
    dimensions = len(root)
    # In one dimension SciPy divides scalars, which can warn.
    if dimensions == 1 or (stack := _stack_of_triangles(rng, size, df, dimensions)) is None:
        return NotImplemented
    matrices = stack.reshape(-1, dimensions, dimensions)
    count, least = len(matrices), df - dimensions + 1
    if count == 1:
        for i in range(dimensions):
            matrices[0, i, i] = sqrt(rng.chisquare(least + i))
    else:
        squares = rng.chisquare(least + arange(dimensions), (count, dimensions))
        matrices.reshape(count, -1)[:, :: dimensions + 1] = array_sqrt(squares)
    for k in range(count):
        half = dtrsm(1.0, matrices[k], root, side=1, lower=True)
        matrices[k] = dtrmm(1.0, half, half, side=1, lower=True, trans_a=True)
    return _squeezed(stack)
