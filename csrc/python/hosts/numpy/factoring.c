#include "factoring.h"

PyObject *decompose[DECOMPOSITIONS], *gives_back;

/* Returns the data of a plain array of `count` doubles up to LARGEST_MODERATE, or else NULL. Sets
 * `has_tiny` if one is below SMALLEST_MODERATE but not 0. */
static const double *numbers_in(PyObject *object, size_t count, bool *has_tiny) {
    PyArrayObject *array = (PyArrayObject *)object;
    if (!PyArray_CheckExact(object) || PyArray_TYPE(array) != NPY_DOUBLE ||
        !PyArray_ISCARRAY_RO(array) || (size_t)PyArray_SIZE(array) != count)
        return NULL;
    const double *numbers = PyArray_DATA(array);
    /* Without their signs, doubles are ordered as their bits are, so the top bit of a difference
     * compares them. This form is vectorized. */
    const xt_number largest = {LARGEST_MODERATE}, smallest = {SMALLEST_MODERATE};
    uint64_t too_large = 0, tiny = 0;
    for (size_t i = 0; i < count; i++) {
        const uint64_t size = ((const xt_number *)numbers)[i].bits & INT64_MAX;
        too_large |= largest.bits - size;
        tiny |= (size - smallest.bits) & (0 - size);
    }
    if (too_large >> 63)
        return NULL;
    *has_tiny |= tiny >> 63;
    return numbers;
}

/* NumPy multiplies the parts together and compares that with the covariance. In any order, such a
 * sum of n products is within (n + 2) / 2 epsilons of the largest singular value, since the vectors
 * have length 1. So ours differs from NumPy's by less than half of the margin. */
static bool clearly_gives_back(const Key *key, size_t n, const double *cov, const double *values,
                               const double *rows) {
    if (n > FEW_DIMENSIONS)
        return false; /* BLAS is quicker */
    const double margin = 2 * (double)(n + 2) * DBL_EPSILON * values[0];
    for (size_t i = 0; i < n; i++) {
        double sums[FEW_DIMENSIONS];
        memset(sums, 0, n * sizeof *sums);
        for (size_t k = 0; k < n; k++)
            for (size_t j = 0; j < n; j++)
                sums[j] += rows[k * n + i] * values[k] * rows[k * n + j];
        for (size_t j = 0; j < n; j++) {
            const double entry = cov[i * n + j];
            if (!(fabs(sums[j] - entry) + margin < 0.999 * key->tol * (1 + fabs(entry))))
                return false;
        }
    }
    return true;
}

/* U S V' differs from the semidefinite V S V' by (U - V) S V', whose Frobenius norm this sums. */
static bool is_clearly_semidefinite(size_t n, const double *columns, const double *values,
                                    const double *rows) {
    double squares = 0;
    for (size_t k = 0; k < n; k++)
        for (size_t i = 0; i < n; i++) {
            const double gap = (columns[i * n + k] - rows[k * n + i]) * values[k];
            squares += gap * gap;
        }
    return values[0] >= SMALLEST_MODERATE && squares <= 1e-22 * values[0] * values[0];
}

/* Sets `is_semidefinite` to NumPy's verdict. False means an exception. */
static bool judge(const Key *key, size_t n, PyObject *cov, PyObject *parts, const double *values,
                  const double *rows, Factor *factor) {
    if (key->method == BY_EIGH) {
        for (size_t k = 0; k < n; k++)
            factor->is_semidefinite &= values[k] >= -key->tol;
    } else if (!clearly_gives_back(key, n, PyArray_DATA((PyArrayObject *)cov), values, rows)) {
        PyObject *verdict =
            PyObject_CallFunction(gives_back, "OOOd", cov, PyTuple_GET_ITEM(parts, 1),
                                  PyTuple_GET_ITEM(parts, 2), key->tol);
        factor->is_semidefinite = verdict == Py_True;
        Py_XDECREF(verdict);
        return verdict;
    }
    return true;
}

/* BLAS picks its kernel by the layout, so that is NumPy's: Generator multiplies by a transpose. */
static PyObject *scaled_vectors(npy_intp n, const double *vectors, const double *values,
                                bool are_rows) {
    PyObject *matrix = PyArray_EMPTY(2, ((npy_intp[]){n, n}), NPY_DOUBLE, !are_rows);
    if (!matrix)
        return NULL;
    double *scaled = PyArray_DATA((PyArrayObject *)matrix);
    const npy_intp to_next_vector = are_rows ? n : 1, step = are_rows ? 1 : n;
    for (npy_intp k = 0; k < n; k++) {
        const double root = sqrt(fabs(values[k]));
        for (npy_intp i = 0, at = k * to_next_vector; i < n; i++, at += step)
            scaled[at] = vectors[at] * root;
    }
    return matrix;
}

/* `parts` are (u, s, vh) from svd, (s, u) from eigh, or the one matrix from cholesky. Unusual parts
 * leave the factor without a matrix. False means an exception. */
static bool factor_from(const Key *key, size_t n, PyObject *cov, PyObject *parts, Factor *factor) {
    bool *has_tiny = &factor->may_underflow;
    if (key->method == BY_CHOLESKY) {
        if (!numbers_in(parts, n * n, has_tiny))
            return true;
        factor->matrix = PyArray_Transpose((PyArrayObject *)parts, NULL);
        return factor->matrix != NULL;
    }
    const bool is_svd = key->method == BY_SVD;
    if (!PyTuple_CheckExact(parts) || PyTuple_GET_SIZE(parts) != (is_svd ? 3 : 2))
        return true;
    const double *columns = numbers_in(PyTuple_GET_ITEM(parts, is_svd ? 0 : 1), n * n, has_tiny);
    const double *values = numbers_in(PyTuple_GET_ITEM(parts, is_svd ? 1 : 0), n, has_tiny);
    const double *rows = is_svd ? numbers_in(PyTuple_GET_ITEM(parts, 2), n * n, has_tiny) : NULL;
    if (!columns || !values || (is_svd && !rows))
        return true;
    if (!judge(key, n, cov, parts, values, rows, factor))
        return false;
    factor->is_clearly_semidefinite = is_svd && is_clearly_semidefinite(n, columns, values, rows);
    factor->matrix =
        scaled_vectors((npy_intp)n, key->is_legacy ? rows : columns, values, key->is_legacy);
    return factor->matrix != NULL;
}

bool compute_factor(const Key *key, PyObject *cov, Factor *factor) {
    const size_t n = (size_t)key->dimensions;
    *factor = (Factor){.is_semidefinite = true};
    if (!numbers_in(cov, n * n, &factor->may_underflow))
        return true;
    PyObject *parts = PyObject_CallOneArg(decompose[key->method], cov);
    const bool ok = parts && factor_from(key, n, cov, parts, factor);
    Py_XDECREF(parts);
    return ok;
}
