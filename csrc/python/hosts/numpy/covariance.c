#include "covariance.h"

const char *const DECOMPOSITION_NAMES[DECOMPOSITIONS] = {"svd", "eigh", "cholesky"};

/* From _hosts/numpy/linear_algebra.py. */
static PyObject *linalg_names, *public_functions[DECOMPOSITIONS], *decompose[DECOMPOSITIONS],
    *gives_back;

/* From a Key's bytes to a Factor, as a tuple. At 16 KB each, these take half a megabyte at most. */
static PyObject *remembered;
#define MOST_REMEMBERED 32

typedef struct {
    double tol;
    int32_t method, is_legacy;
    double cov[];
} Key;

bool is_numpys_own(Decomposition method) {
    return linalg_names && PyDict_GetItemString(linalg_names, DECOMPOSITION_NAMES[method]) ==
                               public_functions[method];
}

/* Returns the data of a plain array of `count` doubles up to LARGEST_MODERATE, or else NULL. Sets
 * `has_tiny` if one is below SMALLEST_MODERATE but not 0. */
static const double *numbers_in(PyObject *object, size_t count, bool *has_tiny) {
    PyArrayObject *array = (PyArrayObject *)object;
    if (!PyArray_CheckExact(object) || PyArray_TYPE(array) != NPY_DOUBLE ||
        !PyArray_ISCARRAY_RO(array) || (size_t)PyArray_SIZE(array) != count)
        return NULL;
    const double *numbers = PyArray_DATA(array);
    for (size_t i = 0; i < count; i++) {
        if (!(fabs(numbers[i]) <= LARGEST_MODERATE))
            return NULL;
        *has_tiny |= numbers[i] != 0 && fabs(numbers[i]) < SMALLEST_MODERATE;
    }
    return numbers;
}

/* NumPy multiplies the parts together and compares that with the covariance. In any order, such a
 * sum of n products is within (n + 2) / 2 epsilons of the largest singular value, since the vectors
 * have length 1. So ours differs from NumPy's by less than half of the margin. */
static bool clearly_gives_back(const Key *key, size_t n, const double *values, const double *rows) {
    const double margin = 2 * (double)(n + 2) * DBL_EPSILON * values[0];
    for (size_t i = 0; i < n; i++) {
        double sums[MOST_DIMENSIONS];
        memset(sums, 0, n * sizeof *sums);
        for (size_t k = 0; k < n; k++)
            for (size_t j = 0; j < n; j++)
                sums[j] += rows[k * n + i] * values[k] * rows[k * n + j];
        for (size_t j = 0; j < n; j++) {
            const double entry = key->cov[i * n + j];
            if (!(fabs(sums[j] - entry) + margin < 0.999 * key->tol * (1 + fabs(entry))))
                return false;
        }
    }
    return true;
}

