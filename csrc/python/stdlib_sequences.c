/* The fast methods of stdlib.Random that pick from sequences. */
#include "arguments.h"
#include "stdlib_bits.h"
#include "stdlib_overrides.h"
#include <math.h>

/* The length of a sequence whose indexing runs no user code, else -1. */
XT_INLINE Py_ssize_t plain_length(PyObject *arg) {
    if (!arg || !(PyList_CheckExact(arg) || PyTuple_CheckExact(arg) || PyUnicode_CheckExact(arg) ||
                  PyRange_Check(arg) || PyBytes_CheckExact(arg)))
        return -1;
    Py_ssize_t length = PySequence_Size(arg);
    if (length < 0)
        PyErr_Clear();
    return length;
}

/* Sets result[i]. The index is checked, since the population may have shrunk meanwhile. */
XT_INLINE bool take(PyObject *result, Py_ssize_t i, PyObject *population, uint64_t index) {
    PyObject *item = PySequence_GetItem(population, (Py_ssize_t)index);
    return item && PyList_SetItem(result, i, item) == 0 &&
           (i % 4096 != 4095 || PyErr_CheckSignals() == 0);
}

METHOD(choice, "seq") {
    Py_ssize_t length = plain_length(arg[0]);
    uint64_t index;
    if (length <= 0 || overridden(self, CALLS_RANDBELOW))
        return PASS;
    if (!core_randbelow(core, (uint64_t)length, &index))
        return NULL;
    return PySequence_GetItem(arg[0], (Py_ssize_t)index);
}

METHOD(shuffle, "x") {
    return overridden(self, CALLS_RANDBELOW) ? PASS
                                             : deliver_shuffle(core, XT_PARTNER_TOP_BITS, arg[0]);
}

/* Each pick leaves the pool, and the pool's last item fills the gap. pool[i] holds the xor of i
 * and the index that stands there, so that zeroed memory is a full pool. */
static bool sample_from_pool(Core *core, PyObject *population, uint64_t length, PyObject *result,
                             Py_ssize_t count, uint64_t *pool) {
    for (Py_ssize_t i = 0; i < count; i++) {
        uint64_t last = length - 1 - (uint64_t)i, pick;
        if (!core_randbelow(core, last + 1, &pick) ||
            !take(result, i, population, pool[pick] ^ pick))
            return false;
        pool[pick] = pool[last] ^ last ^ pick;
    }
    return true;
}

/* Draws again while the pick is in `taken`, a hash set of 2^bits entries that hold index + 1. */
static bool sample_by_redrawing(Core *core, PyObject *population, uint64_t length, PyObject *result,
                                Py_ssize_t count, uint64_t *taken, int bits) {
    for (Py_ssize_t i = 0; i < count;) {
        uint64_t pick;
        if (!core_randbelow(core, length, &pick))
            return false;
        uint64_t entry = pick * XT_GOLDEN_GAMMA >> (64 - bits);
        while (taken[entry] && taken[entry] != pick + 1)
            entry = (entry + 1) & ((UINT64_C(1) << bits) - 1);
        if (!taken[entry] && !take(result, i++, population, pick))
            return false;
        taken[entry] = pick + 1;
    }
    return true;
}

METHOD(sample, "population, k, *, counts=None") {
    Py_ssize_t length = plain_length(arg[0]);
    int64_t count;
    if (!absent(arg[2]) || !read_int(arg[1], &count) || count < 0 || count > length ||
        count > INT64_C(1) << 40 || overridden(self, CALLS_RANDBELOW))
        return PASS;
    /* CPython takes the pool if a list of the population is no larger than a set of the picks. */
    int bits = xt_bit_length(3 * (uint64_t)count + 1);
    int64_t set_size =
        count > 5 ? INT64_C(1) << (xt_bit_length(3 * (uint64_t)count) + 1) / 2 * 2 : 0;
    bool pooled = length <= 21 + set_size;

    uint64_t *scratch = PyMem_Calloc(pooled ? (size_t)length : (size_t)1 << bits, sizeof *scratch);
    PyObject *result = scratch ? PyList_New((Py_ssize_t)count) : PyErr_NoMemory();
    if (result &&
        !(pooled
              ? sample_from_pool(core, arg[0], (uint64_t)length, result, count, scratch)
              : sample_by_redrawing(core, arg[0], (uint64_t)length, result, count, scratch, bits)))
        Py_CLEAR(result);
    PyMem_Free(scratch);
    return result;
}

