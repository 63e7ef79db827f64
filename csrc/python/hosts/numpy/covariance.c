#include "covariance.h"

const char *const DECOMPOSITION_NAMES[DECOMPOSITIONS] = {"svd", "eigh", "cholesky"};

/* From _hosts/numpy/linear_algebra.py. */
static PyObject *linalg_names, *public_functions[DECOMPOSITIONS], *decompose[DECOMPOSITIONS],
    *gives_back;

static int (*count_blas_threads)(void); /* or NULL */
static int gives_a_view[2];             /* by is_legacy */

typedef struct {
    double tol;
    uint64_t digest; /* of the covariance */
    int32_t dimensions, method, is_legacy, blas_threads;
} Key;

/* From a Key's bytes to a tuple of these. The last has the bytes of a Factor. None marks
 * a key that was seen once. */
static PyObject *remembered;
enum { ITS_COV, ITS_MATRIX, ITS_FACTOR };
static size_t remembered_bytes;
#define MOST_REMEMBERED 32
#define MOST_REMEMBERED_BYTES (16 << 20)

bool numpy_gives_a_view(bool is_legacy) { return gives_a_view[is_legacy]; }

npy_intp most_dimensions(void) { return count_blas_threads ? MOST_DIMENSIONS : FEW_DIMENSIONS; }

static int32_t blas_threads_for(npy_intp dimensions) {
    return dimensions > FEW_DIMENSIONS ? count_blas_threads() : 0;
}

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

/* `parts` are (u, s, vh) from svd, (s, u) from eigh, or the one matrix from cholesky. */
static bool factor_from(const Key *key, size_t n, PyObject *cov, PyObject *parts, Factor *factor) {
    const double *columns, *values, *rows = NULL;
    bool *has_tiny = &factor->may_underflow;
    if (key->method == BY_CHOLESKY)
        return !numbers_in(parts, n * n, has_tiny) ||
               (factor->matrix = PyArray_Transpose((PyArrayObject *)parts, NULL));
    const bool is_svd = key->method == BY_SVD;
    if (!PyTuple_CheckExact(parts) || PyTuple_GET_SIZE(parts) != 2 + is_svd ||
        !(columns = numbers_in(PyTuple_GET_ITEM(parts, !is_svd), n * n, has_tiny)) ||
        !(values = numbers_in(PyTuple_GET_ITEM(parts, is_svd), n, has_tiny)) ||
        (is_svd && !(rows = numbers_in(PyTuple_GET_ITEM(parts, 2), n * n, has_tiny))))
        return true;
    if (!judge(key, n, cov, parts, values, rows, factor))
        return false;
    factor->is_clearly_semidefinite = is_svd && is_clearly_semidefinite(n, columns, values, rows);
    return (factor->matrix = scaled_vectors((npy_intp)n, key->is_legacy ? rows : columns, values,
                                            key->is_legacy));
}

/* Returns a new entry for `remembered`, with a copy of the matrix that no other thread can change.
 */
static PyObject *work_out(const Key *key, PyArrayObject *given) {
    const npy_intp n = key->dimensions;
    Factor factor = {.is_semidefinite = true};
    PyObject *cov = PyArray_SimpleNew(2, ((npy_intp[]){n, n}), NPY_DOUBLE), *parts = NULL;
    if (!cov)
        return NULL;
    memcpy(PyArray_DATA((PyArrayObject *)cov), PyArray_DATA(given), (size_t)PyArray_NBYTES(given));
    const bool ok = !numbers_in(cov, (size_t)(n * n), &factor.may_underflow) ||
                    ((parts = PyObject_CallOneArg(decompose[key->method], cov)) &&
                     factor_from(key, (size_t)n, cov, parts, &factor));
    PyObject *bytes = ok ? PyBytes_FromStringAndSize((char *)&factor, sizeof factor) : NULL;
    PyObject *entry =
        bytes ? PyTuple_Pack(3, cov, factor.matrix ? factor.matrix : Py_None, bytes) : NULL;
    Py_XDECREF(bytes);
    Py_XDECREF(factor.matrix);
    Py_XDECREF(parts);
    Py_DECREF(cov);
    return entry;
}

static uint64_t digest_of_numbers(const xt_number *numbers, size_t count, size_t step) {
    uint64_t sum = 0, sum_of_sums = 0;
    for (size_t i = 0; i < count; i++) {
        sum += numbers[i * step].bits ^ numbers[i * step].bits >> 32;
        sum_of_sums += sum;
    }
    return sum_of_sums;
}

/* Two that collide only push each other out. So for a large one, the diagonal and a row will do. */
static uint64_t digest_of(PyArrayObject *cov) {
    const xt_number *numbers = PyArray_DATA(cov);
    const size_t n = (size_t)PyArray_DIM(cov, 0);
    if (n <= FEW_DIMENSIONS)
        return digest_of_numbers(numbers, n * n, 1);
    return digest_of_numbers(numbers, n, n + 1) + digest_of_numbers(numbers + n / 2 * n, n, 1);
}