/* Sets `is_semidefinite` to NumPy's verdict. False means an exception. */
static bool judge(const Key *key, size_t n, PyObject *cov, PyObject *parts, const double *values,
                  const double *rows, Factor *factor) {
    if (key->method == BY_EIGH) {
        for (size_t k = 0; k < n; k++)
            factor->is_semidefinite &= values[k] >= -key->tol;
    } else if (!clearly_gives_back(key, n, values, rows)) {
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
    double roots[MOST_DIMENSIONS];
    for (npy_intp k = 0; k < n; k++)
        roots[k] = values ? sqrt(fabs(values[k])) : 1;
    for (npy_intp i = 0; matrix && i < n; i++)
        for (npy_intp j = 0; j < n; j++)
            ((double *)PyArray_DATA((PyArrayObject *)matrix))[i * n + j] =
                vectors[i * n + j] * roots[are_rows ? i : j];
    return matrix;
}

/* `parts` are (u, s, vh) from svd, (s, u) from eigh, or the one matrix from cholesky. */
static bool factor_from(const Key *key, size_t n, PyObject *cov, PyObject *parts, Factor *factor) {
    const double *columns, *values = NULL, *rows = NULL;
    bool *has_tiny = &factor->may_underflow;
    if (key->method == BY_CHOLESKY) {
        if (!(columns = numbers_in(parts, n * n, has_tiny)))
            return true;
    } else {
        const bool is_svd = key->method == BY_SVD;
        if (!PyTuple_CheckExact(parts) || PyTuple_GET_SIZE(parts) != 2 + is_svd ||
            !(columns = numbers_in(PyTuple_GET_ITEM(parts, !is_svd), n * n, has_tiny)) ||
            !(values = numbers_in(PyTuple_GET_ITEM(parts, is_svd), n, has_tiny)) ||
            (is_svd && !(rows = numbers_in(PyTuple_GET_ITEM(parts, 2), n * n, has_tiny))))
            return true;
        if (!judge(key, n, cov, parts, values, rows, factor))
            return false;
    }
    return (factor->matrix = scaled_vectors((npy_intp)n, key->is_legacy ? rows : columns, values,
                                            key->is_legacy));
}

/* Returns a new entry for `remembered`. It uses the key's copy of the matrix, which no other thread
 * can change. */
static PyObject *work_out(const Key *key, npy_intp n) {
    Factor factor = {.is_semidefinite = true};
    PyObject *cov = PyArray_SimpleNew(2, ((npy_intp[]){n, n}), NPY_DOUBLE), *parts = NULL;
    if (!cov)
        return NULL;
    memcpy(PyArray_DATA((PyArrayObject *)cov), key->cov, (size_t)(n * n) * sizeof(double));
    const bool ok = !numbers_in(cov, (size_t)(n * n), &factor.may_underflow) ||
                    ((parts = PyObject_CallOneArg(decompose[key->method], cov)) &&
                     factor_from(key, (size_t)n, cov, parts, &factor));
    PyObject *entry = ok ? PyTuple_Pack(3, factor.matrix ? factor.matrix : Py_None,
                                        factor.is_semidefinite ? Py_True : Py_False,
                                        factor.may_underflow ? Py_True : Py_False)
                         : NULL;
    Py_XDECREF(factor.matrix);
    Py_XDECREF(parts);
    Py_DECREF(cov);
    return entry;
}

static PyObject *recall(PyObject *key) {
    PyObject *entry;
    Py_BEGIN_CRITICAL_SECTION(remembered);
    entry = Py_XNewRef(PyDict_GetItemWithError(remembered, key));
    Py_END_CRITICAL_SECTION();
    return entry;
}

bool factor_of(PyArrayObject *cov, Decomposition method, bool is_legacy, double tol,
               Factor *factor) {
    PyObject *bytes =
        PyBytes_FromStringAndSize(NULL, (Py_ssize_t)sizeof(Key) + PyArray_NBYTES(cov));
    if (!bytes)
        return false;
    Key *key = (Key *)PyBytes_AS_STRING(bytes);
    key->tol = tol;
    key->method = (int32_t)method;
    key->is_legacy = is_legacy;
    memcpy(key->cov, PyArray_DATA(cov), (size_t)PyArray_NBYTES(cov));
    PyObject *entry = recall(bytes);
    if (!entry && (entry = work_out(key, PyArray_DIM(cov, 0)))) {
        if (PyDict_Size(remembered) >= MOST_REMEMBERED)
            PyDict_Clear(remembered);
        if (PyDict_SetItem(remembered, bytes, entry) < 0)
            Py_CLEAR(entry);
    }
    Py_DECREF(bytes);
    if (!entry)
        return false;
    PyObject *matrix = PyTuple_GET_ITEM(entry, 0);
    *factor =
        (Factor){matrix == Py_None ? NULL : Py_NewRef(matrix),
                 PyTuple_GET_ITEM(entry, 1) == Py_True, PyTuple_GET_ITEM(entry, 2) == Py_True};
    Py_DECREF(entry);
    return true;
}

static PyObject *set_linear_algebra(PyObject *module, PyObject *args) {
    PyObject *names;
    if (linalg_names)
        Py_RETURN_NONE;
    if (!PyArg_ParseTuple(args, "O!(OOO)(OOO)O", &PyDict_Type, &names, &public_functions[BY_SVD],
                          &public_functions[BY_EIGH], &public_functions[BY_CHOLESKY],
                          &decompose[BY_SVD], &decompose[BY_EIGH], &decompose[BY_CHOLESKY],
                          &gives_back) ||
        !(remembered = PyDict_New()))
        return NULL;
    Py_INCREF(args); /* for good, and so its items */
    FINISH_STORES();
    linalg_names = names;
    Py_RETURN_NONE;
}

PyMethodDef covariance_functions[] = {
    {"set_linear_algebra", set_linear_algebra, METH_VARARGS,
     "set_linear_algebra(names, functions, ufuncs, gives_back, /)\n--\n\nThe two tuples are for "
     "svd, eigh and cholesky."},
    {0},
};