/* Cumulative weights: our sums of `weights`, or the caller's own, which are read only where the
 * search goes, since a call may be far shorter than they are. */
typedef struct {
    double *sums;
    PyObject *given;
    double total;
} cumulative;

XT_INLINE bool read_weight(PyObject *weights, Py_ssize_t i, double *weight) {
    PyObject *item = PySequence_GetItem(weights, i);
    bool plain = read_float(item, weight);
    if (!item)
        PyErr_Clear();
    Py_XDECREF(item);
    return plain;
}

/* Python sums ints exactly, and so do doubles while the sums stay small. */
static bool sum_weights(PyObject *weights, Py_ssize_t length, cumulative *result) {
    double weight, sum = 0;
    if (!(result->sums = PyMem_Malloc((size_t)length * sizeof(double))))
        return false;
    for (Py_ssize_t i = 0; i < length; i++) {
        if (!read_weight(weights, i, &weight) || !(fabs(sum += weight) < 0x1p53))
            return false;
        result->sums[i] = sum;
    }
    result->total = sum;
    return true;
}

/* Whether x < weights[i], or -1 with an exception set. */
static int below_weight(const cumulative *weights, Py_ssize_t i, double x) {
    double weight;
    if (weights->sums)
        return x < weights->sums[i];
    if (read_weight(weights->given, i, &weight))
        return x < weight;
    PyObject *boxed = PyFloat_FromDouble(x);
    PyObject *item = boxed ? PySequence_GetItem(weights->given, i) : NULL;
    int less = item ? PyObject_RichCompareBool(boxed, item, Py_LT) : -1;
    Py_XDECREF(boxed);
    Py_XDECREF(item);
    return less;
}

/* The very probes of bisect, which matter if the weights are not sorted. Returns -1 on error. */
static Py_ssize_t bisect(const cumulative *weights, double x, Py_ssize_t high) {
    Py_ssize_t low = 0;
    while (low < high) {
        Py_ssize_t middle = low + (high - low) / 2;
        int less = below_weight(weights, middle, x);
        if (less < 0)
            return -1;
        high = less ? middle : high;
        low = less ? low : middle + 1;
    }
    return low;
}

static PyObject *pick_choices(Core *core, PyObject *population, Py_ssize_t length,
                              const cumulative *weights, Py_ssize_t count) {
    PyObject *result = PyList_New(count);
    for (Py_ssize_t i = 0; result && i < count; i++) {
        double u;
        Py_ssize_t index = !core_next_uniform(core, &u) ? -1
                           : weights ? bisect(weights, u * weights->total, length - 1)
                                     : (Py_ssize_t)(u * (double)length);
        if (index < 0 || !take(result, i, population, (uint64_t)index))
            Py_CLEAR(result);
    }
    return result;
}

METHOD(choices, "population, weights=None, *, cum_weights=None, k=1") {
    Py_ssize_t length = plain_length(arg[0]);
    int64_t count = 1;
    if (length <= 0 || (int64_t)length > INT64_C(1) << 53 ||
        (arg[3] && !read_int(arg[3], &count)) || count < 0 || overridden(self, CALLS_RANDOM))
        return PASS;
    if (absent(arg[1]) && absent(arg[2]))
        return pick_choices(core, arg[0], length, NULL, (Py_ssize_t)count);

    cumulative weights = {.given = arg[2]};
    bool plain = absent(arg[1]) ? plain_length(arg[2]) == length &&
                                      read_weight(arg[2], length - 1, &weights.total)
                                : absent(arg[2]) && plain_length(arg[1]) == length &&
                                      sum_weights(arg[1], length, &weights);
    PyObject *result = plain && weights.total > 0 && isfinite(weights.total)
                           ? pick_choices(core, arg[0], length, &weights, (Py_ssize_t)count)
                           : PASS;
    PyMem_Free(weights.sums);
    return result;
}

Method *stdlib_sequence_methods[] = {&choice_method, &choices_method, &shuffle_method,
                                     &sample_method, NULL};