static PyObject *recall(PyObject *key, PyArrayObject *cov) {
    PyObject *entry;
    Py_BEGIN_CRITICAL_SECTION(remembered);
    entry = Py_XNewRef(PyDict_GetItemWithError(remembered, key));
    Py_END_CRITICAL_SECTION();
    if (entry && entry != Py_None &&
        memcmp(PyArray_DATA((PyArrayObject *)PyTuple_GET_ITEM(entry, ITS_COV)), PyArray_DATA(cov),
               (size_t)PyArray_NBYTES(cov)))
        Py_CLEAR(entry);
    return entry;
}

static bool remember(PyObject *key, PyObject *entry, size_t bytes) {
    int status;
    Py_BEGIN_CRITICAL_SECTION(remembered);
    remembered_bytes += bytes;
    if (PyDict_GET_SIZE(remembered) >= MOST_REMEMBERED ||
        remembered_bytes > MOST_REMEMBERED_BYTES) {
        remembered_bytes = bytes;
        PyDict_Clear(remembered);
    }
    status = PyDict_SetItem(remembered, key, entry);
    Py_END_CRITICAL_SECTION();
    return status == 0;
}

bool factor_of(PyArrayObject *cov, Decomposition method, bool is_legacy, double tol,
               Factor *factor) {
    const int32_t n = (int32_t)PyArray_DIM(cov, 0);
    const Key key = {tol, digest_of(cov), n, (int32_t)method, is_legacy, blas_threads_for(n)};
    PyObject *bytes = PyBytes_FromStringAndSize((const char *)&key, sizeof key);
    if (!bytes)
        return false;
    PyObject *entry = recall(bytes, cov);
    /* Holding on to a large Cholesky factor costs half as much as making it, in cache misses. */
    const bool is_kept = entry || method != BY_CHOLESKY || n <= FEW_DIMENSIONS;
    if (entry == Py_None)
        Py_CLEAR(entry);
    /* Another thread may set the number of threads meanwhile. */
    if (!entry && (entry = work_out(&key, cov)) && key.blas_threads == blas_threads_for(n)) {
        const bool ok = is_kept ? remember(bytes, entry, 2 * (size_t)PyArray_NBYTES(cov))
                                : remember(bytes, Py_None, 0);
        if (!ok)
            Py_CLEAR(entry);
    }
    Py_DECREF(bytes);
    if (!entry)
        return false;
    memcpy(factor, PyBytes_AS_STRING(PyTuple_GET_ITEM(entry, ITS_FACTOR)), sizeof *factor);
    Py_XINCREF(factor->matrix);
    Py_DECREF(entry);
    return true;
}

static PyObject *set_linear_algebra(PyObject *module, PyObject *args) {
    PyObject *names;
    unsigned long long counter;
    if (linalg_names)
        Py_RETURN_NONE;
    if (!PyArg_ParseTuple(args, "O!(OOO)(OOO)O(pp)K", &PyDict_Type, &names,
                          &public_functions[BY_SVD], &public_functions[BY_EIGH],
                          &public_functions[BY_CHOLESKY], &decompose[BY_SVD], &decompose[BY_EIGH],
                          &decompose[BY_CHOLESKY], &gives_back, &gives_a_view[false],
                          &gives_a_view[true], &counter) ||
        !(remembered = PyDict_New()))
        return NULL;
    Py_INCREF(args); /* for good, and so its items */
    count_blas_threads = (int (*)(void))(uintptr_t)counter;
    FINISH_STORES();
    linalg_names = names;
    Py_RETURN_NONE;
}

#define DEFAULT_TOL 1e-8 /* of NumPy's multivariate_normal */

static PyObject *is_clear_covariance(PyObject *module, PyObject *const *args, Py_ssize_t count) {
    PyArrayObject *cov = count == 2 ? (PyArrayObject *)args[0] : NULL;
    if (!cov || !PyArray_CheckExact(cov) || PyArray_TYPE(cov) != NPY_DOUBLE ||
        !PyArray_ISCARRAY_RO(cov) || PyArray_NDIM(cov) != 2 || PyArray_SIZE(cov) == 0 ||
        PyArray_DIM(cov, 0) != PyArray_DIM(cov, 1) || !is_numpys_own(BY_SVD) ||
        PyArray_DIM(cov, 0) > most_dimensions())
        Py_RETURN_FALSE;
    Factor factor;
    if (!factor_of(cov, BY_SVD, args[1] == Py_True, DEFAULT_TOL, &factor))
        return NULL;
    const bool is_clear = factor.matrix && factor.is_semidefinite && factor.is_clearly_semidefinite;
    Py_XDECREF(factor.matrix);
    return PyBool_FromLong(is_clear);
}

PyMethodDef covariance_functions[] = {
    {"is_clear_covariance", AS_CFUNCTION(is_clear_covariance), METH_FASTCALL,
     "is_clear_covariance(cov, is_legacy, /)\n--\n\nWhether neither SciPy nor NumPy can object to "
     "it. Its factor is remembered for the draw."},
    {"set_linear_algebra", set_linear_algebra, METH_VARARGS,
     "set_linear_algebra(names, functions, ufuncs, gives_back, views, counter, /)\n--\n\n"
     "The first two tuples are for svd, eigh and cholesky, and `views` for Generator and "
     "RandomState. `counter` is the address of a C function that counts BLAS threads, or 0."},
    {0},
};
