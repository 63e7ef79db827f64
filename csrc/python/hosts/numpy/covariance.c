/* Remembers the factors of recent covariances, and gives Python its way to them. */
#include "factoring.h"

const char *const DECOMPOSITION_NAMES[DECOMPOSITIONS] = {"svd", "eigh", "cholesky"};

/* From _hosts/numpy/linear_algebra.py. */
static PyObject *linalg_names, *public_functions[DECOMPOSITIONS];

static int (*count_blas_threads)(void); /* or NULL */
static int gives_a_view[2];             /* by is_legacy */

/* Maps a Key's bytes to a tuple: the covariance, the matrix, and the bytes of their Factor. None
 * marks a key that was seen once. */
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

bool is_numpys_decomposition(Decomposition method) {
    return linalg_names && PyDict_GetItemString(linalg_names, DECOMPOSITION_NAMES[method]) ==
                               public_functions[method];
}

/* Returns a new entry for `remembered`. It works on a copy, which no other thread can change. */
static PyObject *new_entry(const Key *key, PyArrayObject *given) {
    const npy_intp n = key->dimensions;
    Factor factor;
    PyObject *cov = PyArray_SimpleNew(2, ((npy_intp[]){n, n}), NPY_DOUBLE);
    if (!cov)
        return NULL;
    memcpy(PyArray_DATA((PyArrayObject *)cov), PyArray_DATA(given), (size_t)PyArray_NBYTES(given));
    const bool ok = compute_factor(key, cov, &factor);
    PyObject *bytes = ok ? PyBytes_FromStringAndSize((char *)&factor, sizeof factor) : NULL;
    PyObject *entry =
        bytes ? PyTuple_Pack(3, cov, factor.matrix ? factor.matrix : Py_None, bytes) : NULL;
    Py_XDECREF(bytes);
    Py_XDECREF(factor.matrix);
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

/* A collision only evicts an entry. So for a large matrix, the diagonal and one row are enough. */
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
    /* Keeping a large Cholesky factor costs half as much as making it, in cache misses. So that is
     * done only when its key comes a second time. */
    const bool is_kept = entry || method != BY_CHOLESKY || n <= FEW_DIMENSIONS;
    if (entry == Py_None)
        Py_CLEAR(entry);
    /* Another thread may set the number of threads meanwhile. */
    if (!entry && (entry = new_entry(&key, cov)) && key.blas_threads == blas_threads_for(n)) {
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

static PyObject *is_clear_covariance(PyObject *module, PyObject *const *args, Py_ssize_t count) {
    PyArrayObject *cov = count == 2 ? (PyArrayObject *)args[0] : NULL;
    if (!cov || !PyArray_CheckExact(cov) || PyArray_TYPE(cov) != NPY_DOUBLE ||
        !PyArray_ISCARRAY_RO(cov) || PyArray_NDIM(cov) != 2 || PyArray_SIZE(cov) == 0 ||
        PyArray_DIM(cov, 0) != PyArray_DIM(cov, 1) || !is_numpys_decomposition(BY_SVD) ||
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
